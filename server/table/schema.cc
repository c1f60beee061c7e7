#include "server/table/schema.h"

#include "server/table/text.h"

namespace holdout {

bool Schema::Add(const std::string& name, ColumnType type) {
  if (!by_name_.try_emplace(name, size()).second) return false;
  const auto [folded, fresh] = by_folded_name_.try_emplace(FoldCase(name), size());
  if (!fresh) folded->second.reset();
  names_.push_back(name);
  types_.push_back(type);
  facts_.emplace_back();
  return true;
}

std::optional<size_t> Schema::Find(absl::string_view name) const {
  const std::string normal = NormalizeText(name);
  if (const auto exact = by_name_.find(normal); exact != by_name_.end()) return exact->second;
  const auto folded = by_folded_name_.find(FoldCase(normal));
  return folded == by_folded_name_.end() ? std::nullopt : folded->second;
}

}  // namespace holdout
