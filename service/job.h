// What every job has in common. A job is a request type with
//
//   kName, kPurpose          for help
//   Declare(Fields&)         its options
//   RunJob(request, context) which returns its result, or takes a Sink for results that stream
//   WriteJson(result, json)  the one JSON form of each result: an object, or several lines
//   extra_field()            what it reads of a record besides its id and text; optional
//   prints_records()         whether standard output is for records, and not the result; optional
//   stops_in_order()         whether a signal should cancel it rather than kill it; optional
//
// catalogue.h lists them all.
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <string>
#include <vector>

#include "core/base/json_writer.h"
#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/input/streams/file_choice.h"
#include "indexer/input/streams/input.h"
#include "service/fields.h"
#include "service/spelling.h"

namespace nearkin {

struct Host;

// What a front end gives a job. It hears of progress and problems through `observer`, and cancels
// through Workers::set_interrupt().
struct JobContext {
  Workers& workers;
  Observer& observer;
  const Host* host = nullptr;
  FieldSpeller spell = nullptr;  // For the messages that are part of a result.
  // Takes the records of `output=-`. Without it, that is refused.
  std::function<absl::Status(std::string_view)> print_records = nullptr;
};

// Takes results in order. What it is given lasts only for the call.
template <typename Result>
using Sink = absl::FunctionRef<absl::Status(const Result&)>;

// For a result that is JSON Lines already.
void AppendLines(std::string_view lines, JsonWriter& json);

// The documents that a job reads, and how to read them.
struct DocumentSource {
  // Declares the options, and gives the field of the paths.
  Field& Declare(Fields& fields);

  // Fails if a field was named that the records lack. A result of dedup stands for what it
  // kept.
  absl::StatusOr<std::vector<Input>> List(const JobContext& context) const;
  // The same with all the files of such results, for a job that must drop no file, or must
  // first tell its own from others.
  absl::StatusOr<std::vector<Input>> ListAll(const JobContext& context) const;
  InputOptions OptionsIn(const JobContext& context) const;

  InputSet inputs;
  FileChoice choice;
  InputOptions options;
};

}  // namespace nearkin
