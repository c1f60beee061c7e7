// Checks and conversions of the fields that several requests share.

#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "holdout/v1/file.pb.h"
#include "server/table/read_options.h"

namespace holdout {

// A file that came with a request.
struct Upload {
  v1::FileOptions options;
  std::string bytes;
  std::function<absl::Status(int64_t bytes)> hold = {};  // See ReadOptions.
};

// The largest files that the owner and an analyst may send, before and after unpacking.
inline constexpr int64_t kMaxDatasetBytes = int64_t{8} << 30;
inline constexpr int64_t kMaxAnalystFileBytes = int64_t{1} << 30;

absl::Status CheckFileSize(int64_t bytes, int64_t max_bytes);

absl::StatusOr<ReadOptions> ToReadOptions(const v1::FileOptions& options, int64_t max_bytes);

// For an analyst's or a team's file, which must cover the `rows` ids of a dataset's `id_column`.
absl::StatusOr<ReadOptions> ToOwnFileOptions(const Upload& upload, const std::string& id_column,
                                             int64_t rows);

// A name that passes is safe in a log, a shell, a URL and a spreadsheet.
absl::Status CheckName(absl::string_view kind, absl::string_view name);

absl::Status CheckRequestId(absl::string_view request_id);

// A page token is a position, in digits. The empty one is 0.
absl::StatusOr<int64_t> ParsePageToken(absl::string_view token);

// A page ends once it has grown past this, which keeps it under gRPC's usual limit of 4 MiB.
inline constexpr size_t kPageBytes = size_t{1} << 20;

}  // namespace holdout
