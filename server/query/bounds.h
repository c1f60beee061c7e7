#pragma once

#include "absl/functional/function_ref.h"
#include "server/query/program.h"

namespace holdout {

// The least and greatest that a value can be where it is not missing. Either may be infinite.
struct Bounds {
  double least = 0;
  double greatest = 0;
};

// Bounds on a program's value, by interval arithmetic from those of its columns. They may be far
// too wide, and serve only for advice: the scan clamps every row regardless.
Bounds BoundsOf(const Program& program, absl::FunctionRef<Bounds(size_t column)> column_bounds);

}  // namespace holdout
