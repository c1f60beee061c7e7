// When two cells hold the same label. That depends on those two cells alone.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "server/metric/task.h"

namespace holdout {

// The number or boolean in a label, if a double can tell it from others. A comma marks thousands,
// and never decimals: "3,10" may be a pair.
std::optional<double> LabelNumber(absl::string_view cell);

// The same for two cells exactly when they match. By value, "7", "007", "7.0" and "$7" share one.
// Stores hold the fingerprints of keys, so a rule never changes.
std::string LabelKey(absl::string_view cell, Match match);

// The labels of a list, with spaces or commas between them. A quoted label keeps its own spaces.
std::vector<std::string> ItemsOfList(absl::string_view cell, Match match);

// The key of a label in a list. It has no space, so that keys can be joined by spaces.
std::string ListedKey(absl::string_view label, Match match);

// Those of a list's labels.
std::vector<std::string> SplitLabels(absl::string_view cell, Match match);

// A competition's classes.
class Labels {
 public:
  // `separator` is that of the file whose cells will be looked up.
  explicit Labels(const Task& task, char separator = ',');

  // A cell as a metric sees it: its class's place or, with hidden labels, its key's fingerprint.
  // Empty for a blank cell, and for one that is no class unless the task accepts other labels.
  std::optional<double> Value(absl::string_view cell) const;

  // "a label", or "one of the labels 'a', 'b'".
  const std::string& expected() const { return expected_; }

  size_t size() const { return places_.size(); }

 private:
  // The cell with a decimal point, if its comma can mean nothing else.
  std::optional<std::string> WithPoint(absl::string_view cell, char separator) const;

  Match match_;
  char separator_;
  bool accepts_others_;
  absl::flat_hash_map<std::string, double> places_;
  absl::flat_hash_map<std::string, std::optional<double>> by_key_;  // Empty where classes share it.
  std::string expected_ = "a label";
};

}  // namespace holdout
