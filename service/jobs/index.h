// Adds documents to an index, and makes the index if there is none.
#pragma once

#include <string>
#include <string_view>

#include "indexer/indexer.h"
#include "service/figures.h"
#include "service/index/write.h"
#include "service/job.h"

namespace nearkin {

struct IndexRequest {
  static constexpr std::string_view kName = "index";
  static constexpr std::string_view kPurpose = "Create an index, or add documents to it";
  void Declare(Fields& fields);
  std::string_view extra_field() const;
  bool stops_in_order() const;

  std::string folder;
  DocumentSource documents = {.options = {.other_fields = true}};
  std::string label;
  bool replace = false;
  IndexOptions options;
};

struct IndexResult {
  Figures figures() const;

  IndexCounts counts;
  uint64_t documents = 0;  // In the index now.
  uint64_t bytes = 0;
};

// What comes through a pipe is committed as it arrives, and other writers get their turn between.
absl::StatusOr<IndexResult> RunJob(const IndexRequest& request, const JobContext& context);

void DeclareIndexOptions(Fields& fields, IndexOptions* options);
void DeclareDimensions(Fields& fields, std::optional<int>* dimensions);
void DeclareNaming(Fields& fields, std::string* label, bool* replace);
// For options in which `other_fields` starts out true.
void DeclareKeptFields(Fields& fields, InputOptions* options);

// How to add to an open index.
struct WriteOptions {
  // With no documents yet.
  Write ToWrite() const;

  bool replace = false;
  bool unless_near = false;
  SearchOptions near;
  bool erase_later = false;
};
void DeclareWriteOptions(Fields& fields, WriteOptions* options);

}  // namespace nearkin
