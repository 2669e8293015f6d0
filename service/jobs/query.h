// Finds the near-duplicates of documents in an index.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "query/search/answer.h"
#include "service/job.h"

namespace nearkin {

class OpenIndex;

struct QueryRequest {
  static constexpr std::string_view kName = "query";
  static constexpr std::string_view kPurpose = "Find the near-duplicates of each input in an index";
  void Declare(Fields& fields);

  std::string folder;
  std::vector<std::string> texts;  // Asked before the documents.
  DocumentSource documents;
  SearchOptions options;
  bool explain = false;
  std::string model;
  bool answers_unreadable = false;  // With an error each, as on standard input.
};

// As many as were ready together, in input order.
struct Answers {
  const std::deque<Answer>& answers;
  bool explained;
};

// Each query sees every commit that was made before it was read.
absl::Status RunJob(const QueryRequest& request, const JobContext& context, Sink<Answers> take);
// The same, on an index that is open already, in place of the request's folder.
absl::Status RunOn(OpenIndex& index, const QueryRequest& request, const JobContext& context,
                   Sink<Answers> take);
void WriteJson(const Answers& answers, JsonWriter& json);
void WriteJson(const Match& match, JsonWriter& json);

void DeclareSearchOptions(Fields& fields, SearchOptions* options);
// What counts as near, for adding unless a near-duplicate is there.
void DeclareNearOptions(Fields& fields, SearchOptions* options);
void DeclareWhere(Fields& fields, std::vector<std::string>* where);

}  // namespace nearkin
