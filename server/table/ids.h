#pragma once

#include <memory>
#include <optional>

#include "absl/strings/string_view.h"
#include "server/table/column.h"

namespace holdout {

// The order in which ids are kept and published: shorter first, then by bytes. It sorts whole
// numbers by value, and hides the order of the owner's file, which may follow the labels.
bool IdBefore(absl::string_view a, absl::string_view b);

// A dataset's ids, one for each row. They are public. Immutable, and so safe between threads.
class Ids {
 public:
  // `ids` are distinct and sorted by IdBefore.
  explicit Ids(TextColumn ids);

  // The row with exactly this id, or else the only row whose id is the same whole number: "7" is
  // found as "7.0", "7e+00" or "007". Distinct ids never merge, whatever their length.
  std::optional<size_t> Find(absl::string_view id) const;

  // The same for many at once, with kNoRow for those that are not found.
  static constexpr uint32_t kNoRow = UINT32_MAX;
  RowOrder FindAll(const TextColumn& ids) const { return FindAll(ids, 0, ids.size()); }
  RowOrder FindAll(const TextColumn& ids, size_t first_id, size_t count) const;

  const TextColumn& all() const { return ids_; }

 private:
  struct Index;

  const Index& Built() const;
  std::optional<size_t> FindExactly(absl::string_view id) const;

  TextColumn ids_;
  std::shared_ptr<Index> index_;
};

}  // namespace holdout
