// How a table's cells lie in memory.

#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace holdout {

// Aligns for the widest vectors. Large blocks come straight from the system, in huge pages if it
// has them, and so go straight back.
template <typename T>
struct ScanAllocator {
  using value_type = T;
  static constexpr size_t kLarge = size_t{2} << 20;
  static constexpr std::align_val_t kAlignment{64};

  ScanAllocator() = default;
  template <typename Other>
  explicit ScanAllocator(const ScanAllocator<Other>& /*other*/) {}
  bool operator==(const ScanAllocator&) const = default;

  T* allocate(size_t count) {
    const size_t bytes = count * sizeof(T);
    if (bytes < kLarge) return static_cast<T*>(::operator new(bytes, kAlignment));
    void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(block);
  }

  void deallocate(T* block, size_t count) {
    if (count * sizeof(T) < kLarge) return ::operator delete(block, kAlignment);
    munmap(block, count * sizeof(T));
  }
};

template <typename T>
using LongVector = std::vector<T, ScanAllocator<T>>;

// One double a row: a number, 0 or 1, or a text's fingerprint. NaN is missing. A narrower form for
// columns that happen to fit one would let a single row change the time of every scan.
using Column = LongVector<double>;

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

  void Append(const TextColumn& later) {
    const size_t first = ends_.size();
    ends_.insert(ends_.end(), later.ends_.begin(), later.ends_.end());
    for (size_t row = first; row < ends_.size(); ++row) ends_[row] += bytes_.size();
    bytes_ += later.bytes_;
  }

 private:
  std::string bytes_;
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
