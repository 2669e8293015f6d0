// The JSON form of a request: an object with a member for each field that is given.
//
//   {"inputs": ["shards/"], "threshold": 0.7, "memory": "4G", "annotate": true}
//
// Paths pass through as bytes, so the text is UTF-8 only if they are.
#pragma once

#include <string>
#include <string_view>

#include "service/fields.h"

namespace nearkin {

// Null is the same as absent. A member of the wrong type, or of no field, is an error that names
// it.
absl::Status ReadFields(std::string_view json, Fields& fields);
// The same for one member, whose value is `json`.
absl::Status ReadField(std::string_view name, std::string_view json, Fields& fields);

enum class Incidentals { kInclude, kLeaveOut };

// The fields that differ from `defaults`, which declares the same ones.
std::string FormatFields(const Fields& fields, const Fields& defaults, Incidentals incidentals);

template <typename Request>
absl::StatusOr<Request> RequestFromJson(std::string_view json) {
  Request request;
  Fields fields;
  request.Declare(fields);
  NK_RETURN_IF_ERROR(ReadFields(json, fields));
  return request;
}

// Requests that ask for the same give the same text.
template <typename Request>
std::string RequestAsJson(Request request, Incidentals incidentals = Incidentals::kInclude) {
  Request blank;
  Fields fields, defaults;
  request.Declare(fields);
  blank.Declare(defaults);
  return FormatFields(fields, defaults, incidentals);
}

}  // namespace nearkin
