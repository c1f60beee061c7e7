#include "server/table/records.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/base/status.h"
#include "server/table/text.h"

namespace holdout {

int64_t CountLineEnds(absl::string_view text) {
  int64_t count = 0;
  for (size_t first = 0; first < text.size(); first += 192) {
    uint8_t in_block = 0;  // So narrow a sum is vectorised.
    for (const char byte : text.substr(first, 192))
      in_block = static_cast<uint8_t>(in_block + (byte == '\n' ? 1 : 0));
    count += in_block;
  }
  for (size_t at = 0; (at = text.find('\r', at)) != absl::string_view::npos; ++at) {
    count += text.substr(at + 1, 1) == "\n" ? 0 : 1;
  }
  return count;
}

std::string CsvCell(absl::string_view text) {
  if (text.find_first_of(",;|\t\"\r\n") == absl::string_view::npos) return std::string(text);
  return '"' + absl::StrReplaceAll(text, {{R"(")", R"("")"}}) + '"';
}

size_t Record::Filled() const {
  return std::count_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); });
}

size_t Record::Extent() const {
  size_t extent = cells.size();
  while (extent > 0 && cells[extent - 1].empty()) --extent;
  return extent;
}

bool RecordReader::Next() {
  if (at_.offset >= text_.size() || !status_.ok()) return false;
  record_.start = at_;
  record_.cells.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  while (true) {
    SkipSpaces();
    const bool quoted = at_.offset < text_.size() && text_[at_.offset] == '"';
    if (record_.cells.empty()) record_.starts_quoted = quoted;
    const absl::string_view cell = quoted ? QuotedCell() : PlainCell();
    const bool bare =
        !cell.empty() && absl::ascii_isgraph(cell.front()) && absl::ascii_isgraph(cell.back());
    record_.cells.push_back(bare ? cell : Trim(cell));
    if (record_.cells.size() > kMaxColumns) {
      status_ = Invalid("line %d has more than the limit of %d cells.", at_.line, kMaxColumns);
    }
    if (cell.size() > kMaxCellBytes) {
      status_ = Invalid("line %d has a cell longer than the limit of %d bytes.", record_.start.line,
                        kMaxCellBytes);
    }
    if (!status_.ok()) return false;
    if (at_.offset == text_.size() || text_[at_.offset] != separator_) break;
    ++at_.offset;
  }
  if (at_.offset < text_.size()) at_.offset += text_.substr(at_.offset, 2) == "\r\n" ? 2 : 1;
  ++at_.line;
  return true;
}

bool RecordReader::MayHaveSwallowedRows() const {
  if (at_.line == record_.start.line + 1) return false;
  const absl::string_view written =
      text_.substr(record_.start.offset, at_.offset - record_.start.offset);
  // Prose has a space after its commas. They count only in a file that writes its own so too.
  const auto bare = [&](absl::string_view line) {
    size_t count = 0;
    for (size_t i = 0; i < line.size(); ++i)
      count += line[i] == separator_ && line.substr(i + 1, 1) != " " ? 1 : 0;
    return count;
  };
  const bool all_count = separator_ == '\t' || separator_ == '|' || bare(written) == 0;
  int64_t lines = 0;
  for (const absl::string_view line :
       absl::StrSplit(written, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    const size_t separators =
        all_count ? std::count(line.begin(), line.end(), separator_) : bare(line);
    if (separators + 1 < record_.cells.size()) return false;
    ++lines;
  }
  return lines > 1 && record_.cells.size() > 1;
}

bool RecordReader::AtEndOfCell() const {
  if (at_.offset == text_.size()) return true;
  const char c = text_[at_.offset];
  return c == separator_ || c == '\n' || c == '\r';
}

void RecordReader::SkipSpaces() {
  while (!AtEndOfCell() && (text_[at_.offset] == ' ' || text_[at_.offset] == '\t')) ++at_.offset;
}

absl::string_view RecordReader::PlainCell() {
  const size_t start = at_.offset;
  // Eight bytes at a time, up to the first that is the separator or a control character.
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (uint64_t word = 0; at_.offset + 8 <= text_.size(); at_.offset += 8) {
    std::memcpy(&word, text_.data() + at_.offset, 8);
    const uint64_t marked = word ^ (kOnes * static_cast<unsigned char>(separator_));
    const uint64_t found =
        (((marked - kOnes) & ~marked) | ((word - kOnes * 14) & ~word)) & (kOnes << 7);
    if (found == 0) continue;
    at_.offset += std::countr_zero(found) / 8;
    break;
  }
  while (!AtEndOfCell()) ++at_.offset;
  return text_.substr(start, at_.offset - start);
}

absl::string_view RecordReader::QuotedCell() {
  const int64_t line = at_.line;
  const size_t start = at_.offset + 1;
  size_t end = text_.find('"', start);
  bool escaped = false;
  while (end != absl::string_view::npos && text_.substr(end, 2) == R"("")") {
    escaped = true;
    end = text_.find('"', end + 2);
  }
  if (end == absl::string_view::npos) {
    status_ = Invalid("the quote that opens a cell on line %d is never closed.", line);
    open_quote_ = true;
    return {};
  }
  const absl::string_view cell = text_.substr(start, end - start);
  at_.line += CountLineEnds(cell);
  at_.offset = end + 1;
  SkipSpaces();
  if (!AtEndOfCell()) {
    status_ = Invalid(
        "the quoted cell on line %d goes on after its closing quote. Inside quotes, write a quote "
        "as two.",
        line);
  }
  return escaped ? unescaped_.emplace_back(absl::StrReplaceAll(cell, {{R"("")", R"(")"}})) : cell;
}

}  // namespace holdout
