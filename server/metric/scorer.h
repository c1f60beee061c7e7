#pragma once

#include <vector>

#include "server/metric/formula.h"
#include "server/table/table.h"

namespace holdout {

// The values of a stored solution's last column.
inline constexpr double kPublicRow = 0;
inline constexpr double kPrivateRow = 1;
inline constexpr double kIgnoredRow = 2;

// The rows of a solution that have this usage. Without Private rows, the Public ones stand in.
RowOrder RowsWithUsage(const Table& solution, double usage);

// Of a task that is weighted. Only any groups and the usage come after them.
inline const Column& WeightsOf(const Task& task, const Table& solution) {
  return solution.columns[solution.columns.size() - (task.grouped ? 3 : 2)];
}

// The first `columns` columns of those rows.
Table SelectRows(const Table& table, size_t columns, const RowOrder& rows);

// (rank - 1/2)/n for each value, with ties averaged. None may be missing. With weights, each row
// counts as that many.
Column Ranks(Column values, const Column& weights = {});

// What a benchmark's model may hold after its numbers.
inline constexpr const char* kOwnLabels = "own labels";
inline constexpr const char* kOwnMargins = "own margins";

// The column `p` that the task's metric takes, unless the model's numbers are that already.
std::optional<Table> InputOf(const Task& task, const Table& model);

// One set of predictions beside the targets of some rows, to be scored exactly. Whoever has one can
// read those targets. Immutable.
class Scorer {
 public:
  // Copies `rows` of the predictions and of the solution, or of one `target` of each.
  Scorer(const Task& task, const Table& solution, const Table& predictions, const RowOrder& rows,
         size_t target = 0);

  const Table& targets() const { return targets_; }
  const Table& predictions() const { return predictions_; }
  const Column& weights() const { return weights_; }  // Empty if there are none.

  // Each fails only for the owner's wrong expression.
  absl::StatusOr<std::vector<BoundedProgram>> Programs(const Task& task) const;
  absl::StatusOr<std::vector<double>> Means(const Task& task) const;
  absl::StatusOr<double> Score(const Task& task) const;

  // One of those programs' values, clamped to its range.
  Column Rows(const BoundedProgram& mean) const;

 private:
  Formula FormulaOf(const Task& task) const;

  Table targets_;
  Table predictions_;
  Column weights_;
};

}  // namespace holdout
