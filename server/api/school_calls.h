// What the handlers of the school's endpoints share.
#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>

#include "server/api/call.h"
#include "server/school/intake.h"
#include "server/school/ownership.h"

namespace nearkin::server {

// Looks up what the path names among the caller's courses and does `work`, in one transaction.
absl::Status WithOwn(Call& call, Thing thing,
                     absl::FunctionRef<absl::Status(Database&, const Owned&)> work);
// The same, and replies with what `work` wrote.
absl::Status ReplyAbout(Call& call, Thing thing,
                        absl::FunctionRef<absl::Status(Database&, const Owned&, JsonWriter&)> work);

// Declares a text that a teacher types, of at most so many bytes. White space at its ends goes.
Field& DeclareTyped(Fields& fields, std::string_view name, std::string* target, size_t most_bytes,
                    std::string_view help);
// The same for a name, which is short and not empty.
Field& DeclareName(Fields& fields, std::string_view name, std::string* target,
                   std::string_view help);

// Unpacks an upload in the child, and gives its files to `take` while they last.
absl::Status UnpackUpload(Call& call, const Upload& upload,
                          absl::FunctionRef<absl::Status(std::span<SchoolFile>)> take);

}  // namespace nearkin::server
