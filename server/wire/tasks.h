// From the settings of a query, a benchmark or a competition to the tasks that metric/ works on,
// and to the roles that testset/ looks for. What the jobs name alike is read here, once.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/metric/scoring.h"
#include "server/testset/roles.h"
#include "server/wire/policies.h"

namespace holdout {

// Each bound goes to the metrics that take it. The task's metric is null if there is none of that
// name.
template <typename Settings>
Task TaskUnder(const Settings& settings, absl::string_view name) {
  const Metric* metric = FindMetric(name);
  if (metric == nullptr) return {};
  return {
      .metric = metric,
      .labels = {settings.labels().begin(), settings.labels().end()},
      .clip = IfSet(settings.has_clip() && metric->bound == Bound::kClip, settings.clip()),
      .error_cap = IfSet(settings.has_error_cap() && metric->TakesACap(), settings.error_cap())};
}

// The rest of these templates take a benchmark's rules or a competition's.
template <typename Rules>
Match MatchOf(const Rules& rules) {
  return rules.match() == v1::MATCH_TEXT ? Match::kText : Match::kValue;
}

template <typename Rules>
Task TaskOnATestSet(const Rules& rules, absl::string_view metric) {
  Task task = TaskUnder(rules, metric);
  task.match = MatchOf(rules);
  task.weighted = !rules.weight_column().empty();
  task.refuses_rival_columns = true;
  return task;
}

template <typename Rules>
NamedRoles RolesNamedBy(const Rules& rules, const std::string& id) {
  return {.id = id,
          .weight = rules.weight_column(),
          .ignored = {rules.ignored_columns().begin(), rules.ignored_columns().end()}};
}

inline bool HasAScorer(const v1::Rules& rules) { return rules.metric() == "scorer"; }

// What a competition's predictions are, and how they are scored. Its metric is null if this server
// has none of that name.
Task TaskOf(const v1::Competition& competition);

// The same for that metric and then each of the rules' `also`.
std::vector<Task> TasksOf(const v1::Competition& competition);
inline Scoring ScoringOf(const v1::Competition& competition) {
  return Scoring(TasksOf(competition));
}

// How a submission's file is read, so that it serves all of those.
Task ReadingOf(const v1::Competition& competition);

}  // namespace holdout
