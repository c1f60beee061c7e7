#include "server/table/ids.h"

#include <algorithm>
#include <utility>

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

Ids::Ids(std::vector<std::string> ids) : ids_(std::move(ids)) {
  for (size_t row = 0; row < ids_.size(); ++row) {
    const std::optional<std::string> plain = PlainWholeNumber(ids_[row]);
    if (!plain || *plain == ids_[row]) continue;
    const auto [entry, fresh] = respelled_.try_emplace(*plain, row);
    if (!fresh || FindExactly(*plain)) entry->second.reset();
  }
}

std::optional<size_t> Ids::Find(absl::string_view id) const {
  if (const std::optional<size_t> row = FindExactly(id)) return row;
  const std::optional<std::string> plain = PlainWholeNumber(id);
  if (!plain) return std::nullopt;
  const auto respelled = respelled_.find(*plain);
  return respelled != respelled_.end() ? respelled->second : FindExactly(*plain);
}

std::optional<size_t> Ids::FindExactly(absl::string_view id) const {
  const auto found = std::lower_bound(ids_.begin(), ids_.end(), id, IdBefore);
  if (found == ids_.end() || *found != id) return std::nullopt;
  return found - ids_.begin();
}

}  // namespace holdout
