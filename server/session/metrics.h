// A metric in a session: the analyst's predictions against a column of the dataset.

#pragma once

#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/metric/task.h"
#include "server/question/validate.h"
#include "server/session/segments.h"

namespace holdout {

struct MetricMeans {
  Task task;
  std::vector<BoundedProgram> programs;  // One for each of its means, over all rows.
};

// Reads the predictions from `file`, and adds them to the query's own columns. Of the dataset it
// uses the schema and the ids.
absl::StatusOr<MetricMeans> CompileMetric(const v1::Expression& asked,
                                          const v1::QueryRequest& request, const Segments& segments,
                                          Sheet& file, const SecretTable& dataset,
                                          ValidQuery& query);

}  // namespace holdout
