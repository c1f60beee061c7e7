#include "server/store/sqlite_store.h"

#include <atomic>
#include <filesystem>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "server/base/problem.h"
#include "server/monitor/log.h"
#include "server/store/connection_pool.h"
#include "server/store/disk_reserve.h"
#include "server/store/sqlite_connection.h"
#include "server/store/turns.h"

namespace holdout {
namespace {

constexpr int64_t kApplicationId = 0x486f6c64;  // "Hold".

// The first takes effect only in a new store.
constexpr const char* kSettings = R"sql(
  PRAGMA auto_vacuum = INCREMENTAL;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA foreign_keys = ON;
  PRAGMA secure_delete = ON;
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

// One connection writes. Others read beside it, and see only what has been synced.
class SqliteStore final : public Store {
 public:
  SqliteStore(const std::string& path, const Vault& vault, std::unique_ptr<SqliteConnection> writer)
      : path_(std::filesystem::absolute(path)),
        vault_(vault),
        reserve_(path),
        writer_(std::move(writer)) {}

  absl::StatusOr<bool> Scrub() override {
    scrub_due_ = true;
    // A little at a time, so that other requests get their turns. A store of the first release
    // never shrinks, and on a full disk a step that fails makes room for the next.
    const auto shrink = [](Transaction& each) {
      return each.Execute("PRAGMA incremental_vacuum(256)");
    };
    for (int64_t left = ReusableBytes(), in_vain = 0; left > 0 && in_vain < 2;) {
      Write(shrink).IgnoreError();
      const int64_t before = std::exchange(left, ReusableBytes());
      in_vain = left < before ? 0 : in_vain + 1;
    }
    for (int attempt = 0; attempt < 10 && scrub_due_; ++attempt) {
      const std::lock_guard turn(writing_);
      if (!healthy_) return Stopped();
      const absl::StatusOr<bool> emptied = writer_->EmptyTheLog();
      const absl::Status status = Settle(*writer_, emptied.status());
      if (!healthy_) return status;
      if (emptied.value_or(false)) scrub_due_ = false;
    }
    return !scrub_due_;
  }

  void Tend() override {
    if (scrub_due_) Scrub().IgnoreError();
    reserve_.Refill();
  }

  absl::Status RequireRoom(int64_t bytes) override {
    if (reserve_.HasRoomFor(bytes, 0) || reserve_.HasRoomFor(bytes, ReusableBytes()))
      return absl::OkStatus();
    return Because(kDiskFull, {},
                   absl::UnavailableError(
                       "The server's disk is too full to store the file. Nothing was stored."));
  }

  bool Healthy() const override { return healthy_; }

 private:
  absl::Status Transact(Mode mode, Scopes /*scopes*/,
                        absl::FunctionRef<absl::Status(Transaction&)> work) override {
    if (mode == Mode::kWrite) {
      const std::lock_guard turn(writing_);
      return RunOn(*writer_, "BEGIN IMMEDIATE", work);
    }
    std::unique_ptr<SqliteConnection> reader = readers_.Borrow();
    const absl::Cleanup give_back = [&] { readers_.GiveBack(std::move(reader)); };
    if (reader == nullptr) {
      ASSIGN_OR_RETURN(reader, SqliteConnection::Open(path_, vault_, /*read_only=*/true));
    }
    return RunOn(*reader, "BEGIN", work);
  }

  absl::Status RunOn(SqliteConnection& connection, const char* begin,
                     absl::FunctionRef<absl::Status(Transaction&)> work) {
    if (!healthy_) return Stopped();
    // An exception may have left one open.
    absl::Status status =
        connection.InTransaction() ? connection.Execute("ROLLBACK") : absl::OkStatus();
    if (status.ok()) status = connection.Execute(begin);
    if (status.ok()) status = work(connection);
    if (status.ok()) status = connection.Execute("COMMIT");
    if (connection.InTransaction()) status.Update(connection.Execute("ROLLBACK"));
    return Settle(connection, status);
  }

  // After a failed sync the operating system may report later ones as good although the data is
  // gone. Even reads must stop, or a retry could be given an answer whose charge is not on disk.
  absl::Status Settle(SqliteConnection& connection, const absl::Status& status) {
    if (connection.FoundTheDiskFull()) {
      if (&connection == writer_.get()) writer_->EmptyTheLog().IgnoreError();
      reserve_.Spend();
      scrub_due_ = true;
    }
    if (!connection.io_failed() && !connection.InTransaction()) return status;
    healthy_ = false;
    Log(LogLevel::kError, "Answering no more until restarted.", {{"cause", status.message()}});
    return Stopped();
  }

  int64_t ReusableBytes() {
    const auto rows = Read([](Transaction& each) {
      return each.Select(
          "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size", {});
    });
    return rows.ok() ? (*rows)[0][0].integer : 0;
  }

  const std::string path_;
  const Vault vault_;
  const DiskReserve reserve_;
  Turns writing_;
  std::unique_ptr<SqliteConnection> writer_;  // It closes last, and so removes the log.
  ConnectionPool<SqliteConnection> readers_;
  std::atomic<bool> scrub_due_ = false;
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
  if (!read_only) DiskReserve(path).Spend();
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> connection,
                   SqliteConnection::Open(path, options.vault, read_only));
  ASSIGN_OR_RETURN(const bool empty, IsEmpty(*connection));
  ASSIGN_OR_RETURN(const size_t format, CheckFormat(*connection, empty, options));
  if (!read_only) RETURN_IF_ERROR(connection->RunScript(kSettings));
  // A killed server may have written a charge without syncing it, and a retry would get its answer.
  if (!read_only) RETURN_IF_ERROR(connection->SyncTheLog());
  auto store = std::make_unique<SqliteStore>(path, options.vault, std::move(connection));
  if (read_only) return store;
  RETURN_IF_ERROR(store->Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(Migrate(transaction, format, options));
    return empty ? transaction.RunScript(
                       absl::StrCat(kAppendOnly, "PRAGMA application_id = ", kApplicationId))
                 : absl::OkStatus();
  }));
  RETURN_IF_ERROR(store->Scrub().status());
  return store;
}

}  // namespace holdout
