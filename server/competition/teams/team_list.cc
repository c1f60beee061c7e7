#include "server/competition/teams/team_list.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/encoding.h"
#include "server/table/other_formats.h"
#include "server/table/reader.h"
#include "server/table/text.h"
#include "server/table/unpack.h"
#include "server/wire/csv.h"

namespace holdout {
namespace {

constexpr std::array<absl::string_view, 8> kHeadings = {"team",  "teams",  "team name", "team_name",
                                                        "group", "groups", "name",      "names"};

bool IsHeading(absl::string_view cell) {
  return std::find(kHeadings.begin(), kHeadings.end(), FoldCase(cell)) != kHeadings.end();
}

ReadOptions ListOptions() {
  return {.name = "The list of teams",
          .publishes_names = false,
          .keep_cells = true,
          .all_numbers = true,
          .max_bytes = 16 << 20};
}

std::vector<std::string> NamesIn(const TextColumn& cells, bool is_roster) {
  std::vector<std::string> names;
  absl::flat_hash_set<std::string> seen;
  for (size_t row = 0; row < cells.size(); ++row) {
    const absl::string_view name = SpreadsheetText(cells[row]);
    if (is_roster ? seen.insert(NameKey(name)).second : !name.empty()) names.emplace_back(name);
  }
  return names;
}

absl::StatusOr<std::string> ListText(const std::string& bytes) {
  ASSIGN_OR_RETURN(const Pieces content, Unpack(OnePiece(bytes), ListOptions().max_bytes));
  ASSIGN_OR_RETURN(std::string unpacked, Collect(content));
  ASSIGN_OR_RETURN(std::string text, ToUtf8(std::move(unpacked)));
  RETURN_IF_ERROR(RefuseOtherText(text));
  return text;
}

// A bare list is a table of one column that lacks its header.
absl::StatusOr<std::vector<std::string>> ReadBareList(const std::string& bytes,
                                                      const absl::Status& as_a_table) {
  const absl::StatusOr<std::string> decoded = ListText(bytes);
  if (!decoded.ok()) return Invalid("%s: %s", ListOptions().name, decoded.status().message());
  const std::string& text = *decoded;
  // A spreadsheet ends every line with the same empty cells.
  const std::string first_line = text.substr(0, text.find_first_of("\r\n"));
  const std::string padding = first_line.substr(first_line.find_last_not_of(",;") + 1);
  ReadOptions options = ListOptions();
  options.separator = padding.empty() ? '\t' : padding[0];
  options.header_line = 1;
  ASSIGN_OR_RETURN(const Sheet list,
                   ReadSheet(absl::StrCat("the teams' names", padding, "\n", text), options));
  const std::vector<std::string> first =
      absl::StrSplit(list.cells[0][0], absl::ByAnyChar(",;"), absl::SkipWhitespace());
  if (!as_a_table.ok() && std::any_of(first.begin(), first.end(), IsHeading)) return as_a_table;
  std::vector<std::string> names = NamesIn(list.cells[0], /*is_roster=*/false);
  if (const auto heading = std::find_if(names.begin(), names.end(), IsHeading);
      heading != names.end()) {
    return Invalid(
        "The list of teams has the heading %s below other lines. Remove those lines, or put `team` "
        "on the first.",
        Quoted(*heading));
  }
  return names;
}

// The column of the teams' names, and the heading that it was found by.
absl::StatusOr<std::pair<size_t, absl::string_view>> FindTeamColumn(const Sheet& sheet) {
  const Schema& schema = sheet.schema;
  // Beside a column such as "Project team", the names are those of people.
  std::vector<size_t> of_teams;
  for (size_t i = 0; schema.size() > 1 && i < schema.size(); ++i) {
    const std::string heading =
        absl::StrReplaceAll(FoldCase(schema.names()[i]), {{" ", ""}, {"_", ""}});
    if (absl::EndsWith(heading, "team") || absl::EndsWith(heading, "teamname"))
      of_teams.push_back(i);
  }
  if (of_teams.size() == 1) return std::pair(of_teams[0], kHeadings[0]);
  if (!schema.Find("team") && schema.Find("group") && schema.Find("name"))
    return Invalid("%s has both `name` and `group`. Call the teams' column `team`.", sheet.name);
  for (const absl::string_view heading : kHeadings) {
    if (const std::optional<size_t> column = schema.Find(heading);
        column && (of_teams.empty() || absl::StartsWith(heading, "team")))
      return std::pair(*column, heading);
  }
  return Invalid("%s has %s called `team`, `group` or `name`.", sheet.name,
                 schema.size() > 1 ? "several columns, and none is" : "no column");
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadTeamList(const std::string& bytes) {
  const absl::StatusOr<Sheet> table = ReadSheet(bytes, ListOptions());
  if (!table.ok()) return ReadBareList(bytes, table.status());
  const auto column = FindTeamColumn(*table);
  if (!column.ok() && table->schema.size() == 1) return ReadBareList(bytes, absl::OkStatus());
  RETURN_IF_ERROR(column.status());
  return NamesIn(
      table->cells[column->first],
      /*is_roster=*/table->schema.size() > 1 && !absl::StartsWith(column->second, "name"));
}

absl::StatusOr<Roster> ReadRoster(const std::string& bytes,
                                  absl::FunctionRef<bool(absl::string_view)> is_a_team) {
  ReadOptions options = ListOptions();
  options.name = "The roster";
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(bytes, options));
  const auto by_heading = FindTeamColumn(sheet);
  std::vector<int64_t> matches(sheet.cells.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    for (size_t row = 0; row < sheet.cells[i].size(); ++row)
      matches[i] += is_a_team(SpreadsheetText(sheet.cells[i][row])) ? 1 : 0;
  }
  const size_t best = absl::c_max_element(matches) - matches.begin();
  if (by_heading.ok() && 2 * matches[by_heading->first] >= matches[best])
    return Roster{std::move(sheet), by_heading->first};
  if (matches[best] == 0) return by_heading.status();
  for (size_t i = 0; i < matches.size(); ++i) {
    if (i == best || 2 * matches[i] < matches[best]) continue;
    return Invalid("%s has teams' names in both %s and %s. Call the teams' column `team`.",
                   sheet.name, Backquoted(sheet.schema.names()[best]),
                   Backquoted(sheet.schema.names()[i]));
  }
  sheet.warnings.push_back(absl::StrFormat("the roster's teams were taken from its column %s.",
                                           Backquoted(sheet.schema.names()[best])));
  return Roster{std::move(sheet), best};
}

}  // namespace holdout
