#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/table/pieces.h"

struct archive;

namespace holdout {

// The files of an archive, one after another. Its owner opens `reader()` first.
class Members {
 public:
  Members();

  archive* reader() const { return reader_.get(); }

  // The path of the next file that a person put there, or "".
  absl::StatusOr<std::string> NextFile();

  // Of that file.
  absl::StatusOr<std::string> NextPiece();

  absl::Status Failure() const;

 private:
  std::shared_ptr<archive> reader_;
  int64_t left_ = -1;  // Of a file whose end the library misses.
};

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
