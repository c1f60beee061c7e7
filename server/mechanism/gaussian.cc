#include "server/mechanism/gaussian.h"

#include <algorithm>

#include "server/privacy/sampler.h"

namespace holdout {

Released GaussianMechanism::Decide(const Asked& asked, Memory& /*memory*/,
                                   RandomSource& random) const {
  const double value = sums_.Mean(asked.sum + DiscreteGaussian(sums_.NoiseScale(sigma_), random));
  return {truncated_ ? std::clamp(value, 0.0, 1.0) : value, sigma_};
}

}  // namespace holdout
