#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/sessions.h"
#include "server/admin/analysts.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/admin/ledger.h"
#include "server/admin/verify.h"
#include "server/store/tables.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

class Owning : public testing::Test {
 protected:
  // Runs an operation on a request in text format.
  template <typename Request, typename Result>
  Result Do(Result (*operation)(const Context&, const Request&), const std::string& request) const {
    return operation(core.context(), Parse<Request>(request));
  }

  absl::Status TryToAdd(const std::string& dataset, const std::string& csv = "x\n1\n") const {
    return AddDataset(core.context(), {}, Parse<v1::AddDatasetRequest>("dataset {" + dataset + "}"),
                      OnePiece(csv))
        .status();
  }

  v1::DatasetTotal Total() const {
    return Must(ListDatasets(core.context(), {.is_owner = true})).datasets(0).total();
  }

  Core core;
};

TEST_F(Owning, ARefusedDatasetLeavesNothingBehind) {
  EXPECT_TRUE(IsInvalid(TryToAdd("name: 'd'", "a,b\n1\n"), "line 2 has 1"));
  EXPECT_TRUE(IsInvalid(TryToAdd("name: 'd' total_epsilon: nan"), "--total-epsilon"));
  EXPECT_TRUE(IsInvalid(TryToAdd("name: '=cmd|x'"), "cannot name a dataset"));
  EXPECT_THAT(core.Ledger(), testing::IsEmpty());
  Must(TryToAdd("name: 'd'"));
  EXPECT_TRUE(Fails(TryToAdd("name: 'd'"), Code::kAlreadyExists, "a dataset d already"));
}

// A long file is stored while it is still being read. Its last row may then change the order of
// all, or spoil the file.
TEST_F(Owning, ALongFileIsStoredAsItsLastRowLeavesIt) {
  constexpr int64_t kRows = 300'000;
  std::string csv = "id,x,even,note\n";
  for (int64_t id = 1; id < kRows; ++id)
    absl::StrAppend(&csv, id, ",", id * 7919 % 1000, id % 2 == 0 ? ",true," : ",false,",
                    std::string(50, 'n'), "\n");
  const auto stored_bytes = [&] {
    return Must(core.context().store.Read([](Transaction& transaction) {
             return transaction.Select(
                 "SELECT coalesce(sum(length(sealed_bytes)), 0) FROM column_parts", {});
           }))[0][0]
        .integer;
  };
  EXPECT_TRUE(IsInvalid(TryToAdd("name: 'd'", csv + "1,2\n"), "line 300001 has 2"));
  EXPECT_EQ(stored_bytes(), 0);

  for (const int64_t last : {kRows, int64_t{0}}) {
    const int64_t before = stored_bytes();
    const std::string name = absl::StrCat("d", last);
    core.Add("name: '" + name + "'", absl::StrCat(csv, last, ",0,true,n\n"));
    const SecretTable table = Must(LoadTable(core.context().store, core.DatasetId(name)));
    Column expected;
    for (int64_t row = 0; row < kRows; ++row)
      expected.push_back(static_cast<double>((row + (last == 0 ? 0 : 1)) * 7919 % 1000));
    EXPECT_TRUE(Reveal(table.cells).columns[1] == expected);
    EXPECT_LT(stored_bytes() - before, 32 * kRows);  // Three wide columns, and the ids.
  }
  EXPECT_THAT(Must(Verify(core.context().store)).problems, testing::IsEmpty());
}

TEST_F(Owning, GrantsAddUpInRhoAndStopAtTheTotal) {
  // Each session costs rho 0.005, whose epsilon is 0.4299. Two cost 0.622, and three 0.772.
  core.Add("name: 'd' total_epsilon: 0.7 policy { epsilon: 9 sigma: 0.1 max_answers: 100 }",
           CustomersCsv(1000));
  core.Register("team-a", "d");
  EXPECT_NEAR(Total().epsilon_reserved(), 0.4299414688, 1e-9);

  EXPECT_TRUE(Fails(Do(AddAnalyst, "name: 'team-b' dataset: 'd' policy { max_sessions: 2 }"),
                    Code::kResourceExhausted, "past its cap of 0.7"));
  EXPECT_EQ(core.Ledger().back().event(), v1::EVENT_REFUSED);
  EXPECT_TRUE(Fails(Do(GetAnalyst, "analyst: 'team-b'"), Code::kNotFound, "no analyst 'team-b'"));

  const std::string top_up = "analyst: 'team-a' dataset: 'd' sessions: 1";
  EXPECT_EQ(Must(Do(AddSessions, top_up)).grant().policy().max_sessions(), 2);
  EXPECT_TRUE(Fails(Do(AddSessions, top_up), Code::kResourceExhausted, "past its cap"));
  EXPECT_NEAR(Total().rho_reserved(), 0.01, 1e-15);
}

TEST_F(Owning, NothingIsRefunded) {
  core.Add("name: 'd' total_epsilon: 1 policy { accountant: ACCOUNTANT_TIGHT }",
           CustomersCsv(1000));
  core.Register("team-a", "d");
  Must(Do(RevokeToken, "analyst: 'team-a'"));
  EXPECT_TRUE(
      Fails(Do(AddAnalyst, "name: 'team-b' dataset: 'd'"), Code::kResourceExhausted, "cap"));
  EXPECT_TRUE(IsInvalid(Do(AddSessions, "analyst: 'team-a' dataset: 'd' sessions: -1"), "not -1"));
}

TEST_F(Owning, AnAnalystHasOneGrantOnEachDataset) {
  core.Add("name: 'd'", CustomersCsv(10));
  core.Add("name: 'e'", CustomersCsv(10));
  core.Register("team-a", "d");
  EXPECT_TRUE(
      Fails(Do(AddAnalyst, "name: 'team-a' dataset: 'e'"), Code::kAlreadyExists, "grant add"));
  EXPECT_TRUE(
      Fails(Do(AddGrant, "analyst: 'team-a' dataset: 'd'"), Code::kAlreadyExists, "add-sessions"));
  EXPECT_TRUE(
      Fails(Do(AddGrant, "analyst: 'team-a' dataset: 'f'"), Code::kNotFound, "no dataset 'f'"));
  EXPECT_TRUE(Fails(Do(AddSessions, "analyst: 'team-a' dataset: 'e' sessions: 1"), Code::kNotFound,
                    "no grant"));

  Must(Do(AddGrant, "analyst: 'team-a' dataset: 'e' policy { max_answers: 3 }"));
  const v1::Analyst analyst = Must(ListAnalysts(core.context(), {})).analysts(0);
  ASSERT_EQ(analyst.grants_size(), 2);
  EXPECT_EQ(analyst.grants(1).policy().max_answers(), 3);
}

TEST_F(Owning, ANewTokenEndsTheOldOneAndKeepsTheSpend) {
  core.Add("name: 'd'", CustomersCsv(10));
  const Seat seat = core.Sit("team-a", "d");
  Must(core.Ask(seat, {"churned"}));
  const std::string first = Must(Do(ReplaceToken, "analyst: 'team-a'")).token();
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}), Code::kUnauthenticated, "replaced"));

  Must(Do(RevokeToken, "analyst: 'team-a'"));
  EXPECT_TRUE(Must(Do(GetAnalyst, "analyst: 'team-a'")).analyst().revoked());
  for (const std::string& token : {first, std::string()}) {
    EXPECT_TRUE(Fails(core.Identify(token), Code::kUnauthenticated, "revoked"));
  }

  const std::string second = Must(Do(ReplaceToken, "analyst: 'team-a'")).token();
  EXPECT_EQ(core.AnswersUsed({Must(core.Identify(second)), seat.session}), 1);
  EXPECT_FALSE(absl::StrContains(core.folder().AllBytes(), second.substr(3)));
}

TEST_F(Owning, DeletingErasesTheRowsAndKeepsTheRecord) {
  const auto stored_parts = [&] {
    return Must(core.context().store.Read([](Transaction& transaction) {
             return transaction.Select("SELECT 1 FROM column_parts", {});
           }))
        .size();
  };
  core.Add("name: 'd'", "x\n12345.678\n");
  const Seat seat = core.Sit("team-a", "d");
  Must(core.Ask(seat, {"x > 0"}));
  ASSERT_EQ(stored_parts(), 1);

  Must(Do(DeleteDataset, "dataset: 'd'"));
  EXPECT_EQ(stored_parts(), 0);
  EXPECT_TRUE(Fails(Do(DeleteDataset, "dataset: 'd'"), Code::kNotFound, "no dataset"));

  // A new dataset of the same name inherits neither the grant nor the session.
  core.Add("name: 'd'", "x\n1\n");
  EXPECT_THAT(Must(ListDatasets(core.context(), seat.caller)).datasets(), testing::IsEmpty());
  EXPECT_TRUE(Fails(core.Ask(seat, {"x > 0"}), Code::kFailedPrecondition, "deleted"));
  const auto past = Parse<v1::ListAnswersRequest>("session_id: '" + seat.session + "'");
  EXPECT_EQ(Must(ListAnswers(core.context(), seat.caller, past)).entries_size(), 1);
}

TEST_F(Owning, TheLedgerTellsTheWholeStory) {
  core.Add("name: 'd' policy { max_answers: 1 }", CustomersCsv(10));
  const Seat seat = core.Sit("team-a", "d");
  Must(core.Ask(seat, {"churned"}));
  EXPECT_FALSE(core.Ask(seat, {"churned"}).ok());
  Must(Do(AddSessions, "analyst: 'team-a' dataset: 'd' sessions: 1"));
  Must(Do(RevokeToken, "analyst: 'team-a'"));
  Must(Do(DeleteDataset, "dataset: 'd'"));

  std::string story;
  for (const v1::LedgerEntry& entry : core.Ledger()) {
    absl::StrAppend(&story, entry.sequence(), v1::Event_Name(entry.event()).substr(5), " ");
    EXPECT_EQ(entry.time().seconds(), 1'000'000'000);
  }
  EXPECT_EQ(story,
            "1_DATASET_ADDED 2_TOKEN_ISSUED 3_GRANTED 4_SESSION_OPENED 5_ANSWERED 6_REFUSED "
            "7_SESSIONS_ADDED 8_TOKEN_REVOKED 9_DATASET_DELETED ");
  EXPECT_EQ(Must(Do(ListLedger, "session_id: '" + seat.session + "'")).entries_size(), 3);
  EXPECT_EQ(Must(Do(ListLedger, "dataset: 'd' analyst: 'team-a'")).entries_size(), 5);
  EXPECT_EQ(Must(Do(ListLedger, R"(analyst: "' OR ''='")")).entries_size(), 0);
}

}  // namespace
}  // namespace holdout
