#include "server/store/sqlite_store.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/mutex.h"
#include "server/store/sqlite_connection.h"

namespace holdout {
namespace {

constexpr int64_t kApplicationId = 0x486f6c64;  // "Hold".
constexpr int64_t kFormat = 1;

constexpr const char* kSettings = R"sql(
  PRAGMA busy_timeout = 5000;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA foreign_keys = ON;
  PRAGMA secure_delete = ON;
  PRAGMA temp_store = MEMORY;
)sql";

// Times are microseconds since 1970. Policies, descriptions and entries are holdout.v1 messages.
constexpr const char* kSchema = R"sql(
  CREATE TABLE owner (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    token_hash BLOB NOT NULL
  ) STRICT;

  CREATE TABLE analysts (
    id INTEGER PRIMARY KEY,
    competition_id INTEGER NOT NULL,  -- 0 unless it is a team.
    name TEXT NOT NULL,
    token_hash BLOB UNIQUE,  -- NULL once revoked.
    created INTEGER NOT NULL,
    UNIQUE (competition_id, name)
  ) STRICT;

  -- A deleted dataset keeps its row, so that its id is never used again.
  CREATE TABLE datasets (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    requested_policy BLOB NOT NULL,
    description BLOB NOT NULL,
    competition BLOB
  ) STRICT;
  CREATE UNIQUE INDEX datasets_by_name ON datasets (name) WHERE deleted = 0;

  CREATE TABLE column_parts (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    column_index INTEGER NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (dataset_id, column_index, part)
  ) STRICT;

  CREATE TABLE grants (
    id INTEGER PRIMARY KEY,
    analyst_id INTEGER NOT NULL REFERENCES analysts,
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    policy BLOB NOT NULL,
    rho REAL NOT NULL,
    sessions_opened INTEGER NOT NULL DEFAULT 0,
    UNIQUE (analyst_id, dataset_id)
  ) STRICT;
  CREATE INDEX grants_by_dataset ON grants (dataset_id);

  CREATE TABLE sessions (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    grant_id INTEGER NOT NULL REFERENCES grants,
    request_id TEXT,
    answers_used INTEGER NOT NULL DEFAULT 0,
    corrections_used INTEGER NOT NULL DEFAULT 0,
    created INTEGER NOT NULL,
    UNIQUE (grant_id, request_id)
  ) STRICT;

  -- What a session's mechanism remembers, as little-endian doubles. It may be secret.
  CREATE TABLE mechanism_states (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id),
    state BLOB NOT NULL
  ) STRICT;

  CREATE TABLE submissions (
    team_id INTEGER NOT NULL REFERENCES analysts,
    number INTEGER NOT NULL,
    digest BLOB NOT NULL,
    submission BLOB NOT NULL,
    PRIMARY KEY (team_id, number)
  ) STRICT;

  -- `answers_used`, `request_id` and `request_digest` are set for an answered query alone.
  CREATE TABLE ledger (
    sequence INTEGER PRIMARY KEY,
    dataset TEXT NOT NULL,
    analyst TEXT NOT NULL,
    session_id TEXT NOT NULL,
    answers_used INTEGER,
    request_id TEXT,
    request_digest BLOB,
    entry BLOB NOT NULL,
    UNIQUE (session_id, answers_used),
    UNIQUE (session_id, request_id)
  ) STRICT;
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

  absl::Status Together(absl::FunctionRef<void()> work) override {
    return Transact(Mode::kWrite, [&](Transaction& /*transaction*/) {
      mutex_.AssertHeld();
      group_status_ = absl::OkStatus();
      grouping_ = std::this_thread::get_id();
      const absl::Cleanup end = [this] { grouping_ = std::thread::id(); };
      work();
      return group_status_;
    });
  }

  absl::Status Scrub() override {
    const absl::MutexLock lock(&mutex_);
    if (!healthy_) return Stopped();
    return Settle(connection_->Execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  bool Healthy() const override { return healthy_; }

 private:
  absl::Status Transact(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> work) override {
    if (grouping_ == std::this_thread::get_id()) return InGroup(mode, work);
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

  absl::Status InGroup(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> work) {
    mutex_.AssertHeld();
    RETURN_IF_ERROR(group_status_);
    if (mode == Mode::kWrite) group_status_ = connection_->Execute("SAVEPOINT part");
    RETURN_IF_ERROR(group_status_);
    absl::Status status = work(*connection_);
    // After some errors, such as a full disk, SQLite has rolled back the whole group.
    if (!connection_->InTransaction() || connection_->io_failed()) group_status_ = status;
    if (mode == Mode::kRead) return status;
    if (!status.ok()) group_status_.Update(connection_->Execute("ROLLBACK TO part"));
    group_status_.Update(connection_->Execute("RELEASE part"));
    return group_status_.ok() ? status : group_status_;
  }

  // After a failed sync the operating system may report later ones as good although the data is
  // gone. Even reads must stop, or a retry could be given an answer whose charge is not on disk.
  absl::Status Settle(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!connection_->io_failed() && !connection_->InTransaction()) return status;
    healthy_ = false;
    spdlog::critical("Answering no more until restarted. {}", std::string(status.message()));
    return Stopped();
  }

  absl::Mutex mutex_;
  std::unique_ptr<SqliteConnection> connection_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> healthy_ = true;
  std::atomic<std::thread::id>
      grouping_;  // The thread that is in Together, and so holds the mutex.
  absl::Status group_status_ ABSL_GUARDED_BY(mutex_);
};

// Whether the database is still empty. It changes nothing, as the file may not be ours.
absl::StatusOr<bool> CheckFormat(SqliteConnection& connection) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> rows,
                   connection.Select("SELECT application_id, user_version, "
                                     "(SELECT count(*) FROM sqlite_schema) "
                                     "FROM pragma_application_id, pragma_user_version",
                                     {}));
  const int64_t format = rows[0][1].integer;
  if (rows[0][2].integer == 0) return true;
  if (rows[0][0].integer != kApplicationId) {
    return absl::FailedPreconditionError("It is another program's database.");
  }
  if (format != kFormat) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "It has format %d, and this holdoutd reads format %d. Use a newer one.", format, kFormat));
  }
  return false;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& path) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> connection, SqliteConnection::Open(path));
  ASSIGN_OR_RETURN(const bool empty, CheckFormat(*connection));
  RETURN_IF_ERROR(connection->RunScript(kSettings));
  if (empty) {
    RETURN_IF_ERROR(connection->RunScript(
        absl::StrFormat("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;",
                        kSchema, kApplicationId, kFormat)));
  }
  auto store = std::make_unique<SqliteStore>(std::move(connection));
  // A killed server may have written a charge without syncing it. The checkpoint syncs it before
  // a retry can be given its answer.
  RETURN_IF_ERROR(store->Scrub());
  return store;
}

}  // namespace holdout
