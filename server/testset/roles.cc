#include "server/testset/roles.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/table/cells.h"

namespace holdout {
namespace {

// The column that `flag` names, or the first usual name that is there, or the only one that `fits`.
template <typename Fits>
absl::StatusOr<size_t> Pick(const Sheet& sheet, const char* flag, const std::string& given,
                            std::initializer_list<const char*> usual, Fits fits) {
  const std::vector<std::string>& names = sheet.schema.names();
  if (!given.empty()) {
    if (const std::optional<size_t> column = sheet.schema.Find(given)) return *column;
    return Invalid("%s: it has no column %s for %s.%s", sheet.name, Backquoted(given), flag,
                   DidYouMean(given, names));
  }
  for (const char* name : usual) {
    if (const auto column = sheet.schema.Find(name); column && fits(*column)) return *column;
  }
  std::vector<size_t> fitting;
  Examples all;
  for (size_t i = 0; i < names.size(); ++i) {
    if (fits(i)) fitting.push_back(i);
    all.Add([&] { return Backquoted(names[i]); });
  }
  if (fitting.size() == 1) return fitting[0];
  return Invalid("%s: pass %s to say which column that is. It has %s.", sheet.name, flag,
                 all.ToString());
}

// Whether nearly all of its cells say Public or Private, as in the `split` of Hugging Face's
// solutions. A column of employers has many that say Private, and other values too.
bool LooksLikeUsage(const TextColumn& cells) {
  size_t count = 0;
  bool any_public = false;
  for (size_t row = 0; row < cells.size(); ++row) {
    count += UsageOf(cells[row]) ? 1 : 0;
    any_public = any_public || UsageOf(cells[row]) == kPublicRow;
  }
  return any_public && 4 * count >= 3 * cells.size();
}

// Whether each row has a 1 in one of these columns, and 0 in the others.
bool IsOneHot(const Sheet& sheet, const std::vector<size_t>& columns) {
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    size_t ones = 0;
    for (const size_t column : columns) {
      const std::optional<bool> truth = ParseDeclaredBoolean(sheet.cells[column][row]);
      if (!truth) return false;
      ones += *truth ? 1 : 0;
    }
    if (ones != 1) return false;
  }
  return columns.size() > 1;
}

}  // namespace

std::optional<double> UsageOf(absl::string_view cell) {
  const auto is = [&](absl::string_view word) { return absl::EqualsIgnoreCase(cell, word); };
  if (is("public") || is("publictest")) return kPublicRow;
  if (is("private") || is("privatetest")) return kPrivateRow;
  return is("ignored") ? std::optional(kIgnoredRow) : std::nullopt;
}

bool IsNamedLikeAnId(absl::string_view name) {
  return absl::EqualsIgnoreCase(name, "id") || absl::EndsWithIgnoreCase(name, "_id") ||
         absl::EndsWith(name, "Id") || absl::EndsWith(name, "ID");
}

absl::StatusOr<size_t> FindIdColumn(const Sheet& sheet, const std::string& named) {
  return Pick(sheet, "⟦id_column⟧", named, {"id"},
              [&](size_t column) { return IsNamedLikeAnId(sheet.schema.names()[column]); });
}

absl::StatusOr<size_t> FindTargetColumn(const Sheet& sheet, const std::string& named,
                                        const std::vector<size_t>& candidates) {
  return Pick(sheet, "⟦target_column⟧", named, {"target", "expected", "label", "y"},
              [&](size_t column) {
                return std::binary_search(candidates.begin(), candidates.end(), column);
              });
}

absl::StatusOr<Roles> FindRoles(const Sheet& sheet, const NamedRoles& named, Warnings& warnings) {
  const std::vector<std::string>& names = sheet.schema.names();
  Roles roles = {.usage = sheet.schema.Find("usage")};
  const auto by_name = [&](const char* term, const std::string& name) {
    return Pick(sheet, term, name, {}, [](size_t /*column*/) { return false; });
  };
  for (const auto& [term, name, role] : {std::tuple("⟦usage_column⟧", named.usage, &roles.usage),
                                         std::tuple("⟦weight_column⟧", named.weight, &roles.weight),
                                         std::tuple("⟦group_column⟧", named.group, &roles.group)}) {
    if (name.empty()) continue;
    ASSIGN_OR_RETURN(*role, by_name(term, name));
  }
  ASSIGN_OR_RETURN(roles.id, FindIdColumn(sheet, named.id));

  std::vector<size_t> others;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i != roles.id && i != roles.usage && i != roles.weight && i != roles.group)
      others.push_back(i);
  }
  const bool all_others = named.targets == std::vector<std::string>{"*"} && !sheet.schema.Find("*");
  const auto pick_target = [&] {
    return FindTargetColumn(sheet, named.targets.empty() ? "" : named.targets[0], others);
  };
  const auto split =
      std::find_if(others.begin(), others.end(), [&, target = pick_target()](size_t column) {
        return !roles.usage && !named.drawn_at_random && !(target.ok() && *target == column) &&
               LooksLikeUsage(sheet.cells[column]);
      });
  if (split != others.end()) {
    roles.usage = *split;
    others.erase(split);
    warnings.push_back(absl::StrFormat(
        "%s: column %s says which rows are public and private, so it was taken for the usage. "
        "⟦public_fraction⟧ draws the Public rows at random instead.",
        sheet.name, Backquoted(names[*roles.usage])));
  }
  if (named.targets.empty()) {
    const absl::StatusOr<size_t> target = pick_target();
    if (!target.ok() && !IsOneHot(sheet, others)) return target.status();
    roles.targets = target.ok() ? std::vector{*target} : others;
  }
  for (const std::string& name : all_others ? std::vector<std::string>() : named.targets) {
    ASSIGN_OR_RETURN(roles.targets.emplace_back(), by_name("⟦target_column⟧", name));
  }
  if (all_others) roles.targets = others;
  const std::set<size_t> targets(roles.targets.begin(), roles.targets.end());
  if (targets.empty() || targets.size() < roles.targets.size() || roles.usage == roles.id ||
      !std::includes(others.begin(), others.end(), targets.begin(), targets.end())) {
    return Invalid(
        "%s: the ids, each target, the usage and any weights or groups must be different columns.",
        sheet.name);
  }
  roles.one_hot = IsOneHot(sheet, roles.targets);

  Examples unused;
  for (const size_t column : named.uses_all ? std::vector<size_t>() : others) {
    if (!targets.contains(column) && !absl::StrContains(named.mentions, names[column]))
      unused.Add([&] { return Backquoted(names[column]); });
  }
  if (!unused.empty()) {
    warnings.push_back(
        absl::StrFormat("%s: %s will not be used. Only %s is scored%s. ⟦target_column⟧, "
                        "⟦weight_column⟧ and ⟦usage_column⟧ name other columns.",
                        sheet.name, unused.ToString(),
                        targets.size() > 1 ? "each target" : Backquoted(names[roles.targets[0]]),
                        roles.weight ? "" : ", and every row has the same weight"));
  }
  return roles;
}

}  // namespace holdout
