#include "client/cli/benchmark_flags.h"

#include "client/cli/file_flags.h"
#include "client/cli/values.h"

namespace holdout::cli {

Parameter MetricsFlag(const std::string& help) {
  return {
      "--metric", "NAME", help, Parameter::kAny,
      "accuracy|auc|log-loss|brier|f1|precision|recall|balanced-accuracy|macro-f1|quadratic-kappa|"
      "rmse|mae|rmsle|r2|exact-match|normalized-match|numeric-match|token-f1|score|pass@1"};
}

void AddTexts(const Invocation& call, const std::string& flag,
              google::protobuf::RepeatedPtrField<std::string>& list) {
  for (const std::string& text : call.Texts(flag)) *list.Add() = text;
}

Parameters BenchmarkPlanFlags() {
  return {MetricsFlag("Each of a benchmark's metrics. The first ranks the board"),
          {"--open-fraction", "SHARE",
           "The share of a benchmark's rows that is open. Default: a third"}};
}

absl::Status ReadPlannedRules(const Invocation& call, v1::BenchmarkRules& rules) {
  AddTexts(call, "--metric", *rules.mutable_metrics());
  absl::Status status =
      call.WithNumber("--open-fraction", [&](double share) { rules.set_open_fraction(share); });
  status.Update(
      call.WithNumber("--confidence", [&](double chance) { rules.set_confidence(chance); }));
  return status;
}

Parameters BenchmarkFlags() {
  return BenchmarkPlanFlags() + TestSetFlags() +
         Parameters{
             {"--target", "COLUMN", "What is predicted. Default: found by name, or none"},
             {"--cluster", "COLUMN", "Rows with the same value here are alike, and stay together"},
             {"--confidence", "P",
              "The chance that all intervals and verdicts hold. Default: 0.95"},
             {"--surprises", "N",
              "Each analyst's budget is about what this many surprises cost. Default: 10"},
             {"--new-split", "",
              "Give rows that were in a benchmark before a new split and purse. Only if no reply "
              "about them has shaped a model"},
             {"--clip", "P",
              "A log loss takes probabilities as at least this. Default: 0.01, or less for a rare "
              "class"},
             {"--error-cap", "E",
              "The most that a row's error counts as. Default: from the open rows"},
             {"--public-column", "COLUMN",
              "A column that analysts may know, so that AUC can be certified in its segments",
              Parameter::kAny},
             {"--range", "LOW:HIGH", "The range of an item's score. Default: 0:1"},
             {"--lower-is-better", "", "Rank the lowest mean of the items' scores first"},
             {"--keep", "NAME", "What normalizing an answer leaves alone", Parameter::kAny,
              "case|punctuation|articles"},
             {"--tolerance", "X", "numeric-match accepts a number this far off. Default: 0"},
             {"--relative-tolerance", "X",
              "numeric-match accepts a number that is off by this share of the true one"},
             {"--answer-separator", "TEXT",
              "The text between several accepted answers in one cell"},
             {"--publish-board", "", "Show the board to anyone on the server's page"}};
}

absl::StatusOr<v1::BenchmarkRules> ReadBenchmarkRules(const Invocation& call) {
  v1::BenchmarkRules rules;
  rules.set_target_column(call.Text("--target"));
  rules.set_cluster_column(call.Text("--cluster"));
  rules.set_answer_separator(call.Text("--answer-separator"));
  rules.set_lower_is_better(call.Has("--lower-is-better"));
  rules.set_publish_board(call.Has("--publish-board"));
  rules.set_new_split(call.Has("--new-split"));
  AddTexts(call, "--public-column", *rules.mutable_public_columns());
  AddTexts(call, "--keep", *rules.mutable_keep());
  absl::Status status = ReadPlannedRules(call, rules);
  status.Update(ReadTestSetFlags(call, rules));
  status.Update(
      call.WithInteger("--surprises", [&](int64_t count) { rules.set_surprises(count); }));
  status.Update(call.WithNumber("--clip", [&](double clip) { rules.set_clip(clip); }));
  status.Update(call.WithNumber("--error-cap", [&](double cap) { rules.set_error_cap(cap); }));
  status.Update(call.WithNumber("--tolerance", [&](double gap) { rules.set_tolerance(gap); }));
  status.Update(call.WithNumber("--relative-tolerance",
                                [&](double gap) { rules.set_relative_tolerance(gap); }));
  if (!status.ok()) return status;
  if (!call.Has("--range")) return rules;
  const absl::StatusOr<Expression::Range> range = ParseRange(call.Text("--range"));
  if (!range.ok()) return range.status();
  rules.mutable_range()->set_low(range->low);
  rules.mutable_range()->set_high(range->high);
  return rules;
}

}  // namespace holdout::cli
