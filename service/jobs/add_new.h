// Adds each document to an index unless a near-duplicate is there.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "service/index/write.h"
#include "service/job.h"

namespace nearkin {

struct AddNewRequest {
  static constexpr std::string_view kName = "add-new";
  static constexpr std::string_view kPurpose =
      "Add the documents that have no near-duplicate in an index";
  void Declare(Fields& fields);
  std::string_view extra_field() const;

  std::string folder;
  DocumentSource documents = {.options = {.other_fields = true}};
  std::string label;
  bool replace = false;
  SearchOptions near;
  std::optional<int> dimensions;  // For a new index.
  std::string model;
};

// As many as were written together, in input order. They are on disk.
struct Admitted {
  std::span<const NewDocument> documents;
  std::span<const Written::Outcome> outcomes;
};

// Makes the index if there is none. A refusal is also a problem for the observer.
absl::Status RunJob(const AddNewRequest& request, const JobContext& context, Sink<Admitted> take);
void WriteJson(const Admitted& admitted, JsonWriter& json);

}  // namespace nearkin
