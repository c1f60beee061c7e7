// Tests the definition of privacy itself, on the whole path and by every way out: for two datasets
// that differ in one row, no event is much likelier under one than under the other.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <random>

#include "absl/strings/str_format.h"
#include "server/mechanism/cells.h"
#include "server/mechanism/mechanism.h"
#include "server/mechanism/resolve.h"
#include "server/natural/run.h"
#include "server/privacy/composition.h"
#include "server/privacy/grid.h"
#include "server/session/query.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

constexpr int kFewRows = 10;
constexpr int kDrawsEach = 20'000;
constexpr double kSigma = 0.15;
constexpr double kDelta = 0.02;  // Large, so that a sample of this size can see it exceeded.

// Answers about the mean of x in 0:1, where all rows are 0 but for one that holds `cell`.
using Releaser = std::function<std::vector<double>(const std::string& cell)>;

// In text format, for a policy with room for every draw.
std::string NoisyPolicy(const Mechanism& mechanism, double sigma) {
  Policy policy = {
      .mechanism = &mechanism, .accountant = Accountant::kTight, .epsilon = 1e6, .sigma = sigma};
  if (mechanism.Takes(Option::kCorrections)) policy.max_corrections = kDrawsEach;
  return TextOf(ToProto(policy));
}

Seat SitAtOneCell(const Core& core, const std::string& policy, const std::string& cell) {
  std::string csv = "x\n" + cell;
  for (int row = 1; row < kFewRows; ++row) csv += "\n0";
  core.Add(absl::StrFormat("name: 'd' may_be_missing: 'x' policy { max_answers: %d %s }",
                           kDrawsEach, policy),
           csv);
  return core.Sit("a", "d");
}

Releaser ByQueries(const Mechanism& mechanism, double sigma) {
  return [&mechanism, sigma](const std::string& cell) {
    const Core core;
    const Seat seat = SitAtOneCell(core,
                                   NoisyPolicy(mechanism, sigma) +
                                       (mechanism.Takes(Option::kThreshold) ? " threshold: 0" : ""),
                                   cell);
    v1::QueryRequest request = seat.Request(std::vector<std::string>(kDrawsEach, "coalesce(x, 0)"));
    for (v1::Expression& expression : *request.mutable_expressions()) {
      expression.set_guess(1);
      expression.mutable_range()->set_high(1);
    }
    const auto response = Must(AnswerQuery(core.context(), seat.caller, request));
    std::vector<double> values;
    for (const v1::Answer& answer : response.answers()) values.push_back(answer.value());
    return values;
  };
}

// Each gives nothing for a mechanism that it does not serve.
Releaser ByRuns(const Mechanism& mechanism, double sigma) {
  return [&mechanism, sigma](const std::string& cell) {
    const Core core;
    const Seat seat = SitAtOneCell(core, NoisyPolicy(mechanism, sigma), cell);
    auto request = Parse<v1::RunRequest>("session_id: '" + seat.session +
                                         "' hosted_analyst { rounds: 1 system { kind: "
                                         "MODEL_KIND_CONSERVATIVE_A queries { text: 'x' } b { rows "
                                         "{ values: 1 } } steps { ratio: 0.5 } } }");
    for (int i = 0; i < 250; ++i)
      request.mutable_hosted_analyst()->add_scores()->set_text("coalesce(x, 0) > 0");
    request.mutable_hosted_analyst()->mutable_system()->mutable_queries(0)->set_text(
        "coalesce(x, 0) > 0");
    std::vector<double> values;
    for (int run = 0; run < 8; ++run) {
      const auto result = RunAnalyst(core.context(), seat.caller, request, std::nullopt,
                                     [](const auto& /*part*/) { return true; });
      if (absl::IsFailedPrecondition(result.status())) break;
      for (const v1::Answer& answer : result.value().scores()) values.push_back(answer.value());
    }
    return values;
  };
}

Releaser BySubmissions(const Mechanism& mechanism, double sigma) {
  return [&mechanism, sigma](const std::string& cell) {
    const CompetitionCore core;
    std::vector<double> values;
    const std::string solution = Csv("id,y,Usage", kFewRows + 1, [&](int id) {
      return (id == 0 ? cell : "0") + (id < kFewRows ? ",Public" : ",Private");
    });
    if (!core.Create("metric: 'mae' error_cap: 1 max_submissions: 20 policy {" +
                         NoisyPolicy(mechanism, sigma) + "}",
                     solution)
             .ok())
      return values;
    Caller team;
    for (int i = 0; i < 400; ++i) {
      if (i % 20 == 0) team = core.Team(absl::StrCat(i));
      // Each is new, by its Private row alone.
      values.push_back(Must(core.Send(team, Csv("id,y", kFewRows + 1,
                                                [&](int id) { return id < kFewRows ? 0 : i; })))
                           .submission()
                           .score());
    }
    return values;
  };
}

Releaser Server(double sigma) { return ByQueries(*FindMechanism("gaussian"), sigma); }

// Checks P(E) <= e^epsilon Q(E) + delta both ways, at the epsilon that the accountant claims for
// `steps` private steps, over half-lines E, which are the worst events for shifted noise. By the
// Dvoretzky-Kiefer-Wolfowitz inequality, a private mechanism fails with probability below 1e-6.
bool LooksPrivate(const std::vector<double>& first, const std::vector<double>& second,
                  int64_t steps) {
  const auto draws = static_cast<double>(first.size());
  const double odds = std::exp(ZcdpEpsilon(GaussianRho(kFewRows, kSigma, steps), kDelta));
  const double error = std::sqrt(std::log(4 / 1e-6) / (2 * draws));
  const auto within = [&](double p, double q) { return p - error <= odds * (q + error) + kDelta; };
  const auto share_below = [&](const std::vector<double>& values, double edge) {
    return static_cast<double>(
               std::count_if(values.begin(), values.end(), [&](double v) { return v < edge; })) /
           draws;
  };
  for (int step = -25; step <= 25; ++step) {
    const double p = share_below(first, step * 0.02);
    const double q = share_below(second, step * 0.02);
    if (!within(p, q) || !within(q, p) || !within(1 - p, 1 - q) || !within(1 - q, 1 - p))
      return false;
  }
  return true;
}

bool LooksPrivate(const Releaser& release, const std::string& cell, const std::string& other_cell,
                  int64_t steps = 1) {
  return LooksPrivate(release(cell), release(other_cell), steps);
}

// Laplace noise costs in zero-concentrated privacy what a Gaussian does whose sigma is its scale.
TEST(Neighbours, EveryPrivateMechanismIsAcceptedByEveryWayOutAndItsTwinRejected) {
  int tested = 0;
  for (const Mechanism* mechanism : AllMechanisms()) {
    if (!mechanism->Cost()) continue;
    const int64_t steps = mechanism->Cost()->steps;
    for (const auto way : {ByQueries, ByRuns, BySubmissions}) {
      SCOPED_TRACE(absl::StrCat(mechanism->Name(), ", test ", tested));
      const std::vector<double> values = way(*mechanism, kSigma)("0");
      if (values.empty()) continue;
      EXPECT_TRUE(LooksPrivate(values, way(*mechanism, kSigma)("1"), steps));
      EXPECT_FALSE(LooksPrivate(
          way(*mechanism, kSigma / (way == ByQueries ? 4.0 * static_cast<double>(steps) : 8)), "0",
          "1", steps));
      ++tested;
    }
  }
  EXPECT_GE(tested, 9);
}

// `query` is asked with `repeats` copies of the expression, and `figures` reads its ledger entry.
std::vector<double> ByEstimates(
    const std::string& cell, const std::string& query, const std::string& expression, int repeats,
    const std::function<std::vector<double>(const v1::LedgerEntry&)>& figures) {
  const Core core;
  const Seat seat = SitAtOneCell(core, NoisyPolicy(*FindMechanism("gaussian"), kSigma), cell);
  auto request = Parse<v1::QueryRequest>("session_id: '" + seat.session + "' " + query);
  for (int i = 0; i < repeats; ++i) ParseInto(expression, *request.add_expressions());
  Must(AnswerQuery(core.context(), seat.caller, request));
  return figures(core.Ledger().back());
}

std::vector<double> Values(const v1::LedgerEntry& entry) {
  std::vector<double> values;
  for (const v1::Answer& answer : entry.estimates()) values.push_back(answer.value());
  return values;
}

// The Kullback-Leibler divergence over bins. A mechanism that costs rho has at most rho, and this
// tells a factor of two in the price, which an epsilon is too blunt for.
double Divergence(const std::vector<double>& first, const std::vector<double>& second) {
  std::map<double, std::array<double, 2>> bins;
  const auto bin = [](double value) { return std::floor(std::clamp(value, -0.6, 0.6) / 0.05); };
  for (const double value : first) ++bins[bin(value)][0];
  for (const double value : second) ++bins[bin(value)][1];
  double sum = 0;
  for (const auto& [edge, counts] : bins)
    sum += counts[0] * std::log((counts[0] + 1) / (counts[1] + 1));
  return sum / static_cast<double>(first.size());
}

TEST(Neighbours, ASharperAnswerAndAQuantileAreAcceptedAtTheirPrice) {
  const std::string x = "text: 'coalesce(x, 0)' range { high: 1 }";
  const Releaser sharper = [&](const std::string& cell) {
    return ByEstimates(cell, "spend: 4", x, 5000, Values);
  };
  EXPECT_TRUE(LooksPrivate(sharper, "0", "1", 4));
  EXPECT_GT(Divergence(sharper("0"), sharper("1")), 2 * GaussianRho(kFewRows, kSigma, 1));
  const Releaser quantile = [&](const std::string& cell) {
    return ByEstimates(cell, "quantiles: 0.95", x, 2000, Values);
  };
  EXPECT_TRUE(LooksPrivate(quantile, "0", "1", 10));
}

// The row moves from the second of six cells to the third, and the gap between those tells most.
Releaser ByTables(bool is_centred) {
  return [is_centred](const std::string& cell) {
    SeededRandom random(cell == "0" ? 1 : 2);
    FreshNoise noise(random);
    const Policy policy = Must(ResolvePolicy({.mechanism = FindMechanism("gaussian"),
                                              .accountant = Accountant::kTight,
                                              .epsilon = 1e6,
                                              .sigma = kSigma,
                                              .max_answers = 4},
                                             {kFewRows}));
    const int64_t outside = is_centred ? kFewRows * kGrid / 2 : 0;
    std::vector<int64_t> sums(6, outside);
    sums[cell == "0" ? 1 : 2] += is_centred ? kGrid / 2 : kGrid;
    std::vector<double> gaps;
    for (int i = 0; i < kDrawsEach; ++i) {
      Memory memory;
      const auto cells = Must(
          ReleaseCells(policy, TariffOf(policy, 6, is_centred, 1), kFewRows, sums, memory, noise));
      EXPECT_EQ(memory.used.answers, 4);
      gaps.push_back(cells[2].value - cells[1].value);
    }
    return gaps;
  };
}

TEST(Neighbours, ATableIsAcceptedAtItsPriceAndATwinThatChargesOneAnswerIsRejected) {
  for (const bool is_centred : {false, true}) {
    const std::vector<double> first = ByTables(is_centred)("0");
    const std::vector<double> second = ByTables(is_centred)("1");
    EXPECT_TRUE(LooksPrivate(first, second, 4));
    EXPECT_LT(Divergence(first, second), GaussianRho(kFewRows, kSigma, 4));
    EXPECT_GT(Divergence(first, second), 1.5 * GaussianRho(kFewRows, kSigma, 1));
  }
}

TEST(Neighbours, HostileCellsAreAccepted) {
  EXPECT_TRUE(LooksPrivate(Server(kSigma), "-1e308", "inf"));
  EXPECT_TRUE(LooksPrivate(Server(kSigma), "NaN", "1e308"));
}

TEST(Neighbours, ATwinWithHalfTheNoiseIsRejected) {
  EXPECT_FALSE(LooksPrivate(Server(kSigma / 2), "0", "1"));
}

TEST(Neighbours, ATwinThatDoesNotClampIsRejected) {
  std::mt19937_64 engine(1);
  const Releaser unclamped = [&](const std::string& cell) {
    std::normal_distribution<double> answer(std::stod(cell) / kFewRows, kSigma);
    std::vector<double> values(kDrawsEach);
    for (double& value : values) value = answer(engine);
    return values;
  };
  EXPECT_TRUE(LooksPrivate(unclamped, "0", "1"));
  EXPECT_FALSE(LooksPrivate(unclamped, "0", "3"));
}

}  // namespace
}  // namespace holdout
