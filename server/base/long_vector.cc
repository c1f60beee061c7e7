#include "server/base/long_vector.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <span>

namespace holdout {
namespace {

constexpr size_t kLargeBlock = size_t{256} << 10;
constexpr std::align_val_t kBlockAlignment{64};

// Sizes come in four steps to each doubling, so that similar vectors can take each other's blocks.
// The pages that a vector does not reach take no memory.
size_t BlockSize(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 4, 1);
  return (bytes + step - 1) / step * step;
}

struct SpareBlocks {
  std::mutex mutex;
  std::list<std::span<char>> blocks;  // The latest first.
  size_t bytes = 0;
};

SpareBlocks& Spares() {
  static auto& spares = *new SpareBlocks;  // It outlives every static vector.
  return spares;
}

// The spare block that is nearest to this size and within a factor of four, or an empty one.
std::span<char> TakeSpare(size_t bytes) {
  const auto misfit = [&](std::span<char> each) {
    return 16 * std::max(each.size(), bytes) / std::min(each.size(), bytes);
  };
  SpareBlocks& spares = Spares();
  const std::lock_guard lock(spares.mutex);
  const auto nearest = std::min_element(spares.blocks.begin(), spares.blocks.end(),
                                        [&](auto a, auto b) { return misfit(a) < misfit(b); });
  if (nearest == spares.blocks.end() || misfit(*nearest) > 64) return {};
  const std::span<char> block = *nearest;
  spares.bytes -= block.size();
  spares.blocks.erase(nearest);
  return block;
}

}  // namespace

void* AllocateBlock(size_t bytes) {
  if (bytes < kLargeBlock) return ::operator new(bytes, kBlockAlignment);
  bytes = BlockSize(bytes);
  const std::span<char> spare = TakeSpare(bytes);
  if (spare.size() == bytes) return spare.data();
  void* block = spare.empty() ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                              : mremap(spare.data(), spare.size(), bytes, MREMAP_MAYMOVE);
  if (block == MAP_FAILED) {
    if (!spare.empty()) munmap(spare.data(), spare.size());
    throw std::bad_alloc();
  }
  madvise(block, bytes, MADV_HUGEPAGE);  // For all of it, as mremap takes only one mapping.
  return block;
}

void PreferHugePages(void* buffer, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, buffer, bytes) != nullptr)
    madvise(buffer, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void FreeBlock(void* block, size_t bytes) {
  if (bytes < kLargeBlock) return ::operator delete(block, kBlockAlignment);
  std::list<std::span<char>> surplus = {{static_cast<char*>(block), BlockSize(bytes)}};
  if (bytes <= kSpareBytes / 2) {
    SpareBlocks& spares = Spares();
    const std::lock_guard lock(spares.mutex);
    spares.bytes += surplus.front().size();
    spares.blocks.splice(spares.blocks.begin(), surplus);
    while (spares.bytes > kSpareBytes) {
      spares.bytes -= spares.blocks.back().size();
      surplus.splice(surplus.end(), spares.blocks, std::prev(spares.blocks.end()));
    }
  }
  for (const std::span<char> each : surplus) munmap(each.data(), each.size());
}

}  // namespace holdout
