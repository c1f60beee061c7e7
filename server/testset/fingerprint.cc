#include "server/testset/fingerprint.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "server/metric/scorer.h"
#include "server/system/crypto.h"
#include "server/testset/agreement.h"
#include "server/testset/labels.h"

// Stores hold these digests, so the way that each is made must never change.

namespace holdout {
namespace {

constexpr size_t kSampledOfAKind = 512;
constexpr size_t kSampledByCells = 256;

using SampledRow =
    std::tuple<uint64_t, uint16_t, bool>;            // Its id, its code, and whether it is open.
using SampledCells = std::pair<uint64_t, uint64_t>;  // Its cells, and its id.

uint64_t Mixed(uint64_t first, uint64_t second) {
  const std::array<uint64_t, 2> both = {first, second};
  return StableHash({reinterpret_cast<const char*>(both.data()), sizeof(both)});
}

std::optional<size_t> RowWith(const std::vector<std::pair<uint64_t, size_t>>& digests,
                              uint64_t digest) {
  const auto found = absl::c_lower_bound(digests, std::pair(digest, size_t{0}));
  if (found == digests.end() || found->first != digest) return std::nullopt;
  return found->second;
}

// As in 1, 2, 3 or q1, q2, q3, with few gaps.
bool OnlyCountRows(const TextColumn& ids) {
  const auto stem = [&](size_t row) {
    return ids[row].substr(0, ids[row].find_last_not_of("0123456789") + 1);
  };
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  for (size_t row = 0; row < ids.size(); ++row) {
    uint64_t number = 0;
    if (stem(row) != stem(0) || !absl::SimpleAtoi(ids[row].substr(stem(0).size()), &number))
      return false;
    least = std::min(least, number);
    most = std::max(most, number);
  }
  return most - least < 100 * ids.size();
}

}  // namespace

RowHistory HistoryIn(const std::string& encoded) {
  const nlohmann::json stored = nlohmann::json::parse(encoded);
  if (stored.contains("groups"))
    return {
        .key = {std::to_string(StableHash(encoded))}, .confidence = 1, .follows_the_key = false};
  return {stored["name"],          {stored["seed"], stored["limit"].get<uint64_t>()},
          stored["open_fraction"], stored["confidence"],
          stored["supersedes"],    stored.value("follows_the_key", true)};
}

RowFingerprint::RowFingerprint(const Sheet& sheet, const TextColumn& ids, size_t id_column,
                               std::optional<size_t> target)
    : sheet_(sheet), ids_(ids), target_(target), cells_(ids.size()), numbered_(OnlyCountRows(ids)) {
  absl::flat_hash_map<uint64_t, int64_t> counts;
  for (size_t row = 0; row < ids.size(); ++row) {
    for (size_t column = 0; column < sheet.cells.size(); ++column)
      cells_[row] += column == id_column ? 0 : StableHash(sheet.cells[column][row]);
    ++counts[cells_[row]];
    content_ += Mixed(cells_[row], 0);
    whole_ += Mixed(cells_[row], DrawOf("", ids[row]));
    by_id_.emplace_back(DrawOf("", ids[row]), row);
    by_cells_.emplace_back(cells_[row], row);
  }
  if (counts.size() * 10 < ids.size() * 9) by_cells_.clear();
  absl::c_sort(by_id_);
  absl::c_sort(by_cells_);
  // Two unrelated files may well have the same few classes, each as often.
  std::set<int64_t> frequencies;
  for (const auto& entry : counts) frequencies.insert(entry.second);
  if (frequencies.size() < 8) content_ = 0;
}

uint16_t RowFingerprint::CodeOf(size_t row) const {
  return static_cast<uint16_t>(
      target_ ? StableHash(LabelKey(sheet_.cells[*target_][row], Match::kValue)) : cells_[row]);
}

// Half of them have another target than the commonest, so that a rare class shows too.
std::vector<size_t> RowFingerprint::Sample() const {
  const auto value = [&](size_t row) {
    return target_ ? StableHash(sheet_.cells[*target_][row]) : cells_[row];
  };
  absl::flat_hash_map<uint64_t, int64_t> counts;
  std::pair<int64_t, uint64_t> commonest;
  for (size_t i = 0; i < std::min(by_id_.size(), kSampledOfAKind); ++i) {
    const uint64_t each = value(by_id_[i].second);
    commonest = std::max(commonest, {++counts[each], each});
  }
  std::array<size_t, 2> taken = {};
  std::vector<size_t> rows;
  for (const auto& [id, row] : by_id_) {
    if (++taken[value(row) == commonest.second ? 1 : 0] <= kSampledOfAKind) rows.push_back(row);
  }
  return rows;
}

std::string RowFingerprint::Encoded(const RowHistory& history, const Column& sides) const {
  std::vector<SampledRow> rows;
  for (const size_t row : Sample())
    rows.emplace_back(DrawOf("", ids_[row]), CodeOf(row), sides[row] == kPublicRow);
  std::vector<SampledCells> cells;
  for (size_t i = 0; i < std::min(by_cells_.size(), kSampledByCells); ++i)
    cells.emplace_back(by_cells_[i].first, DrawOf("", ids_[by_cells_[i].second]));
  return nlohmann::json{{"name", history.name},
                        {"seed", history.key.seed},
                        {"limit", history.key.limit.value()},
                        {"open_fraction", history.open_fraction},
                        {"confidence", history.confidence},
                        {"supersedes", history.supersedes},
                        {"follows_the_key", history.follows_the_key},
                        {"has_target", target_.has_value()},
                        {"rows", rows},
                        {"cells", cells},
                        {"content", content_},
                        {"whole", whole_}}
      .dump();
}

// Format 2 kept groups: the digests of some ids, and then one digest of all of their targets.
bool RowFingerprint::HasWholeGroups(const std::vector<std::vector<uint64_t>>& groups) const {
  Digests by_spelling;
  for (size_t row = 0; row < ids_.size(); ++row)
    by_spelling.emplace_back(StableHash(ids_[row]), row);
  absl::c_sort(by_spelling);
  std::set<uint64_t> same;  // Groups that hold one class alone have one digest, and count once.
  size_t different = 0;
  for (const std::vector<uint64_t>& group : groups) {
    uint64_t targets = 0;
    std::optional<size_t> row = 0;
    for (size_t i = 0; row && i + 1 < group.size(); ++i) {
      row = RowWith(by_spelling, group[i]);
      if (row)
        targets = Mixed(targets, target_ ? StableHash(sheet_.cells[*target_][*row]) : cells_[*row]);
    }
    if (row && targets == group.back()) same.insert(targets);
    if (row && targets != group.back()) ++different;
  }
  return same.size() > 2 * different && (same.size() > 1 || !numbered_);
}

std::optional<EarlierRows> RowFingerprint::Recognize(const std::string& encoded,
                                                     const std::string& name) const {
  const nlohmann::json stored = nlohmann::json::parse(encoded);
  const bool same_content = content_ != 0 && stored["content"] == content_;
  if (stored.contains("groups")) {
    if (!same_content && !HasWholeGroups(stored["groups"])) return std::nullopt;
    return EarlierRows{HistoryIn(encoded)};
  }
  EarlierRows earlier = {HistoryIn(encoded)};
  if (!earlier.history.follows_the_key) earlier.history.key.limit.reset();
  std::vector<std::pair<double, double>> codes;
  std::set<uint16_t> earlier_codes;
  for (const auto& [id, code, open] : stored["rows"].get<std::vector<SampledRow>>()) {
    earlier_codes.insert(code);
    const std::optional<size_t> row = RowWith(by_id_, id);
    if (!row) continue;
    codes.emplace_back(code, CodeOf(*row));
    earlier.sides.emplace_back(*row, open);
  }
  // A few mended labels do not make the rows new.
  const Agreement agreement = AgreementOf(codes);
  if (agreement.kappa > 0.6 && agreement.evidence > 14) return earlier;
  if (stored["whole"] == whole_ && sheet_.cells.size() > 1) return earlier;
  const bool bare = earlier_codes.size() == 1 || sheet_.cells.size() == 1;
  if (!target_ && stored["has_target"] == false &&
      4 * codes.size() > std::min(ids_.size(), size_t{80}) &&
      (!numbered_ || (bare && name == earlier.history.name)))
    return earlier;

  size_t found = 0;
  size_t under_their_ids = 0;
  for (const auto& [cells, id] : stored["cells"].get<std::vector<SampledCells>>()) {
    const std::optional<size_t> row = RowWith(by_cells_, cells);
    found += row ? 1 : 0;
    under_their_ids += row && DrawOf("", ids_[*row]) == id ? 1 : 0;
  }
  if (!same_content && (found < 20 || 2 * found < stored["cells"].size())) return std::nullopt;
  earlier.same_ids = 2 * under_their_ids > found;
  return earlier;
}

bool RowFingerprint::RepeatsUnderNewIds(const std::string& encoded,
                                        const std::vector<bool>& is_new) const {
  std::map<uint64_t, uint64_t> sampled;  // From cells to their id.
  const nlohmann::json stored = nlohmann::json::parse(encoded);
  for (const auto& [cells, id] : stored.value("cells", std::vector<SampledCells>()))
    sampled[cells] = id;
  std::array<double, 2> rows = {};  // Each is of the earlier rows, and then of the new ones.
  std::array<double, 2> repeats = {};
  for (size_t row = 0; row < cells_.size(); ++row) {
    const auto found = sampled.find(cells_[row]);
    ++rows[is_new[row] ? 1 : 0];
    if (found != sampled.end() && found->second != DrawOf("", ids_[row]))
      ++repeats[is_new[row] ? 1 : 0];
  }
  return repeats[1] > 5 + 3 * (repeats[0] + 1) * rows[1] / std::max(rows[0], rows[1] / 10);
}

}  // namespace holdout
