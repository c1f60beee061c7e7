#include "server/query/kernels.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "server/privacy/grid.h"
#include "tests/support/scalar.h"

namespace holdout {
namespace {

bool Agree(double got, double wanted) {
  if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(got) : got == wanted;
  return std::abs(got - wanted) <= 1e-12 * std::abs(wanted) + 1e-300;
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
  ASSERT_EQ(definitions.size(),
            static_cast<int>(Op::kSubtractProduct) - static_cast<int>(Op::kState));

  OnEveryInstructionSet([&] {
    std::vector<double> out(a.size());
    for (const auto& definition : definitions) {
      const Op op = definition.first;
      for (size_t i = 0; i < a.size(); i += kBlockRows) {
        const std::array<Operand, 3> values = {{{&a[i]}, {&b[i]}, {&a[i]}}};
        if (!IsLink(op)) {
          KernelFor(op)(values, {}, &out[i]);
          continue;
        }
        // The running value is either operand, by turns.
        const size_t running = OperandCount(op) == 2 ? i / kBlockRows % 2 : 0;
        const std::array<Link, 2> chain = {
            {{.others = {running}},
             {op, running == 1, {OperandCount(op) == 2 ? 1 - running : 0, 1}}}};
        RunChain(chain, values.data(), {}, &out[i]);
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
    EXPECT_EQ(SumOnGrid({values.data()}, 5, 0, 1), 0);
    EXPECT_EQ(SumOnGrid({values.data()}, 9, 0, 1), 1 + 2 * kGrid + 5);
    EXPECT_EQ(SumOnGrid({values.data()}, kBlockRows, 0, 1), 1 + 2 * kGrid + int64_t{5} * 504);
  });
}

}  // namespace
}  // namespace holdout
