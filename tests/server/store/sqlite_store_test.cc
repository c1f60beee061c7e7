#include "server/store/sqlite_store.h"

#include <sqlite3.h>

#include <map>

#include "server/store/sqlite_connection.h"
#include "server/store/tables.h"
#include "tests/support/core.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

// While it lives, databases are opened on the real disk through methods that count the writes not
// yet synced, and that can fail.
class WatchedDisk {
 public:
  WatchedDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
    self = this;
    vfs_.zName = "watched";
    vfs_.xOpen = Open;
    sqlite3_vfs_register(&vfs_, /*makeDflt=*/1);
  }
  ~WatchedDisk() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, /*makeDflt=*/1);
  }

  int write_result = SQLITE_OK;
  int sync_result = SQLITE_OK;
  int writes = 0;
  std::map<sqlite3_file*, int> unsynced;

 private:
  struct Methods : sqlite3_io_methods {
    const sqlite3_io_methods* real;
  };

  static const sqlite3_io_methods& Real(sqlite3_file* file) {
    return *static_cast<const Methods*>(file->pMethods)->real;
  }

  static int Open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out) {
    const int code = self->real_->xOpen(self->real_, name, file, flags, out);
    if (code != SQLITE_OK) return code;
    Methods& methods = self->methods_[file] = {*file->pMethods, file->pMethods};
    methods.xWrite = Write;
    methods.xSync = Sync;
    file->pMethods = &methods;
    return code;
  }

  static int Write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (self->write_result != SQLITE_OK) return self->write_result;
    ++self->writes;
    ++self->unsynced[file];
    return Real(file).xWrite(file, bytes, size, offset);
  }

  static int Sync(sqlite3_file* file, int flags) {
    if (self->sync_result != SQLITE_OK) return self->sync_result;
    self->unsynced.erase(file);
    return Real(file).xSync(file, flags);
  }

  static inline WatchedDisk* self = nullptr;
  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  std::map<sqlite3_file*, Methods> methods_;
};

class Disk : public testing::Test {
 protected:
  Disk() {
    core.Add("name: 'customers'", CustomersCsv(1000));
    seat = core.Sit("team-a", "customers");
    Must(core.Ask(seat, {"churned"}, "first"));
  }

  WatchedDisk disk;
  Core core;
  Seat seat;
};

TEST_F(Disk, AnAnswerLeavesOnlyAfterItsChargeIsSynced) {
  const int writes_before = disk.writes;
  Must(core.Ask(seat, {"churned"}));
  EXPECT_GT(disk.writes, writes_before);
  EXPECT_THAT(disk.unsynced, testing::IsEmpty());
}

TEST_F(Disk, AFailedSyncStopsAllAnswersUntilARestart) {
  disk.sync_result = SQLITE_IOERR_FSYNC;
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}, "second"), Code::kUnavailable, "disk failed"));
  disk.sync_result = SQLITE_OK;
  for (const char* request_id : {"first", "second", "third"}) {
    EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}, request_id), Code::kUnavailable, "disk failed"));
  }
  EXPECT_FALSE(core.context().store.Healthy());

  core.Reopen();
  EXPECT_EQ(Must(core.Ask(seat, {"churned"}, "second")).budget().answers_used(), 2);
}

TEST_F(Disk, AFullDiskChargesNothingAndMayClear) {
  disk.write_result = SQLITE_FULL;
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}), Code::kUnavailable, "disk is full"));
  disk.write_result = SQLITE_OK;
  EXPECT_EQ(Must(core.Ask(seat, {"churned"})).budget().answers_used(), 2);
}

TEST_F(Disk, TheLedgerIsAppendOnly) {
  for (const char* sql : {"DELETE FROM ledger", "UPDATE ledger SET analyst = 'other'"}) {
    EXPECT_TRUE(Fails(core.context().store.Write(
                          [&](Transaction& transaction) { return transaction.Execute(sql); }),
                      Code::kInternal, "append-only"));
  }
}

TEST(SqliteStore, ATableOfManyPartsComesBackWhole) {
  const std::string csv = CustomersCsv(200'000);
  Core core;
  core.Add("name: 'customers'", csv);
  core.Reopen();
  const std::shared_ptr<const Table> loaded = Must(core.context().tables.Get(1));
  const Table original = TableOf(csv, "id");
  EXPECT_TRUE(loaded->columns == original.columns);
  EXPECT_TRUE(loaded->ids->all() == original.ids->all());
  EXPECT_EQ(DescribeTable(*loaded).DebugString(), DescribeTable(original).DebugString());
}

TEST(SqliteStore, RefusesAFileThatItCannotUseAndLeavesItAlone) {
  const TempFolder folder;
  folder.Write("junk.db", std::string(4096, 'x'));
  Must(Must(SqliteConnection::Open(folder.Path("other.db")))->RunScript("CREATE TABLE t (x)"));
  Must(OpenSqliteStore(folder.Path("newer.db")));
  Must(Must(SqliteConnection::Open(folder.Path("newer.db")))->RunScript("PRAGMA user_version = 2"));
  const std::string before = folder.AllBytes();

  EXPECT_TRUE(Fails(OpenSqliteStore(folder.Path("junk.db")), Code::kDataLoss, "not a database"));
  EXPECT_TRUE(
      Fails(OpenSqliteStore(folder.Path("other.db")), Code::kFailedPrecondition, "another"));
  EXPECT_TRUE(
      Fails(OpenSqliteStore(folder.Path("newer.db")), Code::kFailedPrecondition, "format 2"));
  EXPECT_TRUE(folder.AllBytes() == before);
}

}  // namespace
}  // namespace holdout
