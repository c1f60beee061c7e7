#pragma once

#include <cstdint>

namespace holdout {

// Independent uniform bits. The daemon has only SystemRandom; tests inject a seeded source.
// Implementations are safe to share between threads.
class RandomSource {
 public:
  virtual ~RandomSource() = default;
  virtual uint64_t Next() = 0;
};

}  // namespace holdout
