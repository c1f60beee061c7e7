#include <random>

#include "absl/strings/str_format.h"
#include "server/privacy/grid.h"
#include "server/query/compile.h"
#include "server/query/scan.h"
#include "tests/support/tables.h"

namespace holdout {
namespace {

// A scan counts a condition in bits, while its rows' values are worked out in doubles.
void ExpectTheCountsOfDoubles(const std::vector<std::string>& texts, const Table& table) {
  std::vector<BoundedProgram> programs;
  programs.reserve(texts.size());
  for (const std::string& text : texts) programs.push_back({Must(Compile(text, {table.schema}))});
  const std::vector<int64_t> sums = Reveal(Scan(programs, table));
  for (size_t i = 0; i < texts.size(); ++i) {
    const Column values = RowValues(programs[i].program, table, nullptr);
    EXPECT_EQ(sums[i], kGrid * std::count(values.begin(), values.end(), 1)) << texts[i];
  }
}

TEST(Conditions, AComparisonWithAnyConstantIsExactInEveryWidth) {
  std::vector<std::string> texts;
  for (const char* column :
       {"bit", "two_bits", "int8", "uint8", "int16", "uint16", "int32", "exact", "wide"}) {
    for (const char* constant :
         {"0",      "-0",      "1",          "0.5",         "0.50000001", "0.49999999",
          "-1.25",  "-127",    "-128",       "127",         "255",        "255.5",
          "-32768", "65535",   "2147483647", "-2147483648", "4294967296", "4294967297",
          "1e-310", "-1e-310", "1e-40",      "-1e-40",      "1e300",      "-1e300",
          "1/0",    "-1/0",    "0/0"}) {
      for (const char* op : {"<", "<=", ">", ">=", "==", "!="})
        texts.push_back(absl::StrFormat("%s %s (%s)", column, op, constant));
    }
  }
  ExpectTheCountsOfDoubles(texts, TableOfEveryWidth(547));
}

TEST(Conditions, SumsAndLogicOnMissingValuesGiveWhatDoublesDo) {
  std::mt19937 engine(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto any = [&](const std::vector<std::string>& of) { return of[engine() % of.size()]; };
  const auto column = [&] { return any({"bit", "two_bits", "int8", "uint8", "exact", "wide"}); };
  const auto term = [&] {
    return any({"0.1 * ", "-3 * ", "0 * ", "", "int8 * "}) + column() +
           any({"", "", "", " * 0.3", " + 1"});
  };
  const std::function<std::string(int)> condition = [&](int depth) -> std::string {
    if (depth > 0 && engine() % 6 == 0) return "(not " + condition(depth - 1) + ")";
    if (depth > 0) {
      const std::string other = engine() % 3 == 0 ? column() : condition(depth - 1);
      return "(" + condition(depth - 1) + any({" and ", " or ", " == ", " != "}) + other + ")";
    }
    std::string sum = term();
    for (size_t more = engine() % 6; more > 0; --more) sum += any({" + ", " - "}) + term();
    return "(" + sum + any({" < ", " <= ", " > ", " >= ", " == ", " != "}) +
           any({"0", "0.1", "-0.2", "bit"}) + ")";
  };
  std::vector<std::string> texts(600);
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = condition(static_cast<int>(i % 3));
  ExpectTheCountsOfDoubles(texts, TableOfEveryWidth(1100));
}

}  // namespace
}  // namespace holdout
