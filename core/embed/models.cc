#include "core/embed/models.h"

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>

#include "core/embed/default_model.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;

fs::path PathInVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string UserFolder(const char* variable, std::string_view in_home) {
  fs::path base = PathInVariable(variable);
  if (!base.is_absolute()) base = PathInVariable("HOME") / in_home;
  return base.is_absolute() ? base / "nearkin" : "";
}

absl::StatusOr<ModelFolder> ModelFolder::Choose(const std::string& named) {
  if (!named.empty()) return ModelFolder{named};
  if (const fs::path path = PathInVariable("NEARKIN_MODEL"); !path.empty())
    return ModelFolder{path};
  const fs::path data = UserFolder("XDG_DATA_HOME", ".local/share");
  if (data.empty())
    return BadRequest("HOME is not set, so name the model's folder in `model` or NEARKIN_MODEL.");
  return ModelFolder{data / "models" / DefaultModel::kName, true};
}

bool ModelFolder::HasModel() const {
  std::error_code error;
  // A folder that cannot be read is left for loading to complain of.
  return fs::status(fs::path(path) / "config.json", error).type() != fs::file_type::not_found;
}

absl::StatusOr<Encoder> ModelFolder::Load(Workers& workers) const {
  if (!HasModel() && is_own) {
    return Missing(
        "Comparing by meaning needs a model, and none is installed. Run \"nearkin model install\" "
        "once, or name a model's folder in `model` or NEARKIN_MODEL.");
  }
  if (!HasModel()) {
    return Missing(
        "{}: there is no model here. Name the folder that has its config.json, or run \"nearkin "
        "model install\" with the same `model` or NEARKIN_MODEL.",
        path);
  }
  absl::StatusOr<Encoder> encoder = Encoder::Load(path, workers);
  const bool damaged = encoder.ok() ? encoder->fingerprint() != DefaultModel::kFingerprint
                                    : absl::IsFailedPrecondition(encoder.status()) ||
                                          absl::IsNotFound(encoder.status());
  if (!is_own || !damaged) return encoder;
  return Damaged("{}: the model is damaged. Run \"nearkin model install\" to mend it.", path);
}

absl::StatusOr<Encoder> LoadModel(const std::string& named, Workers& workers) {
  NK_ASSIGN_OR_RETURN(const ModelFolder folder, ModelFolder::Choose(named));
  return folder.Load(workers);
}

struct LazyModel::Shared {
  std::mutex mutex;
  std::optional<Encoder> encoder;
};

LazyModel::LazyModel() : shared_(std::make_shared<Shared>()) {}

LazyModel::LazyModel(Encoder loaded) : LazyModel() { shared_->encoder = std::move(loaded); }

absl::StatusOr<Encoder> LazyModel::Get() const {
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->encoder) {
    // On shared threads, this one might take up other work that waits for the lock.
    Workers alone(1);
    NK_ASSIGN_OR_RETURN(shared_->encoder, LoadModel(named, alone));
  }
  return *shared_->encoder;
}

}  // namespace nearkin
