#include "server/mechanism/laplace.h"

#include <numbers>

namespace holdout {

Released LaplaceMechanism::Decide(const Asked& asked, Memory& /*memory*/,
                                  NoiseSource& noise) const {
  return {sums_.Mean(asked.sum + noise.Draw(Noise::kLaplace, sums_.NoiseScale(scale_))),
          std::numbers::sqrt2 * scale_};
}

}  // namespace holdout
