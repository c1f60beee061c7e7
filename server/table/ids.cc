#include "server/table/ids.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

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

}  // namespace

bool IdBefore(absl::string_view a, absl::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Made at the first search, which many datasets never have.
class Ids::Index {
 public:
  explicit Index(TextColumn ids) : ids_(std::move(ids)) {}

  const TextColumn& ids() const { return ids_; }

  std::optional<size_t> Find(absl::string_view id) {
    absl::call_once(built_, [this] { Build(); });
    if (const std::optional<size_t> row = FindExactly(id)) return row;
    const std::optional<std::string> plain = PlainWholeNumber(id);
    if (!plain) return std::nullopt;
    const auto respelled = respelled_.find(*plain);
    return respelled != respelled_.end() ? respelled->second : FindExactly(*plain);
  }

 private:
  // Hashes and compares rows by their ids, which keeps the set small enough for the cache.
  struct ById {
    using is_transparent = void;
    absl::string_view Text(uint32_t row) const { return (*ids)[row]; }
    static absl::string_view Text(absl::string_view id) { return id; }
    size_t operator()(auto key) const { return absl::Hash<absl::string_view>()(Text(key)); }
    bool operator()(auto a, auto b) const { return Text(a) == Text(b); }

    const TextColumn* ids;
  };

  // Up to 18 digits with no leading zero.
  static std::optional<uint64_t> Counter(absl::string_view id) {
    uint64_t number = 0;
    const bool whole = std::from_chars(id.begin(), id.end(), number).ptr == id.end();
    if (!whole || id.empty() || id.size() > 18 || (id[0] == '0' && id.size() > 1))
      return std::nullopt;
    return number;
  }

  void Build() {
    first_ = Counter(ids_[0]);
    for (size_t row = 0; first_ && row < ids_.size(); ++row) {
      if (Counter(ids_[row]) != *first_ + row) first_.reset();
    }
    if (first_) return;
    rows_.reserve(ids_.size());
    for (uint32_t row = 0; row < ids_.size(); ++row) rows_.insert(row);
    for (size_t row = 0; row < ids_.size(); ++row) {
      const std::optional<std::string> plain = PlainWholeNumber(ids_[row]);
      if (!plain || *plain == ids_[row]) continue;
      const auto [entry, fresh] = respelled_.try_emplace(*plain, row);
      if (!fresh || FindExactly(*plain)) entry->second.reset();
    }
  }

  std::optional<size_t> FindExactly(absl::string_view id) const {
    if (first_) {
      const std::optional<uint64_t> number = Counter(id);
      if (!number || *number < *first_ || *number - *first_ >= ids_.size()) return std::nullopt;
      return *number - *first_;
    }
    const auto found = rows_.find(id);
    return found == rows_.end() ? std::nullopt : std::optional<size_t>(*found);
  }

  TextColumn ids_;
  absl::once_flag built_;
  std::optional<uint64_t> first_;  // If the ids count up from it, which is common and needs no set.
  absl::flat_hash_set<uint32_t, ById, ById> rows_{0, ById{&ids_}, ById{&ids_}};
  // Rows by the plain spelling of an id that is written otherwise. Empty where rows share it.
  absl::flat_hash_map<std::string, std::optional<size_t>> respelled_;
};

Ids::Ids(TextColumn ids) : index_(std::make_shared<Index>(std::move(ids))) {}

std::optional<size_t> Ids::Find(absl::string_view id) const { return index_->Find(id); }

const TextColumn& Ids::all() const { return index_->ids(); }

}  // namespace holdout
