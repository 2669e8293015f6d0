#include "server/data/database.h"

#include <absl/cleanup/cleanup.h>
#include <sqlite3.h>

#include <cerrno>

namespace nearkin::server {

void Row::WriteFields(JsonWriter& json) const {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const std::string_view name = (*names_)[i];
    const auto& [value, number] = columns_[i];
    if (name.starts_with('_')) continue;
    json.Key(name.substr(0, name.find(':')));
    if (!value) {
      json.Null();
    } else if (name.ends_with(":flag")) {
      json.Value(Flag(i));
    } else {
      number || name.ends_with(":json") ? json.Raw(*value) : json.Value(*value);
    }
  }
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& path) {
  constexpr int kBusyMilliseconds = 10'000;
  std::unique_ptr<Database> database(new Database(path));
  // Without a folder before it, a name that begins with "file:" would be taken for a URI.
  const std::string name = path.starts_with('/') ? path : "./" + path;
  if (sqlite3_open_v2(name.c_str(), &database->handle_,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                      nullptr) != SQLITE_OK) {
    return database->LastError();
  }
  sqlite3_busy_timeout(database->handle_, kBusyMilliseconds);
  // The log's files keep their room, so that the database opens on a full disk too.
  int keep = 1;
  sqlite3_file_control(database->handle_, "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
  NK_RETURN_IF_ERROR(database->RunScript(
      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
      "PRAGMA temp_store = MEMORY"));
  return database;
}

Database::~Database() { sqlite3_close(handle_); }

absl::Status Database::Migrate(std::span<const char* const> scripts) {
  // In this mode readers never wait for a writer.
  NK_RETURN_IF_ERROR(Run("PRAGMA journal_mode = WAL"));
  const auto version = [&]() -> absl::StatusOr<size_t> {
    NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, Query("PRAGMA user_version"));
    const size_t seen = rows[0].Integer(0);
    if (seen <= scripts.size()) return seen;
    return BadInput("{}: a newer nearkin has upgraded this. Run that one, or restore a backup.",
                    path_);
  };
  while (true) {
    NK_ASSIGN_OR_RETURN(const size_t before, version());
    if (before == scripts.size()) return absl::OkStatus();
    NK_RETURN_IF_ERROR(Transact([&]() -> absl::Status {
      NK_ASSIGN_OR_RETURN(const size_t seen, version());
      if (seen != before) return absl::OkStatus();  // Another process was quicker.
      NK_RETURN_IF_ERROR(RunScript(scripts[seen]));
      return Run(fmt::format("PRAGMA user_version = {}", seen + 1));
    }));
  }
}

absl::StatusOr<std::vector<Row>> Database::Query(const std::string& sql, Arguments arguments) {
  const std::lock_guard lock(mutex_);
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK)
    return LastError();
  const absl::Cleanup finalize = [&] { sqlite3_finalize(statement); };
  for (int place = 0; const Argument& argument : arguments) {
    ++place;
    if (const auto* number = std::get_if<int64_t>(&argument)) {
      sqlite3_bind_int64(statement, place, *number);
    } else if (const auto* text = std::get_if<std::string_view>(&argument)) {
      // A null pointer would bind NULL.
      sqlite3_bind_text64(statement, place, text->empty() ? "" : text->data(), text->size(),
                          SQLITE_STATIC, SQLITE_UTF8);
    } else if (const auto* blob = std::get_if<Blob>(&argument)) {
      sqlite3_bind_blob64(statement, place, blob->bytes.empty() ? "" : blob->bytes.data(),
                          blob->bytes.size(), SQLITE_STATIC);
    }
  }
  const auto names = std::make_shared<std::vector<std::string>>();
  for (int i = 0; i < sqlite3_column_count(statement); ++i)
    names->emplace_back(sqlite3_column_name(statement, i));
  std::vector<Row> rows;
  int result = 0;
  while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    row.names_ = names;
    for (int i = 0; i < std::ssize(*names); ++i) {
      Row::Column& column = row.columns_.emplace_back();
      const int type = sqlite3_column_type(statement, i);
      column.number = type == SQLITE_INTEGER || type == SQLITE_FLOAT;
      if (type == SQLITE_NULL) continue;
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, i));
      column.value.emplace(bytes, bytes + sqlite3_column_bytes(statement, i));
    }
  }
  if (result != SQLITE_DONE) return LastError();
  return rows;
}

absl::StatusOr<Row> Database::QueryOne(const std::string& sql, Arguments arguments,
                                       const absl::Status& otherwise) {
  NK_ASSIGN_OR_RETURN(std::vector<Row> rows, Query(sql, arguments));
  if (rows.empty()) return otherwise;
  return std::move(rows[0]);
}

absl::Status Database::WriteRows(const std::string& sql, Arguments arguments, JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, Query(sql, arguments));
  json.BeginArray();
  for (const Row& row : rows) {
    row.WriteFields(json.BeginObject());
    json.EndObject();
  }
  json.EndArray();
  return absl::OkStatus();
}

absl::Status Database::Transact(absl::FunctionRef<absl::Status()> work) {
  const std::lock_guard lock(mutex_);
  NK_RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  const absl::Cleanup undo = [&] {
    if (sqlite3_get_autocommit(handle_) == 0) Run("ROLLBACK").IgnoreError();
  };
  NK_RETURN_IF_ERROR(work());
  return Run("COMMIT");
}

absl::Status Database::EmptyLog() {
  NK_ASSIGN_OR_RETURN(const Row outcome, QueryOne("PRAGMA wal_checkpoint(TRUNCATE)", {}));
  return outcome.Flag(0) ? Busy("{}: another program is reading it.", path_) : absl::OkStatus();
}

absl::Status Database::Vacuum() {
  const std::lock_guard lock(mutex_);
  // The copy may be larger than the memory.
  absl::Status status = RunScript("PRAGMA temp_store = FILE; VACUUM");
  status.Update(RunScript("PRAGMA temp_store = MEMORY"));
  status.Update(EmptyLog());
  return status;
}

absl::Status Database::RunScript(const char* sql) {
  return sqlite3_exec(handle_, sql, nullptr, nullptr, nullptr) == SQLITE_OK ? absl::OkStatus()
                                                                            : LastError();
}

absl::Status Database::LastError() const {
  const int code = sqlite3_extended_errcode(handle_);
  const int cause = sqlite3_system_errno(handle_);
  const std::string message = fmt::format("{}: {}.", path_, sqlite3_errmsg(handle_));
  if (code == SQLITE_CONSTRAINT_UNIQUE) return absl::AlreadyExistsError(message);
  switch (code & 0xFF) {
    case SQLITE_FULL:
      return SystemError(path_, "write", ENOSPC);
    case SQLITE_BUSY:
      return Busy("{} Try again.", message);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return Damaged("{} Restore a backup.", message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (cause != 0) return SystemError(path_, "use", cause);
      [[fallthrough]];
    default:
      return absl::InternalError(message);
  }
}

}  // namespace nearkin::server
