#include "server/access/upload.h"

#include "server/base/status.h"

namespace holdout {

absl::Status CheckFileSize(int64_t bytes, int64_t max_bytes) {
  return bytes <= max_bytes ? absl::OkStatus()
                            : Invalid("The file is larger than the limit of %d bytes.", max_bytes);
}

absl::StatusOr<UploadStream> OpenUpload(const AdmittedCall& admitted,
                                        const v1::FileOptions& options, Pieces pieces) {
  if (admitted.pace) pieces = admitted.pace(std::move(pieces));
  return UploadStream{
      {options, "", [admitted](int64_t bytes) { return admitted.ticket->HoldForFile(bytes); }},
      [admitted, pieces = std::move(pieces), stated = options.size(),
       received = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
        ASSIGN_OR_RETURN(std::string piece, pieces());
        received += std::ssize(piece);
        if (!piece.empty()) RETURN_IF_ERROR(admitted.ticket->Expect(std::max(stated, received)));
        return piece;
      }};
}

absl::StatusOr<Upload> OpenWhole(const AdmittedCall& admitted, const v1::FileOptions& options,
                                 Pieces pieces) {
  ASSIGN_OR_RETURN(UploadStream stream, OpenUpload(admitted, options, std::move(pieces)));
  return ReceiveUpload(std::move(stream));
}

absl::StatusOr<Pieces> OpenStream(const AdmittedCall& admitted, const v1::FileOptions& /*options*/,
                                  Pieces pieces) {
  // For the parts on their way to the store, and for the network's buffers.
  constexpr int64_t kBytesOfAStream = 32 << 20;
  RETURN_IF_ERROR(admitted.ticket->HoldForWork(kBytesOfAStream));
  return admitted.pace ? admitted.pace(std::move(pieces)) : std::move(pieces);
}

absl::StatusOr<Upload> ReceiveUpload(UploadStream stream) {
  Upload& upload = stream.upload;
  while (true) {
    ASSIGN_OR_RETURN(const std::string piece, stream.pieces());
    if (piece.empty()) return std::move(upload);
    const int64_t size =
        std::max<int64_t>(upload.options.size(), std::ssize(upload.bytes) + std::ssize(piece));
    upload.bytes.reserve(size);
    if (upload.bytes.empty()) PreferHugePages(upload.bytes.data(), size);
    upload.bytes += piece;
  }
}

absl::StatusOr<ReadOptions> ToOwnFileOptions(const Upload& upload, const std::string& id_column,
                                             int64_t rows) {
  ASSIGN_OR_RETURN(ReadOptions read, ToReadOptions(upload.options, kMaxAnalystFileBytes));
  read.hold = upload.hold;
  read.publishes_names = read.long_cells = false;
  if (read.id_column.empty()) read.id_column = id_column;
  read.expected_rows = rows;
  read.max_rows = 10 * rows + 100'000;  // Room to list the unknown ids of a wrong file.
  read.max_cells = int64_t{1} << 27;
  return read;
}

}  // namespace holdout
