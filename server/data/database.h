// A connection to an SQLite database, whose commits survive a power cut.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/json_writer.h"
#include "core/base/status.h"

struct sqlite3;

namespace nearkin::server {

class Row {
 public:
  // Null is nothing, 0, false or empty.
  const std::optional<std::string>& Maybe(size_t column) const { return columns_.at(column).value; }
  std::string Text(size_t column) const { return Maybe(column).value_or(""); }
  int64_t Integer(size_t column) const { return std::stoll(Maybe(column).value_or("0")); }
  bool Flag(size_t column) const { return Integer(column) != 0; }

  // Writes the columns, under their names, as fields of the object that is open. A column named
  // "sample:flag" is true or false, and one named "course:json" is JSON already. One whose name
  // begins with an underscore is left out.
  void WriteFields(JsonWriter& json) const;

 private:
  friend class Database;

  struct Column {
    std::optional<std::string> value;
    bool number = false;
  };

  std::vector<Column> columns_;
  std::shared_ptr<const std::vector<std::string>> names_;
};

struct Blob {
  std::string_view bytes;
};

// Thread-safe. A call waits for other threads' commits, so an event loop needs its own connection.
class Database {
 public:
  using Argument = std::variant<std::nullptr_t, int64_t, std::string_view, Blob>;
  using Arguments = std::initializer_list<Argument>;

  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path);
  ~Database();

  // Runs those of the scripts that this database has not yet seen, each in a transaction. Fails if
  // it has seen more than there are.
  absl::Status Migrate(std::span<const char* const> scripts);

  // One statement, with an argument for each `?`. To break a UNIQUE constraint is kAlreadyExists.
  absl::StatusOr<std::vector<Row>> Query(const std::string& sql, Arguments arguments = {});
  // The first row. Without one, the error is `otherwise`.
  absl::StatusOr<Row> QueryOne(const std::string& sql, Arguments arguments,
                               const absl::Status& otherwise = absl::InternalError("no row"));
  // An array with an object for each row.
  absl::Status WriteRows(const std::string& sql, Arguments arguments, JsonWriter& json);
  absl::Status Run(const std::string& sql, Arguments arguments = {}) {
    return Query(sql, arguments).status();
  }
  // Commits what `work` does, unless that fails. Does not nest.
  absl::Status Transact(absl::FunctionRef<absl::Status()> work);

  // Leaves no earlier state of a page in the write-ahead log. Another process's read can make it
  // fail.
  absl::Status EmptyLog();
  // Writes the database anew and empties the log. Deleting a row overwrites it, but only this
  // reaches the copies that SQLite left behind when it moved the row between pages.
  absl::Status Vacuum();

 private:
  explicit Database(std::string path) : path_(std::move(path)) {}

  absl::Status RunScript(const char* sql);
  absl::Status LastError() const;

  const std::string path_;
  std::recursive_mutex mutex_;
  sqlite3* handle_ = nullptr;
};

}  // namespace nearkin::server
