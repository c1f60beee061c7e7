#include "server/query/scan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "absl/strings/str_format.h"
#include "server/privacy/grid.h"
#include "server/query/compile.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

std::vector<std::string> HostileCells() {
  return {"NaN", "", "inf", "-inf", "1e308", "-1e308", "5e-324", "0", "-0"};
}

// Two columns of random numbers, a fifth of them hostile. The last block of rows is not full.
Table HostileTable() {
  const std::vector<std::string> hostile = HostileCells();
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  std::string csv = "n,x,y";
  for (int i = 0; i < 2 * 3001; ++i) {
    csv += i % 2 == 0 ? "\n1," : ",";
    csv += engine() % 5 == 0 ? hostile[engine() % hostile.size()]
                             : absl::StrFormat("%.17g", normal(engine));
  }
  return TableOf(csv);
}

std::vector<BoundedProgram> Programs(const Table& table) {
  std::vector<BoundedProgram> programs;
  for (const char* text : {"x", "x + y", "x * y", "x / y", "x - x", "x % y", "exp(x) * log(y)",
                           "pow(x, y)", "sigmoid(x - y)", "x < y", "if(x, sqrt(y), -y)"}) {
    for (const Range range : {Range{0, 1}, Range{-3, 7}, Range{-1e150, 1e150}, Range{0, 1e-150}}) {
      programs.push_back({Must(Compile(text, {table.schema})), range});
    }
  }
  return programs;
}

TEST(Scan, SumsAreExact) {
  const Table table = TableOf(CustomersCsv(2000));
  const auto program = [&](const char* text) { return Must(Compile(text, {table.schema})); };
  EXPECT_THAT(Scan({{program("churned"), {}},
                    {program("plan == 'premium' and age < 50"), {}},
                    {program("age"), {0, 128}},
                    {program("age"), {-2, -1}}},
                   table),
              testing::ElementsAre(400 * kGrid, 260 * kGrid, 99'000 * kGrid / 128, 2000 * kGrid));
}

TEST(Scan, HostileCellsGoToAnEndOfTheRange) {
  const Table table = TableOf("x\nNaN\n-inf\n-1e308\ninf\n1e308\n0.25\n");
  EXPECT_EQ(Scan({{Must(Compile("x", {table.schema})), {}}}, table)[0], 2 * kGrid + kGrid / 4);
}

TEST(Scan, SumsAreIdenticalInAnyRowOrder) {
  Table table = HostileTable();
  const std::vector<BoundedProgram> programs = Programs(table);
  const std::vector<int64_t> sums = Scan(programs, table);
  // The twin: a floating-point sum of the same clamped cells does depend on their order.
  const auto float_sum = [&] {
    return std::accumulate(
        table.columns[1].begin(), table.columns[1].end(), 0.0,
        [](double sum, double x) { return sum + std::fmin(std::fmax(x, 0), 1); });
  };
  const double first_float_sum = float_sum();
  bool float_sum_changed = false;

  std::mt19937 engine(2);
  std::vector<size_t> order(table.rows);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 0; i < 20; ++i) {
    std::shuffle(order.begin(), order.end(), engine);
    Reorder(order, table.columns);
    EXPECT_EQ(Scan(programs, table), sums);
    float_sum_changed = float_sum_changed || float_sum() != first_float_sum;
  }
  EXPECT_TRUE(float_sum_changed);
}

TEST(Scan, OneRowMovesASumByAtMostTheGrid) {
  Table table = HostileTable();
  const std::vector<BoundedProgram> programs = Programs(table);
  std::vector<int64_t> before = Scan(programs, table);
  std::mt19937 engine(3);
  int64_t largest = 0;
  for (int i = 0; i < 200; ++i) {
    const size_t row = i % 2 == 0 ? table.rows - 1 : engine() % table.rows;
    for (Column& column : table.columns) column[row] = column[engine() % table.rows];
    const std::vector<int64_t> after = Scan(programs, table);
    for (size_t j = 0; j < after.size(); ++j)
      largest = std::max(largest, std::abs(after[j] - before[j]));
    before = after;
  }
  EXPECT_EQ(largest, kGrid);
}

TEST(Scan, RefusesRangesThatTheGridCannotCover) {
  EXPECT_TRUE(IsInvalid(CheckRange({1, 1}), "low end must be below"));
  EXPECT_TRUE(IsInvalid(CheckRange({1, 0}), "low end must be below"));
  EXPECT_TRUE(IsInvalid(CheckRange({0, 1e-310}), "low end must be below"));
  EXPECT_TRUE(IsInvalid(CheckRange({NAN, 1}), "must be numbers"));
  EXPECT_TRUE(IsInvalid(CheckRange({0, INFINITY}), "must be numbers"));
  EXPECT_TRUE(IsInvalid(CheckRange({-1e308, 1e308}), "must be numbers"));
}

}  // namespace
}  // namespace holdout
