#include "server/question/own_columns.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/question/requirement.h"

namespace holdout {
namespace {

// A label is common if a column has it in one row of this many, and in several.
constexpr int64_t kRowsToACommonLabel = 100;
constexpr int64_t kLeastRowsOfACommonLabel = 5;

struct LabelCounts {
  absl::flat_hash_map<double, int64_t> rows;
  std::vector<double> common;
};

class OwnColumnChecker {
 public:
  OwnColumnChecker(const Table& own, const Schema& dataset)
      : own_(own), first_own_(dataset.size()) {}

  // In (new == y) - (old == y), a label that is spelt otherwise is never right.
  absl::Status CheckSpellings(const Program& program, Warnings& warnings) {
    for (const Instruction& step : program) {
      if (step.op != Op::kSubtract) continue;
      const std::optional<size_t> a = Compared(program, program[step.operands[0]]);
      const std::optional<size_t> b = Compared(program, program[step.operands[1]]);
      if (!a || !b) continue;
      const Column& first = own_.columns[*a];
      const bool never_agree =
          std::equal(first.begin(), first.end(), own_.columns[*b].begin(), std::not_equal_to());
      const std::string both = absl::StrFormat("your columns %s and %s", Name(*a), Name(*b));
      if (never_agree)
        return Invalid("%s agree on no row. Spell both as the dataset's labels.", both);
      if (!HasALabelOfItsOwn(*a, *b) || !HasALabelOfItsOwn(*b, *a)) continue;
      const std::string warning =
          both +
          " each often give a label that the other never does. If one of them spells a label "
          "otherwise than the dataset, the verdict is about that slip.";
      if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
        warnings.push_back(warning);
    }
    return absl::OkStatus();
  }

 private:
  std::string Name(size_t column) const { return Backquoted(own_.schema.names()[column]); }

  std::optional<size_t> Loaded(const Instruction& step) const {
    if (step.op != Op::kColumn || step.column < first_own_) return std::nullopt;
    return step.column - first_own_;
  }

  // The analyst's column that `step` compares with something that varies.
  std::optional<size_t> Compared(const Program& program, const Instruction& step) const {
    if (step.op != Op::kEqual && step.op != Op::kNotEqual) return std::nullopt;
    const Instruction& left = program[step.operands[0]];
    const Instruction& right = program[step.operands[1]];
    if (left.op == Op::kConstant || right.op == Op::kConstant) return std::nullopt;
    return Loaded(left) ? Loaded(left) : Loaded(right);
  }

  const LabelCounts& LabelsOf(size_t column) {
    const auto [entry, fresh] = labels_.try_emplace(column);
    LabelCounts& labels = entry->second;
    if (!fresh) return labels;
    const int64_t often =
        std::max(std::ssize(own_.columns[column]) / kRowsToACommonLabel, kLeastRowsOfACommonLabel);
    for (const double cell : own_.columns[column]) {
      if (!std::isnan(cell) && ++labels.rows[cell] == often) labels.common.push_back(cell);
    }
    return labels;
  }

  bool HasALabelOfItsOwn(size_t column, size_t other) {
    const std::vector<double>& common = LabelsOf(column).common;
    return std::any_of(common.begin(), common.end(),
                       [&](double label) { return !LabelsOf(other).rows.contains(label); });
  }

  const Table& own_;
  size_t first_own_;
  std::map<size_t, LabelCounts> labels_;
};

}  // namespace

absl::Status CheckOwnColumns(const Expressions& expressions, ValidQuery& query,
                             const Schema& dataset) {
  if (!query.own) return absl::OkStatus();
  OwnColumnChecker checker(*query.own, dataset);
  for (int i = 0; i < expressions.size(); ++i) {
    if (!HasRequirement(expressions[i])) continue;
    const absl::Status status = checker.CheckSpellings(query.programs[i].program, query.warnings);
    if (!status.ok())
      return Invalid("Expression %d has a requirement, but %s", i + 1, status.message());
  }
  return absl::OkStatus();
}

}  // namespace holdout
