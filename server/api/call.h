// One request on its way through the table of endpoints, and all that its handler needs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/api/application.h"
#include "server/api/endpoint.h"
#include "server/api/json_body.h"
#include "server/http/exchange.h"

namespace nearkin::server {

inline constexpr uint64_t kMostJsonBytes = 32 << 20;

// Only one thread uses it at a time.
class Call : public Exchange, public std::enable_shared_from_this<Call> {
 public:
  // `tokens` is the event loop's.
  Call(Application& application, TokenCache& tokens) : app(application), tokens_(tokens) {}
  ~Call() override;

  // Not for an endpoint that anyone may call.
  const Caller& caller() const { return *caller_; }
  const User& user() const { return caller_->user; }
  // The client's, also behind a proxy.
  const std::string& address() const { return address_; }
  // What stands for the path's first and second {name}, decoded.
  const std::string& subject(size_t place = 0) const { return subjects_.at(place); }
  // As it is spelled. Empty if it is absent.
  std::string_view member(std::string_view name) const;
  // Null if the body is JSON.
  Upload* upload() const { return upload_.get(); }
  // For a handler that makes files of a JSON body.
  Upload& BeginUpload();
  absl::Status ReadOptions(Fields& fields);
  // Fails if the disk is nearly full.
  absl::Status CheckRoom() const;

  // A quick endpoint's handler must then wait for nothing. If it would have to, it returns
  // NeedsThread() before it has changed anything, and is run again in its lane.
  bool on_event_loop() const { return on_event_loop_; }
  static absl::Status NeedsThread();
  // The caller's index that subject() names.
  absl::StatusOr<std::shared_ptr<ServedIndex>> Index();
  // Runs a task on the upload.
  absl::Status RunTask(std::string_view kind, std::string options, Observer& observer,
                       Sink<std::string_view> take);

  // One of these ends the call. With a status of 0, the endpoint's is sent.
  absl::Status Reply(Response response);
  absl::Status Reply(std::string_view json) {
    return Reply({.status = 0, .body = std::string(json)});
  }
  absl::Status Reply(const Figures& figures, std::vector<Response::Header> headers = {});
  // As an object with one member, an array.
  absl::Status Reply(std::string_view name, const std::vector<Figures>& rows);
  absl::Status ReplyWithFile(File file, std::string_view name);
  // The same for bytes. `name` may be any that a user chose.
  absl::Status ReplyWithDownload(std::string bytes, std::string_view name);
  // The same for what is too large to hold. `parts` runs whenever the client has taken the last
  // one, so a slow client holds no thread. It gives nothing at the end.
  using Parts = std::function<absl::StatusOr<std::optional<std::string>>()>;
  absl::Status ReplyInParts(Parts parts, std::string_view name);
  void Fail(const absl::Status& failure) { Reply(Describe(failure)).IgnoreError(); }

  // Has a browser keep a session's token where no script can read it, or forget it if empty.
  Response::Header SessionCookie(std::string_view secret) const;
  static Response Error(int status, std::string_view message);
  static Response TooManyAttempts(std::chrono::seconds wait);

  Application& app;

 private:
  enum class BodyKind { kJson, kLines, kMultipart };

  std::variant<Intake, Response> Admit() override;
  void TakePiece(Done done) override;
  void Answer(Done done) override;
  void Continue(Done done) override;
  Response Refuse(int status, std::string_view message) override;

  // The steps of Admit(). Each may refuse.
  std::optional<Response> CheckHost() const;
  std::optional<Response> CheckAccess();
  std::optional<Response> ChooseBodyKind();

  std::string_view CookieName() const;
  absl::Status StorePiece();
  absl::Status FinishUpload();
  absl::Status SplitBody();
  // Gives false if the handler needs a thread.
  bool Run();
  Response Describe(const absl::Status& failure);
  // Counts and logs.
  Response Record(Response response);

  TokenCache& tokens_;
  const Clock::time_point began_ = Clock::now();
  const Endpoint* endpoint_ = nullptr;
  std::vector<std::string> subjects_;
  std::shared_ptr<const Caller> caller_;
  std::string address_;

  BodyKind body_kind_ = BodyKind::kJson;
  std::string boundary_;
  std::vector<JsonPart> members_;
  std::unique_ptr<Upload> upload_;
  std::optional<MultipartReader> multipart_;

  bool on_event_loop_ = false;
  std::string cause_;  // Of a failure of the server's own, for the log.
  Done done_;
  Parts parts_;
};

struct NoOptions {
  void Declare(Fields&) {}
};

// `Options` has a Declare(Fields&), as a job's request does.
template <typename Options>
Action Handler(absl::Status (*handle)(Call&, Options&)) {
  const auto declare = [](Options& options, Fields& fields) {
    options.Declare(fields);
    WithdrawLocal(fields);
  };
  return {[=](absl::FunctionRef<void(const Fields&)> show) {
            Options options;
            Fields fields;
            declare(options, fields);
            show(fields);
          },
          [=](Call& call) {
            Options options;
            Fields fields;
            declare(options, fields);
            NK_RETURN_IF_ERROR(call.ReadOptions(fields));
            return handle(call, options);
          }};
}

// For Endpoint::admit.
absl::Status RequireIndex(Call& call);

}  // namespace nearkin::server
