// The small parts that messages to people are made of.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace holdout {

// What a reply says beside its result. Each reads on from "Warning: ".
using Warnings = std::vector<std::string>;

// The offset of the first byte that is not UTF-8.
std::optional<size_t> FirstInvalidUtf8(absl::string_view text);

// A user's text made fit for a message: valid UTF-8, with control characters and the mark of a
// term escaped, and cut after `max_characters`.
std::string Excerpt(absl::string_view text, size_t max_characters = 40);

// An excerpt of a value in 'quotes', and of a column's name in `backquotes`.
std::string Quoted(absl::string_view value);
std::string Backquoted(absl::string_view name);

// "1 row", "3 rows".
std::string Count(int64_t count, absl::string_view noun);

// To so many significant digits, but with all of a whole part: 0.8264 and 20123, never 2.012e+04.
// `padded` keeps the zeros at its end.
std::string Digits(double value, int digits = 4, bool padded = false);

// To three digits, and never below `value`, so that the figure works when it is typed back in.
double RoundedUp(double value);

// Counts any number of things and remembers the first few.
class Examples {
 public:
  // `describe` returns a string, and is called only while there is room.
  template <typename Describe>
  void Add(Describe describe) {
    if (count_++ < kShown) shown_.push_back(describe());
  }

  void Append(const Examples& later) {
    for (const std::string& example : later.shown_) Add([&] { return example; });
    count_ += later.count_ - std::ssize(later.shown_);
  }

  int64_t count() const { return count_; }
  bool empty() const { return count_ == 0; }

  // "a, b, c, d, e and 12 more".
  std::string ToString() const;

 private:
  static constexpr int64_t kShown = 5;

  int64_t count_ = 0;
  std::vector<std::string> shown_;
};

// " Did you mean `age`?" if one of `names` is a likely meaning of `wrong`, and otherwise "".
std::string DidYouMean(absl::string_view wrong, const std::vector<std::string>& names);

// The least of 1, 2 and 5 times a power of ten that is at least `value`.
double RoundFigure(double value);

}  // namespace holdout
