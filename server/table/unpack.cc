#include "server/table/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/other_formats.h"

namespace holdout {
namespace {

constexpr absl::string_view kZip = "PK\x03\x04";
constexpr size_t kPieceBytes = size_t{1} << 18;

using PackedBytes = std::shared_ptr<const std::string>;

int FilterOf(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "\x1f\x8b")) return ARCHIVE_FILTER_GZIP;
  if (absl::StartsWith(bytes, "\xfd\x37zXZ")) return ARCHIVE_FILTER_XZ;
  // pzstd starts with a frame that is to be skipped.
  const bool skippable =
      bytes.size() > 4 && (bytes[0] & 0xf0) == 0x50 && bytes.substr(1, 3) == "\x2a\x4d\x18";
  if (skippable || absl::StartsWith(bytes, "\x28\xb5\x2f\xfd")) return ARCHIVE_FILTER_ZSTD;
  const bool bzip2 =
      absl::StartsWith(bytes, "BZh") && bytes.size() > 10 && bytes.substr(4, 6) == "1AY&SY";
  return bzip2 ? ARCHIVE_FILTER_BZIP2 : ARCHIVE_FILTER_NONE;
}

bool IsCompressed(absl::string_view bytes) { return FilterOf(bytes) != ARCHIVE_FILTER_NONE; }

absl::Status Damaged(const char* cause = nullptr) {
  // That is what libarchive says of any damage near the start.
  const bool helps = cause != nullptr && !absl::StrContains(cause, "Unrecognized");
  return Invalid(
      "it cannot be unpacked: it is damaged or cut short%s. Pack it again, and send that.",
      helps ? " (" + Excerpt(cause, 100) + ")" : "");
}

// A gzip file goes to zlib, because libarchive does not compare its checksums.
class Gzip {
 public:
  explicit Gzip(Pieces bytes) : bytes_(std::move(bytes)) {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  absl::StatusOr<std::string> NextPiece() {
    std::string piece(kPieceBytes, '\0');
    stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream_.avail_out = kPieceBytes;
    while (stream_.avail_out > 0) {
      if (rest_.empty()) {
        ASSIGN_OR_RETURN(held_, bytes_());
        rest_ = held_;
        if (rest_.empty() && between_members_) break;
      }
      // Zeros may pad the end, and anything else must be another member.
      if (between_members_)
        rest_.remove_prefix(std::min(rest_.find_first_not_of('\0'), rest_.size()));
      if (between_members_ && rest_.empty()) continue;
      const auto given = static_cast<uInt>(std::min(rest_.size(), kPieceBytes));
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest_.data()));
      stream_.avail_in = given;
      const int result = inflate(&stream_, Z_NO_FLUSH);
      rest_.remove_prefix(given - stream_.avail_in);
      between_members_ = result == Z_STREAM_END;
      if (between_members_) inflateReset(&stream_);
      if (result != Z_OK && !between_members_) return Damaged(stream_.msg);
    }
    piece.resize(kPieceBytes - stream_.avail_out);
    return piece;
  }

 private:
  Pieces bytes_;
  std::string held_;
  absl::string_view rest_;  // Of that.
  z_stream stream_ = {};
  bool between_members_ = false;
};

// What file managers add to an archive.
bool IsClutter(absl::string_view path) {
  const absl::string_view name = path.substr(path.rfind('/') + 1);
  return absl::StartsWith(path, "__MACOSX/") || absl::StartsWith(name, ".") || name == "Thumbs.db";
}

// Any other packing in memory, read from its start.
class Archive : public Members {
 public:
  explicit Archive(PackedBytes bytes) : bytes_(std::move(bytes)) {}

  absl::Status Open() {
    if (IsZip()) {
      // By its directory, which a zip that is cut short lacks.
      archive_read_support_format_zip_seekable(reader());
    } else {
      // Just one: left to choose, the library would unpack layer under layer, with no limit on the
      // work.
      if (archive_read_append_filter(reader(), FilterOf(*bytes_)) != ARCHIVE_OK) return Failure();
      archive_read_support_format_raw(reader());
      archive_read_support_format_empty(reader());
    }
    const bool opened =
        archive_read_open_memory(reader(), bytes_->data(), bytes_->size()) == ARCHIVE_OK;
    return opened ? absl::OkStatus() : Failure();
  }

  // The library stops in silence at a later member that it does not recognize.
  absl::StatusOr<std::string> CheckedPiece() {
    ASSIGN_OR_RETURN(std::string piece, NextPiece());
    const auto used = static_cast<size_t>(archive_filter_bytes(reader(), -1));
    if (piece.empty() && !IsZip() && bytes_->find_first_not_of('\0', used) != std::string::npos)
      return Damaged();
    return piece;
  }

 private:
  bool IsZip() const { return absl::StartsWith(*bytes_, kZip); }

  PackedBytes bytes_;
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

absl::StatusOr<Pieces> ContentOf(Pieces packed, int filter) {
  if (filter == ARCHIVE_FILTER_GZIP)
    return [gzip = std::make_shared<Gzip>(std::move(packed))] { return gzip->NextPiece(); };
  ASSIGN_OR_RETURN(std::string whole, Collect(packed));
  const auto bytes = std::make_shared<const std::string>(std::move(whole));
  if (absl::StartsWith(*bytes, kZip)) RETURN_IF_ERROR(RequireOneTable(Archive(bytes)));
  Archive source(bytes);
  RETURN_IF_ERROR(source.Open());
  ASSIGN_OR_RETURN(const std::string path, source.NextFile());
  if (path.empty()) return Invalid("it unpacks to nothing: it is empty, damaged or cut short.");
  return [source]() mutable { return source.CheckedPiece(); };
}

Pieces Limited(Pieces content, int64_t max_bytes) {
  return [content = std::move(content), max_bytes,
          size = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(std::string piece, content());
    size += std::ssize(piece);
    if (size <= max_bytes) return piece;
    return Invalid("it unpacks to more than the limit of %d bytes.", max_bytes);
  };
}

}  // namespace

Members::Members() : reader_(archive_read_new(), archive_read_free) {}

absl::Status Members::Failure() const { return Damaged(archive_error_string(reader())); }

absl::StatusOr<std::string> Members::NextFile() {
  // The library spells names in the thread's locale, and loses those that it cannot.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [before = uselocale(utf8)] { uselocale(before); };
  archive_entry* entry = nullptr;
  for (int step = 0; (step = archive_read_next_header(reader(), &entry)) != ARCHIVE_EOF;) {
    if (step < ARCHIVE_WARN) return Failure();
    if (archive_entry_is_encrypted(entry) != 0)
      return Invalid("the archive has a password. Send the file inside it.");
    // libarchive 3.6 calls a zip's zstd member truncated if it ends just where a buffer of 128 KiB
    // does. Such a member is read only up to its stated size, which leaves its checksum unread.
    const int64_t size = archive_entry_size(entry);
    const bool missed = size > 0 && size % (1 << 17) == 0 &&
                        absl::StrContains(archive_format_name(reader()), "zstd");
    left_ = missed ? size : -1;
    const char* name = archive_entry_pathname(entry);
    std::string path = name != nullptr && *name != '\0' ? name : "?";
    if (archive_entry_filetype(entry) == AE_IFREG && !IsClutter(path)) return path;
  }
  return "";
}

absl::StatusOr<std::string> Members::NextPiece() {
  if (left_ == 0) return "";
  std::string piece(std::min<size_t>(kPieceBytes, left_), '\0');
  const la_ssize_t size = archive_read_data(reader(), piece.data(), piece.size());
  if (size < 0) return Failure();
  if (left_ > 0) left_ -= size;
  piece.resize(size);
  return piece;
}

absl::StatusOr<Pieces> Unpack(Pieces bytes, int64_t max_bytes) {
  constexpr size_t kHeadBytes = 1024;
  ASSIGN_OR_RETURN(std::string head, Collect(bytes, kHeadBytes));
  if (absl::StartsWith(head, kZip) || IsCompressed(head)) {
    const int filter = FilterOf(head);
    ASSIGN_OR_RETURN(Pieces content,
                     ContentOf(Preceded(std::move(head), std::move(bytes)), filter));
    bytes = Limited(std::move(content), max_bytes);
    ASSIGN_OR_RETURN(head, Collect(bytes, kHeadBytes));
    if (IsCompressed(head) || absl::StartsWith(head, kZip))
      return Invalid("it is compressed twice. Unpack it once, and send that.");
  }
  RETURN_IF_ERROR(RefuseBinary(head));
  return Preceded(std::move(head), std::move(bytes));
}

absl::Status ForEachFileIn(
    const std::string& name, const Pieces& bytes,
    absl::FunctionRef<absl::Status(const std::string&, const Pieces&)> visit) {
  struct Source {
    const Pieces& bytes;
    absl::StatusOr<std::string> piece = "";
  } source = {bytes};
  const auto read = [](archive* /*reader*/, void* context, const void** data) -> la_ssize_t {
    Source& from = *static_cast<Source*>(context);
    from.piece = from.bytes();
    if (!from.piece.ok()) return ARCHIVE_FATAL;
    *data = from.piece->data();
    return std::ssize(*from.piece);
  };
  Members members;
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
        archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_format_zip_streamable, archive_read_support_format_tar,
        archive_read_support_format_raw, archive_read_support_format_empty})
    support(members.reader());
  const Pieces content = [&] {
    absl::StatusOr<std::string> piece = members.NextPiece();
    return source.piece.ok() ? piece : source.piece;
  };
  if (archive_read_open(members.reader(), &source, nullptr, read, nullptr) != ARCHIVE_OK)
    return source.piece.ok() ? members.Failure() : source.piece.status();
  while (true) {
    ASSIGN_OR_RETURN(const std::string path, members.NextFile());
    if (path.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(
        visit(archive_format(members.reader()) == ARCHIVE_FORMAT_RAW ? name : path, content));
  }
}

}  // namespace holdout
