#include "server/table/table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

absl::Status CheckIds(const Sheet& sheet, const std::vector<size_t>& order) {
  Examples problems;
  for (size_t i = 0; i < order.size(); ++i) {
    const std::string& id = sheet.ids[order[i]];
    const int64_t line = sheet.lines[order[i]];
    if (id.empty()) {
      problems.Add([&] { return absl::StrFormat("line %d has none", line); });
    } else if (i > 0 && id == sheet.ids[order[i - 1]] &&
               (i == 1 || id != sheet.ids[order[i - 2]])) {
      problems.Add([&] {
        return absl::StrFormat("%s is on lines %d and %d", Quoted(id), sheet.lines[order[i - 1]],
                               line);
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
    std::vector<size_t> order(sheet.ids.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return IdBefore(sheet.ids[a], sheet.ids[b]); });
    RETURN_IF_ERROR(CheckIds(sheet, order));
    std::vector<std::string> ids;
    ids.reserve(order.size());
    for (const size_t row : order) ids.push_back(std::move(sheet.ids[row]));
    Reorder(order, sheet.columns);
    table.id_column = sheet.schema.names()[*sheet.id_column];
    table.ids.emplace(std::move(ids));
  }
  table.schema = std::move(sheet.schema);
  table.columns = std::move(sheet.columns);
  return table;
}

void Reorder(const std::vector<size_t>& order, std::vector<Column>& columns) {
  for (Column& column : columns) {
    Column reordered(order.size());
    for (size_t i = 0; i < order.size(); ++i) reordered[i] = column[order[i]];
    column = std::move(reordered);
  }
}

}  // namespace holdout
