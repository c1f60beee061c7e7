// Reading the file of a model. Nothing here depends on a sealed row's secret cells.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/benchmark_service.pb.h"
#include "server/access/upload.h"
#include "server/benchmark/segments.h"
#include "server/table/table.h"

namespace holdout {

struct SentModel {
  v1::Model description;  // Its input, its threshold and its runs.
  Secret<Table> cells;    // In the order of the benchmark's rows.
  std::string digest;     // Equal for two files exactly when they say the same of every row.
  std::optional<SegmentedColumn> own_segments = {};  // If `by` is the file's own column.
  bool partial = false;  // It has zeros on the rows that the file does not cover.
};

// `metrics` say whether labels, numbers or both are wanted of the file. It may cover the rows of
// `part` alone, unless that is empty. For a package's trial, `table` has only the sample's ids.
absl::StatusOr<SentModel> ReadModel(const v1::EvaluateRequest& request,
                                    const std::vector<std::string>& metrics,
                                    const UploadStream& file, const v1::Benchmark& benchmark,
                                    const SecretTable& table, const RowOrder& part,
                                    Warnings& warnings);

}  // namespace holdout
