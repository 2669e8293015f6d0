// Which model to use, and where it is.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/workers.h"
#include "core/embed/encoder.h"

namespace nearkin {

// nearkin's folder under the one in an XDG variable, or else under `in_home`. Empty without a home.
std::string UserFolder(const char* variable, std::string_view in_home);

struct ModelFolder {
  // The folder `named`, or else the one in NEARKIN_MODEL, or else nearkin's own for the default
  // model, under the user's data folder. It need not exist.
  static absl::StatusOr<ModelFolder> Choose(const std::string& named);

  bool HasModel() const;
  // Without a model there, the error tells how to get one.
  absl::StatusOr<Encoder> Load(Workers& workers) const;

  std::string path;
  bool is_own = false;
};

// Choose(), then Load().
absl::StatusOr<Encoder> LoadModel(const std::string& named, Workers& workers);

// A model that is loaded when it is first needed, once for all copies of this. Thread-safe.
class LazyModel {
 public:
  LazyModel();
  explicit LazyModel(Encoder loaded);

  absl::StatusOr<Encoder> Get() const;

  std::string named;  // As for ModelFolder::Choose(). It must not change after a Get().

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
};

}  // namespace nearkin
