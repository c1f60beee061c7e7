#include "server/testset/roles.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/table/cells.h"
#include "server/testset/other_columns.h"

namespace holdout {
namespace {

// The first of the `usual` names that is among the candidates, or else the only candidate.
absl::StatusOr<size_t> Pick(const Sheet& sheet, const char* term,
                            std::initializer_list<const char*> usual,
                            const std::vector<size_t>& candidates, bool takes_the_only = true) {
  for (const char* name : usual) {
    const std::optional<size_t> column = sheet.schema.Find(name);
    if (column && absl::c_linear_search(candidates, *column)) return *column;
  }
  if (takes_the_only && candidates.size() == 1) return candidates[0];
  Examples all;
  for (const std::string& name : sheet.schema.names()) all.Add([&] { return Backquoted(name); });
  return Invalid("%s: pass %s to say which column that is. It has %s.", sheet.name, term,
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

// Takes the targets out of `roles.others`.
absl::Status FindTargets(const Sheet& sheet, const NamedRoles& named, Roles& roles) {
  if (named.targets == std::vector<std::string>{"*"} && !sheet.schema.Find("*")) {
    roles.targets = roles.others;
  } else if (!named.targets.empty()) {
    for (const std::string& name : named.targets) {
      ASSIGN_OR_RETURN(roles.targets.emplace_back(), RequireColumn(sheet, "⟦target_column⟧", name));
    }
  } else if (named.target != NamedRoles::Target::kNone) {
    const bool required = named.target == NamedRoles::Target::kRequired;
    const absl::StatusOr<size_t> target =
        Pick(sheet, "⟦target_column⟧", {"target", "expected", "label", "y", "answer", "answers"},
             roles.others, /*takes_the_only=*/required);
    if (target.ok()) roles.targets = {*target};
    if (!target.ok() && required) {
      if (named.has_features || !IsOneHot(sheet, roles.others)) return target.status();
      roles.targets = roles.others;
    }
  }
  const std::set<size_t> targets(roles.targets.begin(), roles.targets.end());
  const size_t taken =
      std::erase_if(roles.others, [&](size_t each) { return targets.contains(each); });
  if (taken == roles.targets.size() && (taken > 0 || named.targets.empty()))
    return absl::OkStatus();
  return Invalid("%s: a target must be a column of its own, with no other role.", sheet.name);
}

// The column that is named or, if none is, the one that is called like an id.
absl::StatusOr<size_t> FindIdColumn(const Sheet& sheet, const std::string& named) {
  if (!named.empty()) return RequireColumn(sheet, "⟦id_column⟧", named);
  std::vector<size_t> named_so;
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (IsNamedLikeAnId(sheet.schema.names()[i])) named_so.push_back(i);
  }
  return Pick(sheet, "⟦id_column⟧", {"id"}, named_so);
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

absl::StatusOr<size_t> RequireColumn(const Sheet& sheet, const char* term,
                                     const std::string& name) {
  if (const std::optional<size_t> column = sheet.schema.Find(name)) return *column;
  return Invalid("%s: it has no column %s for %s.%s", sheet.name, Backquoted(name), term,
                 DidYouMean(name, sheet.schema.names()));
}

absl::StatusOr<Roles> FindRoles(const Sheet& sheet, const NamedRoles& named) {
  Roles roles;
  ASSIGN_OR_RETURN(roles.id, FindIdColumn(sheet, named.id));
  std::set<size_t> taken = {roles.id};
  for (const auto& [term, name, role] : {std::tuple("⟦usage_column⟧", named.usage, &roles.usage),
                                         std::tuple("⟦weight_column⟧", named.weight, &roles.weight),
                                         std::tuple(named.group_term, named.group, &roles.group)}) {
    if (name.empty()) continue;
    ASSIGN_OR_RETURN(*role, RequireColumn(sheet, term, name));
    if (!taken.insert(**role).second)
      return Invalid("%s: %s names %s, which has another role.", sheet.name, term,
                     Backquoted(name));
  }
  for (const std::string& name : named.ignored) {
    ASSIGN_OR_RETURN(const size_t column, RequireColumn(sheet, "⟦ignored_columns⟧", name));
    taken.insert(column);
  }
  const std::optional<size_t> called_usage = sheet.schema.Find("usage");
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (taken.contains(i)) continue;
    const bool is_usage = named.takes_usage && !roles.usage && sheet.schema.size() > 2 &&
                          !absl::c_linear_search(named.targets, sheet.schema.names()[i]) &&
                          (called_usage ? i == called_usage : LooksLikeUsage(sheet.cells[i]));
    if (is_usage) roles.usage = i;
    if (!is_usage) roles.others.push_back(i);
  }
  RETURN_IF_ERROR(FindTargets(sheet, named, roles));
  roles.one_hot = IsOneHot(sheet, roles.targets);
  std::erase_if(roles.others, [&](size_t column) {
    return named.uses_all || absl::StrContains(named.mentions, sheet.schema.names()[column]);
  });
  RETURN_IF_ERROR(RefuseUnusedRoles(sheet, roles, named));
  if (named.targets.empty() && roles.targets.size() == 1)
    RETURN_IF_ERROR(RefuseRivalTargets(sheet, roles, named));
  return roles;
}

}  // namespace holdout
