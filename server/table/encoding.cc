#include "server/table/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/column.h"
#include "server/table/records.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// ICU also ranks the old code pages, by the letters of prose, which a table has too few of.
std::string EncodingOf(absl::string_view sample) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&error));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &error);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &error);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const char* name = ucsdet_getName(match, &error);
    // A confidence of 10 is ICU's for no evidence either way.
    if (absl::StartsWith(name, "UTF-") && ucsdet_getConfidence(match, &error) > 10) return name;
  }
  return "windows-1252";
}

}  // namespace

struct TextDecoder::Converter {
  // False at the first byte that is not valid, with what came before it in `text`.
  bool Append(absl::string_view bytes, bool last, std::string& text) {
    std::string buffer(size_t{1} << 16, '\0');
    const char* source = bytes.data();
    do {
      error = U_ZERO_ERROR;
      char* target = buffer.data();
      ucnv_convertEx(to.getAlias(), from.getAlias(), &target, buffer.data() + buffer.size(),
                     &source, bytes.data() + bytes.size(), pivot.data(), &read, &written,
                     pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/last ? 1 : 0, &error);
      text.append(buffer.data(), target);
    } while (error == U_BUFFER_OVERFLOW_ERROR);
    return U_SUCCESS(error) != 0;
  }

  UErrorCode error = U_ZERO_ERROR;
  icu::LocalUConverterPointer to{ucnv_open("UTF-8", &error)};
  icu::LocalUConverterPointer from;
  std::array<UChar, 1024> pivot = {};
  UChar* read = pivot.data();
  UChar* written = pivot.data();
};

TextDecoder::TextDecoder(Pieces bytes, std::string encoding)
    : bytes_(std::move(bytes)), encoding_(std::move(encoding)) {}

absl::Status TextDecoder::Append(size_t size, int64_t line, std::string& text) {
  const bool first = !std::exchange(started_, true);
  if (first) {
    ASSIGN_OR_RETURN(next_, bytes_());
  }
  const size_t from = text.size();
  while (!next_.empty() && text.size() - from < size) {
    if (!text.empty() && size != std::string::npos && text.capacity() < from + size) {
      text.reserve(from + size + size / 4);  // Growing by steps would touch twice the pages.
      PreferHugePages(text.data(), text.capacity());
    }
    text.capacity() < next_.size() && text.empty() ? text = std::move(next_) : text += next_;
    ASSIGN_OR_RETURN(next_, bytes_());
  }
  const absl::string_view fresh = absl::string_view(text).substr(from);
  if (encoding_.empty()) {
    if (IsAscii(fresh) && !(first && absl::StrContains(fresh.substr(0, 4), '\0')))
      return absl::OkStatus();
    // The sample starts where the encodings begin to differ.
    const size_t start =
        std::find_if_not(fresh.begin(), fresh.end(), absl::ascii_isascii) - fresh.begin();
    encoding_ = EncodingOf(fresh.substr(start == fresh.size() ? 0 : start / 4 * 4, 1 << 16));
  }
  if (converter_ == nullptr) {
    converter_ = std::make_shared<Converter>();
    UErrorCode& error = converter_->error;
    // ICU would take a name with a slash in it for the path of a table to load.
    if (ucnv_countAliases(encoding_.c_str(), &error) > 0)
      converter_->from.adoptInstead(ucnv_open(encoding_.c_str(), &error));
    if (converter_->from.isNull() != 0) {
      return Invalid("%s is not a known encoding. Try utf-8, windows-1251, shift_jis or the like.",
                     Quoted(encoding_));
    }
    ucnv_setToUCallBack(converter_->from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr,
                        nullptr, &error);
  }
  const std::string bytes(fresh);
  text.resize(from);
  if (!converter_->Append(bytes, done(), text)) {
    return Invalid("line %d is not valid %s. Name the right encoding with ⟦encoding⟧.",
                   line + CountLineEnds(text), Excerpt(encoding_));
  }
  while (first && absl::StartsWith(text, "\ufeff")) text.erase(0, 3);
  return absl::OkStatus();
}

absl::StatusOr<std::string> ToUtf8(std::string bytes) {
  std::string text;
  RETURN_IF_ERROR(TextDecoder(OnePiece(std::move(bytes)), "").Append(std::string::npos, 1, text));
  return text;
}

}  // namespace holdout
