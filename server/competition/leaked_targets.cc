#include "server/competition/leaked_targets.h"

#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "server/guard/owner_views.h"
#include "server/table/text.h"
#include "server/testset/predictions.h"
#include "server/testset/roles.h"

namespace holdout {
namespace {

// The solution's column that stands for its first target.
const Column& FirstTargets(const v1::Competition& competition, const Table& solution) {
  const Input input = TaskOf(competition).metric->input;
  if (input == Input::kAnything)
    return solution.columns[solution.schema.Find(competition.rules().target_column()).value()];
  return solution.columns[input == Input::kList ? 1 : 0];
}

// A column of the file, with each cell as the solution would hold it.
Column AsTargets(const v1::Competition& competition, const Sheet& sheet, size_t column) {
  const Task task = TaskOf(competition);
  const Input input = task.metric->input;
  std::vector<std::string> unused;
  TextColumn texts;
  if (task.metric->TakesTexts() || input == Input::kForAScorer ||
      task.prediction_type == ColumnType::kText)
    return TextsColumn(task, sheet, column, texts, unused);
  if (!task.metric->HasClasses() && input != Input::kList) return sheet.columns[column];
  const Labels labels(task, sheet.separator);
  const std::optional<double> own_class = labels.Value(sheet.schema.names()[column]);
  Column values;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    absl::string_view cell = sheet.cells[column][row];
    if (input == Input::kList && !ItemsOfList(cell, task.match).empty())
      cell = ItemsOfList(cell, task.match)[0];
    const double hot = sheet.columns[column][row] == 1 ? own_class.value_or(NAN) : NAN;
    values.push_back(competition.one_hot() && own_class ? hot : labels.Value(cell).value_or(NAN));
  }
  return values;
}

// On how many rows the values are the targets, if that is far more than chance would give.
int64_t RowsLeaked(const Column& values, const RowOrder& places, const Table& solution,
                   const Column& targets) {
  absl::flat_hash_map<double, double> shares;
  for (const double target : targets) {
    if (!std::isnan(target)) shares[target] += 1 / static_cast<double>(targets.size());
  }
  int64_t same = 0;
  int64_t rows = 0;
  double surprise = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    if (places[row] == Ids::kNoRow || std::isnan(values[row]) ||
        solution.columns.back()[places[row]] == kIgnoredRow)
      continue;
    ++rows;
    if (values[row] != targets[places[row]]) continue;
    ++same;
    surprise -= std::log(shares[values[row]]);
  }
  const bool varied =
      std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
  return varied && 100 * same >= 99 * rows && surprise > 5 ? same : 0;
}

}  // namespace

absl::Status WarnOfLeakedTargets(const Context& context, const Caller& caller,
                                 const CompetitionRecord& record, const std::string& name,
                                 std::string start, Warnings& warnings) {
  const v1::Competition& competition = record.description;
  const bool whole = start.size() <= kMostBytesToSearch;
  const bool packed = absl::StartsWith(start, "PK\3\4") || absl::StartsWith(start, "\x1f\x8b") ||
                      absl::StartsWith(start, "PAR1");
  if (!whole) start.resize(start.rfind('\n') + 1);
  const absl::StatusOr<Sheet> sheet =
      ReadSheet(std::move(start), {.publishes_names = false,
                                   .keep_cells = true,
                                   .all_numbers = true,
                                   .max_bytes = 4 * kMostBytesToSearch,
                                   .max_cells = kMostBytesToSearch});
  if (!whole || (!sheet.ok() && packed)) {
    warnings.push_back(absl::StrFormat(
        "%s%s searched for the solution's targets. Check that yourself.",
        sheet.ok() ? "only the start of " : "", name + (sheet.ok() ? " was" : " could not be")));
  }
  if (!sheet.ok()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto table, context.tables.Get(record.id, competition.solution_version()));
  ASSIGN_OR_RETURN(const Table* solution, SolutionForTheOwner(caller, *table));
  absl::StatusOr<size_t> id = FindIdColumn(*sheet, competition.id_column());
  if (!id.ok()) id = FindIdColumn(*sheet, "");
  const RowOrder places = id.ok() ? table->ids->FindAll(sheet->cells[*id]) : RowOrder();
  const bool overlaps =
      std::any_of(places.begin(), places.end(), [](size_t row) { return row != Ids::kNoRow; });
  for (size_t column = 0; overlaps && column < sheet->schema.size(); ++column) {
    const int64_t rows = RowsLeaked(AsTargets(competition, *sheet, column), places, *solution,
                                    FirstTargets(competition, *solution));
    if (rows == 0) continue;
    warnings.push_back(absl::StrFormat(
        "column %s of %s holds the solution's targets for %s, and teams can download it. "
        "⟦UpdateCompetition⟧ can remove the file.",
        Backquoted(sheet->schema.names()[column]), name, Count(rows, "row")));
    return absl::OkStatus();
  }
  const std::string& target = competition.rules().target_column();
  if (!id.ok() && sheet->schema.Find(target) && std::ssize(sheet->lines) == table->rows) {
    warnings.push_back(
        absl::StrFormat("%s has a column %s and as many rows as the solution, so it may hold the "
                        "solution's targets.",
                        name, Backquoted(target)));
  }
  return absl::OkStatus();
}

}  // namespace holdout
