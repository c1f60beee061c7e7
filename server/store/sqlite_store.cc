#include "server/store/sqlite_store.h"

#include <atomic>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "server/monitor/log.h"
#include "server/store/sqlite_connection.h"

namespace holdout {
namespace {

constexpr int64_t kApplicationId = 0x486f6c64;  // "Hold".

constexpr const char* kSettings = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA foreign_keys = ON;
  PRAGMA secure_delete = ON;
  PRAGMA temp_store = MEMORY;
)sql";

constexpr const char* kAppendOnly = R"sql(
  CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER ledger_no_delete BEFORE DELETE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
)sql";

absl::Status Stopped() {
  return absl::UnavailableError(
      "The server has stopped answering because its disk failed. It needs a restart.");
}

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(std::unique_ptr<SqliteConnection> connection)
      : connection_(std::move(connection)) {}

  absl::Status Scrub() override {
    const absl::MutexLock lock(&mutex_);
    if (!healthy_) return Stopped();
    return Settle(connection_->Execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  bool Healthy() const override { return healthy_; }

 private:
  absl::Status Transact(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> work) override {
    const absl::MutexLock lock(&mutex_);
    if (!healthy_) return Stopped();
    // An exception may have left one open.
    absl::Status status =
        connection_->InTransaction() ? connection_->Execute("ROLLBACK") : absl::OkStatus();
    if (status.ok())
      status = connection_->Execute(mode == Mode::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
    if (status.ok()) status = work(*connection_);
    if (status.ok()) status = connection_->Execute("COMMIT");
    if (connection_->InTransaction()) status.Update(connection_->Execute("ROLLBACK"));
    return Settle(status);
  }

  // After a failed sync the operating system may report later ones as good although the data is
  // gone. Even reads must stop, or a retry could be given an answer whose charge is not on disk.
  absl::Status Settle(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!connection_->io_failed() && !connection_->InTransaction()) return status;
    healthy_ = false;
    Log(LogLevel::kError, "Answering no more until restarted.", {{"cause", status.message()}});
    return Stopped();
  }

  absl::Mutex mutex_;
  std::unique_ptr<SqliteConnection> connection_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> healthy_ = true;
};

// Whether the database is still empty. It changes nothing, as the file may not be ours.
absl::StatusOr<bool> IsEmpty(SqliteConnection& connection) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      connection.Select(
          "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id",
          {}));
  if (rows[0][1].integer == 0) return true;
  if (rows[0][0].integer != kApplicationId)
    return absl::FailedPreconditionError("It is another program's database.");
  ASSIGN_OR_RETURN(const std::vector<SqlRow> check, connection.Select("PRAGMA quick_check(1)", {}));
  if (check[0][0].bytes != "ok") return absl::DataLossError("It is damaged. Restore a backup.");
  return false;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& path,
                                                       const StoreOptions& options) {
  if (std::error_code ignored;
      options.opening != Opening::kCreateIfAbsent && !std::filesystem::exists(path, ignored))
    return NoStore();
  const bool read_only = options.opening == Opening::kReadOnly;
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> connection,
                   SqliteConnection::Open(path, options.vault, read_only));
  RETURN_IF_ERROR(connection->RunScript("PRAGMA busy_timeout = 5000"));
  ASSIGN_OR_RETURN(const bool empty, IsEmpty(*connection));
  ASSIGN_OR_RETURN(const size_t format, CheckFormat(*connection, empty, options));
  if (!read_only) RETURN_IF_ERROR(connection->RunScript(kSettings));
  auto store = std::make_unique<SqliteStore>(std::move(connection));
  if (read_only) return store;
  RETURN_IF_ERROR(store->Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(Migrate(transaction, format, options));
    return empty ? transaction.RunScript(
                       absl::StrCat(kAppendOnly, "PRAGMA application_id = ", kApplicationId))
                 : absl::OkStatus();
  }));
  // A killed server may have written a charge without syncing it. The checkpoint syncs it before
  // a retry can be given its answer.
  RETURN_IF_ERROR(store->Scrub());
  return store;
}

}  // namespace holdout
