#include "client/cli/eval_archive.h"

#include <archive.h>

#include <algorithm>

#include "client/cli/eval_logs.h"
#include "server/base/status.h"
#include "server/table/unpack.h"

namespace holdout::cli {
namespace {

constexpr size_t kMaxMemberBytes = size_t{1} << 30;

// A zip, read from the file as it is needed.
class ZipFile : public Members {
 public:
  explicit ZipFile(const File& file) : file_(file) {}

  absl::Status Open() {
    archive_read_support_format_zip_seekable(reader());
    archive_read_set_callback_data(reader(), this);
    archive_read_set_read_callback(reader(), ReadMore);
    archive_read_set_seek_callback(reader(), Seek);
    return archive_read_open1(reader()) == ARCHIVE_OK ? absl::OkStatus() : Failure();
  }

 private:
  static la_ssize_t ReadMore(archive* /*reader*/, void* data, const void** bytes) {
    auto& self = *static_cast<ZipFile*>(data);
    absl::StatusOr<std::string> piece = self.file_.Read(self.offset_, 1 << 16);
    if (!piece.ok()) return ARCHIVE_FATAL;
    self.piece_ = *std::move(piece);
    self.offset_ += std::ssize(self.piece_);
    *bytes = self.piece_.data();
    return std::ssize(self.piece_);
  }

  static la_int64_t Seek(archive* /*reader*/, void* data, la_int64_t offset, int whence) {
    auto& self = *static_cast<ZipFile*>(data);
    const int64_t base =
        whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? self.offset_ : self.file_.size());
    return self.offset_ = std::clamp<int64_t>(base + offset, 0, self.file_.size());
  }

  const File& file_;
  int64_t offset_ = 0;
  std::string piece_;
};

}  // namespace

absl::StatusOr<bool> ReadEvalArchive(
    const File& file, absl::FunctionRef<absl::Status(const std::string&, std::string)> visit) {
  ASSIGN_OR_RETURN(const std::string start, file.Read(0, 4));
  if (start != "PK\x03\x04") return false;
  ZipFile listing(file);
  RETURN_IF_ERROR(listing.Open());
  for (std::string path; ListInMember(path) != "";) {
    ASSIGN_OR_RETURN(path, listing.NextFile());
    if (path.empty()) return false;
  }
  ZipFile zip(file);
  RETURN_IF_ERROR(zip.Open());
  while (true) {
    ASSIGN_OR_RETURN(const std::string path, zip.NextFile());
    if (path.empty()) return true;
    const std::optional<std::string> list = ListInMember(path);
    if (!list) continue;
    ASSIGN_OR_RETURN(std::string json,
                     holdout::Collect([&] { return zip.NextPiece(); }, kMaxMemberBytes));
    if (json.size() >= kMaxMemberBytes)
      return Invalid("%s is longer than the limit of 1 GiB.", path);
    if (const absl::Status status = visit(*list, std::move(json)); !status.ok())
      return Invalid("in %s, %s", path, status.message());
  }
}

}  // namespace holdout::cli
