// What every back end must do.

#include <nlohmann/json.hpp>

#include <thread>

#include "absl/strings/match.h"
#include "server/store/copy.h"
#include "server/store/ledger.h"
#include "server/store/open.h"
#include "server/store/sessions.h"
#include "server/store/tables.h"
#include "tests/support/core.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

absl::Status Change(Store& store, const std::string& sql) {
  return store.Write([&](Transaction& transaction) { return transaction.Execute(sql); });
}

TEST(Store, TheLedgerIsAppendOnly) {
  Core core;
  core.Add("name: 'd'", CustomersCsv(10));
  for (const char* sql : {"DELETE FROM ledger", "UPDATE ledger SET analyst = 'other'"}) {
    EXPECT_TRUE(Fails(Change(core.context().store, sql), Code::kInternal, "append-only"));
  }
  EXPECT_EQ(core.Ledger().size(), 1);
}

TEST(Store, ATableOfManyPartsComesBackWhole) {
  const std::string csv = CustomersCsv(200'000);
  Core core;
  core.Add("name: 'd' narrow: true", csv);
  core.Reopen();
  const auto loaded = Must(core.context().tables.Get(core.DatasetId("d")));
  Table original = TableOf(csv, "id");
  Must(NarrowColumns({}, true, original));
  ASSERT_EQ(Reveal(loaded->cells).narrow.size(), 4);
  for (size_t i = 0; i < 4; ++i)
    EXPECT_TRUE(Reveal(loaded->cells).narrow[i].bytes == original.narrow[i].bytes) << i;
  EXPECT_TRUE(loaded->ids->all() == original.ids->all());
  EXPECT_EQ(DescribeTable(Reveal(loaded->cells)).DebugString(),
            DescribeTable(original).DebugString());
}

TEST(Store, TwoOpeningsLoseNoUpdate) {
  const TempFolder folder;
  const std::string database = NewDatabase(folder);
  const std::array stores = {Must(OpenStore(database, TestStoreOptions())),
                             Must(OpenStore(database, TestStoreOptions()))};
  Must(Change(*stores[0],
              "INSERT INTO analysts (competition_id, name, create_time) VALUES (0, 'a', 0)"));
  const auto count = [](Transaction& transaction) {
    return Must(transaction.Select("SELECT create_time FROM analysts", {}))[0][0].integer;
  };
  const auto add_fifty = [&](Store* store) {
    for (int i = 0; i < 50; ++i) {
      Must(store->Write([&](Transaction& transaction) {
        return transaction.Execute("UPDATE analysts SET create_time = $1",
                                   {count(transaction) + 1});
      }));
    }
  };
  std::thread other(add_fifty, stores[1].get());
  add_fifty(stores[0].get());
  other.join();
  EXPECT_EQ(Must(stores[1]->Read([&](Transaction& transaction) -> absl::StatusOr<int64_t> {
              return count(transaction);
            })),
            100);
}

TEST(Store, AFailedWriteUndoesItsWholeGroup) {
  const Core core;
  Store& store = core.context().store;
  const absl::Status status = store.Together([&](Transaction& /*shared*/) {
    Must(Change(store,
                "INSERT INTO analysts (competition_id, name, create_time) VALUES (0, 'a', 0)"));
    store.Write([](Transaction& /*transaction*/) { return absl::AbortedError("no"); })
        .IgnoreError();
  });
  EXPECT_TRUE(Fails(status, Code::kAborted, "no"));
  EXPECT_TRUE(store.Read(RequireUnused).ok());
}

TEST(Store, ARehearsedReadIsNeverStaleOrAnothers) {
  const Core core;
  Store& store = core.context().store;
  Must(Change(store,
              "INSERT INTO analysts (competition_id, name, create_time) "
              "VALUES (0, 'a', 1), (0, 'b', 2), (0, 'c', 3), (0, 'd', 4)"));
  std::vector<int64_t> times;
  Must(store.Together([&](Transaction& transaction) {
    const auto read = [&](absl::string_view name) {
      return Must(transaction.Select("SELECT create_time FROM analysts WHERE name = $1", {name}));
    };
    const auto note = [&](absl::string_view name) { times.push_back(read(name).at(0)[0].integer); };
    const auto change = [&] {
      Must(transaction.Execute("UPDATE analysts SET create_time = 20 WHERE name = 'b'"));
    };
    const std::array names = {"a", "b", "c"};
    transaction.RunRehearsed(
        names.size(), [&](size_t i) { read(names[i]); },
        [&](size_t i) {
          if (i == 1) change();
          note(i == 2 ? "d" : names[i]);
          note(names[i]);
        });
  }));
  EXPECT_THAT(times, testing::ElementsAre(1, 1, 20, 20, 4, 3));
}

TEST(Store, PostgresFindsARequestWithoutReadingTheSessionsOthers) {
  if (std::getenv("HOLDOUT_TEST_POSTGRES") == nullptr) GTEST_SKIP() << "It is for PostgreSQL.";
  const Core core;
  Must(core.context().store.Write([](Transaction& transaction) {
    const auto fetched = [&] {
      return Must(
          transaction.Select("SELECT pg_stat_get_xact_tuples_returned(indexrelid) FROM "
                             "pg_index WHERE indrelid = 'ledger'::regclass",
                             {}));
    };
    v1::LedgerEntry entry = Parse<v1::LedgerEntry>("event: EVENT_ANSWERED session_id: 's'");
    for (int i = 1; i <= 100; ++i) {
      entry.set_request_id(std::to_string(i));
      entry.mutable_budget()->set_answers_used(i);
      EXPECT_FALSE(Must(FindRequest(transaction, "s", entry.request_id(), "digest")));
      Must(AppendToLedger(transaction, entry, "digest"));
    }
    EXPECT_TRUE(Must(FindRequest(transaction, "s", "7", "digest")));
    int64_t entries = 0;
    for (const SqlRow& row : fetched()) entries += row[0].integer;
    EXPECT_EQ(entries, 1);
    return absl::OkStatus();
  }));
}

TEST(Store, ALaddersStateOfFormatOneBecomesItsMessage) {
  static constexpr std::array kLosses = {1.0, 0.0, 0.5};
  const TempFolder folder;
  const std::string database = NewDatabase(folder);
  StoreOptions first = TestStoreOptions();
  first.migrations.resize(1);
  Must(Must(OpenStore(database, first))->Write([](Transaction& transaction) {
    for (const char* sql :
         {"INSERT INTO analysts (competition_id, name, create_time) VALUES (0, 'a', 0)",
          "INSERT INTO datasets (name, answered_rows, requested_policy, description) VALUES ('d', "
          "1, $1, $1)",
          "INSERT INTO grants (analyst_id, dataset_id, policy, rho_reserved) "
          "SELECT analysts.id, datasets.id, substr(description, 1, 0), 0 FROM analysts, datasets",
          "INSERT INTO sessions (id, grant_id, create_time) SELECT 's', id, 0 FROM grants",
          "INSERT INTO mechanism_states VALUES ('s', $1)"}) {
      const std::string sealed = transaction.Seal(
          StateLabel("s"), {reinterpret_cast<const char*>(kLosses.data()), sizeof(kLosses)});
      const std::vector<SqlParameter> blob(absl::StrContains(sql, "$1") ? 1 : 0, Blob{sealed});
      RETURN_IF_ERROR(transaction.Execute(sql, blob));
    }
    return absl::OkStatus();
  }));
  const auto store = Must(OpenStore(database, TestStoreOptions()));
  const auto state = [&] {
    return Reveal(Must(store->Read([](Transaction& each) { return MechanismState(each, "s"); })));
  };
  EXPECT_EQ(state().version, 1);
  EXPECT_EQ(nlohmann::json::from_cbor(state().bytes).dump(),
            R"({"loss":0.5,"row_losses":[1.0,0.0]})");
  Must(store->Write([](Transaction& each) {
    return SaveMechanismState(each, "s", Secret(State{3, "new"}));
  }));
  EXPECT_EQ(state(), (State{3, "new"}));
}

TEST(Store, ANameWithANulFindsNothing) {
  Core core;
  core.Add("name: 'd'", CustomersCsv(10));
  Seat seat = core.Sit("a", "d");
  seat.session += '\0';
  EXPECT_TRUE(Fails(core.Ask(seat, {"1"}), Code::kPermissionDenied, "no session"));
}

TEST(TableCache, DropsTheLeastRecentlyUsedAndWhatAnotherHasDeleted) {
  Core core;
  std::vector<int64_t> ids;
  for (const std::string name : {"a", "b", "c"}) {
    core.Add("name: '" + name + "'", "x\n1\n2\n");
    ids.push_back(core.DatasetId(name));
  }
  TableCache cache(core.context().store, 32);
  for (const size_t i : {0, 1, 0, 2}) Must(cache.Get(ids[i]));
  EXPECT_NE(cache.Held(ids[0]), nullptr);
  EXPECT_EQ(cache.Held(ids[1]), nullptr);
  EXPECT_EQ(Must(cache.Get(ids[1]))->rows, 2);

  Must(Change(core.context().store, "UPDATE datasets SET deleted = 1 WHERE name = 'b'"));
  Must(cache.DropDeleted());
  EXPECT_TRUE(Fails(cache.Get(ids[1]), Code::kFailedPrecondition, "deleted"));
  EXPECT_NE(cache.Held(ids[0]), nullptr);
}

}  // namespace
}  // namespace holdout
