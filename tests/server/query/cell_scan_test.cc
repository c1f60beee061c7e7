#include "server/query/cell_scan.h"

#include "absl/strings/str_cat.h"
#include "server/query/compile.h"
#include "server/table/text.h"
#include "tests/support/tables.h"

namespace holdout {

namespace {

// Each cell must have the sums of a plain scan that has the cell's condition written out.
TEST(CellScan, GivesTheSumsOfAScanForEachCellAtEveryWidthAndLength) {
  for (const int rows : {1, 700, 9001}) {
    for (const Table& table :
         {TableOf(EveryWidthCsv(std::max(rows, 11))), TableOfEveryWidth(std::max(rows, 11))}) {
      const auto compiled = [&](const std::string& text) {
        return Must(Compile(text, {table.schema}));
      };
      const Partition partition = {compiled("uint8 != 7"),
                                   {{*table.schema.Find("int8"), {0, 5}, true},
                                    {*table.schema.Find("category"),
                                     {Fingerprint("b"), Fingerprint("absent"), Fingerprint("a")}}},
                                   true};
      std::vector<std::string> conditions;
      std::string rest = "true";
      for (const char* bin : {"int8 < 0", "int8 >= 0 and int8 < 5", "int8 >= 5"}) {
        for (const char* value : {"b", "absent", "a"}) {
          conditions.push_back(
              absl::StrCat("coalesce(", bin, " and category == '", value, "', false)"));
          rest += " and not " + conditions.back();
        }
      }
      conditions.push_back(rest);
      const std::vector<std::pair<std::string, Range>> means = {
          {"1", {0, 1}}, {"coalesce(exact, 0.3)", {-1, 1}}, {"uint16 / 7", {0, 9000}}};
      std::vector<BoundedProgram> programs;
      std::vector<BoundedProgram> written_out;
      programs.reserve(means.size());
      for (const auto& mean : means) programs.push_back({compiled(mean.first), mean.second});
      for (const std::string& condition : conditions) {
        for (const auto& mean : means)
          written_out.push_back(
              {compiled(absl::StrCat("if(uint8 != 7 and ", condition, ", ", mean.first, ", 0)")),
               mean.second});
      }
      EXPECT_EQ(Reveal(ScanCells(partition, programs, table, nullptr)),
                Reveal(Scan(written_out, table)))
          << rows;
    }
  }
}

TEST(CellScan, CountsTenThousandCells) {
  std::string csv = "a,b\n";
  std::vector<int64_t> expected(10'000);
  for (int row = 0; row < 30'000; ++row) {
    const int cell = row * 37 % 10'007 % 10'000;
    absl::StrAppend(&csv, cell / 100, ",", cell % 100, "\n");
    expected[cell] += kGrid;
  }
  Partition partition = {.axes = {{0}, {1, {}, true}}};
  for (int i = 0; i < 100; ++i) partition.axes[0].values.push_back(i);
  for (int i = 1; i < 100; ++i) partition.axes[1].values.push_back(i);
  const Table table = TableOf(csv);
  EXPECT_EQ(Reveal(ScanCells(partition, {{Must(Compile("1", {table.schema}))}}, table, nullptr)),
            expected);
}

}  // namespace

}  // namespace holdout
