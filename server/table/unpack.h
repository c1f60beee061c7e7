#pragma once

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/table/pieces.h"

namespace holdout {

// The content of a gzip, bzip2, xz or zstd file, or the one table in a zip archive. Any other file
// comes back as it is, except that well-known binary formats are refused by name. Damage may show
// only at a file's last piece, where its checksum is compared.
absl::StatusOr<Pieces> Unpack(Pieces bytes, int64_t max_bytes);

// Calls `visit` with the path and the content of each file in a zip or a tar archive, or of the one
// file that is compressed or plain, whose path is then `name`. It holds little of them at a time.
absl::Status ForEachFileIn(
    const std::string& name, const Pieces& bytes,
    absl::FunctionRef<absl::Status(const std::string&, const Pieces&)> visit);

}  // namespace holdout
