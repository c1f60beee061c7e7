// Vectors that are as long as a table.

#pragma once

#include <cstddef>
#include <vector>

namespace holdout {

// Blocks that are aligned for the widest vectors. Large ones come straight from the system, in huge
// pages if it has them. A fresh page costs more than most passes over it, so up to kSpareBytes of
// freed blocks wait for the next use, and the rest go straight back. Safe between threads.
inline constexpr size_t kSpareBytes = size_t{32} << 20;
void* AllocateBlock(size_t bytes);
void FreeBlock(void* block, size_t bytes);

// Asks for huge pages in a large buffer that has just been allocated in another way.
void PreferHugePages(void* buffer, size_t bytes);

template <typename T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <typename Other>
  explicit BlockAllocator(const BlockAllocator<Other>& /*other*/) {}
  bool operator==(const BlockAllocator&) const = default;

  T* allocate(size_t count) { return static_cast<T*>(AllocateBlock(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { FreeBlock(block, count * sizeof(T)); }
};

template <typename T>
using LongVector = std::vector<T, BlockAllocator<T>>;

}  // namespace holdout
