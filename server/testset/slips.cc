#include "server/testset/slips.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "server/table/cells.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

bool IsPrintedObject(absl::string_view cell, bool /*list*/) {
  const auto marks = {"tensor(",  "Tensor(",  "array(",   "Array(",    "np.int", "np.uint",
                      "np.float", "np.str_(", "np.True_", "np.False_", "dtype"};
  return absl::StartsWith(cell, "b'") ||
         std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return absl::StrContains(cell, mark); });
}

bool IsUnreadList(absl::string_view cell, bool list) {
  if (list)
    return cell.find_first_of(";|") != absl::string_view::npos || absl::StartsWith(cell, "c(");
  return absl::StartsWith(cell, "[") && absl::EndsWith(cell, "]");
}

bool IsFraction(absl::string_view cell, bool list) {
  if (list) {
    const std::vector<std::string> items = ItemsOfList(cell, Match::kValue);
    return !items.empty() && IsFraction(items[0], /*list=*/false);
  }
  std::optional<double> number = LabelNumber(cell);
  if (!number && absl::StartsWith(cell, "0,")) number = ParseNumber(cell, DecimalMark::kComma);
  return number && *number != std::floor(*number);
}

struct Slip {
  bool (*is)(absl::string_view cell, bool list);
  bool even_a_few;  // Among free answers, a few fractions are no surprise.
  const char* what;
};

constexpr std::array<Slip, 3> kSlips = {{
    {IsPrintedObject, true,
     "printed tensors or arrays. Write their plain values, as .tolist() gives"},
    {IsUnreadList, true,
     "lists in a spelling that is not read. Write an answer alone, or a list's labels with spaces "
     "between them"},
    {IsFraction, false, "fractions, like probabilities or scores. Write the predicted labels"},
}};

}  // namespace

bool ResembleSlips(const std::vector<absl::string_view>& answers, bool lists) {
  return std::any_of(kSlips.begin(), kSlips.end(), [&](const Slip& slip) {
    return 10 * std::count_if(answers.begin(), answers.end(),
                              [&](absl::string_view cell) { return slip.is(cell, lists); }) >
           std::ssize(answers);
  });
}

void FindSlips(const Task& task, size_t column, Sheet& sheet, std::vector<std::string>& problems) {
  const TextColumn& cells = sheet.cells[column];
  const std::string name = Backquoted(sheet.schema.names()[column]);
  const bool lists = task.metric->input == Input::kList || task.metric->input == Input::kSet;
  std::array<Examples, kSlips.size()> found;
  int64_t answered = 0;
  for (size_t row = 0; row < cells.size(); ++row) {
    const absl::string_view cell = cells[row];
    if (cell.empty() || cell == "[]" || sheet.schema.IsMissing(cell) || IsPlaceholder(cell))
      continue;
    ++answered;
    for (size_t i = 0; i < kSlips.size(); ++i) {
      if (kSlips[i].is(cell, lists))
        found[i].Add(
            [&] { return absl::StrFormat("line %d has %s", sheet.lines[row], Quoted(cell)); });
    }
  }
  if (answered == 0) problems.push_back(name + " is empty or missing on every row");
  // The first release did not look at its solutions, so there a slip is only a suspicion.
  const bool unknown = task.match == Match::kAsInTheFirstRelease;
  if (!task.refuses_slips && !unknown) return;
  for (size_t i = 0; i < kSlips.size(); ++i) {
    const bool most = 2 * found[i].count() > answered;
    if (found[i].empty() || !(most || kSlips[i].even_a_few)) continue;
    const std::string text =
        absl::StrFormat("%s holds %s (%s)", name, kSlips[i].what, found[i].ToString());
    if (most && task.refuses_slips) return problems.push_back(text);
    sheet.warnings.push_back(absl::StrFormat("%s: %s.", sheet.name, text));
  }
}

}  // namespace holdout
