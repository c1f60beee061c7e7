#include "server/session/segments.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/query/compile.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/classes.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

constexpr size_t kMaxAxes = 8;
constexpr const char* kRest = "(other)";

std::string InQuotes(absl::string_view text, const std::string& quote) {
  return quote + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {quote, "\\" + quote}}) + quote;
}

std::vector<std::string> AllOfBy(const v1::QueryRequest& request) {
  std::vector<std::string> all(request.then_by().begin(), request.then_by().end());
  if (!request.by().empty()) all.insert(all.begin(), request.by());
  return all;
}

// "age=20,30" is a column and its edges, if only numbers follow the last '='.
std::pair<absl::string_view, std::vector<double>> SplitEdges(absl::string_view by) {
  const size_t equals = by.rfind('=');
  if (equals == absl::string_view::npos) return {by, {}};
  std::vector<double> edges;
  for (const absl::string_view edge : absl::StrSplit(by.substr(equals + 1), ',')) {
    if (!absl::SimpleAtod(edge, &edges.emplace_back())) return {by, {}};
  }
  return {Trim(by.substr(0, equals)), edges};
}

struct ByColumn {
  std::string text;  // As an expression names it.
  size_t number;     // As an instruction does.
  ColumnType type;
  bool may_be_missing;
  std::optional<size_t> in_own = {};  // Its place in the analyst's sheet.
};

absl::StatusOr<ByColumn> FindByColumn(absl::string_view by, const Scope& scope, const Sheet* own) {
  const bool only_data = !scope.dataset.Find(by) && absl::ConsumePrefix(&by, "data.");
  const bool only_own = !scope.dataset.Find(by) && absl::ConsumePrefix(&by, "with.");
  const bool in_data = !only_own && scope.dataset.Find(by);
  const bool in_own = !only_data && own != nullptr && scope.own->Find(by);
  if (in_data && in_own)
    return WrongSetting(
        "by", "names a column of both the dataset and your file. Write data. or with. before it");
  if (in_own || in_data) {
    const Schema& schema = in_own ? *scope.own : scope.dataset;
    const size_t place = schema.Find(by).value();
    return ByColumn{(in_own ? "with." : "data.") + NameInAnExpression(by),
                    (in_own ? scope.dataset.size() : 0) + place, schema.type(place),
                    schema.facts(place).may_be_missing,
                    in_own ? own->schema.Find(by) : std::nullopt};
  }
  return Because(kWrongSetting, {{"setting", "by"}},
                 Invalid("There is no column %s for ⟦by⟧.%s", Backquoted(by),
                         DidYouMean(by, scope.dataset.names())));
}

absl::StatusOr<Program> CompileCondition(absl::string_view term, const std::string& text,
                                         const Scope& scope) {
  absl::StatusOr<Program> program = Compile(text, scope);
  if (program.ok()) return program;
  return Because(kWrongSetting, {{"setting", std::string(term)}},
                 Invalid("%s, %s", Marked(term), program.status().message()));
}

absl::Status AddBins(const ByColumn& by, const std::vector<double>& edges, Segments& segments) {
  if (by.type != ColumnType::kNumber)
    return WrongSetting("by", "takes edges only for a column of numbers");
  std::vector<std::string>& names = segments.names.emplace_back();
  const auto text = [&](size_t i) { return absl::StrFormat("%.15g", edges[i]); };
  for (size_t i = 0; i < edges.size(); ++i) {
    if (!std::isfinite(edges[i]) || (i > 0 && !(edges[i - 1] < edges[i])))
      return WrongSetting("by", "takes edges that rise, as in age=20,30,40");
    names.push_back(i == 0 ? "under " + text(0) : absl::StrCat(text(i - 1), " to under ", text(i)));
  }
  names.push_back(text(edges.size() - 1) + " or more");
  segments.partition.axes.push_back({by.number, edges, /*bins=*/true});
  segments.partition.has_rest |= by.may_be_missing;
  return absl::OkStatus();
}

// Those that are known without reading a secret cell.
absl::StatusOr<std::vector<std::string>> KnownValues(const ByColumn& by, const ValidQuery& query,
                                                     const Sheet* own, bool& has_rest) {
  if (by.in_own) {
    std::vector<absl::string_view> cells;
    for (size_t row = 0; row < own->lines.size(); ++row) {
      if (!std::isnan(own->columns[*by.in_own][row])) cells.push_back(own->cells[*by.in_own][row]);
    }
    return LabelsAmong(*own, cells, Match::kText);
  }
  if (by.type == ColumnType::kBoolean) return std::vector<std::string>{"false", "true"};
  ASSIGN_OR_RETURN(const v1::Dataset* published, query.published());
  const v1::Column& column = published->columns(static_cast<int>(by.number));
  has_rest = true;
  if (!column.values().empty())
    return std::vector<std::string>(column.values().begin(), column.values().end());
  return WrongSetting(
      "by", absl::StrCat(
                "names ", Backquoted(column.name()),
                ", whose values are secret. Name each one that you want with ⟦segments⟧, or ",
                by.type == ColumnType::kNumber ? absl::StrCat("give the edges of bins, as in ",
                                                              Excerpt(column.name()), "=20,30,40")
                                               : "ask the owner to ⟦publish⟧ them"));
}

absl::Status AddValues(const ByColumn& by, const std::vector<std::string>& values,
                       const Scope& scope, Segments& segments) {
  Axis& axis = segments.partition.axes.emplace_back(Axis{by.number});
  std::vector<std::string>& names = segments.names.emplace_back();
  absl::flat_hash_set<double> seen;
  for (size_t i = 0; i < values.size() && names.size() <= kMaxCells; ++i) {
    // The compiler knows how a value is held, and refuses one that no row could have.
    ASSIGN_OR_RETURN(const std::string literal, LiteralOf(values[i], by.type));
    ASSIGN_OR_RETURN(const Program equal,
                     CompileCondition("segments", by.text + " == " + literal, scope));
    double value = absl::c_find_if(equal, [](const Instruction& each) {
                     return each.op == Op::kConstant;
                   })->constant;
    if (by.type == ColumnType::kNumber) value = LabelNumber(values[i]).value();
    if (!seen.insert(value).second) continue;
    axis.values.push_back(value);
    names.push_back(values[i]);
  }
  return absl::OkStatus();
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

std::vector<std::string> Segments::GroupsOf(size_t cell) const {
  std::vector<std::string> groups(names.size(), kRest);
  if (partition.has_rest && cell + 1 == partition.cells()) return groups;
  for (size_t axis = names.size(); axis-- > 0; cell /= names[axis].size())
    groups[axis] = names[axis][cell % names[axis].size()];
  return groups;
}

std::set<size_t> Segments::ColumnsRead() const {
  std::set<size_t> columns;
  for (const Axis& axis : partition.axes) columns.insert(axis.column);
  for (const Instruction& step : partition.counts) {
    if (step.op == Op::kColumn) columns.insert(step.column);
  }
  return columns;
}

Program Segments::Condition() const {
  Program all = partition.counts;
  for (size_t i = 0; !partition.has_rest && i < partition.axes.size(); ++i) {
    const Program has_a_value = {{.op = Op::kColumn, .column = partition.axes[i].column},
                                 {.op = Op::kEqual}};
    all = all.empty() ? has_a_value
                      : Composed({{.op = Op::kColumn, .column = 0},
                                  {.op = Op::kColumn, .column = 1},
                                  {.op = Op::kAnd, .operands = {0, 1}}},
                                 {all, has_a_value});
  }
  return all;
}

absl::StatusOr<Segments> SegmentsOf(const v1::QueryRequest& request, const Schema& dataset,
                                    const ValidQuery& query, const Sheet* own) {
  const Scope scope = {dataset, query.own ? &query.own->schema : nullptr};
  Segments segments;
  if (!request.where().empty()) {
    ASSIGN_OR_RETURN(segments.partition.counts, CompileCondition("where", request.where(), scope));
  }
  const std::vector<std::string> all = AllOfBy(request);
  if (all.size() > kMaxAxes)
    return WrongSetting("by", absl::StrCat("takes at most ", kMaxAxes, " columns"));
  bool names_segments = !request.segments().empty();
  for (const std::string& each : all) {
    const bool is_a_name = dataset.Find(each) || (scope.own != nullptr && scope.own->Find(each));
    const auto [name, edges] =
        is_a_name ? std::pair(absl::string_view(each), std::vector<double>()) : SplitEdges(each);
    ASSIGN_OR_RETURN(const ByColumn by, FindByColumn(name, scope, own));
    if (absl::c_any_of(segments.partition.axes,
                       [&](const Axis& axis) { return axis.column == by.number; }))
      return WrongSetting("by", "names " + Backquoted(name) + " twice");
    if (!edges.empty()) {
      RETURN_IF_ERROR(AddBins(by, edges, segments));
    } else if (&each == all.data() && std::exchange(names_segments, false)) {
      RETURN_IF_ERROR(
          AddValues(by, {request.segments().begin(), request.segments().end()}, scope, segments));
    } else {
      ASSIGN_OR_RETURN(const std::vector<std::string> values,
                       KnownValues(by, query, own, segments.partition.has_rest));
      if (values.empty())
        return WrongSetting("by", "names " + Backquoted(name) + ", which is empty");
      RETURN_IF_ERROR(AddValues(by, values, scope, segments));
    }
    if (segments.partition.cells() > kMaxCells)
      return WrongSetting("by", absl::StrCat("gives more than the limit of ", kMaxCells, " cells"));
  }
  if (names_segments)
    return WrongSetting("segments", "needs ⟦by⟧, which names their column first and with no edges");
  return segments;
}

std::vector<std::string> ColumnsOfATable(const v1::QueryRequest& request) {
  std::vector<std::string> columns;
  for (const std::string& each : AllOfBy(request)) columns.emplace_back(SplitEdges(each).first);
  return columns;
}

}  // namespace holdout
