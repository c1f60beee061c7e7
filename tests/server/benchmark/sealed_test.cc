// What would void the audit's promise, as docs/audit.md lists it.

#include <functional>
#include <random>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/admin/verify.h"
#include "server/benchmark/board.h"
#include "server/benchmark/create.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/manage.h"
#include "server/benchmark/revise.h"
#include "server/benchmark/views.h"
#include "server/store/analysts.h"
#include "server/store/benchmarks.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

using CellsOfRow = std::function<std::string(int row)>;

std::string RowsCsv(const std::string& header, const CellsOfRow& cells, int rows = 900) {
  std::string csv = "id," + header + "\n";
  for (int row = 0; row < rows; ++row) absl::StrAppend(&csv, row, ",", cells(row), "\n");
  return csv;
}

// A server with the benchmark `b`. Its seed is fixed, so files of one length are split alike.
class OneBenchmark {
 public:
  OneBenchmark(const std::string& rules, const std::string& csv)
      : created(Must(CreateBenchmark(
            core.context(), {.is_owner = true},
            Parse<v1::CreateBenchmarkRequest>("name: 'b' rules {" + rules + "}"), OnePiece(csv)))) {
    owner.token_hash = HashToken("owner");
    Must(core.context().store.Write(
        [&](Transaction& each) { return SetOwnerTokenHash(each, owner.token_hash); }));
  }

  template <typename Request>
  static Request On(const std::string& text) {
    return Parse<Request>("benchmark: 'b' " + text);
  }

  absl::StatusOr<v1::EvaluateResponse> Send(const std::string& request, const std::string& csv,
                                            const Caller* who = nullptr) const {
    return Evaluate(core.context(), who != nullptr ? *who : owner, On<v1::EvaluateRequest>(request),
                    {{}, PiecesOf(csv)});
  }
  absl::StatusOr<v1::CompareResponse> Pair(const std::string& request) const {
    return Compare(core.context(), owner, On<v1::CompareRequest>(request));
  }
  double Debt() const {
    return Must(GetBenchmark(core.context(), owner, On<v1::GetBenchmarkRequest>("")))
        .benchmark()
        .purse()
        .debt();
  }
  std::set<int> OpenRows() const {
    const auto items = Must(ListItems(core.context(), owner, On<v1::ListItemsRequest>("")));
    std::set<int> open;
    for (int row = 0; row < items.ids_size(); ++row) {
      if (items.open(row)) open.insert(row);
    }
    return open;
  }

  Core core;
  v1::CreateBenchmarkResponse created;
  Caller owner = {.is_owner = true};
};

std::string Parity(int row) { return absl::StrCat(row % 2); }

template <typename Reply>
std::string Told(const absl::StatusOr<Reply>& reply) {
  return (reply.ok() ? reply->DebugString() : InFull(reply.status())) + "\n";
}

struct Variety {
  std::string rules;
  CellsOfRow usual;    // The cells `y` and `region`.
  CellsOfRow hostile;  // The same for the sealed rows of the second file.
  std::vector<CellsOfRow> models;
};

// All that can be had for nothing, and every refusal.
std::string FreeReplies(const OneBenchmark& bench, const Variety& variety) {
  std::string told = bench.created.benchmark().DebugString();
  for (size_t i = 0; i < variety.models.size(); ++i) {
    const std::string csv = RowsCsv("y", variety.models[i]);
    for (const char* more :
         {"", "by: 'region'", "by: 'nowhere'", "metrics: 'auc' by: 'y'", "metrics: 'macro-f1'",
          "metrics: 'rmsle' metrics: 'r2'", "threshold: 0.2", "scores: 'y'"})
      told += Told(
          bench.Send(absl::StrCat("open_only: true replace: true name: 'm", i, "' ", more), csv));
    told += Told(bench.Send("name: 'short'", RowsCsv("y", variety.models[i], 899)));
    told += Told(bench.Send(absl::StrCat("open_only: true replace: true name: 'm", i, "'"), csv));
  }
  for (const char* more :
       {"", "by: 'region'", "better_by: 1e6", "metrics: 'quadratic-kappa' better_by: 0",
        "better_by: 1e6 by: 'region' no_worse { metric: 'accuracy' margin: 0.01 }",
        "better_by: 1e6 by: 'region' no_worse { metric: 'auc' margin: 0.1 }",
        "better_by: 1e6 by: 'region' no_worse { metric: 'mae' } min_segment: 290"})
    told += Told(bench.Pair(absl::StrCat("model: 'm0' baseline: 'm1' ", more)));
  for (const char* more : {"metric: 'r2'", "metric: 'pass@1'", "debt: 0"})
    told += Told(RankModels(bench.core.context(), bench.owner,
                            OneBenchmark::On<v1::RankModelsRequest>(more)));
  told += Told(RunFinal(bench.core.context(), bench.owner,
                        OneBenchmark::On<v1::RunFinalRequest>("models: 'm0' against: 'nobody'")));
  for (const char* more : {"", "fresh: true"}) {
    for (const int rows : {800, 900, 1000}) {
      auto request = OneBenchmark::On<v1::ReviseBenchmarkRequest>(more);
      request.set_validate_only(true);
      told += Told(ReviseBenchmark(bench.core.context(), bench.owner, request,
                                   OnePiece(RowsCsv("y,region", variety.usual, rows))));
    }
  }
  told += Told(GetBoard(bench.core.context(), bench.owner,
                        OneBenchmark::On<v1::GetBoardRequest>("by: 'region'")));
  return told + Told(GetBenchmark(bench.core.context(), bench.owner,
                                  OneBenchmark::On<v1::GetBenchmarkRequest>("")));
}

TEST(TheSealedRows, ChangeNoErrorWarningOrFreeReplyAndCannotMakeALookFail) {
  const auto region = [](int row) { return absl::StrCat(",r", row % 3); };
  const auto share = [](int row) { return absl::StrCat(row * 37 % 101 / 100.0); };
  const std::vector<Variety> varieties = {
      {"metrics: 'auc' metrics: 'log-loss' metrics: 'f1'",
       [&](int row) { return Parity(row) + region(row); },
       [](int row) { return row % 2 == 0 ? "0," : "0,unheard of"; },
       {share, Parity, [](int /*row*/) { return "7"; }}},
      {"metrics: 'balanced-accuracy' labels: ['c0', 'c1', 'c2', 'c3', 'new0', 'new1']",
       [&](int row) { return absl::StrCat("c", row % 4, region(row)); },
       [](int row) { return absl::StrCat("new", row % 2, ",", row); },
       {[](int row) { return absl::StrCat("c", row % 3); }, [](int /*row*/) { return "c0"; },
        [](int /*row*/) { return "new1"; }}},
      {"metrics: 'rmse' metrics: 'mae'",
       [&](int row) { return share(row) + region(row); },
       [](int row) { return row % 2 == 0 ? "1e59,r0" : "-1e59,r0"; },
       {share, Parity}},
      {"metrics: 'token-f1' metrics: 'numeric-match'",
       [&](int row) { return absl::StrCat("the word ", row % 2, region(row)); },
       [](int row) { return absl::StrCat(row, ",r1"); },
       {[](int /*row*/) { return "Word 1"; }, Parity}}};
  for (const Variety& variety : varieties) {
    SCOPED_TRACE(variety.rules);
    const OneBenchmark usual(variety.rules, RowsCsv("y,region", variety.usual));
    const std::set<int> open = usual.OpenRows();
    const auto changed = [&](int also) {
      return RowsCsv("y,region", [&](int row) {
        return (open.contains(row) && row != also ? variety.usual : variety.hostile)(row);
      });
    };
    const OneBenchmark hostile(variety.rules, changed(-1));
    const std::string told = FreeReplies(usual, variety);
    EXPECT_EQ(FreeReplies(hostile, variety), told);
    EXPECT_NE(FreeReplies(OneBenchmark(variety.rules, changed(*open.begin())), variety),
              told);  // One open row shows.
    EXPECT_EQ(hostile.Debt(), usual.created.benchmark().purse().debt());

    const auto certified =
        Must(hostile.Send("name: 'm0' by: 'region'", RowsCsv("y", variety.models[0])));
    for (const v1::Score& score : certified.scores())
      EXPECT_TRUE(!score.has_lower() ||
                  (score.lower() <= score.value() && score.value() <= score.upper()))
          << score.DebugString();
    EXPECT_GT(Must(hostile.Pair("model: 'm0' baseline: 'm1' certify: true by: 'region'")).looks(),
              0);
    EXPECT_TRUE(Must(Verify(hostile.core.context().store)).problems.empty());
  }
}

TEST(TheSealedRows, TheirScoresChangeNoFreeReplyEither) {
  const auto transcript = [](const char* sealed) {
    const OneBenchmark bench("", RowsCsv("region", Parity));
    const std::set<int> open = bench.OpenRows();
    const Variety variety = {
        .models = {[&](int row) { return open.contains(row) ? Parity(row / 2) : sealed; }, Parity}};
    std::string told;
    for (size_t i = 0; i < 2; ++i)
      told +=
          Told(bench.Send(absl::StrCat("open_only: true scores: 'y' by: 'region' name: 'm", i, "'"),
                          RowsCsv("y", variety.models[i])));
    return told + Told(bench.Pair("model: 'm0' baseline: 'm1' by: 'region' better_by: 0.9"));
  };
  EXPECT_EQ(transcript("0"), transcript("0.75"));
  EXPECT_THAT(transcript("0"), testing::HasSubstr("shown: false"));
}

TEST(TheSealedRows, ARepeatIsKnownByItsRequestAndNotByItsSums) {
  OneBenchmark bench("", RowsCsv("y", Parity));
  const std::string csv =
      RowsCsv("y", [](int row) { return Parity(row % 10 == 0 ? row + 1 : row); });
  const v1::EvaluateResponse first = Must(bench.Send("name: 'm'", csv));
  const double debt = bench.Debt();
  bench.core.Reopen();
  const v1::EvaluateResponse again = Must(bench.Send("name: 'm'", csv));
  EXPECT_EQ(std::pair(first.looks(), again.looks()), std::pair(int64_t{1}, int64_t{0}));
  EXPECT_EQ(again.scores(0).DebugString(), first.scores(0).DebugString());
  EXPECT_EQ(bench.Debt(), debt);
  EXPECT_EQ(Must(bench.Send("name: 'the same losses'", csv)).looks(), 1);

  EXPECT_TRUE(
      Fails(bench.Send("name: 'm'", RowsCsv("y", Parity)), Code::kAlreadyExists, "--replace"));
  EXPECT_EQ(Must(bench.Send("name: 'm' replace: true", RowsCsv("y", Parity))).looks(), 1);
  EXPECT_EQ(Must(bench.Send("name: 'm' replace: true", csv)).looks(), 0);
}

TEST(TheSealedRows, ARequestThatMeetsItsLimitKeepsTheLooksThatItTook) {
  const OneBenchmark bench("surprises: 1", RowsCsv("y,region", [](int row) {
                             return absl::StrCat(row % 2, ",", row % 3);
                           }));
  const Caller analyst =
      Must(bench.core.Identify(Must(GrantBenchmark(bench.core.context(), bench.owner,
                                                   OneBenchmark::On<v1::GrantBenchmarkRequest>(
                                                       "analyst: 'a' new_analyst: true")))
                                   .token()));
  const std::set<int> open = bench.OpenRows();
  const std::string memorised =
      RowsCsv("y", [&](int row) { return Parity(open.contains(row) ? row : row / 2); });
  const v1::EvaluateResponse cut = Must(bench.Send("name: 'm' by: 'region'", memorised, &analyst));
  EXPECT_EQ(std::pair(cut.looks(), cut.unanswered()), std::pair(int64_t{1}, int64_t{3}));
  EXPECT_TRUE(cut.scores(0).surprise() && cut.scores(0).lower() < 0.5 &&
              cut.scores(0).upper() > 0.5);
  EXPECT_EQ(cut.scores(1).guarantee(), v1::GUARANTEE_NONE);
  EXPECT_EQ(bench.core.Ledger().back().looks_size(), 1);

  const double debt = bench.Debt();
  EXPECT_TRUE(
      Fails(bench.Send("name: 'n'", memorised, &analyst), Code::kResourceExhausted, "--open-only"));
  EXPECT_EQ(bench.core.Ledger().back().event(), v1::EVENT_REFUSED);
  EXPECT_EQ(Must(bench.Send("name: 'n' open_only: true", memorised, &analyst)).scores(0).value(),
            1);
  EXPECT_EQ(bench.Debt(), debt);
  Must(UpdateBenchmark(bench.core.context(), bench.owner,
                       OneBenchmark::On<v1::UpdateBenchmarkRequest>("surprises: 100")));
  EXPECT_EQ(Must(bench.Send("name: 'm' by: 'region'", memorised, &analyst)).looks(), 3);
}

TEST(TheSealedRows, VerifyRecomputesThePurse) {
  const OneBenchmark bench("", RowsCsv("y", Parity));
  Store& store = bench.core.context().store;
  Must(bench.Send("name: 'm'", RowsCsv("y", Parity)));
  EXPECT_TRUE(Must(Verify(store)).problems.empty());
  Must(store.Write([](Transaction& each) { return each.Execute("DELETE FROM purses"); }));
  EXPECT_THAT(Must(Verify(store)).problems,
              testing::ElementsAre(testing::HasSubstr("The purse of b")));
}

}  // namespace
}  // namespace holdout
