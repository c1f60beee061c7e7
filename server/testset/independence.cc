#include "server/testset/independence.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/table/text.h"
#include "server/testset/roles.h"

namespace holdout {
namespace {

// A `subject` in words is a school's, and one in numbers is a study's.
bool NamesAUnit(const std::string& name, bool numbers) {
  static const std::regex unit(
      "(patient|person|participant|user|customer|client|account|member|household|family|student|"
      "speaker|author|writer|session|visit|encounter|case|subject|repo|repository|document|"
      "conversation)[ _.-]?(id|no|nr|nbr|num|number|code|key|name|#)?|pid|uid|uuid|guid|mrn",
      std::regex::icase);
  if (name.size() > 100 || (!numbers && absl::EqualsIgnoreCase(name, "subject"))) return false;
  return IsNamedLikeAnId(name) || std::regex_match(name, unit);
}

// Such as P0012.
bool IsCode(absl::string_view cell) {
  return std::any_of(cell.begin(), cell.end(), absl::ascii_isalpha) &&
         std::any_of(cell.begin(), cell.end(), absl::ascii_isdigit) &&
         !absl::StrContains(cell, ' ') && !absl::StrContains(cell, ':');
}

absl::Status IdsTell(const std::string& file, const std::string& column) {
  return Invalid(
      "%s: the order of the ids gives %s away, as when rows are sorted and then numbered, and the "
      "ids are public. Give the rows random ids. If they must keep this order, as in a series over "
      "time, pass ⟦ordered_ids⟧.",
      file, Backquoted(column));
}

}  // namespace

absl::Status RefuseRepeatedUnits(const Sheet& sheet, size_t column, absl::string_view remedy) {
  const std::string& name = sheet.schema.names()[column];
  const Column& numbers = sheet.columns[column];
  const bool has_cells = !sheet.cells.empty();
  const bool named_so = NamesAUnit(
      name, has_cells ? !std::isnan(numbers[0]) : sheet.schema.type(column) == ColumnType::kNumber);
  if (!named_so && !has_cells) return absl::OkStatus();
  absl::flat_hash_map<double, int64_t> counts;
  int64_t rows = 0;
  int64_t largest = 0;
  for (size_t row = 0; row < numbers.size(); ++row) {
    const absl::string_view cell = has_cells ? sheet.cells[column][row] : "";
    if (has_cells ? cell.empty() || sheet.schema.IsMissing(cell) : std::isnan(numbers[row]))
      continue;
    if (!named_so && (!IsCode(cell) || !std::isnan(numbers[row]))) return absl::OkStatus();
    largest = std::max(largest, ++counts[has_cells ? Fingerprint(cell) : numbers[row]]);
    ++rows;
  }
  // A category, such as a grade of loan, has few values that each have many rows.
  const int64_t values = std::ssize(counts);
  const bool many =
      named_so ? values >= 10 : values >= 20 && values * 50 >= rows && largest * 10 < rows;
  if (!many || (rows - values) * 10 < rows) return absl::OkStatus();
  return Invalid(
      "%s: %s repeats as the id of a person or a session does: %d rows have %d values. Such rows "
      "are alike, so intervals that took them as independent would be too narrow. %s. If they are "
      "independent after all, pass ⟦independent_rows⟧.",
      sheet.name, Backquoted(name), rows, values, remedy);
}

absl::Status RefuseTellingIds(const std::string& file, const std::string& column, Column targets) {
  // Ranks tame outliers, and make fingerprints comparable. Their mean is a half.
  for (double& target : targets) target = std::isnan(target) ? 0 : target;
  const Column ranks = Ranks(std::move(targets));
  double with_itself = 0;
  double with_previous = 0;
  int64_t changes = 0;
  for (size_t i = 0; i < ranks.size(); ++i) {
    with_itself += (ranks[i] - 0.5) * (ranks[i] - 0.5);
    with_previous += i > 0 ? (ranks[i] - 0.5) * (ranks[i - 1] - 0.5) : 0;
    changes += i > 0 && ranks[i] != ranks[0] ? 1 : 0;
  }
  // Chance alone puts a few rows of a rare class side by side, but not ten.
  const auto rows = static_cast<double>(ranks.size());
  if (std::min(changes, std::ssize(ranks) - changes) < 10 && with_itself < rows / 24)
    return absl::OkStatus();
  const bool tells = with_previous > std::max(0.6, 6 / std::sqrt(rows)) * with_itself;
  return tells ? IdsTell(file, column) : absl::OkStatus();
}

absl::Status RefuseSortedColumn(const std::string& file, const std::string& column,
                                const Column& values) {
  absl::flat_hash_map<double, size_t> runs;
  size_t longest = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    size_t& run = runs[values[row]];
    if ((run > 0 && values[row - 1] != values[row]) || runs.size() * 50 > values.size())
      return absl::OkStatus();
    longest = std::max(longest, ++run);
  }
  const bool tells = runs.size() >= 2 && longest + 10 <= values.size();
  return tells ? IdsTell(file, column) : absl::OkStatus();
}

}  // namespace holdout
