#include "server/table/ids.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

// The plain digits of a whole number in any decimal spelling. It works on the text, as a double
// would merge long ids.
std::optional<std::string> PlainWholeNumber(absl::string_view id) {
  constexpr int kMaxExponent = 40;
  const bool negative = absl::ConsumePrefix(&id, "-");
  int exponent = 0;
  if (const size_t e = id.find_first_of("eE"); e != absl::string_view::npos) {
    // Programs write the sign. Without it, "12e3" is more likely a hexadecimal id.
    if (id.substr(e + 1, 1) != "+" || !absl::SimpleAtoi(id.substr(e + 1), &exponent) ||
        exponent > kMaxExponent) {
      return std::nullopt;
    }
    id = id.substr(0, e);
  }
  const size_t mark = std::min(id.find_first_of(".,"), id.size());
  std::string digits = absl::StrCat(id.substr(0, mark), id.substr(std::min(mark + 1, id.size())));
  const size_t whole = mark + exponent;
  // "1,000" may be one or a thousand.
  const bool maybe_thousands = exponent == 0 && mark <= 3 && digits.size() == mark + 3;
  if (mark == 0 || maybe_thousands ||
      !std::all_of(digits.begin(), digits.end(), absl::ascii_isdigit) ||
      digits.find_first_not_of('0', whole) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(whole, '0');
  digits.erase(0, std::min(digits.find_first_not_of('0'), whole - 1));
  return negative ? "-" + digits : digits;
}

// The value of up to 18 digits with no leading zero.
std::optional<uint64_t> Counter(absl::string_view id) {
  if (id.empty() || id.size() > 18 || (id[0] == '0' && id.size() > 1)) return std::nullopt;
  uint64_t number = 0;
  for (const char digit : id) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number;
}

}  // namespace

bool IdBefore(absl::string_view a, absl::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Made at the first search, which many datasets never have.
struct Ids::Index {
  void Build(const Ids& ids) {
    first = Counter(ids.ids_[0]);
    for (size_t row = 0; first && row < ids.ids_.size(); ++row) {
      if (Counter(ids.ids_[row]) != *first + row) first.reset();
    }
    if (first) return;
    by_hash.reserve(ids.ids_.size());
    for (size_t row = 0; row < ids.ids_.size(); ++row) {
      const absl::string_view id = ids.ids_[row];
      by_hash.try_emplace(static_cast<uint32_t>(absl::HashOf(id)), static_cast<uint32_t>(row));
      const std::optional<std::string> plain = PlainWholeNumber(id);
      if (!plain || *plain == id) continue;
      const auto [entry, fresh] = respelled.try_emplace(*plain, row);
      if (!fresh || ids.FindExactly(*plain)) entry->second.reset();
    }
  }

  absl::once_flag built;
  std::optional<uint64_t> first;  // If the ids count up from it, which needs neither map.
  absl::flat_hash_map<uint32_t, uint32_t> by_hash;  // A row that most likely has the id.
  // Rows by the plain spelling of an id that is written otherwise. Empty where rows share it.
  absl::flat_hash_map<std::string, std::optional<size_t>> respelled;
};

Ids::Ids(TextColumn ids) : ids_(std::move(ids)), index_(std::make_shared<Index>()) {}

const Ids::Index& Ids::Built() const {
  absl::call_once(index_->built, [this] { index_->Build(*this); });
  return *index_;
}

std::optional<size_t> Ids::Find(absl::string_view id) const {
  if (const std::optional<size_t> row = FindExactly(id)) return row;
  const std::optional<std::string> plain = PlainWholeNumber(id);
  if (!plain) return std::nullopt;
  const auto respelled = Built().respelled.find(*plain);
  return respelled != Built().respelled.end() ? respelled->second : FindExactly(*plain);
}

// Each loop is short and its turns are independent, so the processor overlaps their cache misses.
RowOrder Ids::FindAll(const TextColumn& ids, size_t first_id, size_t count) const {
  constexpr size_t kBatch = 256;
  const auto& by_hash = Built().by_hash;
  const auto id = [&](size_t i) { return ids[first_id + i]; };
  const auto search = [&](size_t i) { return static_cast<uint32_t>(Find(id(i)).value_or(kNoRow)); };
  RowOrder rows(count);
  ThreadPool::Shared().ForEachRange(count, 64 * kBatch, [&](size_t from, size_t to) {
    if (const std::optional<uint64_t> first = Built().first) {
      for (size_t i = from; i < to; ++i) {
        const uint64_t row = Counter(id(i)).value_or(*first - 1) - *first;
        rows[i] = row < ids_.size() ? static_cast<uint32_t>(row) : search(i);
      }
      return;
    }
    for (size_t begin = from; begin < to; begin += kBatch) {
      const size_t end = std::min(begin + kBatch, to);
      for (size_t i = begin; i < end; ++i)
        by_hash.prefetch(rows[i] = static_cast<uint32_t>(absl::HashOf(id(i))));
      for (size_t i = begin; i < end; ++i) {
        const auto found = by_hash.find(rows[i]);
        rows[i] = found == by_hash.end() ? 0 : found->second;
      }
      for (size_t i = begin; i < end; ++i) __builtin_prefetch(ids_[rows[i]].data());
      for (size_t i = begin; i < end; ++i) {
        if (ids_[rows[i]] != id(i)) rows[i] = search(i);
      }
    }
  });
  return rows;
}

std::optional<size_t> Ids::FindExactly(absl::string_view id) const {
  size_t low = 0;
  for (size_t high = ids_.size(); low < high;) {
    const size_t middle = std::midpoint(low, high);
    IdBefore(ids_[middle], id) ? low = middle + 1 : high = middle;
  }
  return low < ids_.size() && ids_[low] == id ? std::optional(low) : std::nullopt;
}

}  // namespace holdout
