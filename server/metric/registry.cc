#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "server/metric/metric.h"

// A line names the function in metrics/ that describes the metric.
#define HOLDOUT_METRICS(EACH)  \
  EACH(AccuracyMetric)         \
  EACH(BalancedAccuracyMetric) \
  EACH(AucMetric)              \
  EACH(LogLossMetric)          \
  EACH(BrierMetric)            \
  EACH(F1Metric)               \
  EACH(MacroF1Metric)          \
  EACH(PrecisionMetric)        \
  EACH(RecallMetric)           \
  EACH(KappaMetric)            \
  EACH(RmseMetric)             \
  EACH(MaeMetric)              \
  EACH(RmsleMetric)            \
  EACH(R2Metric)               \
  EACH(MapMetric)              \
  EACH(ExpressionMetric)       \
  EACH(MccMetric)              \
  EACH(AveragePrecisionMetric) \
  EACH(TopKAccuracyMetric)     \
  EACH(PearsonMetric)          \
  EACH(SpearmanMetric)         \
  EACH(ProbabilisticF1Metric)  \
  EACH(EditDistanceMetric)     \
  EACH(WordJaccardMetric)      \
  EACH(MicroFBetaMetric)       \
  EACH(MacroFBetaMetric)       \
  EACH(RowFBetaMetric)         \
  EACH(LogMaeMetric)           \
  EACH(ScorerMetric)

namespace holdout {

#define HOLDOUT_DECLARE_METRIC(name) Metric name();
HOLDOUT_METRICS(HOLDOUT_DECLARE_METRIC)

const std::vector<Metric>& AllMetrics() {
#define HOLDOUT_LIST_METRIC(name) name(),
  static const std::vector<Metric> all = {HOLDOUT_METRICS(HOLDOUT_LIST_METRIC)};
  return all;
}

std::string MetricNamed(absl::string_view typed) {
  static const std::map<std::string, std::string> aliases = {
      {"f1-macro", "macro-f1"},     {"jaccard", "word-jaccard"},
      {"kappa", "quadratic-kappa"}, {"levenshtein", "edit-distance"},
      {"logloss", "log-loss"},      {"matthews", "mcc"},
      {"micro-f1", "micro-fbeta"},  {"normalised-match", "normalized-match"},
      {"pf1", "probabilistic-f1"},  {"pr-auc", "average-precision"},
      {"qwk", "quadratic-kappa"},   {"roc-auc", "auc"},
      {"row-f1", "row-fbeta"},      {"samples-f1", "row-fbeta"}};
  const std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(typed), {{"_", "-"}});
  return aliases.contains(name) ? aliases.at(name) : name;
}

const Metric* FindMetric(absl::string_view name) {
  for (const Metric& metric : AllMetrics()) {
    if (metric.name == name) return &metric;
  }
  return nullptr;
}

}  // namespace holdout
