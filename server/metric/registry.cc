#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/base/problem.h"
#include "server/base/wording.h"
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
  EACH(ScorerMetric)           \
  EACH(ExactMatchMetric)       \
  EACH(NormalizedMatchMetric)  \
  EACH(NumericMatchMetric)     \
  EACH(TokenF1Metric)          \
  EACH(MeanScoreMetric)        \
  EACH(PassAtKMetric)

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
  absl::string_view k = name;
  if (absl::ConsumePrefix(&k, "top-") && absl::ConsumeSuffix(&k, "-accuracy") && k != "k")
    return absl::StrCat("top-k-accuracy@", k);
  return aliases.contains(name) ? aliases.at(name) : name;
}

int KOf(absl::string_view name) {
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(name, '@');
  int k = 0;
  return absl::SimpleAtoi(parts.second, &k) && k >= 1 && k <= 1000 &&
                 name == absl::StrCat(parts.first, "@", k)
             ? k
             : 0;
}

const Metric* FindMetric(absl::string_view name) {
  const bool has_k = KOf(name) > 0;
  if (has_k) name = name.substr(0, name.find('@'));
  for (const Metric& metric : AllMetrics()) {
    if (metric.name == name && (metric.takes_k || !has_k)) return &metric;
  }
  return nullptr;
}

absl::StatusOr<std::string> RequireMetric(const char* term, absl::string_view typed,
                                          bool (*serves)(const Metric&), absl::string_view advice) {
  std::string name = MetricNamed(typed);
  if (const Metric* metric = FindMetric(name); metric != nullptr && serves(*metric)) return name;
  std::vector<std::string> known;
  for (const Metric& metric : AllMetrics()) {
    if (serves(metric)) known.push_back(absl::StrCat(metric.name, metric.takes_k ? "@K" : ""));
  }
  return WrongSetting(term, absl::StrCat("is one of ", absl::StrJoin(known, ", "), ", not ",
                                         Quoted(typed), advice));
}

}  // namespace holdout
