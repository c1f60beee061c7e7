// A benchmark's open rows, which its owner has chosen to have scored exactly. Whatever a job says
// for free, it computes from these alone.

#pragma once

#include <optional>
#include <vector>

#include "server/metric/answers.h"
#include "server/metric/sides.h"

namespace holdout {

// The rows that one request is about. What it points to must outlive the request.
struct BenchmarkRows {
  const SecretTable* benchmark;
  std::vector<const Secret<Table>*> models = {};
  std::optional<size_t> by = {};    // The benchmark's column of segments, or else...
  const Column* own_segments = {};  // ...the analyst's.
  size_t segments = 0;              // How many it has.
};

// The split is public. Each of these throws for a table that is not a benchmark's.
RowOrder OpenRowsOf(const SecretTable& benchmark);

Side OpenSideOf(const BenchmarkRows& rows);

// The grades of the sealed rows' answers are as secret as the true answers.
Secret<Table> GradeSecretly(const SecretTable& benchmark, const std::vector<FreeAnswer>& answers,
                            Tolerance tolerance);

// The ids, any keys of clusters, and the sides. That is all that is kept of an earlier edition.
Table SplitAloneOf(const SecretTable& benchmark);

// A model's row `places[i]` becomes the row i. Where that is Ids::kNoRow it has zeros.
Secret<Table> OnOtherRows(const Secret<Table>& model, const RowOrder& places);

// These two are for a model's sender, about their own files. The first is whether two models say
// the same on these rows, and the second is `model` with these rows taken from `rest`.
bool AgreeOn(const RowOrder& rows, const Secret<Table>& first, const Secret<Table>& second);
Secret<Table> Completed(const Secret<Table>& model, const RowOrder& rows,
                        const Secret<Table>& rest);

#ifdef HOLDOUT_READS_SECRETS
Side SealedSideOf(const BenchmarkRows& rows);
#endif

}  // namespace holdout
