#include <random>

#include "server/metric/open_score.h"
#include "server/metric/scorer.h"
#include "tests/lab/made_up_sides.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

constexpr int64_t kRowsInSegments = 6000;
constexpr size_t kSegmentCount = 12;

// A benchmark with weights and two models. Some of its rows are in no segment.
struct SegmentedRows {
  SegmentedRows(bool clusters, bool skewed) {
    std::mt19937 engine(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    std::uniform_real_distribution<double> uniform;
    const auto add = [](const char* name, Table& to, auto value) {
      to.rows = kRowsInSegments;
      to.schema.Add(name, ColumnType::kNumber);
      Column& column = to.columns.emplace_back();
      for (int64_t row = 0; row < kRowsInSegments; ++row)
        column.push_back(static_cast<double>(value(row)));
    };
    add("y", table, [&](int64_t) { return engine() % 2; });
    add(kWeightColumn, table, [&](int64_t) { return uniform(engine); });
    if (clusters) add(kClusterColumn, table, [](int64_t row) { return row / 6; });
    add(kSideColumn, table, [](int64_t row) { return row % 2 == 0 ? kPublicRow : kPrivateRow; });
    for (Table& model : models)
      add("p", model,
          [&](int64_t row) { return 0.7 * uniform(engine) + 0.3 * table.columns[0][row]; });
    for (int64_t row = 0; row < kRowsInSegments; ++row)
      segments.push_back(
          skewed && row % 4 == 1 ? 1 : static_cast<double>(engine() % (kSegmentCount + 1)) - 1);
  }

  Side On(double usage) const {
    return SideOf(table, usage, {&models.front(), &models.back()}, {&segments, kSegmentCount});
  }

  Table table;
  std::array<Table, 2> models;
  Column segments;
};

TEST(SegmentParts, GiveWhatTheWholeSideGives) {
  for (const auto& [clusters, skewed] : {std::pair(false, false), {true, false}, {false, true}}) {
    const SegmentedRows rows(clusters, skewed);
    const Side open = rows.On(kPublicRow);
    const Side sealed = rows.On(kPrivateRow);
    const Split split = {open.units, sealed.units, clusters ? 3 : 0};
    for (const char* metric : {"auc", "brier", "f1", "macro-f1"}) {
      for (const size_t models : {1, 2}) {
        const Figure figure = MadeUpFigure(metric, {{}, std::vector<Column>(models), {1}, {1}});
        const auto bounds = [&](const Side& first, const Side& second) {
          return FigureClaim::Fit(figure, {first}, split)
              .value()
              .WithSealed({second})
              ->SealedBounds(3);
        };
        const Range whole = bounds(open, sealed);
        const Range part = bounds(open.For(figure), sealed.For(figure));
        EXPECT_NEAR(part.low, whole.low, 1e-6) << metric;
        EXPECT_NEAR(part.high, whole.high, 1e-6) << metric;
        const OpenScore expected = ScoreOpenRows(figure, open, 0.95).value();
        const OpenScore found = ScoreOpenRows(figure, open.For(figure), 0.95).value();
        EXPECT_EQ(found.value, expected.value) << metric;
        EXPECT_NEAR(found.ordinary.low, expected.ordinary.low, 1e-12) << metric;
      }
    }
  }
}

TEST(SegmentParts, HaveFewRowsAndTheirSizesTellNothingOfTheSealedOnes) {
  SegmentedRows rows(/*clusters=*/false, /*skewed=*/false);
  const auto sizes = [&] {
    std::vector<int64_t> all;
    for (const Side& part : rows.On(kPrivateRow).by_segment) all.push_back(part.targets.rows);
    return all;
  };
  const std::vector<int64_t> before = sizes();
  EXPECT_LT(std::reduce(before.begin(), before.end()), kRowsInSegments + 100 * kSegmentCount);
  for (size_t row = 1; row < 100; row += 2) rows.segments[row] = 3;
  EXPECT_EQ(sizes(), before);
}

}  // namespace
}  // namespace holdout
