#include "server/query/kernels.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "server/privacy/grid.h"

namespace holdout {
namespace {

bool True(double x) { return x != 0 && !std::isnan(x); }

double Unless(bool missing, double value) { return missing ? NAN : value; }

// Plain scalar definitions, on the C library.
std::map<Op, std::function<double(double, double)>> Definitions() {
  return {
      {Op::kNegate, [](double a, double) { return -a; }},
      {Op::kNot, [](double a, double) { return !True(a); }},
      {Op::kAbs, [](double a, double) { return std::abs(a); }},
      {Op::kSign, [](double a, double) { return True(a) ? std::copysign(1, a) : a; }},
      {Op::kFloor, [](double a, double) { return std::floor(a); }},
      {Op::kCeil, [](double a, double) { return std::ceil(a); }},
      {Op::kRound, [](double a, double) { return std::nearbyint(a); }},
      {Op::kSqrt, [](double a, double) { return std::sqrt(a); }},
      {Op::kExp, [](double a, double) { return std::exp(a); }},
      {Op::kLog, [](double a, double) { return std::log(a); }},
      {Op::kSigmoid, [](double a, double) { return 1 / (1 + std::exp(-a)); }},
      {Op::kIsMissing, [](double a, double) { return std::isnan(a); }},
      {Op::kAdd, std::plus<>()},
      {Op::kSubtract, std::minus<>()},
      {Op::kMultiply, std::multiplies<>()},
      {Op::kDivide, std::divides<>()},
      {Op::kModulo, [](double a, double b) { return a - std::floor(a / b) * b; }},
      {Op::kPow,
       [](double a, double b) {
         // Unlike C, a negative base under a fraction is missing even if the base is infinite.
         return Unless(std::isunordered(a, b) || (a < 0 && b != std::floor(b)), std::pow(a, b));
       }},
      {Op::kMin, [](double a, double b) { return Unless(std::isunordered(a, b), std::min(a, b)); }},
      {Op::kMax, [](double a, double b) { return Unless(std::isunordered(a, b), std::max(a, b)); }},
      {Op::kCoalesce, [](double a, double b) { return std::isnan(a) ? b : a; }},
      {Op::kLess, std::less<>()},
      {Op::kLessOrEqual, std::less_equal<>()},
      {Op::kEqual, std::equal_to<>()},
      {Op::kNotEqual, std::not_equal_to<>()},
      {Op::kAnd, [](double a, double b) { return True(a) && True(b); }},
      {Op::kOr, [](double a, double b) { return True(a) || True(b); }},
      {Op::kIf, [](double a, double b) { return True(a) ? b : a; }},  // As if(a, b, a).
  };
}

bool Agree(double got, double wanted) {
  if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(got) : got == wanted;
  return std::abs(got - wanted) <= 1e-12 * std::abs(wanted) + 1e-300;
}

// Runs `test` once on each instruction set that this machine has.
void OnEveryInstructionSet(const std::function<void()>& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Kernels, MatchTheirScalarDefinitions) {
  // The first block pairs every edge case with every other, and the rest are random.
  const std::vector<double> edges = {0,    1,     -1,     0.5,    -0.5, 2,        -2,       2.5,
                                     3,    63,    64,     -65,    705,  709.5,    710,      -745,
                                     1e18, 1e308, -1e308, 1e-300, NAN,  INFINITY, -INFINITY};
  std::vector<double> a;
  std::vector<double> b;
  for (const double first : edges) {
    a.insert(a.end(), edges.size(), first);
    b.insert(b.end(), edges.begin(), edges.end());
  }
  std::mt19937_64 engine(1);
  std::cauchy_distribution<double> wide;
  while (a.size() < 10 * kBlockRows) {
    a.push_back(wide(engine));
    b.push_back(wide(engine));
  }
  const auto definitions = Definitions();
  ASSERT_EQ(definitions.size(), static_cast<int>(Op::kIf) - static_cast<int>(Op::kState));

  OnEveryInstructionSet([&] {
    std::vector<double> out(a.size());
    for (const auto& definition : definitions) {
      for (size_t i = 0; i < a.size(); i += kBlockRows) {
        ApplyToBlock(definition.first, {&a[i], &b[i], &a[i]}, &out[i]);
      }
      for (size_t i = 0; i < a.size(); ++i) {
        EXPECT_PRED2(Agree, out[i], definition.second(a[i], b[i]))
            << "operation " << static_cast<int>(definition.first) << " of " << a[i] << ", " << b[i];
      }
    }
  });
}

TEST(Kernels, SumOnGridClampsRoundsAndStopsAtTheLastRow) {
  std::vector<double> values = {NAN, -INFINITY, -1e308, -1, 0.4, 0.6, 1e308, INFINITY};
  values.resize(kBlockRows, 5);
  OnEveryInstructionSet([&] {
    EXPECT_EQ(SumOnGrid(values.data(), 5, 0, 1), 0);
    EXPECT_EQ(SumOnGrid(values.data(), 9, 0, 1), 1 + 2 * kGrid + 5);
  });
}

}  // namespace
}  // namespace holdout
