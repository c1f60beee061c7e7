#include "server/store/sqlite_connection.h"

#include <sqlite3.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

constexpr int kBusyMilliseconds = 5000;

struct Binder {
  sqlite3_stmt* statement;
  int index;

  // A null pointer would bind NULL in place of the empty string.
  static const char* Data(absl::string_view text) { return text.empty() ? "" : text.data(); }

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  int operator()(absl::string_view text) const {
    return sqlite3_bind_text64(statement, index, Data(text), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, Data(blob.bytes), blob.bytes.size(),
                               SQLITE_STATIC);
  }
};

SqlRow CurrentRow(sqlite3_stmt* statement) {
  SqlRow row(sqlite3_column_count(statement));
  for (int i = 0; std::cmp_less(i, row.size()); ++i) {
    const int type = sqlite3_column_type(statement, i);
    if (type == SQLITE_INTEGER) {
      row[i] = {.type = SqlValue::Type::kInteger, .integer = sqlite3_column_int64(statement, i)};
    } else if (type == SQLITE_FLOAT) {
      row[i] = {.type = SqlValue::Type::kReal, .real = sqlite3_column_double(statement, i)};
    } else if (type != SQLITE_NULL) {
      row[i].type = type == SQLITE_TEXT ? SqlValue::Type::kText : SqlValue::Type::kBlob;
      const void* bytes = sqlite3_column_blob(statement, i);
      if (bytes == nullptr) continue;
      row[i].bytes.assign(static_cast<const char*>(bytes), sqlite3_column_bytes(statement, i));
    }
  }
  return row;
}

}  // namespace

absl::StatusOr<std::unique_ptr<SqliteConnection>> SqliteConnection::Open(const std::string& path,
                                                                         const Vault& vault,
                                                                         bool read_only) {
  sqlite3* database = nullptr;
  const int code = sqlite3_open_v2(
      path.c_str(), &database,
      (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE) |
          SQLITE_OPEN_NOMUTEX,
      nullptr);
  std::unique_ptr<SqliteConnection> connection(new SqliteConnection(database, vault));
  RETURN_IF_ERROR(connection->Check(code));
  sqlite3_busy_timeout(database, kBusyMilliseconds);
  // A large sort would otherwise want a temporary file, which a read-only root does not have.
  RETURN_IF_ERROR(connection->RunScript("PRAGMA temp_store = MEMORY"));
  return connection;
}

SqliteConnection::~SqliteConnection() {
  for (const auto& entry : statements_) sqlite3_finalize(entry.second);
  sqlite3_close(database_);
}

absl::Status SqliteConnection::ForEachRow(absl::string_view sql, SqlParameters parameters,
                                          absl::FunctionRef<absl::Status(SqlRow&)> visit) {
  ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
  const absl::Cleanup reset = [statement] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  int number = 0;
  for (const SqlParameter& parameter : parameters) {
    // To SQLite "$2" is a name, whose index depends on where it first appears.
    const int index = sqlite3_bind_parameter_index(statement, absl::StrCat("$", ++number).c_str());
    RETURN_IF_ERROR(Check(std::visit(Binder{statement, index}, parameter)));
  }
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    SqlRow row = CurrentRow(statement);
    RETURN_IF_ERROR(visit(row));
  }
  return Check(code);
}

absl::Status SqliteConnection::RunScript(const std::string& sql) {
  return Check(sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status SqliteConnection::SyncTheLog() {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(database_, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
  if (log == nullptr || log->pMethods == nullptr) return absl::OkStatus();
  return Check(log->pMethods->xSync(log, SQLITE_SYNC_FULL) & 0xff);
}

absl::StatusOr<bool> SqliteConnection::EmptyTheLog() {
  sqlite3_busy_timeout(database_, 20);  // No one can write meanwhile.
  const int code =
      sqlite3_wal_checkpoint_v2(database_, "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(database_, kBusyMilliseconds);
  if (code != SQLITE_BUSY) RETURN_IF_ERROR(Check(code));
  return code != SQLITE_BUSY;
}

bool SqliteConnection::InTransaction() const { return sqlite3_get_autocommit(database_) == 0; }

absl::Status SqliteConnection::Check(int code) {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const std::string message =
      absl::StrCat("The server's store failed: ", sqlite3_errmsg(database_), ".");
  // Failing to grow the log's index loses nothing.
  const bool full =
      code == SQLITE_FULL || sqlite3_extended_errcode(database_) == SQLITE_IOERR_SHMSIZE;
  disk_full_ = disk_full_ || full;
  io_failed_ = io_failed_ || (code == SQLITE_IOERR && !full);
  if (code == SQLITE_IOERR || code == SQLITE_FULL || code == SQLITE_BUSY) {
    return absl::UnavailableError(message);
  }
  if (code == SQLITE_CORRUPT)
    return absl::DataLossError(message + " It is damaged. Restore a backup.");
  return code == SQLITE_NOTADB ? absl::DataLossError(message) : absl::InternalError(message);
}

absl::StatusOr<sqlite3_stmt*> SqliteConnection::Prepare(absl::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
  sqlite3_stmt* statement = nullptr;
  RETURN_IF_ERROR(Check(sqlite3_prepare_v3(database_, sql.data(), static_cast<int>(sql.size()),
                                           SQLITE_PREPARE_PERSISTENT, &statement, nullptr)));
  statements_.emplace(sql, statement);
  return statement;
}

}  // namespace holdout
