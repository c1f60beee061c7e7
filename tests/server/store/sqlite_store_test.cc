#include "server/store/sqlite_store.h"

#include "server/admin/datasets.h"
#include "server/admin/verify.h"
#include "server/store/sqlite_connection.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"
#include "tests/support/watched_disk.h"

namespace holdout {
namespace {

class Disk : public testing::Test {
 protected:
  Disk() {
    core.Add("name: 'customers' policy { max_answers: 1000 }", CustomersCsv(1000));
    seat = core.Sit("team-a", "customers");
    Must(core.Ask(seat, {"churned"}, "first"));
  }

  // Whether every answer that was received is still there afterwards.
  bool SurvivesPowerCuts(int cuts) {
    std::mt19937 engine(1);
    std::map<std::string, double> received;
    for (int cut = 0; cut < cuts; ++cut) {
      disk.power_for = static_cast<int64_t>(engine() % 60);
      while (true) {
        const std::string id = std::to_string(received.size());
        const auto response = core.Ask(seat, {"churned"}, id);
        if (!response.ok()) break;
        received[id] = response->answers(0).value();
      }
      core.Reopen([&] { disk.LoseUnsynced(engine); });
      size_t found = 0;
      for (const v1::LedgerEntry& entry : core.Ledger()) {
        const auto answer = received.find(entry.request_id());
        found += answer != received.end() && answer->second == entry.answers(0).value() ? 1 : 0;
      }
      if (found < received.size()) return false;
      EXPECT_THAT(Must(Verify(core.context().store)).problems, testing::IsEmpty());
    }
    return received.size() > 20;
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

TEST_F(Disk, LostWritesLoseNoAnswerThatLeft) { EXPECT_TRUE(SurvivesPowerCuts(60)); }

TEST_F(Disk, ATwinWhoseSyncsLieIsCaught) {
  disk.syncs_lie = true;
  EXPECT_FALSE(SurvivesPowerCuts(60));
}

TEST_F(Disk, ADeletedDatasetLeavesNotEvenItsCiphertext) {
  const std::string sealed =
      Must(core.context().store.Read([](Transaction& transaction) {
        return transaction.Select("SELECT sealed_bytes FROM column_parts", {});
      }))[0][0]
          .bytes;
  const auto on_disk = [&] {
    return core.folder().AllBytes().find(sealed.substr(sealed.size() - 32)) != std::string::npos;
  };
  ASSERT_TRUE(on_disk());
  Must(DeleteDataset(core.context(), Parse<v1::DeleteDatasetRequest>("dataset: 'customers'")));
  EXPECT_FALSE(on_disk());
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

absl::Status RunOn(const std::string& path, const std::string& sql) {
  return Must(SqliteConnection::Open(path, TestStoreOptions().vault))->RunScript(sql);
}

TEST(SqliteStore, RefusesAFileThatItCannotUseAndLeavesItAlone) {
  const TempFolder folder;
  StoreOptions options = TestStoreOptions();
  folder.Write("junk.db", std::string(4096, 'x'));
  folder.Write("empty.db", "");
  Must(RunOn(folder.Path("other.db"), "CREATE TABLE t (x)"));
  for (const char* name : {"good.db", "newer.db"})
    Must(OpenSqliteStore(folder.Path(name), options));
  Must(RunOn(folder.Path("newer.db"), "UPDATE store SET format = 99"));
  std::string bytes = ReadFile(folder.Path("good.db"));
  folder.Write("torn.db", bytes.replace(bytes.size() - 4096, 100, 100, 'x'));
  const std::string before = folder.AllBytes();

  options.opening = Opening::kExisting;
  const auto open = [&](const char* name) { return OpenSqliteStore(folder.Path(name), options); };
  EXPECT_TRUE(Fails(open("junk.db"), Code::kDataLoss, "not a database"));
  EXPECT_TRUE(Fails(open("torn.db"), Code::kDataLoss, "damaged"));
  EXPECT_TRUE(Fails(open("other.db"), Code::kFailedPrecondition, "another"));
  EXPECT_TRUE(Fails(open("newer.db"), Code::kFailedPrecondition, "format 99"));
  EXPECT_TRUE(Fails(open("empty.db"), Code::kNotFound, "missing or empty"));
  EXPECT_TRUE(Fails(open("absent.db"), Code::kNotFound, "missing or empty"));
  options.vault = Vault::WithKey(Vault::NewKey()).value();
  EXPECT_TRUE(Fails(open("good.db"), Code::kFailedPrecondition, "another key"));
  EXPECT_TRUE(folder.AllBytes() == before);
}

TEST(SqliteStore, AMigrationIsWholeOrNotAtAll) {
  const TempFolder folder;
  const std::string path =
      folder.Write("old.db", ReadFile(HOLDOUT_TEST_DATA "/format-1/holdout.db"));
  StoreOptions options = {
      Vault::WithKey(ReadFile(HOLDOUT_TEST_DATA "/format-1/holdout.key").substr(0, 64)).value()};
  const StoreOptions today = options;
  options.migrations.insert(options.migrations.end(),
                            {"ALTER TABLE sessions ADD COLUMN note TEXT", "nonsense"});
  EXPECT_TRUE(Fails(OpenSqliteStore(path, options), Code::kInternal, "nonsense"));
  const int64_t answers = Must(Verify(*Must(OpenSqliteStore(path, today)))).answers;

  options.migrations.pop_back();
  for (int opening = 0; opening < 2; ++opening) {
    const Findings findings = Must(Verify(*Must(OpenSqliteStore(path, options))));
    EXPECT_THAT(findings.problems, testing::IsEmpty());
    EXPECT_EQ(findings.answers, answers);
  }
  EXPECT_TRUE(RunOn(path, "SELECT note FROM sessions").ok());
  EXPECT_TRUE(Fails(OpenSqliteStore(path, today), Code::kFailedPrecondition, "Use a newer one"));
}

// A container's root may be read-only, and a temporary file would hold the ledger's rows.
TEST(SqliteStore, AReaderSortsInMemory) {
  const TempFolder folder;
  const auto store = Must(OpenSqliteStore(folder.Path("new.db"), TestStoreOptions()));
  const auto rows =
      Must(store->Read([](Transaction& each) { return each.Select("PRAGMA temp_store", {}); }));
  EXPECT_EQ(rows.at(0).at(0).integer, 2);  // MEMORY.
}

}  // namespace
}  // namespace holdout
