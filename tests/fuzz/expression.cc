// Any text either compiles or is refused in valid UTF-8, and a program's sum is within its bounds.

#include <cstdlib>

#include "server/privacy/grid.h"
#include "server/query/bounds.h"
#include "server/query/compile.h"
#include "server/query/scan.h"
#include "tests/fuzz/check.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const holdout::Table table = *holdout::MakeTable(*holdout::ReadSheet(
      "x,y,b,t,odd name\n1,-2.5,true,a,0\n,inf,false,,1e308\n0,1e-310,,é,3\n", {}));
  const absl::string_view text(reinterpret_cast<const char*>(data), size);
  auto program = holdout::Compile(text, {table.schema, nullptr, 2});
  if (!holdout::fuzz::Check(program.status())) return 0;
  holdout::BoundsOf(*program, [](size_t /*column*/) { return holdout::Bounds{-1, 2}; });
  holdout::Bind(std::array{0.5, -3.0}, *program);
  const std::vector<int64_t> sums =
      Reveal(holdout::Scan({{*program, {-2, 2}}, {*program, {-2, 2}}}, table));
  if (sums[0] != sums[1] || sums[0] < 0 || sums[0] > table.rows * holdout::kGrid) std::abort();
  return 0;
}
