#include "server/table/encoding.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr absl::string_view kByteOrderMark = "\xef\xbb\xbf";

int64_t LineAtEndOf(absl::string_view text) {
  return 1 + std::count(text.begin(), text.end(), '\n');
}

// The encoding that a byte-order mark names, or that a NUL in every other byte suggests, or "".
std::string UnicodeForm(absl::string_view bytes) {
  const absl::string_view start = bytes.substr(0, 64);
  UErrorCode error = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int32_t>(start.size()),
                                                   nullptr, &error);
  if (marked != nullptr && absl::StartsWith(marked, "UTF-") && !absl::EndsWith(marked, "-7")) {
    return marked;
  }
  std::array<size_t, 2> nuls = {};
  for (size_t i = 0; i < start.size(); ++i) nuls[i % 2] += start[i] == '\0' ? 1 : 0;
  if (nuls[0] == 0 && nuls[1] > start.size() / 4) return "UTF-16LE";
  if (nuls[1] == 0 && nuls[0] > start.size() / 4) return "UTF-16BE";
  return "";
}

absl::StatusOr<std::string> Convert(absl::string_view bytes, const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &error));
  // ICU would take a name with a slash in it for the path of a table to load.
  const icu::LocalUConverterPointer from(ucnv_countAliases(encoding.c_str(), &error) > 0
                                             ? ucnv_open(encoding.c_str(), &error)
                                             : nullptr);
  if (from.isNull() != 0) {
    return Invalid("%s is not a known encoding. Try utf-8, windows-1251, shift_jis or the like.",
                   Quoted(encoding));
  }
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);

  std::string text;
  std::string buffer(size_t{1} << 16, '\0');
  std::array<UChar, 1024> pivot = {};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  const char* source = bytes.data();
  do {
    error = U_ZERO_ERROR;
    char* target = buffer.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, buffer.data() + buffer.size(), &source,
                   bytes.data() + bytes.size(), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/1, &error);
    text.append(buffer.data(), target);
  } while (error == U_BUFFER_OVERFLOW_ERROR);
  if (U_FAILURE(error) != 0) {
    return Invalid("line %d is not valid %s. Name the right encoding with --encoding.",
                   LineAtEndOf(bytes.substr(0, source - bytes.data())), Excerpt(encoding));
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> ToUtf8(std::string bytes, const std::string& encoding,
                                   Warnings& warnings) {
  std::string source = encoding.empty() ? UnicodeForm(bytes) : encoding;
  if (source.empty() && !IsAscii(bytes)) {
    if (const std::optional<size_t> invalid = FirstInvalidUtf8(bytes)) {
      const absl::string_view view = bytes;
      if (absl::StrContains(view.substr(0, 4096), '\0')) {
        return Invalid("this is not a text file. Save the table as CSV and send that.");
      }
      source = "windows-1252";
      warnings.push_back(absl::StrFormat(
          "line %d is not UTF-8, so the file was read as Windows-1252. If it is in another "
          "encoding, name that with --encoding.",
          LineAtEndOf(view.substr(0, *invalid))));
    }
  }
  if (!source.empty()) {
    ASSIGN_OR_RETURN(bytes, Convert(bytes, source));
  }
  while (absl::StartsWith(bytes, kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

}  // namespace holdout
