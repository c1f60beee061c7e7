#include "server/table/table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

absl::Status CheckIds(const Sheet& sheet, const RowOrder& order) {
  Examples problems;
  for (size_t i = 0; i < order.size(); ++i) {
    const absl::string_view id = sheet.ids[order[i]];
    const auto line = [&](size_t place) { return sheet.lines[order[place]]; };
    if (id.empty()) {
      problems.Add([&] { return absl::StrFormat("line %d has none", line(i)); });
    } else if (i > 0 && id == sheet.ids[order[i - 1]] &&
               (i == 1 || id != sheet.ids[order[i - 2]])) {
      problems.Add([&] {
        return absl::StrFormat("%s is on lines %d and %d", Quoted(id), line(i - 1), line(i));
      });
    }
  }
  if (problems.empty()) return absl::OkStatus();
  return Invalid("%s: every row needs an id of its own, but %s.", sheet.name, problems.ToString());
}

}  // namespace

absl::StatusOr<Table> MakeTable(Sheet sheet) {
  Table table = {.rows = static_cast<int64_t>(sheet.lines.size())};
  if (sheet.id_column) {
    RowOrder order(sheet.ids.size());
    std::iota(order.begin(), order.end(), 0);
    const auto before = [&](size_t a, size_t b) { return IdBefore(sheet.ids[a], sheet.ids[b]); };
    const bool sorted = std::is_sorted(order.begin(), order.end(), before);
    if (!sorted) std::stable_sort(order.begin(), order.end(), before);
    RETURN_IF_ERROR(CheckIds(sheet, order));
    if (!sorted) {
      sheet.ids = Gather(sheet.ids, order);
      Reorder(order, sheet.columns);
    }
    table.id_column = sheet.schema.names()[*sheet.id_column];
    table.ids.emplace(std::move(sheet.ids));
  }
  table.schema = std::move(sheet.schema);
  table.columns = std::move(sheet.columns);
  return table;
}

absl::Status NarrowColumns(const std::map<std::string, Width>& declared, bool by_cells,
                           Table& table) {
  std::vector<std::optional<Width>> widths(table.columns.size());
  for (const auto& entry : declared) {
    const std::optional<size_t> column = table.schema.Find(entry.first);
    if (!column) return Invalid("There is no column %s for ⟦types⟧.", Backquoted(entry.first));
    widths[*column] = entry.second;
  }
  std::vector<std::optional<NarrowColumn>> narrow(widths.size());
  ThreadPool::Shared().ForEach(widths.size(), [&](size_t i) {
    Column& column = table.columns[i];
    if (!widths[i] && !by_cells)
      widths[i] = table.schema.type(i) == ColumnType::kBoolean ? Width::kTwoBits : Width::kFloat64;
    narrow[i] = widths[i] ? Narrowed(column, table.schema.type(i), *widths[i])
                          : Narrowest(column, table.schema.type(i));
    if (narrow[i] && narrow[i]->width != Width::kFloat64) column = Column();
  });
  for (size_t i = 0; i < narrow.size(); ++i) {
    if (!narrow[i]) {
      return Invalid(
          "Column %s has a cell that does not fit the width in ⟦types⟧. Declare a wider one, or "
          "none.",
          Backquoted(table.schema.names()[i]));
    }
    table.schema.Publish(i, {table.schema.facts(i).may_be_missing, IsOfBits(narrow[i]->width)});
    table.narrow.push_back(*std::move(narrow[i]));
  }
  return absl::OkStatus();
}

Column Gather(const Column& column, const RowOrder& order) {
  constexpr size_t kRowsPerTurn = 1 << 16;
  Column gathered(order.size());
  ThreadPool::Shared().ForEachRange(order.size(), kRowsPerTurn, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) gathered[i] = column[order[i]];
  });
  return gathered;
}

TextColumn Gather(const TextColumn& texts, const RowOrder& order) {
  TextColumn gathered;
  for (const size_t row : order) gathered.Add(texts[row]);
  return gathered;
}

void Reorder(const RowOrder& order, std::vector<Column>& columns) {
  for (Column& column : columns) column = Gather(column, order);
}

}  // namespace holdout
