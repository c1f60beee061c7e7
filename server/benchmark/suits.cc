#include "server/benchmark/suits.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "server/benchmark/targets.h"

namespace holdout {

std::string WhyNot(const v1::Benchmark& benchmark, const v1::Model& model,
                   const std::string& metric) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  const v1::TargetKind needed = TargetOfMetric(metric);
  const v1::ModelInput input = model.input();
  if (input == v1::MODEL_INPUT_SCORES) {
    // Where there is a target, accuracy is what the server computes, and not what a sender says.
    const bool plain = benchmark.target_kind() == v1::TARGET_KIND_NONE &&
                       rules.range().low() == 0 && rules.range().high() == 1 &&
                       !rules.lower_is_better();
    if (needed != v1::TARGET_KIND_NONE && !(metric == "accuracy" && plain))
      return "it has a score for each item, and no predictions";
    if (KOf(metric) <= model.runs()) return "";
    return absl::StrCat("some item has only ", Count(model.runs(), "run"));
  }
  if (needed == v1::TARGET_KIND_NONE) return "that is for a model which is sent with ⟦scores⟧";
  if (needed == v1::TARGET_KIND_UNSPECIFIED ? input == v1::MODEL_INPUT_NUMBERS
                                            : needed != benchmark.target_kind())
    return "the benchmark has another kind of target";
  const Metric& found = *FindMetric(metric);
  if (input == v1::MODEL_INPUT_ANSWERS) {
    return !found.reads_tokens || AnswerRulesOf(rules).tokens
               ? ""
               : "the benchmark was made without it, and so holds no tokens";
  }
  if (found.classes == Classes::kTwo && rules.labels_size() != 2) return "that needs two classes";
  if (benchmark.labels_unordered() && NeedsAnOrder(found, rules.labels_size()))
    return "that depends on the order of the classes, and the benchmark was made without ⟦labels⟧";
  if (found.input != Input::kLabel && input == v1::MODEL_INPUT_LABELS)
    return "that needs probabilities, and it has labels. If those are probabilities of 0 and 1, "
           "call their column `probability`";
  if (found.input == Input::kProbability && input != v1::MODEL_INPUT_PROBABILITIES)
    return "that needs probabilities, from 0 to 1";
  if (found.input == Input::kLabel && input == v1::MODEL_INPUT_RANKINGS && !model.has_threshold() &&
      !model.own_labels())
    return "its numbers are no probabilities, so it must be sent with a ⟦threshold⟧";
  return "";
}

std::string WhyNotAll(const v1::Benchmark& benchmark, const std::vector<const ModelRecord*>& models,
                      const std::string& metric) {
  for (const ModelRecord* model : models) {
    std::string why = WhyNot(benchmark, model->description, metric);
    if (why.empty() && model->description.input() == v1::MODEL_INPUT_ANSWERS &&
        !absl::c_linear_search(model->column_names, metric))
      why = "it was graded before the server had that metric. Send it under another name";
    const std::string& name = model->description.name();
    if (!why.empty())
      return absl::StrCat(name.empty() ? "the model" : Quoted(name), " has no ", metric, ": ", why);
  }
  return "";
}

}  // namespace holdout
