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
constexpr std::array<absl::string_view, 3> kCompressed = {"\x1f\x8b", "\xfd\x37zXZ",
                                                          "\x28\xb5\x2f\xfd"};

bool IsCompressed(absl::string_view bytes) {
  const bool bzip2 =
      absl::StartsWith(bytes, "BZh") && bytes.size() > 10 && bytes.substr(4, 6) == "1AY&SY";
  return bzip2 || std::any_of(kCompressed.begin(), kCompressed.end(), [&](absl::string_view magic) {
           return absl::StartsWith(bytes, magic);
         });
}

absl::Status NotCsv(absl::string_view format) {
  return Invalid("this is %s. Save it as CSV and send that.", format);
}

absl::Status RefuseBinary(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "PAR1") && absl::EndsWith(bytes, "PAR1")) {
    return NotCsv("a Parquet file");
  }
  if (absl::StartsWith(bytes, "\xd0\xcf\x11\xe0")) return NotCsv("an Excel workbook");
  if (absl::StartsWith(bytes, "\x93NUMPY")) return NotCsv("a NumPy array");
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

absl::StatusOr<std::string> ReadEntry(archive* reader, int64_t max_bytes) {
  std::string content;
  std::string buffer(size_t{1} << 16, '\0');
  while (true) {
    const la_ssize_t size = archive_read_data(reader, buffer.data(), buffer.size());
    if (size < 0) return Damaged(reader);
    if (size == 0) return content;
    content.append(buffer, 0, size);
    if (std::cmp_greater(content.size(), max_bytes)) {
      return Invalid("it unpacks to more than the limit of %d bytes.", max_bytes);
    }
  }
}

// What file managers add to an archive.
bool IsClutter(absl::string_view path) {
  const absl::string_view name = path.substr(path.rfind('/') + 1);
  return absl::StartsWith(path, "__MACOSX/") || absl::StartsWith(name, ".") || name == "Thumbs.db";
}

absl::StatusOr<std::string> ReadOnlyEntry(archive* reader, int64_t max_bytes) {
  std::string content;
  Examples files;
  archive_entry* entry = nullptr;
  for (int step = 0; (step = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (step < ARCHIVE_WARN) return Damaged(reader);
    const char* name = archive_entry_pathname(entry);  // Null if the locale cannot spell it.
    const absl::string_view path = name != nullptr ? name : "?";
    if (archive_entry_filetype(entry) != AE_IFREG || IsClutter(path)) continue;
    if (path == "[Content_Types].xml" || path == "mimetype")
      return NotCsv("a spreadsheet workbook");
    files.Add([&] { return Quoted(path); });
    if (files.count() == 1) {
      ASSIGN_OR_RETURN(content, ReadEntry(reader, max_bytes));
    }
  }
  if (files.count() > 1) {
    return Invalid("the archive holds %d files (%s). Send one alone.", files.count(),
                   files.ToString());
  }
  return content;
}

}  // namespace

absl::StatusOr<std::string> Unpack(std::string bytes, int64_t max_bytes) {
  const bool zip = absl::StartsWith(bytes, kZip);
  if (zip || IsCompressed(bytes)) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    if (zip) {
      archive_read_support_format_zip(reader.get());
    } else {
      // Named one by one: some other filters start external programs.
      archive_read_support_filter_gzip(reader.get());
      archive_read_support_filter_bzip2(reader.get());
      archive_read_support_filter_xz(reader.get());
      archive_read_support_filter_zstd(reader.get());
      archive_read_support_format_raw(reader.get());
      archive_read_support_format_empty(reader.get());
    }
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
      return Damaged(reader.get());
    }
    ASSIGN_OR_RETURN(std::string content, ReadOnlyEntry(reader.get(), max_bytes));
    RETURN_IF_ERROR(RefuseBinary(content));
    return content;
  }
  RETURN_IF_ERROR(RefuseBinary(bytes));
  return bytes;
}

}  // namespace holdout
