#include "server/store/sqlite_store.h"

#include "server/store/sqlite_connection.h"
#include "server/store/tables.h"
#include "tests/support/core.h"
#include "tests/support/tables.h"
#include "tests/support/watched_disk.h"

namespace holdout {
namespace {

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
