#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "holdout/v1/file.pb.h"
#include "server/access/admission.h"
#include "server/table/pieces.h"
#include "server/wire/file_options.h"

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

// A file that is still arriving.
struct UploadStream {
  Upload upload;  // With no bytes.
  Pieces pieces;
};

// The upload must outlive it.
inline UploadStream StreamOf(const Upload& upload) {
  return {{upload.options, "", upload.hold}, PiecesOf(upload.bytes)};
}

absl::StatusOr<Upload> ReceiveUpload(UploadStream stream);

// The three ways in which a job takes a file. Each counts it against the caller's memory. The first
// is for a table that is read as it arrives. The last is for a file that is stored in parts, and a
// job that makes more of it must ask its caller's `hold`.
absl::StatusOr<UploadStream> OpenUpload(const AdmittedCall& admitted,
                                        const v1::FileOptions& options, Pieces pieces);
absl::StatusOr<Upload> OpenWhole(const AdmittedCall& admitted, const v1::FileOptions& options,
                                 Pieces pieces);
absl::StatusOr<Pieces> OpenStream(const AdmittedCall& admitted, const v1::FileOptions& options,
                                  Pieces pieces);

// For an analyst's or a team's file, which must cover the `rows` ids of a dataset's `id_column`.
absl::StatusOr<ReadOptions> ToOwnFileOptions(const Upload& upload, const std::string& id_column,
                                             int64_t rows);

}  // namespace holdout
