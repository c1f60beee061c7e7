#include "server/competition/solution/leaked_targets.h"

#include <cmath>
#include <numeric>
#include <regex>

#include "absl/strings/match.h"
#include "server/guard/owner_views.h"
#include "server/table/text.h"
#include "server/table/unpack.h"
#include "server/testset/agreement.h"
#include "server/testset/predictions.h"
#include "server/testset/roles.h"

namespace holdout {
namespace {

constexpr size_t kBytesSearchedAtOnce = size_t{32} << 20;
constexpr size_t kMostRowsCompared = 20'000;

// The solution's columns that hold its targets. Of a list, that is its first label.
std::vector<size_t> TargetColumns(const v1::Competition& competition, const Table& solution) {
  const Task task = TaskOf(competition);
  if (task.metric->input == Input::kAnything)
    return {solution.schema.Find(competition.rules().target_columns(0)).value()};
  std::vector<size_t> columns(task.targets);
  std::iota(columns.begin(), columns.end(), task.metric->input == Input::kList ? 1 : 0);
  return columns;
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
    std::vector<std::string> items;
    if (input == Input::kList) items = SplitLabels(cell, task.match);
    if (!items.empty()) cell = items[0];
    const double hot = sheet.columns[column][row] == 1 ? own_class.value_or(NAN) : NAN;
    values.push_back(competition.one_hot() && own_class ? hot : labels.Value(cell).value_or(NAN));
  }
  return values;
}

class LeakSearch {
 public:
  LeakSearch(const v1::Competition& competition, const Ids& ids, const Table& solution)
      : competition_(competition), ids_(ids), solution_(solution) {}

  absl::Status InFile(const std::string& path, const Pieces& bytes, int depth) const {
    static const std::regex unread(
        R"(.*\.(parquet|pq|feather|arrow|orc|xls[xmb]?|ods|pkl|pickle|rds|rdata|dta|sav|sqlite3?|db|7z|rar))",
        std::regex::icase);
    static const std::regex packed(R"((.*)\.(zip|tar|tgz|gz|bz2|xz|zst))", std::regex::icase);
    const std::string name = Excerpt(path, 200);
    std::smatch inner;
    const bool is_packed = std::regex_match(name, inner, packed);
    if (std::regex_match(name, unread) || (is_packed && depth > 3))
      return Unsearched(name, "Send it as CSV");
    if (depth > 0 && !is_packed) return InText(name, bytes);
    absl::Status found;
    const absl::Status read = ForEachFileIn(is_packed ? inner.str(1) : name, bytes,
                                            [&](const std::string& each, const Pieces& content) {
                                              return found = InFile(each, content, depth + 1);
                                            });
    if (!found.ok() || !absl::IsInvalidArgument(read)) return found.ok() ? read : found;
    return Unsearched(name, "It is damaged, or has a password. Pack it again");
  }

 private:
  static absl::Status Unsearched(const std::string& name, const char* remedy) {
    return Invalid(
        "%s cannot be searched for the solution's targets, so it was not published. %s, or pass "
        "⟦data_checked⟧ if you have checked that teams may have it.",
        name, remedy);
  }

  // A long table is read in parts, each under the first line. What is no table holds no column.
  absl::Status InText(const std::string& name, const Pieces& bytes) const {
    ASSIGN_OR_RETURN(std::string text, Collect(bytes, kBytesSearchedAtOnce));
    const bool json = absl::StartsWith(text, "{");
    const std::string header = json ? "" : text.substr(0, text.find('\n') + 1);
    for (bool first = true;; first = false) {
      ASSIGN_OR_RETURN(std::string more, Collect(bytes, kBytesSearchedAtOnce));
      const size_t end = more.empty() ? text.size() : text.rfind('\n') + 1;
      const absl::StatusOr<Sheet> sheet =
          ReadSheet(text.substr(0, end), {.publishes_names = false,
                                          .keep_cells = true,
                                          .all_numbers = true,
                                          .max_cells = 4 * kBytesSearchedAtOnce});
      if (sheet.ok()) RETURN_IF_ERROR(InSheet(name, *sheet));
      static const std::regex table(R"(.*\.([ct]sv|jsonl))", std::regex::icase);
      if (!sheet.ok() && (!first || (!text.empty() && std::regex_match(name, table))))
        return Unsearched(name, "It cannot be read as a table. Mend it");
      if (!sheet.ok() || more.empty()) return absl::OkStatus();
      text = absl::StrCat(header, text.substr(end), more);
    }
  }

  // The rows are matched by each column that could hold the ids, and by their order.
  absl::Status InSheet(const std::string& name, const Sheet& sheet) const {
    std::vector<RowOrder> matchings;
    for (size_t i = 0; i < sheet.schema.size(); ++i) {
      const std::string& column = sheet.schema.names()[i];
      if (i == 0 || IsNamedLikeAnId(column) ||
          absl::EqualsIgnoreCase(column, competition_.id_column()))
        matchings.push_back(ids_.FindAll(sheet.cells[i]));
    }
    if (std::ssize(sheet.lines) == solution_.rows) {
      RowOrder& in_order = matchings.emplace_back(solution_.rows);
      std::iota(in_order.begin(), in_order.end(), 0);
    }
    for (const RowOrder& places : matchings) {
      RowOrder rows;
      for (uint32_t row = 0; row < places.size(); ++row) {
        if (places[row] != Ids::kNoRow && solution_.columns.back()[places[row]] != kIgnoredRow)
          rows.push_back(row);
      }
      for (size_t column = 0; !rows.empty() && column < sheet.schema.size(); ++column) {
        if (!HoldsTargets(sheet, column, rows, places)) continue;
        return Invalid(
            "Column %s of %s holds the solution's targets, so the file was not published. Remove "
            "that column, or the test rows. If teams may have it all the same, pass "
            "⟦data_checked⟧.",
            Backquoted(sheet.schema.names()[column]), name);
      }
    }
    return absl::OkStatus();
  }

  bool HoldsTargets(const Sheet& sheet, size_t column, const RowOrder& rows,
                    const RowOrder& places) const {
    const Column values = AsTargets(competition_, sheet, column);
    const size_t step = rows.size() / kMostRowsCompared + 1;
    for (const size_t target : TargetColumns(competition_, solution_)) {
      std::vector<std::pair<double, double>> as_read;
      std::vector<std::pair<double, double>> as_spelt;
      for (size_t i = 0; i < rows.size(); i += step) {
        const double truth = solution_.columns[target][places[rows[i]]];
        const absl::string_view cell = sheet.cells[column][rows[i]];
        if (std::isnan(truth) || cell.empty()) continue;
        if (!std::isnan(values[rows[i]])) as_read.emplace_back(values[rows[i]], truth);
        as_spelt.emplace_back(Fingerprint(cell), truth);
      }
      // Among many columns and few rows, one may agree by chance.
      const double enough = 4 + std::log(sheet.schema.size());
      for (const Agreement agreement : {AgreementOf(as_read), AgreementOf(as_spelt)}) {
        if (agreement.kappa > 0.95 && agreement.evidence > enough) return true;
      }
      // A column of a one-hot table is read only where it is hot, and there it is one class.
      if (competition_.one_hot() && as_read.size() >= 20 && as_read.size() < as_spelt.size() &&
          std::all_of(as_read.begin(), as_read.end(),
                      [](auto pair) { return pair.first == pair.second; }))
        return true;
    }
    return false;
  }

  const v1::Competition& competition_;
  const Ids& ids_;
  const Table& solution_;
};

}  // namespace

absl::Status RefuseLeakedTargets(const Context& context, const Caller& caller,
                                 const CompetitionRecord& record, const std::string& name,
                                 const Pieces& bytes) {
  const v1::Competition& competition = record.description;
  ASSIGN_OR_RETURN(const auto table, context.tables.Get(record.id, competition.solution_version()));
  ASSIGN_OR_RETURN(const Table* solution, SolutionForTheOwner(caller, *table));
  return LeakSearch(competition, *table->ids, *solution).InFile(name, bytes, 0);
}

}  // namespace holdout
