#include "server/table/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

constexpr absl::string_view kZip = "PK\x03\x04";

int FilterOf(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "\x1f\x8b")) return ARCHIVE_FILTER_GZIP;
  if (absl::StartsWith(bytes, "\xfd\x37zXZ")) return ARCHIVE_FILTER_XZ;
  if (absl::StartsWith(bytes, "\x28\xb5\x2f\xfd")) return ARCHIVE_FILTER_ZSTD;
  const bool bzip2 =
      absl::StartsWith(bytes, "BZh") && bytes.size() > 10 && bytes.substr(4, 6) == "1AY&SY";
  return bzip2 ? ARCHIVE_FILTER_BZIP2 : ARCHIVE_FILTER_NONE;
}

bool IsCompressed(absl::string_view bytes) { return FilterOf(bytes) != ARCHIVE_FILTER_NONE; }

absl::Status NotCsv(absl::string_view format) {
  return Invalid("this is %s. Save it as CSV and send that.", format);
}

absl::Status RefuseBinary(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "PAR1\x15") ||
      (absl::StartsWith(bytes, "PAR1") && absl::EndsWith(bytes, "PAR1"))) {
    return NotCsv("a Parquet file");
  }
  if (absl::StartsWith(bytes, "\xd0\xcf\x11\xe0")) return NotCsv("an Excel workbook");
  if (absl::StartsWith(bytes, "\x93NUMPY")) return NotCsv("a NumPy array");
  if (IsCompressed(bytes)) return Invalid("it is compressed twice. Unpack it once, and send that.");
  if (absl::StartsWith(bytes, "ARROW1")) return NotCsv("an Arrow file");
  if (bytes.size() > 512 && bytes.substr(257, 5) == "ustar") {
    return Invalid("this is a tar archive. Send the CSV file inside it.");
  }
  return absl::OkStatus();
}

absl::Status Damaged(archive* reader) {
  const char* cause = archive_error_string(reader);
  return Invalid("it cannot be unpacked: %s.",
                 Excerpt(cause != nullptr ? cause : "it is damaged or cut short", 100));
}

// What file managers add to an archive.
bool IsClutter(absl::string_view path) {
  const absl::string_view name = path.substr(path.rfind('/') + 1);
  return absl::StartsWith(path, "__MACOSX/") || absl::StartsWith(name, ".") || name == "Thumbs.db";
}

// An archive in memory, read from its start.
class Archive {
 public:
  explicit Archive(std::shared_ptr<const std::string> bytes) : bytes_(std::move(bytes)) {}

  absl::Status Open() {
    if (absl::StartsWith(*bytes_, kZip)) {
      archive_read_support_format_zip(reader_.get());
    } else {
      // Just one: left to choose, the library would unpack layer under layer, with no limit on the
      // work.
      if (archive_read_append_filter(reader_.get(), FilterOf(*bytes_)) != ARCHIVE_OK)
        return Damaged(reader_.get());
      archive_read_support_format_raw(reader_.get());
    }
    const bool opened =
        archive_read_open_memory(reader_.get(), bytes_->data(), bytes_->size()) == ARCHIVE_OK;
    return opened ? absl::OkStatus() : Damaged(reader_.get());
  }

  // The path of the next file that a person put there, or "".
  absl::StatusOr<std::string> NextFile() {
    archive_entry* entry = nullptr;
    for (int step = 0; (step = archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;) {
      if (step < ARCHIVE_WARN) return Damaged(reader_.get());
      const char* name = archive_entry_pathname(entry);  // Null if the locale cannot spell it.
      std::string path = name != nullptr && *name != '\0' ? name : "?";
      if (archive_entry_filetype(entry) == AE_IFREG && !IsClutter(path)) return path;
    }
    return "";
  }

  // Of that file.
  absl::StatusOr<std::string> NextPiece() {
    std::string piece(size_t{1} << 18, '\0');
    const la_ssize_t size = archive_read_data(reader_.get(), piece.data(), piece.size());
    if (size < 0) return Damaged(reader_.get());
    piece.resize(size);
    return piece;
  }

 private:
  std::shared_ptr<const std::string> bytes_;
  std::shared_ptr<archive> reader_{archive_read_new(), archive_read_free};
};

absl::Status RequireOneTable(Archive zip) {
  RETURN_IF_ERROR(zip.Open());
  Examples files;
  while (true) {
    ASSIGN_OR_RETURN(const std::string path, zip.NextFile());
    if (path.empty()) break;
    if (path == "[Content_Types].xml" || path == "mimetype")
      return NotCsv("a spreadsheet workbook");
    files.Add([&] { return Quoted(path); });
  }
  if (files.count() <= 1) return absl::OkStatus();
  return Invalid("the archive holds %d files (%s). Send one alone.", files.count(),
                 files.ToString());
}

absl::StatusOr<Pieces> ContentOf(std::string packed, int64_t max_bytes) {
  const auto bytes = std::make_shared<const std::string>(std::move(packed));
  if (absl::StartsWith(*bytes, kZip)) RETURN_IF_ERROR(RequireOneTable(Archive(bytes)));
  Archive source(bytes);
  RETURN_IF_ERROR(source.Open());
  ASSIGN_OR_RETURN(const std::string path, source.NextFile());
  if (path.empty()) return OnePiece("");
  return [source, max_bytes, size = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(std::string piece, source.NextPiece());
    size += std::ssize(piece);
    if (size <= max_bytes) return piece;
    return Invalid("it unpacks to more than the limit of %d bytes.", max_bytes);
  };
}

}  // namespace

absl::StatusOr<Pieces> Unpack(Pieces bytes, int64_t max_bytes) {
  constexpr size_t kHeadBytes = 1024;
  ASSIGN_OR_RETURN(std::string head, Collect(bytes, kHeadBytes));
  if (absl::StartsWith(head, kZip) || IsCompressed(head)) {
    ASSIGN_OR_RETURN(std::string packed, Collect(Preceded(std::move(head), std::move(bytes))));
    ASSIGN_OR_RETURN(bytes, ContentOf(std::move(packed), max_bytes));
    ASSIGN_OR_RETURN(head, Collect(bytes, kHeadBytes));
  }
  RETURN_IF_ERROR(RefuseBinary(head));
  return Preceded(std::move(head), std::move(bytes));
}

}  // namespace holdout
