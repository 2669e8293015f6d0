#include "service/serving.h"

#include "service/field_groups.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

void DeclareServerFolder(Fields& fields, std::string* path) {
  fields.Path("folder", path, "The folder where the server keeps everything")
      .Argument("DATA")
      .Required();
}

}  // namespace

bool IsServerFolder(const std::string& path) {
  return Exists(fmt::format("{}/{}", path, kServerMarkerName));
}

void ServeRequest::Declare(Fields& fields) {
  constexpr int kDay = 24 * 3600;
  DeclareServerFolder(fields, &folder);
  fields.Add("host", &host, "The IP address to listen on; any but loopback needs TLS or a proxy")
      .ValueName("ADDRESS");
  fields.Add("port", &port, "The port to listen on; 0 takes a free one").Range(0, 65535);
  fields.Add("domain", &domains, "A name or address that clients call it by; may be repeated")
      .ValueName("NAME");
  fields.Path("tls_certificate", &tls_certificate, "Serve HTTPS, with this chain in PEM")
      .ValueName("FILE");
  fields.Path("tls_key", &tls_key, "The certificate's private key, in PEM").ValueName("FILE");
  fields.Add("behind_proxy", &behind_proxy, "State that only a proxy with TLS can reach the port");
  fields.Add("log_requests", &log_requests, "Log every request, and not only the refused");

  fields.Add("max_connections", &max_connections, "Connections at once").Range(1, 100'000);
  fields.Add("client_seconds", &client_seconds, "How long a client may be silent").Range(1, kDay);
  fields.Size("max_upload", &max_upload, "The files or JSON Lines of one request").Default("8G");
  fields.Size("keep_free", &keep_free, "Store nothing more when the disk has less room")
      .Default("128M");
  fields.Add("query_seconds", &query_seconds, "How long a search may take").Range(1, kDay);
  fields.Add("max_queued_jobs", &max_queued_jobs, "Checks that one user may have waiting")
      .Range(1, 100'000);
  fields.Size("job_memory", &job_memory, "The address space of a process that reads uploads")
      .Default("8G");
  fields.Add("job_seconds", &job_seconds, "How long such a process may run").Range(1, 30 * kDay);
  DeclareThreads(fields, &threads);
}

void UserRequest::Declare(Fields& fields) {
  fields
      .Choice<Action>("action", &action,
                      {{"add", Action::kAdd},
                       {"list", Action::kList},
                       {"password", Action::kPassword},
                       {"link", Action::kLink},
                       {"remove", Action::kRemove}},
                      "add prints a token; password reads one from standard input; link prints a "
                      "one-time link to choose one")
      .Argument("ACTION")
      .Required();
  DeclareServerFolder(fields, &folder);
  fields.Add("user", &user, "The user's name").Argument("NAME");
  fields.Add("administrator", &administrator,
             "With add, password or link: may add and remove other users");
  fields.Add("erase", &erase, "With remove: confirm that the user's indexes and checks go too");
  fields.Add("heir", &heir, "With remove: the user who gets the courses that only they teach")
      .ValueName("NAME");
}

void TokenOptions::Declare(Fields& fields) {
  fields.Add("note", &note, "What the new token is for");
  fields.Add("read_only", &read_only, "It may query and read, and change nothing");
  fields.Add("days", &days, "It expires after so many days (default: never)").Range(1, 36500);
}

void TokenRequest::Declare(Fields& fields) {
  fields
      .Choice<Action>("action", &action,
                      {{"add", Action::kAdd}, {"list", Action::kList}, {"revoke", Action::kRevoke}},
                      "add prints a token, which is never shown again")
      .Argument("ACTION")
      .Required();
  DeclareServerFolder(fields, &folder);
  fields.Add("user", &user, "The user's name").Argument("NAME").Required();
  fields.Add("token_id", &token_id, "With revoke: its id in the list").Argument("ID");
  options.Declare(fields);
}

}  // namespace nearkin
