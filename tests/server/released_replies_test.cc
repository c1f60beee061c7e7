// The first release's replies under seeded noise, for every mechanism, guard, metric and plan.
// tests/data/replies.txt has a line for each. Wording and fields that were added since may differ.
// Two things were corrected by hand: the noise of a guess that Thresholdout confirms counts the
// threshold, and intervals under a hidden leaderboard are ASSUMED.
// With HOLDOUT_RECORD=FILE, the test writes today's replies to that file instead.

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>

#include <fstream>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "server/admin/datasets.h"
#include "server/natural/run.h"
#include "server/plan/plans.h"
#include "server/session/query.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::util::MessageDifferencer;

void IgnoreWordingAndLaterFields(const Descriptor& message, MessageDifferencer& differencer) {
  static const std::set<std::string> names = {
      "warnings",   "note",          "alternatives",     "bound",
      "clamped",    "dataset_id",    "joint_confidence", "match",
      "total",      "refuses_slips", "ordered_ids",      "rules_version",
      "guard_note", "tied_from",     "tied_to"};
  static const std::set<std::string> full_names = {
      "holdout.v1.Submission.state", "holdout.v1.Submission.file", "holdout.v1.Submission.means",
      "holdout.v1.Leaderboard.total_entries", "holdout.v1.Column.width"};
  for (int i = 0; i < message.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = message.field(i);
    if (names.contains(std::string(field->name())) ||
        full_names.contains(std::string(field->full_name()))) {
      differencer.IgnoreField(field);
    } else if (field->message_type() != nullptr) {
      IgnoreWordingAndLaterFields(*field->message_type(), differencer);
    }
  }
}

class ReleasedReplies : public testing::Test {
 protected:
  template <typename Reply>
  static void Pin(const std::string& name, const absl::StatusOr<Reply>& reply) {
    if (const char* path = std::getenv("HOLDOUT_RECORD")) {
      std::ofstream(path, std::ios::app)
          << name << "\t"
          << (reply.ok() ? reply->ShortDebugString()
                         : "error " + absl::StatusCodeToString(reply.status().code()))
          << "\n";
      return;
    }
    const std::string& recorded = Recorded().at(name);
    if (!reply.ok() || absl::StartsWith(recorded, "error ")) {
      EXPECT_EQ("error " + absl::StatusCodeToString(reply.status().code()), recorded)
          << name << reply.status();
      return;
    }
    google::protobuf::util::DefaultFieldComparator nearly;
    nearly.set_float_comparison(google::protobuf::util::DefaultFieldComparator::APPROXIMATE);
    nearly.SetDefaultFractionAndMargin(1e-9, 1e-12);
    std::string differences;
    MessageDifferencer differencer;
    differencer.set_field_comparator(&nearly);
    IgnoreWordingAndLaterFields(*Reply::descriptor(), differencer);
    differencer.ReportDifferencesToString(&differences);
    EXPECT_TRUE(differencer.Compare(Parse<Reply>(recorded), *reply)) << name << "\n" << differences;
  }

 private:
  static const std::map<std::string, std::string>& Recorded() {
    static const std::map<std::string, std::string> recorded = [] {
      std::map<std::string, std::string> lines;
      for (const absl::string_view line :
           absl::StrSplit(ReadFile(HOLDOUT_TEST_DATA "/replies.txt"), '\n'))
        lines.insert(absl::StrSplit(line, '\t'));
      return lines;
    }();
    return recorded;
  }
};

std::vector<std::string> EveryPolicy() {
  return {"mechanism: MECHANISM_GAUSSIAN",
          "mechanism: MECHANISM_TRUNCATED_GAUSSIAN accountant: ACCOUNTANT_TIGHT",
          "mechanism: MECHANISM_LAPLACE",
          "mechanism: MECHANISM_THRESHOLDOUT max_corrections: 3",
          "mechanism: MECHANISM_GUESS_AND_CHECK",
          "mechanism: MECHANISM_LADDER",
          "mechanism: MECHANISM_ROUNDING",
          ("analyst_model { kind: MODEL_KIND_PROGRESSIVE rate: 0.5 lipschitz: 1 resolution: 0.001 "
           "dim: 2 }"),
          ("analyst_model { kind: MODEL_KIND_CONSERVATIVE_A eta0: 1 ratio: 0.5 resolution: 0.01 "
           "dim: 2 }"),
          ("analyst_model { kind: MODEL_KIND_CONSERVATIVE_B rate: 0.5 diameter: 2 resolution: 0.01 "
           "dim: 2 }"),
          ("analyst_model { kind: MODEL_KIND_CONTINUOUS_B rate: 0.5 diameter: 2 least_eigenvalue: "
           "0.1 }")};
}

TEST_F(ReleasedReplies, OfPlans) {
  for (const std::string& policy : EveryPolicy()) {
    for (const char* rest :
         {"} rows: 50000", "max_answers: 20 half_width: 0.1 }", "half_width: 0.08 } rows: 200000",
          "sigma: 0.02 max_sessions: 2 } rows: 20000", "sigma: 1e-5 max_answers: 50 } rows: 300",
          "pooled: true } rows: 100000 total_epsilon: 0.5", "step: 0.01 } rows: 9000"}) {
      const std::string request = "policy { " + policy + " " + rest;
      Pin(request, MakePlan(Parse<v1::MakePlanRequest>(request)));
    }
  }
}

TEST_F(ReleasedReplies, OfSessions) {
  for (const std::string& policy : EveryPolicy()) {
    if (absl::StrContains(policy, "CONTINUOUS")) continue;
    Core core;
    const bool noisy =
        !absl::StrContains(policy, "PROGRESSIVE") && !absl::StrContains(policy, "CHECK") &&
        !absl::StrContains(policy, "LADDER") && !absl::StrContains(policy, "ROUNDING");
    core.Add("name: 'd' policy { max_answers: 8 " + policy + (noisy ? " sigma: 0.01 }" : " }"),
             CustomersCsv(20'000));
    const Seat seat = core.Sit("a", "d");
    int number = 0;
    for (const std::string query :
         {"expressions { text: 'age > 30' guess: 0.69 } expressions { text: 'churned' guess: 0.9 }",
          "expressions { text: 'age' range { high: 100 } guess: 50 tolerance: 9 }",
          "expressions { text: 'age > 90' guess: 0.09 at_most: 0.3 }",
          "expressions { text: 'churned' at_least: 0.1 }",
          "expressions { text: 'age > 50' guess: 0.1 } expressions { text: 'age > 95' guess: 0.9 }",
          ("expressions { text: 'churned' guess: 0.2 } "
           "expressions { text: 'age > 5' guess: 0.2 }")}) {
      Pin(absl::StrCat(policy, ", query ", ++number),
          AnswerQuery(core.context(), seat.caller,
                      Parse<v1::QueryRequest>("session_id: '" + seat.session + "' " + query)));
      core.Reopen();
    }
  }
}

TEST_F(ReleasedReplies, OfHostedRuns) {
  for (const auto& [policy, kind] : std::map<std::string, std::string>{
           {"mechanism: MECHANISM_ROUNDING", "PROGRESSIVE"},
           {"sigma: 0.02", "CONSERVATIVE_B radius: 1"},
           {"sigma: 0.02 mechanism: MECHANISM_LAPLACE", "CONTINUOUS_B radius: 1"}}) {
    Core core;
    core.Add("name: 'd' policy { max_answers: 50 " + policy + " }", CustomersCsv(20'000));
    const Seat seat = core.Sit("a", "d");
    const auto request =
        Parse<v1::RunRequest>("session_id: '" + seat.session +
                              "' hosted_analyst { rounds: 30 scores { text: 'age > 100 * h[0]' } "
                              "system { queries { text: 'churned' } a { rows { values: 0.5 } } b { "
                              "rows { values: 0.5 } } "
                              "kind: MODEL_KIND_" +
                              kind + " } }");
    Pin("run under " + policy, RunAnalyst(core.context(), seat.caller, request, std::nullopt,
                                          [](const v1::RunResponse& /*part*/) { return true; }));
  }
}

TEST_F(ReleasedReplies, OfCompetitions) {
  const auto chance = [](int id, int k) { return (id * k + 11) % 1009 / 1009.0; };
  for (const auto& [metric, classes] :
       std::vector<std::pair<std::string, int>>{{R"("accuracy")", 3},
                                                {R"("balanced-accuracy")", 3},
                                                {R"("auc")", 2},
                                                {R"("log-loss" clip: 0.05)", 2},
                                                {R"("brier")", 2},
                                                {R"("f1")", 2},
                                                {R"("macro-f1")", 3},
                                                {R"("quadratic-kappa")", 4},
                                                {R"("rmse" error_cap: 3)", 9},
                                                {R"("mae" error_cap: 3)", 9},
                                                {R"("rmsle" error_cap: 1)", 9},
                                                {R"("r2" error_cap: 3 range { high: 8 })", 9},
                                                {R"("map" k: 2)", 5},
                                                {"\"expression\" expression: 'abs(prediction - y)' "
                                                 "lower_is_better: true range { high: 4 }",
                                                 9}}) {
    const auto truth = [&, count = classes](int id) {
      return static_cast<int>(count * chance(id, 37));
    };
    const bool probabilities = classes == 2 && metric != R"("f1")";
    const auto file = [&, count = classes](double right) {
      return Csv("id,y", 4000, [&](int id) {
        const int guess = chance(id, 211) < right ? truth(id) : id % count;
        return probabilities ? 0.1 + 0.5 * guess + 0.3 * chance(id, 101) : guess;
      });
    };
    for (const std::string guard :
         {"GAUSSIAN hide_leaderboard: true policy { sigma: 0.02 }", "LADDER",
          "LADDER hide_leaderboard: true step: 0.05", "EXACT"}) {
      const std::string bare =
          metric.substr(0, metric.find(absl::StrContains(metric, "expression") ? " range" : " "));
      const std::string rules =
          "max_submissions: 3 guard: GUARD_" + guard +
          " metric: " + (guard == "EXACT" && !absl::StrContains(metric, "map") ? bare : metric);
      CompetitionCore core;
      Pin(rules, core.Create(rules + " ordered_ids: true", Csv("id,y,Usage", 4000, [&](int id) {
                               return absl::StrCat(truth(id), id % 4 == 1 ? ",Private" : ",Public");
                             })));
      const Caller team = core.Team("a");
      for (const double right : {0.5, 0.499, 0.8}) {
        Pin(absl::StrCat(rules, ", right on ", right), core.Send(team, file(right)));
        core.Reopen();
      }
      v1::Leaderboard board = core.Close();
      board.clear_competition();
      Pin(rules + ", closed", absl::StatusOr<v1::Leaderboard>(board));
      Pin(rules + ", ledger", absl::StatusOr<v1::LedgerEntry>(core.Ledger().end()[-2]));
    }
  }
}

}  // namespace
}  // namespace holdout
