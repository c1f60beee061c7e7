#include <hwy/targets.h>

#include <bit>
#include <numeric>

#include "server/query/compile.h"
#include "server/query/scan.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

using enum Width;

Column ValuesOf(const std::string& expression, const Table& table) {
  return RowValues(Must(Compile(expression, {table.schema})), table, nullptr);
}

bool SameValues(const Column& a, const Column& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) {
    return std::isnan(x) ? std::isnan(y) : std::bit_cast<uint64_t>(x) == std::bit_cast<uint64_t>(y);
  });
}

TEST(NarrowColumns, AreTheNarrowestThatFitAndGiveEveryRowTheSameValue) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int rows : {511, 512, 1057}) {
      const Table narrow = TableOfEveryWidth(rows);
      const Table wide = TableOf(EveryWidthCsv(rows));
      std::vector<Width> widths;
      for (const NarrowColumn& column : narrow.narrow) widths.push_back(column.width);
      EXPECT_THAT(widths,
                  testing::ElementsAre(kBit, kTwoBits, kInt8, kUint8, kInt16, kUint16, kInt32,
                                       kExactFloat32, kCategory, kCategory, kFloat64));
      for (const char* text :
           {"bit", "two_bits", "int8", "uint8", "int16", "uint16", "int32", "1 / exact",
            "exact < 0.50000000001", "int8 * uint16 + wide * bit", "category == 'b'",
            "category != 'absent'", "category in ('a', 'd', 'e')", "is_missing(category)",
            "category == other", "category != other or category == 'a'",
            "if(bit, category, other) == 'b'", "coalesce(other, 'z') == 'z'"}) {
        EXPECT_TRUE(SameValues(ValuesOf(text, narrow), ValuesOf(text, wide)))
            << text << " on " << hwy::TargetName(target);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(NarrowColumns, AWidthIsRefusedForOneCellThatItWouldChange) {
  for (const auto& each : std::vector<std::pair<Width, double>>{{kBit, NAN},
                                                                {kTwoBits, 2},
                                                                {kTwoBits, -0.0},
                                                                {kInt8, -128},
                                                                {kInt8, 0.5},
                                                                {kUint8, NAN},
                                                                {kUint16, -1},
                                                                {kInt32, 0x1p31},
                                                                {kExactFloat32, 0.1},
                                                                {kExactFloat32, 0x1p-140},
                                                                {kFloat32, 1e39},
                                                                {kCategory, 1}}) {
    Column column(5000);
    column.back() = each.second;
    EXPECT_FALSE(Narrowed(column, ColumnType::kNumber, each.first)) << each.second;
  }
  Column texts(5000, 1);
  std::iota(texts.begin(), texts.begin() + 255, 1);
  EXPECT_EQ(Narrowest(texts, ColumnType::kText).width, kCategory);
  texts.back() = 256;
  EXPECT_EQ(Narrowest(texts, ColumnType::kText).width, kFloat64);
}

TEST(NarrowColumns, ADeclaredFloat32IsComparedAsItWasWritten) {
  Table table = TableOf("x\n0.1\n0.7\n0.3\n");
  Must(NarrowColumns({{"x", kFloat32}}, true, table));
  EXPECT_THAT(ValuesOf("(x == 0.1) + 2 * (0.7 <= x) + 4 * (x > 0.3)", table),
              testing::ElementsAre(1, 6, 0));
  EXPECT_EQ(ValuesOf("x + 0.1", table)[0], double{0.1F} + 0.1);
}

}  // namespace
}  // namespace holdout
