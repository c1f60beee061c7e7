#include "client/cli/benchmark_flags.h"

#include "client/cli/file_flags.h"
#include "client/cli/values.h"

namespace holdout::cli {

Parameter MetricsFlag(const std::string& help) {
  return {"--metric", "NAME", help, Parameter::kAny, MetricChoices([](const Metric& each) {
            return each.input <= Input::kNumber || each.input >= Input::kAnswer;
          })};
}

Parameters BenchmarkPlanFlags() {
  return {MetricsFlag("Each of a benchmark's metrics. The first ranks the board"),
          {"--open-fraction", "SHARE",
           "The share of a benchmark's rows that is open. Default: a third"}};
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

}  // namespace holdout::cli
