// Class labels, which are the same however a program spells them.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "holdout/v1/competition.pb.h"

namespace holdout {

// One spelling for "1", "1.0", "1,0" and "TRUE". Any other text stands for itself.
std::string LabelKey(absl::string_view cell);

// The keys of a cell's labels, which have spaces or commas between them.
std::vector<std::string> SplitLabels(absl::string_view cell);

// The distinct labels among `cells`: numbers by value, and then text in byte order.
std::vector<std::string> DistinctLabels(const std::vector<std::string>& cells);

// A competition's classes.
class Labels {
 public:
  explicit Labels(const v1::Rules& rules);

  // A cell as a metric sees it: its class's place or, with hidden labels, its key's fingerprint.
  // Empty for a blank cell, and for one that is no class.
  std::optional<double> Value(absl::string_view cell) const;

  // "a label", or "one of the labels 'a', 'b'".
  const std::string& expected() const { return expected_; }

  size_t size() const { return places_.size(); }

 private:
  absl::flat_hash_map<std::string, double> places_;
  absl::flat_hash_map<std::string, std::optional<double>> by_key_;  // Empty where classes share it.
  std::string expected_ = "a label";
};

}  // namespace holdout
