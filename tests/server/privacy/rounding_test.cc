#include "server/privacy/rounding.h"

#include <cmath>
#include <set>

#include "gtest/gtest.h"

namespace holdout {
namespace {

TEST(Coarse, KeepsFourDigitsAndRoundsAnIntervalOutwards) {
  EXPECT_EQ(Coarse(0.869149), 0.8691);
  EXPECT_EQ(Coarse(-20123.4), -20120);
  EXPECT_EQ(Coarse(0.869149, Towards::kHigher), 0.8692);
  EXPECT_EQ(Coarse(-0.869149, Towards::kLower), -0.8692);
  EXPECT_EQ(Coarse(1e-300, Towards::kHigher), 1e-15);
  EXPECT_EQ(Coarse(1e30, Towards::kHigher), INFINITY);
  EXPECT_EQ(Coarse(1e30, Towards::kLower), 1e18);
  EXPECT_FALSE(std::signbit(Coarse(-1e-300)));
}

TEST(Coarse, HasFewerResultsThanItsBitsCanCount) {
  std::set<double> results;
  for (int step = -400'000; step < 400'000; ++step)
    results.insert(
        Coarse(std::pow(10.0, step / 20'000.0), static_cast<Towards>(std::abs(step) % 3)));
  EXPECT_GT(results.size(), 200'000);
  EXPECT_LT(2 * results.size() + 1, size_t{1} << kBitsOfAFigure);
}

}  // namespace
}  // namespace holdout
