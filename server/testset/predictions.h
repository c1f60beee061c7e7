// Reading submissions. Nothing here sees a target, or which rows are Public.

#pragma once

#include <string>
#include <vector>

#include "server/metric/task.h"
#include "server/table/records.h"
#include "server/table/table.h"
#include "server/testset/labels.h"

namespace holdout {

// A file of predictions. `options` name its column of ids.
absl::StatusOr<Sheet> ReadPredictionSheet(Pieces bytes, ReadOptions options);

// From that, the prediction for every id, as the columns that the metric's Input names. The error
// lists all the wrong ids and cells at once, by line. It adds to the sheet's warnings. With
// `frees_ids`, the sheet loses its ids as soon as they are matched.
absl::StatusOr<Table> ReadPredictions(const Task& task, const Ids& ids, Sheet& sheet,
                                      bool frees_ids = false);

// The same, from columns that have been found already.
absl::StatusOr<Table> ReadColumns(const Task& task, const std::vector<size_t>& columns,
                                  const Ids& ids, Sheet& sheet, bool frees_ids = false);

// Equal for two files exactly when they predict the same for every row.
std::string PredictionsDigest(const Table& predictions);

// For solutions too: one column of a sheet that was read with `keep_cells` and `all_numbers`, as
// labels or as numbers within `allowed`. The cells that are not so are added to `problems`, but for
// those of the rows that `skip` marks.
Column LabelColumn(const Sheet& sheet, size_t column, const Labels& labels,
                   std::vector<std::string>& problems, const std::vector<bool>& skip = {});
Column NumberColumn(const Sheet& sheet, size_t column, Range allowed,
                    std::vector<std::string>& problems, const std::vector<bool>& skip = {});

// For a metric that takes texts: appends them to `texts`, and returns their fingerprints.
Column TextsColumn(const Task& task, const Sheet& sheet, size_t column, TextColumn& texts,
                   std::vector<std::string>& problems);

// Those cells of a row as plain CSV, with a comma before each.
std::string CsvCells(const Sheet& sheet, const std::vector<size_t>& columns, size_t row);

// The number if it is in the range, or the range's end if rounding has left it a hair beyond.
std::optional<double> WithinAHair(Range allowed, double number);
// Whether none is missing or outside by even that much, which is quicker to tell.
bool AllWithin(Range allowed, const Column& numbers);

// The numbers that a metric takes as targets and predictions.
Range AllowedNumbers(const Metric& metric);

// Appends columns `prefix`0, `prefix`1, ... of each row's first `length` labels. A repeat keeps its
// place but is missing, so that it cannot score twice.
void AddListColumns(const std::vector<std::vector<std::string>>& lists, const std::string& prefix,
                    size_t length, Schema& schema, std::vector<Column>& columns);

}  // namespace holdout
