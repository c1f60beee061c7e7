// How a table's cells lie in memory.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "server/base/long_vector.h"

namespace holdout {

// One double a row: a number, 0 or 1, or a text's fingerprint. NaN is missing.
using Column = LongVector<double>;

// Rows by their places in a table, which has fewer than 2^32 of them.
using RowOrder = LongVector<uint32_t>;

// A text for each row, end to end.
class TextColumn {
 public:
  size_t size() const { return ends_.size(); }
  absl::string_view operator[](size_t row) const {
    const size_t begin = row == 0 ? 0 : ends_[row - 1];
    return {bytes_.data() + begin, ends_[row] - begin};
  }
  bool operator==(const TextColumn&) const = default;

  void Add(absl::string_view text) {
    bytes_.append(text.data(), text.size());
    ends_.push_back(bytes_.size());
  }

  size_t bytes() const { return bytes_.size(); }
  void Reserve(size_t rows, size_t bytes) {
    ends_.reserve(rows);
    bytes_.reserve(bytes);
  }

  void Append(const TextColumn& later) {
    const size_t first = ends_.size();
    ends_.insert(ends_.end(), later.ends_.begin(), later.ends_.end());
    for (size_t row = first; row < ends_.size(); ++row) ends_[row] += bytes_.size();
    bytes_ += later.bytes_;
  }

 private:
  std::basic_string<char, std::char_traits<char>, BlockAllocator<char>> bytes_;
  LongVector<size_t> ends_;
};

// The line on which each row starts. Rows on one line after another take no room.
class Lines {
 public:
  size_t size() const { return size_; }
  int64_t operator[](size_t row) const {
    const auto after = std::upper_bound(runs_.begin(), runs_.end(), row,
                                        [](size_t at, const Run& run) { return at < run.row; });
    return after[-1].LineOf(row);
  }

  void Add(int64_t line) {
    if (runs_.empty() || runs_.back().LineOf(size_) != line) runs_.push_back({size_, line});
    ++size_;
  }

  void Append(const Lines& later) {
    for (const Run& run : later.runs_) runs_.push_back({size_ + run.row, run.line});
    size_ += later.size_;
  }

 private:
  struct Run {
    int64_t LineOf(size_t at) const { return line + static_cast<int64_t>(at - row); }

    size_t row;
    int64_t line;
  };

  std::vector<Run> runs_;
  size_t size_ = 0;
};

}  // namespace holdout
