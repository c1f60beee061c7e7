// Recognizing rows that have been in a test set before, so that they keep their split. With a new
// one, a model that has learned the rows which were open would pass for a good one.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/table/reader.h"
#include "server/testset/split.h"

namespace holdout {

// What a test set did with its rows.
struct RowHistory {
  std::string name;
  SplitKey key;              // It has no limit if the split cannot be drawn again.
  double open_fraction = 0;  // These two are 0 for a competition.
  double confidence = 0;
  std::vector<std::string> supersedes = {};  // The seeds of splits that the owner has set aside.
  bool follows_the_key = true;  // After a fresh edition, the key draws only rows that are new.
};

// What RowFingerprint encoded. One of format 2 has a seed that only tells it from others, and no
// limit.
RowHistory HistoryIn(const std::string& encoded);

struct EarlierRows {
  RowHistory history;
  bool same_ids = true;
  std::vector<std::pair<size_t, bool>> sides =
      {};  // Some of the new rows, and whether each was open.
};

class RowFingerprint {
 public:
  // `ids` are the sheet's. Both must outlive it.
  RowFingerprint(const Sheet& sheet, const TextColumn& ids, size_t id_column,
                 std::optional<size_t> target);

  // With short digests of at most 1,280 rows. `sides` has kPublicRow for each open row.
  std::string Encoded(const RowHistory& history, const Column& sides) const;

  // Whether an encoded test set had some of these rows: with the same ids and nearly the same
  // targets, or with the same cells under any ids. Two lists of items that hold nothing but row
  // numbers are the same only if they have one `name`.
  std::optional<EarlierRows> Recognize(const std::string& encoded, const std::string& name) const;

  // Whether the rows that `is_new` repeat the cells of an encoded test set's rows under other ids,
  // more often than the other rows repeat each other's.
  bool RepeatsUnderNewIds(const std::string& encoded, const std::vector<bool>& is_new) const;

 private:
  using Digests = std::vector<std::pair<uint64_t, size_t>>;  // Each with its row, and sorted.

  uint16_t CodeOf(size_t row) const;
  std::vector<size_t> Sample() const;
  bool HasWholeGroups(const std::vector<std::vector<uint64_t>>& groups) const;

  const Sheet& sheet_;
  const TextColumn& ids_;
  std::optional<size_t> target_;
  std::vector<uint64_t> cells_;  // For each row, a digest of all but its id.
  Digests by_id_;
  Digests by_cells_;       // Empty unless nearly every row's cells are its own.
  uint64_t whole_ = 0;     // Of all rows with their ids.
  uint64_t content_ = 0;   // Of all rows' cells. It is 0 if an unrelated file could share it.
  bool numbered_ = false;  // The ids only count the rows.
};

}  // namespace holdout
