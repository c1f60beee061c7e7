#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace holdout {

// The order in which ids are kept and published: shorter first, then by bytes. It sorts whole
// numbers by value, and hides the order of the owner's file, which may follow the labels.
bool IdBefore(absl::string_view a, absl::string_view b);

// A dataset's ids, one for each row. They are public. Immutable, and so safe between threads.
class Ids {
 public:
  // `ids` are distinct and sorted by IdBefore.
  explicit Ids(std::vector<std::string> ids);

  // The row with exactly this id, or else the only row whose id is the same whole number: "7" is
  // found as "7.0", "7e+00" or "007". Distinct ids never merge, whatever their length.
  std::optional<size_t> Find(absl::string_view id) const;

  const std::vector<std::string>& all() const { return ids_; }

 private:
  std::optional<size_t> FindExactly(absl::string_view id) const;

  std::vector<std::string> ids_;
  // Rows by the plain spelling of an id that is written otherwise. Empty where rows share it.
  absl::flat_hash_map<std::string, std::optional<size_t>> respelled_;
};

}  // namespace holdout
