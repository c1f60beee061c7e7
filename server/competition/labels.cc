#include "server/competition/labels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// Only plain numbers that a double tells apart: "5%" and a 20-digit code are texts.
std::optional<double> LabelNumber(absl::string_view cell) {
  if (const std::optional<bool> truth = ParseBoolean(cell)) return *truth ? 1 : 0;
  if (cell.find_first_not_of("0123456789+-.,eE") != absl::string_view::npos) return std::nullopt;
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
  std::vector<std::string> keys;
  for (const absl::string_view label :
       absl::StrSplit(cell, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    keys.push_back(LabelKey(label));
  }
  return keys;
}

std::vector<std::string> DistinctLabels(const std::vector<std::string>& cells) {
  std::map<std::pair<double, std::string>, std::string> sorted;
  for (const std::string& cell : cells) {
    std::string& spelling = sorted[{LabelNumber(cell).value_or(INFINITY), LabelKey(cell)}];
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
    places_.try_emplace(LabelKey(NormalizeText(label)), places_.size());
    examples.Add([&] { return Quoted(label); });
  }
  if (!examples.empty()) expected_ = "one of the labels " + examples.ToString();
}

std::optional<double> Labels::Value(absl::string_view cell) const {
  if (cell.empty()) return std::nullopt;
  const std::string key = LabelKey(cell);
  if (places_.empty()) return Fingerprint(key);
  const auto found = places_.find(key);
  return found == places_.end() ? std::nullopt : std::optional<double>(found->second);
}

}  // namespace holdout
