// Valgrind reports every jump and every address that depends on uninitialized memory. With the rows
// marked as such, it reports every one that depends on a row, in the code as it was compiled.

#include <valgrind/memcheck.h>

#include <cmath>

#include "server/query/cell_scan.h"
#include "server/query/compile.h"
#include "server/query/scan.h"
#include "server/table/text.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

class UnderValgrind : public testing::Test {
 protected:
  void SetUp() override {
    if (RUNNING_ON_VALGRIND == 0) GTEST_SKIP() << "ctest runs this under valgrind";
    for (Column& column : table.columns) {
      VALGRIND_MAKE_MEM_UNDEFINED(column.data(), column.size() * sizeof(double));
    }
  }

  Table table = TableOf(CustomersCsv(700));
};

TEST_F(UnderValgrind, AScanHasNoBranchOnARow) {
  std::vector<BoundedProgram> programs;
  for (const char* text :
       {"-age + id - age * id / age % id",
        "abs(age) + sign(age) + floor(age) + ceil(age) + round(age)",
        "sqrt(age) + exp(age) + log(age) + sigmoid(age) + pow(age, id)",
        "min(age, id) + max(age, id) + coalesce(age, id) + if(churned, age, id)",
        "age < id and age <= id or not churned", "plan in ('basic', 'absent') or plan != 'premium'",
        "is_missing(plan)"}) {
    programs.push_back({Must(Compile(text, {table.schema})), {}});
  }
  const auto before = VALGRIND_COUNT_ERRORS;
  EXPECT_EQ(Reveal(Scan(programs, table)).size(), programs.size());
  EXPECT_EQ(VALGRIND_COUNT_ERRORS, before);
}

TEST_F(UnderValgrind, AScanOfNarrowColumnsHasNoneEither) {
  Table narrow = TableOfEveryWidth(700);
  for (NarrowColumn& column : narrow.narrow)
    VALGRIND_MAKE_MEM_UNDEFINED(column.bytes.data(), column.bytes.size());
  std::vector<BoundedProgram> programs;
  for (const char* text :
       {"bit + two_bits + int8 + uint8 + int16 + uint16 + int32 + exact > 1",
        "int8 < 3 and uint8 == 7 or not (int16 > 0) or uint16 != 1 and int32 <= 0",
        "(0.3 * exact - int8 > 0.1) == two_bits and (exact < 1) != bit",
        "category in ('a', 'absent')", "category == other or is_missing(other)"})
    programs.push_back({Must(Compile(text, {narrow.schema})), {}});
  const auto before = VALGRIND_COUNT_ERRORS;
  for (const BoundedProgram& each : programs) EXPECT_EQ(Reveal(Scan({each}, narrow)).size(), 1);
  EXPECT_EQ(VALGRIND_COUNT_ERRORS, before);
}

TEST_F(UnderValgrind, ATableHasNoneEither) {
  const Partition partition = {
      Must(Compile("churned", {table.schema})),
      {{*table.schema.Find("age"), {30, 50}, true},
       {*table.schema.Find("plan"), {Fingerprint("basic"), Fingerprint("absent")}}},
      true};
  const auto before = VALGRIND_COUNT_ERRORS;
  EXPECT_EQ(Reveal(ScanCells(partition, {{Must(Compile("age", {table.schema})), {0, 100}}}, table,
                             nullptr))
                .size(),
            7);
  EXPECT_EQ(VALGRIND_COUNT_ERRORS, before);
}

TEST_F(UnderValgrind, ATwinOnTheCLibraryIsCaught) {
  const auto before = VALGRIND_COUNT_ERRORS;
  table.columns[1][0] = std::exp(table.columns[1][0]);
  EXPECT_GT(VALGRIND_COUNT_ERRORS, before);
}

}  // namespace
}  // namespace holdout
