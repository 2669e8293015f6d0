// Compares documents, two at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/json_writer.h"
#include "query/essays/align/comparison.h"
#include "query/essays/meaning/encoding.h"
#include "service/job.h"

namespace nearkin {

struct CompareRequest {
  static constexpr std::string_view kName = "compare";
  static constexpr std::string_view kPurpose = "Show the passages that two files share";
  void Declare(Fields& fields);

  // One of these three: two paths, a file that lists pairs of them, or two inputs in memory.
  std::string a;
  std::string b;
  std::string pairs;
  std::optional<std::pair<Input, Input>> in_memory;

  InputOptions input = {.ocr = true};
  bool no_ocr = false;
  CompareOptions options;
  MeaningOptions meaning;
};

struct ComparedPair {
  NamedText a;
  NamedText b;
  const Comparison& comparison;
  const Comparer& comparer;  // For Differ().
};

// A pair with a file that is unread, that holds more than one document, or that a list names and
// is missing, is a problem for the observer.
absl::Status RunJob(const CompareRequest& request, const JobContext& context,
                    Sink<ComparedPair> take);
void WriteJson(const ComparedPair& pair, JsonWriter& json);

}  // namespace nearkin
