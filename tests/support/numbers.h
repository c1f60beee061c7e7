#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <random>

namespace holdout {

// For reference values, which come from a separate implementation of the formulas, in Python.
inline testing::Matcher<double> Near(double value) {
  return testing::DoubleNear(value, 1e-6 * value);
}

// Seeded draws for property tests, as likely in each decade as in any other.
class LogUniform {
 public:
  explicit LogUniform(uint64_t seed) : engine_(seed) {}

  double operator()(double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution<double>()(engine_));
  }

  int64_t Whole(double low, double high) { return std::llround((*this)(low, high)); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace holdout
