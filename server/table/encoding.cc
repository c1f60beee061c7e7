#include "server/table/encoding.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/records.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr absl::string_view kByteOrderMark = "\xef\xbb\xbf";

absl::Status NotValid(int64_t line, absl::string_view encoding) {
  return Invalid("line %d is not valid %s. Name the right encoding with ⟦encoding⟧.", line,
                 Excerpt(encoding));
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

}  // namespace

class TextDecoder::Converter {
 public:
  explicit Converter(const std::string& encoding) {
    UErrorCode error = U_ZERO_ERROR;
    to_.adoptInstead(ucnv_open("UTF-8", &error));
    // ICU would take a name with a slash in it for the path of a table to load.
    if (ucnv_countAliases(encoding.c_str(), &error) > 0)
      from_.adoptInstead(ucnv_open(encoding.c_str(), &error));
    if (known())
      ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &error);
  }

  bool known() const { return from_.isValid() != 0; }

  // False at the first byte that is not valid, with what came before it in `text`.
  bool Append(absl::string_view bytes, bool last, std::string& text) {
    std::string buffer(size_t{1} << 16, '\0');
    const char* source = bytes.data();
    UErrorCode error = U_ZERO_ERROR;
    do {
      error = U_ZERO_ERROR;
      char* target = buffer.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, buffer.data() + buffer.size(),
                     &source, bytes.data() + bytes.size(), pivot_.data(), &pivot_read_,
                     &pivot_written_, pivot_.data() + pivot_.size(), /*reset=*/0,
                     /*flush=*/last ? 1 : 0, &error);
      text.append(buffer.data(), target);
    } while (error == U_BUFFER_OVERFLOW_ERROR);
    return U_SUCCESS(error) != 0;
  }

 private:
  icu::LocalUConverterPointer to_;
  icu::LocalUConverterPointer from_;
  std::array<UChar, 1024> pivot_ = {};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

TextDecoder::TextDecoder(Pieces bytes, std::string encoding, Warnings& warnings)
    : bytes_(std::move(bytes)), encoding_(std::move(encoding)), warnings_(warnings) {}

TextDecoder::~TextDecoder() = default;

absl::Status TextDecoder::Append(size_t size, int64_t line, std::string& text) {
  const bool first = !started_;
  const size_t from = text.size();
  RETURN_IF_ERROR(ReadBytes(size, text));
  if (first && encoding_.empty()) encoding_ = UnicodeForm(text);
  if (encoding_.empty()) RETURN_IF_ERROR(CheckUtf8(from, line, text));
  if (!encoding_.empty()) {
    if (converter_ == nullptr) converter_ = std::make_unique<Converter>(encoding_);
    if (!converter_->known()) {
      return Invalid("%s is not a known encoding. Try utf-8, windows-1251, shift_jis or the like.",
                     Quoted(encoding_));
    }
    const std::string bytes = text.substr(from);
    text.resize(from);
    if (!converter_->Append(bytes, done(), text))
      return NotValid(line + CountLineEnds(text), encoding_);
  }
  while (first && absl::StartsWith(text, kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return absl::OkStatus();
}

absl::Status TextDecoder::ReadBytes(size_t size, std::string& text) {
  if (!std::exchange(started_, true)) {
    ASSIGN_OR_RETURN(next_, bytes_());
  }
  for (const size_t from = text.size(); !next_.empty() && text.size() - from < size;) {
    if (!text.empty() && size != std::string::npos && text.capacity() < from + size) {
      text.reserve(from + size + size / 4);  // Growing by steps would touch twice the pages.
      PreferHugePages(text.data(), text.capacity());
    }
    text.capacity() < next_.size() && text.empty() ? text = std::move(next_) : text += next_;
    ASSIGN_OR_RETURN(next_, bytes_());
  }
  return absl::OkStatus();
}

absl::Status TextDecoder::CheckUtf8(size_t from, int64_t line, std::string& text) {
  const absl::string_view fresh = absl::string_view(text).substr(from);
  if (IsAscii(fresh)) return absl::OkStatus();
  const std::optional<size_t> invalid = FirstInvalidUtf8(fresh);
  if (!invalid || (!done() && *invalid + 3 >= fresh.size())) {
    // What may be the start of a character waits for its rest.
    const size_t valid = invalid.value_or(fresh.size());
    only_ascii_ = only_ascii_ && IsAscii(fresh.substr(0, valid));
    next_.insert(0, text, from + valid);
    text.resize(from + valid);
    return absl::OkStatus();
  }
  line += CountLineEnds(absl::string_view(text).substr(0, from + *invalid));
  if (!only_ascii_) return NotValid(line, "UTF-8");
  if (absl::StrContains(fresh.substr(0, 4096), '\0'))
    return Invalid("this is not a text file. Save the table as CSV and send that.");
  encoding_ = "windows-1252";
  warnings_.push_back(
      absl::StrFormat("line %d is not UTF-8, so the file was read as Windows-1252. If it is in "
                      "another encoding, name that with ⟦encoding⟧.",
                      line));
  return absl::OkStatus();
}

absl::StatusOr<std::string> ToUtf8(std::string bytes, const std::string& encoding,
                                   Warnings& warnings) {
  std::string text;
  RETURN_IF_ERROR(TextDecoder(OnePiece(std::move(bytes)), encoding, warnings)
                      .Append(std::string::npos, 1, text));
  return text;
}

}  // namespace holdout
