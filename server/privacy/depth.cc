#include "server/privacy/depth.h"

#include <algorithm>
#include <cmath>

#include "server/privacy/search.h"

namespace holdout {
namespace {

std::optional<int64_t> FirstForgotten(absl::FunctionRef<bool(int64_t)> forgotten) {
  const int64_t remembered = GreatestThatFits(kMaxDepth, [&](int64_t k) { return !forgotten(k); });
  return remembered < kMaxDepth ? std::optional(remembered + 1) : std::nullopt;
}

}  // namespace

double Schedule::At(int64_t k) const { return eta0 * std::pow(ratio, k) / std::pow(k, power); }

double Schedule::SumBound(int64_t after, int64_t last) const {
  if (last <= after) return 0;
  if (ratio < 1) return At(after + 1) * (1 - std::pow(ratio, last - after)) / (1 - ratio);
  // The integral of eta0/x^power, in a form that holds near a power of 1.
  const double span = std::log(static_cast<double>(last) / static_cast<double>(after));
  const double growth = power == 1 ? span : std::expm1((1 - power) * span) / (1 - power);
  return At(after) * static_cast<double>(after) * growth;
}

std::optional<int64_t> ProgressiveDepth(double rate, double lipschitz, double resolution,
                                        int64_t dim) {
  if (!(rate < 1)) return std::nullopt;
  return TypeBDepth(rate, lipschitz * std::sqrt(dim) / (1 - rate), resolution);
}

std::optional<int64_t> TypeADepth(Schedule steps, double resolution, int64_t dim) {
  return FirstForgotten([&](int64_t k) { return steps.At(k) * std::sqrt(dim) < resolution; });
}

std::optional<int64_t> TypeBDepth(double rate, double diameter, double resolution) {
  return FirstForgotten([&](int64_t k) { return std::pow(rate, k) * diameter < resolution; });
}

std::optional<int64_t> ContinuousBDepth(int64_t rows, double rate, double diameter,
                                        double least_eigenvalue, int64_t dim) {
  return FirstForgotten([&](int64_t k) {
    return std::pow(rate, k) * diameter * std::sqrt(dim) <=
           least_eigenvalue / static_cast<double>(rows);
  });
}

}  // namespace holdout
