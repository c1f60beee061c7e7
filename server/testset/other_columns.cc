#include "server/testset/other_columns.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"

namespace holdout {
namespace {

// Words in any letter case, with `_` for whatever stands between two of them.
class Words {
 public:
  explicit Words(const char* pattern) : pattern_(pattern, std::regex::icase) {}

  bool operator()(absl::string_view text) const {
    if (text.size() > 100) return false;
    std::string plain(text);
    absl::c_replace_if(
        plain, [](char c) { return absl::StrContains(" .-", c); }, '_');
    return std::regex_match(plain, pattern_);
  }

 private:
  std::regex pattern_;
};

bool AreNumbers(const Column& values) {
  return 10 * absl::c_count_if(values, [](double each) { return std::isnan(each); }) <
         std::ssize(values);
}

// Its different cells, if they are at most `most`. Otherwise none.
std::set<absl::string_view> FewValues(const TextColumn& cells, size_t most) {
  std::set<absl::string_view> values;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (values.insert(cells[row]).second && values.size() > most) return {};
  }
  return values;
}

bool CouldBeTheTarget(const Sheet& sheet, size_t column, size_t target, const NamedRoles& named) {
  static const Words is_a_targets_name(
      "(target|label|expected|answer|class|y)s?(_?[0-9]+)?|(target|label|y)_.+|"
      "(ground_?)?truth|(gold|true)(_(label|class|answer))?");
  const std::string& name = sheet.schema.names()[column];
  if (is_a_targets_name(name)) return true;
  if (named.has_features) {
    static const Words is_a_coordinate("x|z");
    if (!is_a_coordinate(name) || !absl::EqualsIgnoreCase(sheet.schema.names()[target], "y"))
      return false;
    return named.of_numbers && AreNumbers(sheet.columns[column]);
  }
  if (IsNamedLikeAnId(name)) return false;
  if (named.of_numbers) return AreNumbers(sheet.columns[column]);
  const std::set<absl::string_view> own = FewValues(sheet.cells[column], 1000);
  return own.size() > 1 && absl::c_includes(FewValues(sheet.cells[target], 1000), own);
}

bool LooksLikeWeights(const Sheet& sheet, size_t column) {
  static const Words is_named_so(
      "((sample|sampling|row|instance|case|survey|example|eval|test|importance|event)_?)?"
      "(weights?|wt|wgt|w)");
  return is_named_so(sheet.schema.names()[column]) && AreNumbers(sheet.columns[column]) &&
         FewValues(sheet.cells[column], 1).empty();
}

// Its values, if they mark which rows count.
std::set<absl::string_view> MarksIn(const Sheet& sheet, size_t column) {
  static const Words is_named_so(
      "(data_?)?split|usage|((is|in)_?)?(train|test|public|private|holdout|ignored?|excluded?|skip|"
      "scored)");
  static const Words is_a_part(
      "|train(ing)?|test(ing)?|val(id|idation)?|dev|eval|holdout|(public|private)(_?test)?");
  static const Words is_left_out("ignored?|excluded?");
  std::set<absl::string_view> values = FewValues(sheet.cells[column], 6);
  const bool marks = is_named_so(sheet.schema.names()[column]) ||
                     std::all_of(values.begin(), values.end(), std::cref(is_a_part)) ||
                     std::any_of(values.begin(), values.end(), std::cref(is_left_out));
  if (!marks || values.size() < 2) values.clear();
  return values;
}

}  // namespace

absl::Status RefuseRivalTargets(const Sheet& sheet, const Roles& roles, const NamedRoles& named) {
  const std::vector<std::string>& names = sheet.schema.names();
  for (const size_t column : roles.others) {
    if (!CouldBeTheTarget(sheet, column, roles.targets[0], named)) continue;
    return Invalid("%s: both %s and %s could be the target. Say %s with ⟦target_column⟧.",
                   sheet.name, Backquoted(names[roles.targets[0]]), Backquoted(names[column]),
                   named.has_features ? "which it is" : "which it is, or name both,");
  }
  return absl::OkStatus();
}

absl::Status RefuseUnusedRoles(const Sheet& sheet, const Roles& roles, const NamedRoles& named) {
  for (const size_t column : roles.others) {
    const std::string& name = sheet.schema.names()[column];
    if (!roles.weight && LooksLikeWeights(sheet, column)) {
      return Invalid(
          "%s: column %s looks like the rows' weights. Pass ⟦weight_column⟧ %s to use them, or "
          "⟦ignored_columns⟧ %s to count every row the same.",
          sheet.name, Backquoted(name), Quoted(name), Quoted(name));
    }
    Examples marks;
    for (const absl::string_view mark : MarksIn(sheet, column))
      marks.Add([&] { return Quoted(mark); });
    if (marks.empty()) continue;
    return Invalid(
        "%s: column %s seems to mark which rows count, with %s. %s, or pass ⟦ignored_columns⟧ %s "
        "to %s.",
        sheet.name, Backquoted(name), marks.ToString(),
        named.takes_usage ? "Write Public, Private or Ignored there and name it with ⟦usage_column⟧"
                          : "A benchmark scores every row, and opens some at random. Remove the "
                            "rows that must not "
                            "count or be opened",
        Quoted(name), named.takes_usage ? "go by no such marks" : "use them all");
  }
  return absl::OkStatus();
}

}  // namespace holdout
