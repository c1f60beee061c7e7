#include "server/wire/tasks.h"

#include "absl/algorithm/container.h"
#include "server/wire/file_options.h"

namespace holdout {
namespace {

// A competition keeps the rule that its solution was stored under.
Match StoredMatch(const v1::Competition& competition) {
  const auto match = static_cast<Match>(competition.rules().match());
  if (competition.rules_version() > 0 || match == Match::kAsInTheFirstRelease) return match;
  return match == Match::kText ? Match::kTextAsInTheSecondRelease
                               : Match::kValueAsInTheSecondRelease;
}

Task TaskFor(const v1::Competition& competition, absl::string_view metric) {
  const v1::Rules& rules = competition.rules();
  Task task = TaskOnATestSet(rules, metric);
  if (task.metric == nullptr) return task;
  const bool own_formula = task.metric->input >= Input::kAnything;
  const bool several = rules.target_columns_size() > 1;
  task.hide_labels = rules.hide_labels();
  task.match = StoredMatch(competition);
  task.k = static_cast<int>(rules.k());
  if (rules.has_beta()) task.beta = rules.beta();
  task.expression = rules.expression();
  task.lower_is_better = rules.lower_is_better();
  if (several && !competition.one_hot() && !own_formula) task.targets = rules.target_columns_size();
  task.grouped = !rules.group_column().empty();
  if (rules.has_range() && task.metric->TakesARange())
    task.range = {rules.range().low(), rules.range().high()};
  if (competition.takes_probabilities() && rules.labels_size() == 2) task.threshold = 0.5;
  task.prediction_columns.assign(competition.prediction_columns().begin(),
                                 competition.prediction_columns().end());
  task.named_predictions = own_formula && (several || !rules.prediction_columns().empty());
  task.prediction_type = FromProto(competition.prediction_type());
  task.refuses_slips = competition.refuses_slips();
  task.refuses_rival_columns = competition.rules_version() > 0;
  return task;
}

}  // namespace

Task TaskOf(const v1::Competition& competition) {
  return TaskFor(competition, competition.rules().metric());
}

std::vector<Task> TasksOf(const v1::Competition& competition) {
  std::vector<Task> tasks = {TaskOf(competition)};
  for (const std::string& also : competition.rules().also())
    tasks.push_back(TaskFor(competition, also));
  return tasks;
}

Task ReadingOf(const v1::Competition& competition) {
  if (competition.takes_probabilities()) return TaskFor(competition, "brier");
  const bool logs = absl::c_linear_search(competition.rules().also(), "rmsle");
  return logs ? TaskFor(competition, "rmsle") : TaskOf(competition);
}

}  // namespace holdout
