#include "server/testset/targets.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/predictions.h"
#include "server/testset/slips.h"

namespace holdout {
namespace {

constexpr size_t kMaxListLength = 100;

class TargetKeeper {
 public:
  TargetKeeper(const Roles& roles, const std::vector<bool>& ignored, const Task& task,
               const Sheet& sheet)
      : roles_(roles),
        ignored_(ignored),
        task_(task),
        sheet_(sheet),
        schema_(sheet.schema.missing()) {}

  absl::StatusOr<Table> Run(TextColumn& texts) {
    const Input input = task_.metric->input;
    const size_t first = roles_.targets[0];
    if (input == Input::kAnything) {
      KeepAllColumns();
    } else if (input == Input::kList) {
      KeepLists();
    } else if (input == Input::kForAScorer) {
      Add("y", Fingerprints(first));
    } else if (task_.metric->TakesTexts()) {
      Add("y", TextsColumn(task_, sheet_, first, texts, problems_));
      if (texts.bytes() == 0) problems_.emplace_back("the target is empty on every row");
    } else {
      KeepLabelsOrNumbers();
    }
    // No file has these names.
    if (roles_.weight)
      Add(" weight", NumberColumn(sheet_, *roles_.weight, {0, 1e60}, problems_, ignored_));
    if (roles_.group) Add(" group", Fingerprints(*roles_.group));
    if (!problems_.empty()) return Invalid("%s: %s.", sheet_.name, absl::StrJoin(problems_, "; "));
    return Table{
        .schema = std::move(schema_), .rows = std::ssize(ignored_), .columns = std::move(columns_)};
  }

 private:
  void Add(const std::string& name, Column column, ColumnType type = ColumnType::kNumber) {
    schema_.Add(name, type);
    columns_.push_back(std::move(column));
  }

  Column Fingerprints(size_t column) const {
    Column values(ignored_.size());
    for (size_t row = 0; row < values.size(); ++row)
      values[row] = Fingerprint(sheet_.cells[column][row]);
    return values;
  }

  void KeepAllColumns() {
    Examples empty;
    for (size_t row = 0; row < ignored_.size(); ++row) {
      const auto is_missing = [&](size_t target) {
        return std::isnan(sheet_.columns[target][row]);
      };
      if (!ignored_[row] && std::any_of(roles_.targets.begin(), roles_.targets.end(), is_missing))
        empty.Add([&] { return absl::StrFormat("line %d", sheet_.lines[row]); });
    }
    if (!empty.empty()) problems_.push_back("the target is missing on " + empty.ToString());
    for (size_t i = 0; i < sheet_.columns.size(); ++i) {
      if (i != roles_.usage)
        Add(sheet_.schema.names()[i], sheet_.columns[i], sheet_.schema.type(i));
    }
  }

  void KeepLists() {
    std::vector<std::vector<std::string>> lists;
    Column counts;
    size_t longest = 1;
    for (size_t row = 0; row < ignored_.size(); ++row) {
      const auto& list =
          lists.emplace_back(SplitLabels(sheet_.cells[roles_.targets[0]][row], task_.match));
      counts.push_back(static_cast<double>(std::set(list.begin(), list.end()).size()));
      longest = std::max(longest, list.size());
    }
    if (longest > kMaxListLength) {
      return problems_.push_back(absl::StrFormat("a row may have %d true labels, and one has %d",
                                                 kMaxListLength, longest));
    }
    Add("count", std::move(counts));
    AddListColumns(lists, "y", longest, schema_, columns_);
  }

  void KeepLabelsOrNumbers() {
    const bool numbers = task_.metric->input == Input::kNumber;
    for (const size_t target : roles_.targets) {
      if (problems_.size() >= 5) break;
      Add(roles_.targets.size() == 1 ? "y" : absl::StrCat("y", columns_.size()),
          numbers
              ? NumberColumn(sheet_, target, AllowedNumbers(*task_.metric), problems_, ignored_)
              : LabelColumn(sheet_, target, Labels(task_, sheet_.separator), problems_, ignored_));
    }
    if (problems_.empty() || numbers) return;
    problems_.back() += absl::StrCat(
        ". A cell such as NA counts as missing. If it is a class, pass ",
        task_.hide_labels ? "" : "a ⟦labels⟧ for every class, or ", "⟦no_default_missing⟧");
  }

  const Roles& roles_;
  const std::vector<bool>& ignored_;
  const Task& task_;
  const Sheet& sheet_;
  Schema schema_;
  std::vector<Column> columns_;
  std::vector<std::string> problems_;
};

}  // namespace

absl::StatusOr<TextColumn> GroupRowsById(const Roles& roles, Sheet& sheet,
                                         std::vector<std::string>& names) {
  std::vector<size_t> others;
  names = {sheet.schema.names()[roles.id]};
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i == roles.id || i == roles.usage) continue;
    others.push_back(i);
    names.push_back(sheet.schema.names()[i]);
  }
  absl::flat_hash_map<absl::string_view, size_t> places;
  RowOrder firsts;
  std::vector<std::string> rows;
  Lines lines;
  for (uint32_t row = 0; row < sheet.lines.size(); ++row) {
    const auto [place, fresh] = places.try_emplace(sheet.ids[row], firsts.size());
    if (fresh) {
      firsts.push_back(row);
      rows.emplace_back();
      lines.Add(sheet.lines[row]);
    }
    if (roles.usage && UsageOf(sheet.cells[*roles.usage][row]) !=
                           UsageOf(sheet.cells[*roles.usage][firsts[place->second]])) {
      return Invalid("%s: the id %s has another usage on line %d than before.", sheet.name,
                     Quoted(sheet.ids[row]), sheet.lines[row]);
    }
    std::string& text = rows[place->second];
    absl::StrAppend(&text, fresh ? "" : kRowsOfAnId, CsvCells(sheet, others, row));
    if (text.size() > 2 * kMaxCellBytes)
      return Invalid("%s: the rows of the id %s are longer than %d bytes.", sheet.name,
                     Quoted(sheet.ids[row]), 2 * kMaxCellBytes);
  }
  sheet.ids = Gather(sheet.ids, firsts);
  sheet.lines = std::move(lines);
  for (TextColumn& cells : sheet.cells) cells = cells.size() > 0 ? Gather(cells, firsts) : cells;
  Reorder(firsts, sheet.columns);
  TextColumn texts;
  for (const std::string& text : rows) texts.Add(text);
  return texts;
}

void FoldOneHot(Roles& roles, Sheet& sheet) {
  TextColumn classes;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    for (const size_t column : roles.targets) {
      if (*ParseDeclaredBoolean(sheet.cells[column][row]))
        classes.Add(sheet.schema.names()[column]);
    }
  }
  roles.targets.resize(1);
  sheet.cells[roles.targets[0]] = std::move(classes);
}

absl::Status SettleAnswers(const Sheet& sheet, const Roles& roles, const std::vector<bool>& ignored,
                           const ClassDemands& demands, Task& task, Warnings& warnings) {
  const Input input = task.metric->input;
  const bool lists = input == Input::kList || input == Input::kSet;
  const bool texts = task.prediction_type == ColumnType::kText;
  if (!task.metric->HasClasses() && !lists && !texts) return absl::OkStatus();
  std::vector<absl::string_view> cells;
  for (const size_t column : roles.targets) {
    for (size_t row = 0; row < ignored.size(); ++row) {
      if (!ignored[row]) cells.push_back(sheet.cells[column][row]);
    }
  }
  if (texts) task.match = Match::kText;  // As the query language compares.
  if (!lists && !texts)
    RETURN_IF_ERROR(SettleLabels(sheet, roles.targets[0], cells, demands, task, warnings));
  task.refuses_slips = task.labels.empty() && !ResembleSlips(cells, lists);
  if (!lists || demands.match_chosen) return absl::OkStatus();
  std::set<std::string> distinct;
  for (const absl::string_view cell : cells) {
    for (std::string& item : ItemsOfList(cell, task.match)) distinct.insert(std::move(item));
  }
  const std::vector<absl::string_view> items(distinct.begin(), distinct.end());
  RETURN_IF_ERROR(RefuseTwinCodes(sheet.name, items));
  const auto joined = std::find_if(items.begin(), items.end(), [](absl::string_view item) {
    return item.find_first_of(";|") != absl::string_view::npos;
  });
  if (joined == items.end()) return absl::OkStatus();
  return Invalid(
      "%s: %s may be one label or several. Part the labels of a list with spaces or commas. If it "
      "is one label, pass ⟦match⟧ text.",
      sheet.name, Quoted(*joined));
}

Task Strictest(const std::vector<Task>& tasks) {
  const auto demands = [](const Task& task) {
    const Classes classes = task.metric->classes;
    return std::tuple(task.metric->in_logarithms, classes == Classes::kTwo,
                      classes == Classes::kGrades, classes == Classes::kAny);
  };
  return *absl::c_max_element(
      tasks, [&](const Task& a, const Task& b) { return demands(a) < demands(b); });
}

absl::StatusOr<Table> ReadTargets(const Roles& roles, const std::vector<bool>& ignored,
                                  const Task& task, const Sheet& sheet, TextColumn& texts) {
  return TargetKeeper(roles, ignored, task, sheet).Run(texts);
}

}  // namespace holdout
