#include "server/table/join.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {

RowOrder MatchRows(const Sheet& sheet, const Ids& ids, std::vector<std::string>& problems,
                   Facts& facts) {
  facts["file"] = sheet.name;
  RowOrder order(ids.all().size(), Ids::kNoRow);
  Examples missing;
  Examples repeated;
  Examples unknown;
  constexpr size_t kAtATime = size_t{1} << 17;
  RowOrder places;
  for (uint32_t row = 0; row < sheet.ids.size(); ++row) {
    const size_t i = row % kAtATime;
    if (i == 0) places = ids.FindAll(sheet.ids, row, std::min(kAtATime, sheet.ids.size() - row));
    const auto id = [&] { return Quoted(sheet.ids[row]); };
    const size_t place = places[i];
    if (i + 16 < places.size() && places[i + 16] != Ids::kNoRow)
      __builtin_prefetch(&order[places[i + 16]]);
    if (place == Ids::kNoRow) {
      unknown.Add([&] { return absl::StrFormat("%s on line %d", id(), sheet.lines[row]); });
    } else if (order[place] != Ids::kNoRow) {
      repeated.Add([&] {
        return absl::StrFormat("%s on lines %d and %d", id(), sheet.lines[order[place]],
                               sheet.lines[row]);
      });
    } else {
      order[place] = row;
    }
  }
  for (size_t place = 0; place < order.size(); ++place) {
    if (order[place] == Ids::kNoRow) missing.Add([&] { return Quoted(ids.all()[place]); });
  }

  const auto report = [&](const Examples& examples, absl::string_view what) {
    facts[std::string(what)] = std::to_string(examples.count());
    if (examples.empty()) return;
    problems.push_back(absl::StrFormat("%s %s %s (%s)", Count(examples.count(), "id"),
                                       examples.count() == 1 ? "is" : "are", what,
                                       examples.ToString()));
  };
  report(missing, "missing");
  report(repeated, "repeated");
  report(unknown, "unknown");
  return order;
}

absl::StatusOr<Table> JoinOnId(Sheet sheet, const Ids& ids) {
  std::vector<std::string> problems;
  Facts facts;
  const RowOrder order = MatchRows(sheet, ids, problems, facts);
  if (!problems.empty()) {
    return Because(kWrongRows, facts,
                   Invalid("%s: %s. ⟦ListIds⟧ lists the right ones.", sheet.name,
                           absl::StrJoin(problems, "; ")));
  }
  Table table = {.schema = Schema(sheet.schema.missing()),
                 .rows = static_cast<int64_t>(order.size())};
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    if (i == sheet.id_column) continue;
    table.schema.Add(sheet.schema.names()[i], sheet.schema.type(i));
    table.columns.push_back(std::move(sheet.columns[i]));
  }
  Reorder(order, table.columns);
  return table;
}

}  // namespace holdout
