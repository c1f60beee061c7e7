// Reading submissions. Nothing here sees a target, or which rows are Public.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/access/upload.h"
#include "server/competition/labels.h"
#include "server/competition/metrics.h"
#include "server/table/records.h"
#include "server/table/table.h"

namespace holdout {

// The prediction for every id, as the columns that the metric's Input names. The error lists all
// the wrong ids and cells at once, by line.
absl::StatusOr<Table> ReadPredictions(const v1::Competition& competition, const Ids& ids,
                                      Upload upload, Warnings& warnings);

// Equal for two files exactly when they predict the same for every row.
std::string PredictionsDigest(const Table& predictions);

// For solutions too: one column of a sheet that was read with `keep_cells` and `all_numbers`, as
// labels or as numbers within `allowed`. The cells that are not so are added to `problems`, but for
// those of the rows that `skip` marks.
Column LabelColumn(const Sheet& sheet, size_t column, const Labels& labels,
                   std::vector<std::string>& problems, const std::vector<bool>& skip = {});
Column NumberColumn(const Sheet& sheet, size_t column, Range allowed,
                    std::vector<std::string>& problems, const std::vector<bool>& skip = {});

// The numbers that a metric takes as targets and predictions.
Range AllowedNumbers(v1::Metric metric);

// Appends columns `prefix`0, `prefix`1, ... of each row's first `length` labels. A repeat keeps its
// place but is missing, so that it cannot score twice.
void AddListColumns(const std::vector<std::vector<std::string>>& lists, const std::string& prefix,
                    size_t length, Schema& schema, std::vector<Column>& columns);

}  // namespace holdout
