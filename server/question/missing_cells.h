// A mean over rows with missing cells has two readings: over the other rows, or with some value in
// their place. So an expression must say which.

#pragma once

#include "absl/status/status.h"
#include "server/question/validate.h"

namespace holdout {

// Refuses `value` if a missing cell could decide it unnoticed, on a row that `counts`. An empty
// `counts` is true on every row. It goes by what the owner has declared of the dataset, and by the
// analyst's own columns. Missing text only equals no other text, which is refused if `texts_too`.
// An error's message reads on from "Expression 1, ".
absl::Status RefuseMissingCells(const Program& value, const Program& counts, const Schema& dataset,
                                const ValidQuery& query, bool texts_too = false);

}  // namespace holdout
