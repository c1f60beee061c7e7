#include "server/testset/item_scores.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/testset/predictions.h"

namespace holdout {
namespace {

class ItemScores {
 public:
  ItemScores(const ScoreRules& rules, const Ids& ids)
      : rules_(rules), ids_(ids), columns_(3, Column(ids.all().size())) {}

  void Read(const Sheet& sheet, size_t column) {
    const std::optional<size_t> epoch = sheet.schema.Find("epoch");
    const RowOrder places = ids_.FindAll(sheet.ids);
    absl::flat_hash_set<std::pair<size_t, absl::string_view>> seen;
    for (size_t row = 0; row < places.size(); ++row) {
      const auto id = [&] { return Quoted(sheet.ids[row]); };
      const absl::string_view cell = sheet.cells[column][row];
      double score = sheet.columns[column][row];
      if (const std::optional<bool> truth = std::isnan(score) ? ParseBoolean(cell) : std::nullopt)
        score = *truth ? 1 : 0;
      if (places[row] == Ids::kNoRow) {
        unknown_.Add(id);
      } else if (epoch ? !seen.emplace(places[row], sheet.cells[*epoch][row]).second
                       : runs()[places[row]] > 0 && !rules_.repeats_are_runs) {
        repeated_.Add(id);
      } else if (std::isnan(score) &&
                 (cell.empty() || sheet.schema.IsMissing(cell) || IsPlaceholder(cell))) {
        AddMissing(places[row]);
      } else {
        const std::optional<double> allowed = WithinAHair(rules_.range, score);
        if (!allowed) wrong_.Add([&] { return id() + " has " + Quoted(cell); });
        AddRun(places[row], allowed.value_or(score));
      }
    }
    // An item that was never run stands for as many runs as the others have.
    const double most_runs = std::max(1.0, *std::max_element(runs().begin(), runs().end()));
    for (size_t item = 0; item < runs().size(); ++item) {
      if (runs()[item] > 0) continue;
      AddMissing(item);
      for (Column& sums : columns_) sums[item] *= most_runs;
    }
  }

  absl::StatusOr<Table> Finish(Sheet& sheet) {
    std::vector<std::string> problems;
    const auto report = [&](const Examples& items, const std::string& what, const char* advice) {
      if (items.empty()) return;
      problems.push_back(absl::StrFormat("%s %s %s (%s)%s", Count(items.count(), "item"),
                                         items.count() == 1 ? "is" : "are", what, items.ToString(),
                                         advice));
    };
    if (!rules_.missing_as)
      report(missing_, "missing or without a score",
             ", and ⟦missing_as⟧ would say what those count as");
    report(repeated_, "repeated",
           ", with no column `epoch` that tells their runs apart. If several tasks' files were "
           "joined, give their items distinct ids");
    report(unknown_, "unknown", "");
    report(wrong_,
           absl::StrFormat("not scored by a number in %g:%g", rules_.range.low, rules_.range.high),
           "");
    if (!problems.empty()) {
      return Because(kWrongRows,
                     {{"file", sheet.name},
                      {"missing", absl::StrCat(missing_.count())},
                      {"repeated", absl::StrCat(repeated_.count())},
                      {"unknown", absl::StrCat(unknown_.count())}},
                     Invalid("%s: %s.", sheet.name, absl::StrJoin(problems, "; ")));
    }
    if (!missing_.empty()) {
      sheet.warnings.push_back(absl::StrFormat("%s: counted %s as %g (%s).", sheet.name,
                                               Count(missing_.count(), "missing score"),
                                               rules_.missing_as.value_or(0), missing_.ToString()));
    }
    Table table = {.rows = std::ssize(runs()), .columns = std::move(columns_)};
    for (int64_t item = 0; item < table.rows; ++item)
      table.columns[0][item] /= table.columns[1][item];
    for (const char* name : {"p", "runs", "passes"}) table.schema.Add(name, ColumnType::kNumber);
    return table;
  }

 private:
  const Column& runs() const { return columns_[1]; }

  void AddRun(size_t item, double score) {
    const double best = rules_.lower_is_better ? rules_.range.low : rules_.range.high;
    columns_[0][item] += score;
    columns_[1][item] += 1;
    columns_[2][item] += score == best ? 1 : 0;
  }

  void AddMissing(size_t item) {
    missing_.Add([&] { return Quoted(ids_.all()[item]); });
    AddRun(item, rules_.missing_as.value_or(0));
  }

  const ScoreRules& rules_;
  const Ids& ids_;
  std::vector<Column> columns_;
  Examples missing_, repeated_, unknown_, wrong_;
};

}  // namespace

absl::StatusOr<Table> ReadItemScores(const ScoreRules& rules, const Ids& ids, Sheet& sheet) {
  const std::optional<size_t> column = sheet.schema.Find(rules.column);
  if (!column || column == sheet.id_column) {
    return Invalid("%s: it has no column %s for ⟦scores⟧.%s", sheet.name, Backquoted(rules.column),
                   DidYouMean(rules.column, sheet.schema.names()));
  }
  ItemScores scores(rules, ids);
  if (rules.missing_as && WithinAHair(rules.range, *rules.missing_as) != rules.missing_as) {
    return WrongSetting("missing_as", absl::StrFormat("must be within the benchmark's range, %g:%g",
                                                      rules.range.low, rules.range.high));
  }
  scores.Read(sheet, *column);
  return scores.Finish(sheet);
}

}  // namespace holdout
