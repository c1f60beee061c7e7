// From a request's metrics and segments to the items that the guard is asked for. All of it is
// computed from the open rows.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/benchmark/sentences.h"
#include "server/guard/audit.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {

// The segments that a request's `by` gives. Without one it is empty.
struct Segmenting {
  std::string by = {};
  std::vector<std::string> names = {};
  bool is_public = false;
  std::string digest = {};  // Of an analyst's own column.
};

// Null if the benchmark has no such column.
const v1::SegmentColumn* FindSegmentColumn(const v1::Benchmark& benchmark, const std::string& by);
bool IsPublic(const v1::Benchmark& benchmark, const v1::SegmentColumn& column);

// Those of the benchmark's own column `by`, which it also sets in `rows`.
absl::StatusOr<Segmenting> SegmentBy(const v1::Benchmark& benchmark, const std::string& by,
                                     BenchmarkRows& rows);

// Those that are asked for, all of which the models must suit. If none are, those of the rules that
// they suit.
absl::StatusOr<std::vector<std::string>> MetricsFor(const v1::Benchmark& benchmark,
                                                    const Names& asked,
                                                    const std::vector<const ModelRecord*>& models,
                                                    Warnings& warnings);

// What a score is kept under. `kind` tells a final or a verdict from the plain score.
std::string FigureKey(const std::string& metric, const std::string& by, const std::string& segment,
                      const std::string& kind = "");

// Each metric on all rows, and then on each segment: of one model, or of the first minus the
// second. Those that can be certified have a claim.
absl::StatusOr<std::vector<AuditItem>> ItemsFor(const v1::Benchmark& benchmark,
                                                const std::vector<const ModelRecord*>& models,
                                                const BenchmarkRows& rows,
                                                const std::vector<std::string>& metrics,
                                                const Segmenting& segmenting);

// The scores of the receipt's records from `first` on, with a reason for each that has no interval.
// Those before `first` are verdicts, and `judged` is whether one was asked for.
Scores ScoresIn(const AuditReceipt& receipt, const AuditRequest& request, size_t first, bool judged,
                Warnings& warnings);

// Tells each item on all rows of the interval that its figure has had, if any.
absl::Status RecallIntervals(Transaction& transaction, const BenchmarkRecord& benchmark,
                             std::vector<AuditItem>& items);

}  // namespace holdout
