#include "server/mechanism/gaussian.h"

#include <algorithm>

namespace holdout {

Released GaussianMechanism::Decide(const Asked& asked, Memory& /*memory*/,
                                   NoiseSource& noise) const {
  const double value =
      sums_.Mean(asked.sum + noise.Draw(Noise::kGaussian, sums_.NoiseScale(sigma_)));
  return {truncated_ ? std::clamp(value, 0.0, 1.0) : value, sigma_};
}

}  // namespace holdout
