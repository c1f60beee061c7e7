#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/table/pieces.h"

namespace holdout {

// Turns a file into valid UTF-8 with no byte-order mark. With no `encoding`, ICU says whether it is
// in a form of Unicode or in Windows-1252.
class TextDecoder {
 public:
  TextDecoder(Pieces bytes, std::string encoding);

  // Adds about `size` bytes' worth, or all that is left, to `text`, which starts on this line.
  absl::Status Append(size_t size, int64_t line, std::string& text);

  bool done() const { return started_ && next_.empty(); }
  const std::string& encoding() const { return encoding_; }

 private:
  struct Converter;

  Pieces bytes_;
  std::string encoding_;  // It stays empty for as long as the file is plain ASCII.
  std::string next_;      // Read ahead, to know the end.
  bool started_ = false;
  std::shared_ptr<Converter> converter_;
};

// A whole file at once.
absl::StatusOr<std::string> ToUtf8(std::string bytes);

}  // namespace holdout
