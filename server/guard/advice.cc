#include "server/guard/advice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/base/wording.h"
#include "server/query/bounds.h"

namespace holdout {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct OwnColumn {
  Bounds bounds = {kInfinity, -kInfinity};
  int64_t missing = 0;
};

OwnColumn Inspect(const Column& values) {
  OwnColumn column;
  for (const double value : values) {
    column.missing += std::isnan(value) ? 1 : 0;
    column.bounds = {std::fmin(column.bounds.least, value),
                     std::fmax(column.bounds.greatest, value)};
  }
  if (column.missing == std::ssize(values)) column.bounds = {0, 1};
  return column;
}

}  // namespace

Warnings Advise(const google::protobuf::RepeatedPtrField<v1::Expression>& expressions,
                const ValidQuery& query, const Schema& dataset) {
  std::map<size_t, OwnColumn> own_columns;  // Those that are used.
  const auto column_bounds = [&](size_t column) -> Bounds {
    if (column < dataset.size()) {
      return dataset.type(column) == ColumnType::kBoolean ? Bounds{0, 1}
                                                          : Bounds{-kInfinity, kInfinity};
    }
    const auto [entry, fresh] = own_columns.try_emplace(column - dataset.size());
    if (fresh) entry->second = Inspect(query.own->columns[entry->first]);
    return entry->second.bounds;
  };

  Examples clamped;
  Examples too_wide;
  for (int i = 0; i < expressions.size(); ++i) {
    const v1::Expression& expression = expressions[i];
    const Range range = query.programs[i].range;
    const Bounds bounds = BoundsOf(query.programs[i].program, column_bounds);
    const bool inside = range.low <= bounds.least && bounds.greatest <= range.high;
    if (!expression.has_range() && !inside) clamped.Add([&] { return Quoted(expression.text()); });
    const double needed = bounds.greatest - bounds.least;
    if (expression.has_range() && inside && needed > 0 && 2 * needed <= range.high - range.low) {
      too_wide.Add([&] {
        return absl::StrFormat("%s lies in %g:%g", Quoted(expression.text()), bounds.least,
                               bounds.greatest);
      });
    }
  }
  Examples gaps;
  for (const auto& entry : own_columns) {
    if (entry.second.missing == 0) continue;
    gaps.Add([&] {
      return absl::StrCat(entry.second.missing, " in ",
                          Backquoted(query.own->schema.names()[entry.first]));
    });
  }

  Warnings warnings;
  const auto warn = [&](absl::string_view before, const Examples& examples,
                        absl::string_view after) {
    if (!examples.empty()) warnings.push_back(absl::StrCat(before, examples.ToString(), after));
  };
  warn("each row's value of ", clamped,
       " is clamped to 0:1, and may lie outside it. --range LOW:HIGH sets the ends.");
  warn("a narrower range would give less noise: ", too_wide,
       ". Each expression can have its own --range.");
  warn("your file has missing cells: ", gaps,
       ". A row whose value is missing counts as the low end of the range, which makes a loss look "
       "smaller, and a comparison with a missing cell is false.");
  return warnings;
}

}  // namespace holdout
