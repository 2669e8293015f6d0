// The second half of a Call: its body, its handler and its reply.
#include "server/api/call.h"

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text/utf8.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "service/request_json.h"

namespace nearkin::server {
namespace {

// Larger bodies take long enough to parse and search that other connections would notice.
constexpr size_t kMostQuickBytes = 128 << 10;
constexpr size_t kMostOptionBytes = 1 << 20;
constexpr size_t kMostMessageBytes = 2000;
// By Lane. Beyond these, a refusal serves a client better than the wait would.
constexpr size_t kMostWaiting[] = {10'000, 1000, 100, 64};

int HttpStatusOf(const absl::Status& failure) {
  using enum absl::StatusCode;
  switch (failure.code()) {
    case kInvalidArgument:
    case kFailedPrecondition:
      return 400;
    case kNotFound:
      return 404;
    case kAlreadyExists:
      return 409;
    case kOutOfRange:
      return 413;
    case kDeadlineExceeded:
      return 422;
    case kUnavailable:
    case kCancelled:
      return 503;
    case kResourceExhausted:
      return 507;
    default:
      return 500;
  }
}

// An exception must end one request, and not the server.
template <typename Step>
absl::Status Guarded(const Step& step) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    return Busy("the server is out of memory. Try again later.");
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

absl::Status SetFromText(const std::string& name, const std::string& value, Fields& fields) {
  NK_ASSIGN_OR_RETURN(const Field* field, fields.Find(name));
  if (field->type != Field::Type::kSwitch) return fields.Set(*field, value);
  // Python's and .NET's clients write True.
  const bool on = EqualIgnoringCase(value, "true");
  if (!on && !EqualIgnoringCase(value, "false"))
    return BadRequest("`{}` must be true or false.", name);
  const bool matters = on || !field->shown_default.empty();
  return matters ? fields.Set(*field, on ? "true" : "false") : absl::OkStatus();
}

// Users' words never run as a page of this server's. RFC 6266 has the two spellings of a name.
std::vector<Response::Header> DownloadHeaders(std::string_view name) {
  std::string ascii, encoded;
  for (const char c : name) {
    const bool plain = absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
    ascii += plain ? c : '_';
    encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  const std::string exact = ascii == name ? "" : "; filename*=UTF-8''" + encoded;
  return {{"Content-Disposition", fmt::format("attachment; filename=\"{}\"{}", ascii, exact)},
          {"Content-Security-Policy", "sandbox"}};
}

}  // namespace

Call::~Call() {
  // This may be the event loop, and removing or closing files takes a while.
  if (upload_ == nullptr && !parts_) return;
  app.lane(Lane::kDisk)
      .Post([upload = std::shared_ptr(std::move(upload_)), parts = std::move(parts_)] {});
}

Upload& Call::BeginUpload() {
  std::vector<std::string_view> names;
  for (const FileField& field : endpoint_->files) names.push_back(field.name);
  upload_ = std::make_unique<Upload>(app.data.NewTemporaryPath(), std::move(names));
  return *upload_;
}

void Call::TakePiece(Done done) {
  app.lane(Lane::kDisk).Post([self = shared_from_this(), done] {
    const absl::Status status = Guarded([&] { return self->StorePiece(); });
    done(status.ok() ? std::nullopt : std::optional(self->Record(self->Describe(status))));
  });
}

absl::Status Call::StorePiece() {
  NK_RETURN_IF_ERROR(CheckRoom());
  if (upload_ == nullptr) {
    BeginUpload();
    if (body_kind_ == BodyKind::kMultipart) {
      multipart_.emplace(boundary_, *upload_);
    } else {
      NK_RETURN_IF_ERROR(upload_->BeginPart(std::string(endpoint_->files[0].name),
                                            std::string(Upload::kBodyName)));
    }
  }
  NK_RETURN_IF_ERROR(multipart_ ? multipart_->Append(request.body)
                                : upload_->AppendToPart(request.body));
  request.body.clear();
  return absl::OkStatus();
}

absl::Status Call::FinishUpload() {
  NK_RETURN_IF_ERROR(StorePiece());
  if (multipart_) NK_RETURN_IF_ERROR(multipart_->Finish());
  for (const auto& [name, required, repeated] : endpoint_->files) {
    const size_t count = upload_->Count(name);
    if (required && count == 0) return BadRequest("`{}` is required, as a file.", name);
    if (!repeated && count > 1) return BadRequest("`{}` takes one file.", name);
  }
  return upload_->Finish();
}

absl::Status Call::SplitBody() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // Windows tools write one.
  if (request.body.starts_with(kByteOrderMark)) request.body.erase(0, kByteOrderMark.size());
  if (endpoint_->body == Endpoint::Body::kDocument) return absl::OkStatus();
  if (!request.body.empty()) {
    if (endpoint_->body == Endpoint::Body::kNone && request.body != "{}")
      return BadRequest("this request takes no body. Its options go in the query string.");
    NK_ASSIGN_OR_RETURN(members_, SplitJson(request.body));
    if (request.body[request.body.find_first_of("{[")] == '[')
      return BadRequest("the body must be a JSON object.");
  }
  for (const auto& [name, schema, required] : endpoint_->members) {
    const std::string_view value = member(name);
    const bool text = schema == "Text";
    const std::string_view shape = text ? "a string" : "an array";
    if (value.empty() && required) return BadRequest("`{}` is required, as {}.", name, shape);
    if (!value.empty() && value[0] != (text ? '"' : '['))
      return BadRequest("`{}` must be {}.", name, shape);
    if (std::ranges::count(members_, name, &JsonPart::name) > 1)
      return BadRequest("`{}` is given twice.", name);
  }
  return absl::OkStatus();
}

std::string_view Call::member(std::string_view name) const {
  const auto found = std::ranges::find(members_, name, &JsonPart::name);
  return found == members_.end() ? "" : found->value;
}

absl::Status Call::ReadOptions(Fields& fields) {
  if (!request.parameters.empty() && !endpoint_->takes_parameters())
    return BadRequest("this request's options go in its body, and not in the query string.");
  for (const auto& [name, value] : request.parameters)
    NK_RETURN_IF_ERROR(SetFromText(name, value, fields));
  if (upload_ != nullptr) {
    for (const auto& [name, value] : upload_->options())
      NK_RETURN_IF_ERROR(SetFromText(name, value, fields));
  }
  for (const auto& [name, value] : members_) {
    if (std::ranges::count(endpoint_->members, name, &Member::name) > 0) continue;
    if (const auto field = fields.Find(name); !field.ok()) {
      std::vector<std::string_view> others;
      for (const Member& member : endpoint_->members) others.push_back(member.name);
      for (const Field& each : fields.all()) {
        if (!each.argument.empty()) others.push_back(each.name);
      }
      if (others.empty()) return field.status();
      return BadRequest("{} The body also takes {}.", Message(field.status()),
                        fmt::join(others, ", "));
    }
    if (value.size() > kMostOptionBytes)
      return OverLimit("`{}` is longer than {} bytes.", name, kMostOptionBytes);
    NK_RETURN_IF_ERROR(ReadField(name, value, fields));
  }
  for (const Field& field : fields.all()) {
    if (fields.IsGiven(field.name) && !std::ranges::all_of(field.get(), IsUtf8))
      return BadRequest("`{}` is not UTF-8.", field.name);
  }
  return fields.CheckComplete();
}

void Call::Answer(Done done) {
  done_ = std::move(done);
  const bool uploads = body_kind_ != BodyKind::kJson;
  on_event_loop_ = endpoint_->quick && !uploads && request.body.size() <= kMostQuickBytes;
  if (on_event_loop_ && Run()) return;
  on_event_loop_ = false;
  const Lane lane = uploads ? endpoint_->upload_lane : endpoint_->lane;
  if (app.lane(lane).waiting() >= kMostWaiting[static_cast<int>(lane)])
    return Fail(Busy("too many requests of this kind are waiting. Try again later."));
  app.lane(lane).Post([self = shared_from_this()] { self->Run(); });
}

bool Call::Run() {
  const absl::Status status = Guarded([&] {
    if (app.out_of_time) return absl::CancelledError();
    NK_RETURN_IF_ERROR(body_kind_ == BodyKind::kJson ? SplitBody() : FinishUpload());
    return endpoint_->action.run(*this);
  });
  if (status == NeedsThread()) return false;
  if (!status.ok()) Fail(status);
  return true;
}

absl::Status Call::NeedsThread() { return absl::UnimplementedError("not on the event loop"); }

absl::StatusOr<std::shared_ptr<ServedIndex>> Call::Index() {
  if (!on_event_loop_) return app.indexes.Open(user(), subject());
  if (auto served = app.indexes.FindOpen(user(), subject())) return served;
  return NeedsThread();
}

absl::Status Call::RunTask(std::string_view kind, std::string options, Observer& observer,
                           Sink<std::string_view> take) {
  return app.tasks.Run({std::string(kind), std::move(options), upload_->folder()}, observer, take,
                       [&] { return app.out_of_time.load(); });
}

absl::Status Call::Reply(Response response) {
  if (response.status == 0) response.status = endpoint_->status;
  if (response.type == "application/json" && !response.file.is_open() &&
      !response.body.ends_with('\n'))
    response.body += '\n';
  std::exchange(done_, nullptr)(Record(std::move(response)));
  return absl::OkStatus();
}

absl::Status Call::Reply(const Figures& figures, std::vector<Response::Header> headers) {
  JsonWriter json;
  WriteFigures(figures, json);
  return Reply({.status = 0, .body = std::string(json.text()), .headers = std::move(headers)});
}

absl::Status Call::Reply(std::string_view name, const std::vector<Figures>& rows) {
  JsonWriter lines;
  for (const Figures& row : rows) WriteFigures(row, lines);
  return Reply(fmt::format("{{\"{}\":{}}}", name, LinesAsArray(lines.text())));
}

absl::Status Call::ReplyWithFile(File file, std::string_view name) {
  Response response = {.file = std::move(file)};
  if (endpoint_->result.find('/') != std::string_view::npos) {
    response.type = endpoint_->result;
    response.headers = DownloadHeaders(name);
  }
  return Reply(std::move(response));
}

absl::Status Call::ReplyWithDownload(std::string bytes, std::string_view name) {
  return Reply(
      {.type = endpoint_->result, .body = std::move(bytes), .headers = DownloadHeaders(name)});
}

absl::Status Call::ReplyInParts(Parts parts, std::string_view name) {
  parts_ = std::move(parts);
  NK_ASSIGN_OR_RETURN(std::optional<std::string> first, parts_());
  return Reply({.type = endpoint_->result,
                .body = std::move(first).value_or(""),
                .headers = DownloadHeaders(name),
                .continues = true});
}

void Call::Continue(Done done) {
  app.lane(Lane::kDisk).Post([self = shared_from_this(), done] {
    std::optional<Response> next;
    const absl::Status status = Guarded([&] {
      if (self->app.out_of_time) return absl::CancelledError();
      NK_ASSIGN_OR_RETURN(std::optional<std::string> part, self->parts_());
      if (part) next = Response{.body = *std::move(part)};
      return absl::OkStatus();
    });
    done(status.ok() ? std::move(next) : self->Record(self->Describe(status)));
  });
}

Response Call::Error(int status, std::string_view message) {
  JsonWriter json;
  json.BeginObject().Field("error", Abridge(EscapeName(message), kMostMessageBytes));
  Response response = {.status = status, .body = std::string(json.EndObject().EndLine().text())};
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

Response Call::TooManyAttempts(std::chrono::seconds wait) {
  Response refusal = Error(
      429,
      fmt::format("there have been too many wrong passwords or links. Try again in {} minutes.",
                  std::chrono::ceil<std::chrono::minutes>(wait).count()));
  refusal.headers.emplace_back("Retry-After", std::to_string(wait.count()));
  return refusal;
}

Response Call::Describe(const absl::Status& failure) {
  const int status = HttpStatusOf(failure);
  if (absl::IsCancelled(failure)) return Error(status, "the server is stopping. Try again later.");
  if (status != 500 && status != 507) return Error(status, Message(failure));
  cause_ = Message(failure);
  return Error(status,
               status == 507
                   ? "the server's disk is full, so this was not finished. JSON queries still work."
                   : "the server has failed. Its log says why.");
}

Response Call::Refuse(int status, std::string_view message) {
  return Record(Error(status, message));
}

Response Call::Record(Response response) {
  const std::chrono::duration<double> taken = Clock::now() - began_;
  app.metrics.Count(endpoint_, response.status, taken.count());
  if (response.status < 400 && !endpoint_->logged && !app.settings.log_requests) return response;
  // Nothing that a client wrote is here: not the path, which may hold an id, nor a message.
  app.log.Write(fmt::format("{} {} {:.1f} ms user={} from={}{}{}", response.status,
                            endpoint_ != nullptr ? endpoint_->name : "unknown",
                            1000 * taken.count(), caller_ ? user().name : "-",
                            address_.empty() ? request.peer : address_, cause_.empty() ? "" : ": ",
                            cause_));
  return response;
}

}  // namespace nearkin::server
