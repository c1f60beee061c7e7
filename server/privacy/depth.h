// The depth K of each of Zrnic and Hardt's (2019) natural analysts: the fewest rounds, at least 1,
// beyond which an answer can no longer change the state. Answers have `dim` entries in 0 to 1.
// Each result is unset if it would be above kMaxDepth, as it is where nothing contracts.

#pragma once

#include <cstdint>
#include <optional>

namespace holdout {

inline constexpr int64_t kMaxDepth = 100'000'000'000;

// Step k, from 1, is eta0 ratio^k / k^power.
struct Schedule {
  double eta0 = 1;
  double ratio = 1;
  double power = 0;

  double At(int64_t k) const;

  // At least the sum of the steps after round `after`, up to round `last`, for after >= 1.
  double SumBound(int64_t after, int64_t last) const;
};

// Theorem 1.
std::optional<int64_t> ProgressiveDepth(double rate, double lipschitz, double resolution,
                                        int64_t dim);

// Theorem 2.
std::optional<int64_t> TypeADepth(Schedule steps, double resolution, int64_t dim);

// Theorem 3.
std::optional<int64_t> TypeBDepth(double rate, double diameter, double resolution);

// Theorem 4.
std::optional<int64_t> ContinuousBDepth(int64_t rows, double rate, double diameter,
                                        double least_eigenvalue, int64_t dim);

}  // namespace holdout
