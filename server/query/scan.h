#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "server/base/range.h"
#include "server/base/secret.h"
#include "server/query/program.h"
#include "server/system/thread_pool.h"
#include "server/table/table.h"

namespace holdout {

// Refuses a range that is empty, not finite, or too narrow or wide to lay the grid over.
absl::Status CheckRange(Range range);

struct BoundedProgram {
  Program program;
  Range range;  // What a row's value is clamped to. It must have passed CheckRange.
};

// Below this many operations on cells, waking a thread takes longer than the work.
inline constexpr double kWorkToShare = 1e6;

// What a scan costs, in operations on one cell. It follows from public facts.
double WorkOf(std::span<const BoundedProgram> programs, int64_t rows);

// For each program, the sum over all rows of its value, clamped to its range and rounded to an
// integer in 0..kGrid. Missing counts as 0. Each row is treated alike wherever it stands, so the
// sums do not depend on the order of the rows or on the threads, and one row moves each by at most
// kGrid.
//
// The sums are exact, and so secret. `own` holds the analyst's columns, or is null; the tables must
// be those whose schemas the programs were compiled against.
//
// The calling thread asks `stop` after each fixed amount of work. Once that is true the scan ends,
// and its sums mean nothing.
Secret<std::vector<int64_t>> Scan(const std::vector<BoundedProgram>& programs, const Table& dataset,
                                  const Table* own = nullptr,
                                  ThreadPool& pool = ThreadPool::Shared(),
                                  const std::function<bool()>& stop = {});

// A program's value on each row, unclamped, for what the owner has chosen to have scored exactly.
Column RowValues(const Program& program, const Table& dataset, const Table* own);

}  // namespace holdout
