#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace holdout {

enum class ColumnType { kNumber, kBoolean, kText };

// What a dataset's owner has published of a column, beside its type.
struct PublishedFacts {
  bool may_be_missing = false;
  bool only_bits = false;  // Its cells are 0 or 1.
};

// What is public about a table's columns. Queries are checked against this and nothing else.
class Schema {
 public:
  Schema() = default;
  // `missing` are the spellings that were read as a missing cell in every column.
  explicit Schema(std::vector<std::string> missing) : missing_(std::move(missing)) {}

  // Appends a column, unless the name is taken.
  bool Add(const std::string& name, ColumnType type);
  void SetType(size_t column, ColumnType type) { types_[column] = type; }
  void Publish(size_t column, PublishedFacts facts) { facts_[column] = facts; }

  // The column with this name, or else the only one that differs from it in letter case alone.
  std::optional<size_t> Find(absl::string_view name) const;

  bool IsMissing(absl::string_view spelling) const {
    return std::find(missing_.begin(), missing_.end(), spelling) != missing_.end();
  }

  size_t size() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }
  ColumnType type(size_t column) const { return types_[column]; }
  PublishedFacts facts(size_t column) const { return facts_[column]; }
  const std::vector<std::string>& missing() const { return missing_; }

 private:
  std::vector<std::string> names_;
  std::vector<ColumnType> types_;
  std::vector<PublishedFacts> facts_;
  std::vector<std::string> missing_;
  absl::flat_hash_map<std::string, size_t> by_name_;
  absl::flat_hash_map<std::string, std::optional<size_t>> by_folded_name_;  // Empty if shared.
};

}  // namespace holdout
