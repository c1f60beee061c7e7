#include "server/mechanism/truncated_gaussian.h"

#include <algorithm>

namespace holdout {

double TruncatedGaussianMechanism::Release(int64_t sum, RandomSource& random) const {
  return std::clamp(gaussian_.Release(sum, random), 0.0, 1.0);
}

}  // namespace holdout
