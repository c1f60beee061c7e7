#include "server/session/segments.h"

#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/query/compile.h"
#include "server/table/cells.h"
#include "server/testset/classes.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

constexpr size_t kMaxSegments = 200;

std::string InQuotes(absl::string_view text, const std::string& quote) {
  return quote + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {quote, "\\" + quote}}) + quote;
}

struct ByColumn {
  std::string text;  // As an expression names it.
  ColumnType type;
  std::vector<std::string> values;  // Those that are known without reading a secret cell.
};

absl::StatusOr<ByColumn> FindByColumn(absl::string_view by, const Scope& scope, const Sheet* own) {
  const bool only_data = !scope.dataset.Find(by) && absl::ConsumePrefix(&by, "data.");
  const bool only_own = !scope.dataset.Find(by) && absl::ConsumePrefix(&by, "with.");
  const auto in_data = only_own ? std::nullopt : scope.dataset.Find(by);
  const auto in_own =
      only_data || own == nullptr || !scope.own->Find(by) ? std::nullopt : own->schema.Find(by);
  if (in_data && in_own)
    return WrongSetting(
        "by", "names a column of both the dataset and your file. Write data. or with. before it");
  if (in_own) {
    std::vector<absl::string_view> cells;
    for (size_t row = 0; row < own->lines.size(); ++row) {
      if (!std::isnan(own->columns[*in_own][row])) cells.push_back(own->cells[*in_own][row]);
    }
    return ByColumn{"with." + NameInAnExpression(by), own->schema.type(*in_own),
                    LabelsAmong(*own, cells, Match::kText)};
  }
  if (!in_data) {
    return Because(kWrongSetting, {{"setting", "by"}},
                   Invalid("There is no column %s for ⟦by⟧.%s", Backquoted(by),
                           DidYouMean(by, scope.dataset.names())));
  }
  ByColumn column = {"data." + NameInAnExpression(by), scope.dataset.type(*in_data)};
  if (column.type == ColumnType::kBoolean) column.values = {"false", "true"};
  return column;
}

absl::StatusOr<Program> CompileCondition(absl::string_view term, const std::string& text,
                                         const Scope& scope) {
  absl::StatusOr<Program> program = Compile(text, scope);
  if (program.ok()) return program;
  return Because(kWrongSetting, {{"setting", std::string(term)}},
                 Invalid("%s, %s", Marked(term), program.status().message()));
}

}  // namespace

std::string NameInAnExpression(absl::string_view name) { return InQuotes(name, "`"); }

absl::StatusOr<std::string> LiteralOf(absl::string_view value, ColumnType type) {
  if (type == ColumnType::kText) return InQuotes(value, "'");
  if (type == ColumnType::kBoolean) {
    if (const std::optional<bool> truth = ParseDeclaredBoolean(value))
      return *truth ? "true" : "false";
  } else if (const std::optional<double> number = LabelNumber(value)) {
    return absl::StrFormat("(%.17g)", *number);
  }
  return Invalid("%s cannot be a value of a column of %s.", Quoted(value),
                 type == ColumnType::kBoolean ? "booleans" : "numbers");
}

absl::StatusOr<std::vector<Segment>> SegmentsOf(const v1::QueryRequest& request, const Scope& scope,
                                                const Sheet* own) {
  Segment all;
  if (!request.where().empty()) {
    ASSIGN_OR_RETURN(all.counts, CompileCondition("where", request.where(), scope));
  }
  if (request.by().empty()) {
    if (!request.segments().empty())
      return WrongSetting("segments", "needs ⟦by⟧, which names their column");
    return std::vector{all};
  }
  ASSIGN_OR_RETURN(ByColumn by, FindByColumn(request.by(), scope, own));
  if (!request.segments().empty())
    by.values = {request.segments().begin(), request.segments().end()};
  if (by.values.empty()) {
    return WrongSetting(
        "by",
        absl::StrCat("names ", Backquoted(request.by()),
                     ", whose values are secret. Name each one that you want with ⟦segments⟧"));
  }
  if (by.values.size() > kMaxSegments)
    return WrongSetting("by", absl::StrFormat("gives %d segments, and the limit is %d",
                                              by.values.size(), kMaxSegments));
  std::vector<Segment> segments;
  absl::flat_hash_set<std::string> seen;
  for (const std::string& value : by.values) {
    ASSIGN_OR_RETURN(const std::string literal, LiteralOf(value, by.type));
    if (!seen.insert(literal).second) continue;
    ASSIGN_OR_RETURN(Program counts,
                     CompileCondition("segments", by.text + " == " + literal, scope));
    if (!all.counts.empty()) {
      counts = Composed({{.op = Op::kColumn, .column = 0},
                         {.op = Op::kColumn, .column = 1},
                         {.op = Op::kAnd, .operands = {0, 1}}},
                        {all.counts, counts});
    }
    segments.push_back({value, std::move(counts)});
  }
  return segments;
}

}  // namespace holdout
