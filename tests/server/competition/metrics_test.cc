#include <cmath>
#include <functional>

#include "absl/strings/str_format.h"
#include "server/metric/scorer.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

using Cell = std::function<std::string(int)>;

// Made-up rows that a few lines of numpy repeat exactly.
double Uniform(int i, int k) { return (i * k + 11) % 1009 / 1009.0; }
int Two(int i) { return Uniform(i, 37) < 0.3 ? 1 : 0; }
int Four(int i) { return static_cast<int>(4 * Uniform(i, 53) * Uniform(i, 53)); }
double Price(int i) { return 1000 + 500 * Uniform(i, 71); }

std::string Binary(int i) { return Two(i) == 1 ? "yes" : "no"; }
std::string Chance(int i) { return absl::StrFormat("%.2f", 0.3 * Two(i) + 0.7 * Uniform(i, 101)); }
std::string BinaryGuess(int i) { return std::stod(Chance(i)) > 0.5 ? "yes" : "no"; }
std::string Grade(int i) { return absl::StrCat(Four(i)); }
std::string GradeGuess(int i) {
  return absl::StrCat(Uniform(i, 211) < 0.6 ? Four(i) : i / 3 % 4, ".0");
}
std::string Number(int i) { return absl::StrFormat("%.17g", Price(i)); }
std::string NumberGuess(int i) {
  return absl::StrFormat("%.17g", Price(i) + 200 * (Uniform(i, 307) - 0.5));
}

std::string Chances(int i) {
  std::string cells;
  for (int k = 0; k < 4; ++k) {
    absl::StrAppendFormat(&cells, "%s%.3f", k > 0 ? "," : "",
                          0.05 + Uniform(i, 61 + 10 * k) * 0.5 + (Four(i) == k ? 0.4 : 0));
  }
  return cells;
}

struct Case {
  std::string rules;
  Cell truth;
  Cell prediction;
  double on_public;
  double on_private;
  std::string bounds = {};
  std::string header = "id,target";

  std::string Solution() const {
    return Csv("id,target,Usage", 600,
               [&](int i) { return truth(i) + (i % 3 == 0 ? ",Public" : ",Private"); });
  }
  std::string Submission() const { return Csv(header, 600, prediction); }
};

TEST(Ranks, TellApartValuesThatDifferInTheirLastBits) {
  const double next = std::nextafter(1.0, 2.0);
  EXPECT_THAT(Ranks({next, 1, next, -0.0, 0}), testing::ElementsAre(0.8, 0.5, 0.8, 0.2, 0.2));
}

// The scores are scikit-learn 1.2.1's.
std::vector<Case> Cases() {
  return {
      {"metric: 'accuracy'", Grade, GradeGuess, 0.695, 0.6925},
      {"metric: 'balanced-accuracy'", Grade, GradeGuess, 0.684268044135, 0.697010607339},
      {"metric: 'auc'", Binary, Chance, 0.840892857143, 0.839970238095},
      {"metric: 'log-loss'", Binary, Chance, 0.479280606914, 0.480227453554, "clip: 1e-3"},
      {"metric: 'log-loss'", Grade, Chances, 0.816977673701, 0.833030198507, "", "id,0,1,2,3"},
      {"metric: 'brier'", Binary, Chance, 0.161362, 0.161774},
      {"metric: 'f1'", Binary, BinaryGuess, 0.583333333333, 0.595744680851},
      {"metric: 'macro-f1'", Grade, GradeGuess, 0.655043377322, 0.656707605509},
      {"metric: 'quadratic-kappa'", Grade, GradeGuess, 0.571916157273, 0.575332168344},
      {"metric: 'rmse'", Number, NumberGuess, 58.0847216687, 57.6657042441, "error_cap: 100"},
      {"metric: 'mae'", Number, NumberGuess, 50.4053518335, 49.9152626363, "error_cap: 100"},
      {"metric: 'rmsle'", Number, NumberGuess, 0.0475176362906, 0.0471682238948, "error_cap: 0.2"},
      {"metric: 'r2'", Number, NumberGuess, 0.839559483308, 0.840984834158,
       "error_cap: 100 range { low: 1000 high: 1500 }"},
      {"metric: 'expression' expression: 'abs(prediction - target)' lower_is_better: true", Number,
       NumberGuess, 50.4053518335, 49.9152626363, "range { high: 100 }"},
  };
}

TEST(Metrics, ExactScoresAgreeWithScikitLearn) {
  for (const Case& each : Cases()) {
    SCOPED_TRACE(each.rules);
    const CompetitionCore core;
    Must(core.Create(each.rules + " ordered_ids: true guard: GUARD_EXACT", each.Solution()));
    const v1::TestSubmissionResponse scores = Must(core.Test(each.Submission()));
    EXPECT_NEAR(scores.public_score(), each.on_public, 1e-9);
    EXPECT_NEAR(scores.private_score(), each.on_private, 1e-9);
    const Caller team = core.Team("a");
    EXPECT_EQ(Must(core.Send(team, each.Submission())).submission().score(), scores.public_score());
    Must(core.Send(
        team, Must(GetSampleSubmission(core.context(), team,
                                       CompetitionCore::About<v1::GetSampleSubmissionRequest>()))
                  .csv()));
  }
}

// 150 teams send the same file. The limits are five standard errors.
TEST(Metrics, NoisyScoresScatterAroundTheExactOneByTheStatedNoise) {
  constexpr int kTeams = 150;
  for (const Case& each : Cases()) {
    SCOPED_TRACE(each.rules);
    const CompetitionCore core;
    Must(core.Create(
        each.rules + " ordered_ids: true max_submissions: 1 policy { epsilon: 1e3 sigma: 0.002 } " +
            each.bounds,
        each.Solution()));
    const std::string file = each.Submission();
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < kTeams; ++i) {
      const v1::Submission got = Must(core.Send(core.Team(absl::StrCat(i)), file)).submission();
      const double z = (got.score() - each.on_public) / got.noise();
      sum += z;
      squares += z * z;
    }
    EXPECT_NEAR(sum / kTeams, 0, 5 / std::sqrt(kTeams));
    EXPECT_NEAR(std::sqrt(squares / kTeams), 1, 5 / std::sqrt(2 * kTeams));
  }
}

TEST(Metrics, TheLadderReleasesAFirstScoreToItsGrid) {
  for (const Case& each : Cases()) {
    SCOPED_TRACE(each.rules);
    const CompetitionCore core;
    const v1::Rules rules =
        Must(core.Create(each.rules + " ordered_ids: true guard: GUARD_LADDER", each.Solution()))
            .competition()
            .rules();
    const double score = Must(core.Send(core.Team("a"), each.Submission())).submission().score();
    EXPECT_NEAR(score, each.on_public, rules.has_step() ? rules.step() / 2 : each.on_public / 50);
  }
}

TEST(Metrics, BoundsShapeThePublicScoreAlone) {
  const CompetitionCore core;
  Must(core.Create("metric: 'mae' guard: GUARD_LADDER step: 0.5 error_cap: 2",
                   "id,y,Usage\n1,0,Public\n2,0,Private\n3,,Ignored\n"));
  EXPECT_EQ(Must(core.Send(core.Team("a"), "id,y\n1,100\n2,100\n3,7\n")).submission().score(), 2);
  EXPECT_EQ(core.Close().entries(0).score(), 100);
}

TEST(Metrics, AveragePrecisionCountsEachLabelOnceInTheFirstKPlaces) {
  const CompetitionCore core;
  Must(core.Create("metric: 'map' k: 3 guard: GUARD_EXACT",
                   "id,y,Usage\n1,a b,Public\n2,100 200,Public\n3,a b c d,Private\n4,a,Private\n"));
  const auto scores = Must(core.Test("id,y\n1,a x b\n2,200 200 100\n3,d c b\n4,x y z a\n"));
  EXPECT_NEAR(scores.public_score(), (1 + 2.0 / 3) / 2, 1e-12);
  EXPECT_NEAR(scores.private_score(), 0.5, 1e-12);
}

TEST(Metrics, ListsMayBeWrittenAsPythonPrintsThemButNotAsNaN) {
  const CompetitionCore core;
  Must(core.Create("metric: 'map' k: 2 public_fraction: 1", "id,y\n1,3 12\n2,a b\n3,3 12\n"));
  EXPECT_EQ(Must(core.Test("id,y\n1,\"[3, 12]\"\n2,['a' 'b']\n3,\"3,12\"\n")).public_score(), 1);
  EXPECT_TRUE(IsInvalid(core.Test("id,y\n1,NaN\n2,a\n3,\n"), "line 2 has 'NaN'."));
}

TEST(Metrics, AnUndefinedRowCountsAsTheWorst) {
  const CompetitionCore core;
  Must(
      core.Create("metric: 'expression' expression: 'abs(log(prediction / y))' "
                  "lower_is_better: true range { high: 1 } policy { epsilon: 1e6 sigma: 0.01 }",
                  "id,y,Usage\n1,5,Public\n2,5,Private\n"));
  EXPECT_GT(Must(core.Send(core.Team("junk"), "id,y\n1,-5\n2,-5\n")).submission().score(), 0.9);
  Must(core.Send(core.Team("poor"), "id,y\n1,1e9\n2,1e9\n"));
  EXPECT_EQ(core.Close().entries(0).team(), "poor");
}

TEST(Metrics, CodesThatAreTheSameNumberStayApart) {
  const CompetitionCore core;
  Must(core.Create("metric: 'accuracy' guard: GUARD_EXACT match: MATCH_TEXT public_fraction: 1",
                   "id,y\n1,1.1\n2,1.10\n3,008\n4,8\n"));
  EXPECT_EQ(Must(core.Test("id,y\n1,1.10\n2,1.1\n3,8\n4,8\n")).public_score(), 0.25);
}

TEST(Metrics, AClassesColumnIsFoundInAnySpelling) {
  const CompetitionCore core;
  Must(core.Create("metric: 'brier' guard: GUARD_EXACT public_fraction: 1",
                   "id,y\n1,0.0\n2,1.0\n3,2.0\n"));
  EXPECT_NEAR(Must(core.Test("id,2,1,0\n1,0,0,1\n2,0,1,0\n3,0,1,0\n")).public_score(), 2.0 / 3,
              1e-12);
}

TEST(Metrics, FreeAnswersAreNotPublishedAsLabels) {
  const CompetitionCore core;
  const auto answer = [](int i) { return absl::StrCat("answer ", i); };
  const auto created =
      Must(core.Create("metric: 'accuracy' public_fraction: 1", Csv("id,answer", 100, answer)));
  EXPECT_THAT(created.competition().rules().labels(), testing::IsEmpty());
  EXPECT_EQ(
      Must(core.Test(Csv("id,answer", 100, [&](int i) { return answer(i % 25); }))).public_score(),
      0.25);
}

}  // namespace
}  // namespace holdout
