#include "server/mechanism/laplace.h"

#include <numbers>

#include "server/privacy/sampler.h"

namespace holdout {

Released LaplaceMechanism::Decide(const Asked& asked, Memory& /*memory*/,
                                  RandomSource& random) const {
  return {sums_.Mean(asked.sum + DiscreteLaplace(sums_.NoiseScale(scale_), random)),
          std::numbers::sqrt2 * scale_};
}

}  // namespace holdout
