// A finished check as bytes, so that it can be read and reviewed years later. They are one zstd
// frame of:
//
//   check    varint format (1), then a CheckResult
//   struct   varint count, then so many members, in the order that check_codec.cc lists them
//   vector   varint count, then the elements. An optional is a vector of none or one
//   span     two varints
//
// Integers and enumerators are varints, other numbers fixed, and strings as in core/base/bytes.h.
// A member that an older struct lacks keeps its default, so new members go at the end.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "query/essays/check/result.h"

namespace nearkin {

std::string EncodeCheck(const CheckResult& result);
absl::StatusOr<CheckResult> DecodeCheck(std::string_view bytes);

}  // namespace nearkin
