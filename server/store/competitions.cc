#include "server/store/competitions.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "server/mechanism/mechanism.h"
#include "server/store/format.h"
#include "server/store/tables.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

std::string SelectCompetitions(absl::string_view rest) {
  return absl::StrCat(
      "SELECT id, competition FROM datasets WHERE deleted = 0 AND competition IS NOT NULL ", rest);
}

absl::StatusOr<CompetitionRecord> ReadCompetition(const SqlRow& row) {
  CompetitionRecord competition = {.id = row[0].integer};
  v1::Competition& description = competition.description;
  RETURN_IF_ERROR(Decode(row[1], description));
  if (description.guarantee() == v1::GUARANTEE_CERTIFIED)
    description.set_guarantee(GuaranteeOf(description.rules()));
  return competition;
}

Match MatchOf(const v1::Competition& competition) {
  const auto match = static_cast<Match>(competition.rules().match());
  if (competition.rules_version() > 0 || match == Match::kAsInTheFirstRelease) return match;
  return match == Match::kText ? Match::kTextAsInTheSecondRelease
                               : Match::kValueAsInTheSecondRelease;
}

// Each bound goes to the metrics that take it.
Task TaskFor(const v1::Competition& competition, int named) {
  const v1::Rules& rules = competition.rules();
  const Metric* metric = FindMetric(TypedName(v1::Metric_Name(named)));
  if (metric == nullptr) return {};
  const bool several =
      rules.target_columns_size() > 1 && !competition.one_hot() && metric->input < Input::kAnything;
  return {.metric = metric,
          .labels = {rules.labels().begin(), rules.labels().end()},
          .hide_labels = rules.hide_labels(),
          .match = MatchOf(competition),
          .k = static_cast<int>(rules.k()),
          .beta = rules.has_beta() ? rules.beta() : 1,
          .expression = rules.expression(),
          .lower_is_better = rules.lower_is_better(),
          .targets = several ? static_cast<size_t>(rules.target_columns_size()) : 1,
          .weighted = !rules.weight_column().empty(),
          .grouped = !rules.group_column().empty(),
          .clip = IfSet(rules.has_clip() && metric->bound == Bound::kClip, rules.clip()),
          .error_cap = IfSet(rules.has_error_cap() && metric->TakesACap(), rules.error_cap()),
          .range = IfSet(rules.has_range() && metric->TakesARange(),
                         Range{rules.range().low(), rules.range().high()}),
          .threshold = IfSet(competition.takes_probabilities() && rules.labels_size() == 2, 0.5),
          .prediction_columns = {competition.prediction_columns().begin(),
                                 competition.prediction_columns().end()},
          .named_predictions = metric->input >= Input::kAnything &&
                               rules.prediction_columns_size() + rules.target_columns_size() > 0,
          .prediction_type = FromProto(competition.prediction_type()),
          .refuses_slips = competition.refuses_slips(),
          .refuses_rival_columns = competition.rules_version() > 0};
}

absl::StatusOr<v1::Change> ReadChange(const SqlRow& row) {
  v1::Change change;
  RETURN_IF_ERROR(Decode(row[0], change));
  return change;
}

}  // namespace

Task TaskOf(const v1::Competition& competition) {
  return TaskFor(competition, competition.rules().metric());
}

std::vector<Task> TasksOf(const v1::Competition& competition) {
  std::vector<Task> tasks = {TaskOf(competition)};
  for (const int also : competition.rules().also()) tasks.push_back(TaskFor(competition, also));
  return tasks;
}

Task ReadingOf(const v1::Competition& competition) {
  if (competition.takes_probabilities()) return TaskFor(competition, v1::METRIC_BRIER);
  const bool logs = absl::c_linear_search(competition.rules().also(), v1::METRIC_RMSLE);
  return logs ? TaskFor(competition, v1::METRIC_RMSLE) : TaskOf(competition);
}

v1::Guarantee GuaranteeOf(const v1::Rules& rules) {
  return rules.policy().pooled() || rules.max_teams() == 1 ? v1::GUARANTEE_CERTIFIED
                                                           : v1::GUARANTEE_ASSUMED;
}

Policy TeamPolicyOf(const v1::Rules& rules) {
  Policy policy = FromProto(rules.policy());
  policy.other_analysts = GuaranteeOf(rules) == v1::GUARANTEE_ASSUMED;
  if (rules.guard() == v1::GUARD_GAUSSIAN) return policy;
  policy.mechanism = FindMechanism(rules.guard() == v1::GUARD_EXACT ? "exact" : "score-ladder");
  policy.max_answers = rules.max_submissions();
  policy.step = IfSet(rules.has_step(), rules.step());
  return policy;
}

absl::Status SaveCompetition(Transaction& transaction, const CompetitionRecord& competition) {
  return transaction.Execute(
      "UPDATE datasets SET competition = $2, answered_rows = $3, revision = revision + 1 WHERE id "
      "= $1",
      {competition.id, Blob{competition.description.SerializeAsString()},
       competition.description.public_rows()});
}

absl::StatusOr<std::optional<CompetitionRecord>> FindCompetition(Transaction& transaction,
                                                                 absl::string_view name) {
  return transaction.First(ReadCompetition, SelectCompetitions("AND name = $1"), {name});
}

absl::StatusOr<std::vector<CompetitionRecord>> AllCompetitions(Transaction& transaction) {
  return transaction.All(ReadCompetition, SelectCompetitions("ORDER BY name"), {});
}

absl::Status SaveJoinCode(Transaction& transaction, int64_t id, absl::string_view code) {
  return transaction.Execute("UPDATE datasets SET sealed_join_code = $2 WHERE id = $1",
                             {id, Blob{transaction.Seal(JoinCodeLabel(id), code)}});
}

absl::StatusOr<std::string> JoinCodeOf(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("SELECT sealed_join_code FROM datasets WHERE id = $1", {id}));
  if (rows.empty() || rows[0][0].bytes.empty()) return "";
  return transaction.Unseal(JoinCodeLabel(id), rows[0][0]);
}

absl::Status AppendChange(Transaction& transaction, int64_t id, const v1::Change& change) {
  return transaction.Execute(
      "INSERT INTO changes (dataset_id, number, change) VALUES ($1, "
      "(SELECT coalesce(max(number), 0) + 1 FROM changes WHERE dataset_id = $1), $2)",
      {id, Blob{change.SerializeAsString()}});
}

absl::StatusOr<std::vector<v1::Change>> ChangesOf(Transaction& transaction, int64_t id,
                                                  int64_t skipped, int64_t most) {
  return transaction.All(
      ReadChange,
      "SELECT change FROM changes WHERE dataset_id = $1 AND number > $2 ORDER BY number LIMIT $3",
      {id, skipped, most});
}

}  // namespace holdout
