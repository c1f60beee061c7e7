#include "server/competition/labels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// Only plain numbers that a double tells apart: "5%", "007" and a 20-digit code are texts.
std::optional<double> LabelNumber(absl::string_view cell) {
  if (const std::optional<bool> truth = ParseBoolean(cell)) return *truth ? 1 : 0;
  if (cell.find_first_not_of("0123456789+-.,eE") != absl::string_view::npos) return std::nullopt;
  if (cell.size() > 1 && cell[0] == '0' && absl::ascii_isdigit(cell[1])) return std::nullopt;
  std::optional<double> number = ParseNumber(cell, DecimalMark::kPoint);
  if (!number) number = ParseNumber(cell, DecimalMark::kComma);
  return number && std::abs(*number) < 1e15 ? std::optional(*number + 0.0) : std::nullopt;
}

}  // namespace

std::string LabelKey(absl::string_view cell) {
  const std::optional<double> number = LabelNumber(cell);
  return number ? absl::StrFormat("%.15g", *number) : std::string(cell);
}

std::vector<std::string> SplitLabels(absl::string_view cell) {
  const char* between =
      absl::StartsWith(cell, "[") ? " \t\n,[]'\"" : " \t,";  // Or as Python prints it.
  std::vector<std::string> keys;
  for (const absl::string_view label :
       absl::StrSplit(cell, absl::ByAnyChar(between), absl::SkipEmpty())) {
    keys.push_back(LabelKey(label));
  }
  return keys;
}

std::vector<std::string> DistinctLabels(const std::vector<std::string>& cells) {
  std::map<std::pair<double, std::string>, std::string> sorted;
  for (const std::string& cell : cells) {
    // Codes such as "1.1" and "1.10" stay apart.
    const std::string key = ParseBoolean(cell) ? LabelKey(cell) : cell;
    std::string& spelling = sorted[{LabelNumber(cell).value_or(INFINITY), key}];
    if (spelling.empty() || cell < spelling) spelling = cell;  // Whatever the order of the rows.
  }
  std::vector<std::string> labels;
  for (const auto& entry : sorted) {
    if (!entry.second.empty()) labels.push_back(entry.second);
  }
  return labels;
}

Labels::Labels(const v1::Rules& rules) {
  Examples examples;
  for (const std::string& label : rules.labels()) {
    const std::string text = NormalizeText(label);
    const auto place = static_cast<double>(places_.size());
    places_.try_emplace(text, place);
    const auto [entry, fresh] = by_key_.try_emplace(LabelKey(text), place);
    if (!fresh) entry->second.reset();
    examples.Add([&] { return Quoted(label); });
  }
  if (!examples.empty()) expected_ = "one of the labels " + examples.ToString();
}

std::optional<double> Labels::Value(absl::string_view cell) const {
  if (cell.empty()) return std::nullopt;
  if (places_.empty()) return Fingerprint(LabelKey(cell));
  if (const auto exact = places_.find(cell); exact != places_.end()) return exact->second;
  const auto found = by_key_.find(LabelKey(cell));
  return found == by_key_.end() ? std::nullopt : found->second;
}

}  // namespace holdout
