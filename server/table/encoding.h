#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/table/pieces.h"
#include "server/table/read_options.h"

namespace holdout {

// Turns a file into valid UTF-8 with no byte-order mark. With no `encoding`, it recognizes UTF-8,
// UTF-16 and UTF-32, and takes anything else for Windows-1252, with a warning.
class TextDecoder {
 public:
  TextDecoder(Pieces bytes, std::string encoding, Warnings& warnings);
  ~TextDecoder();

  // Adds about `size` bytes' worth, or all that is left, to `text`, which starts on this line.
  absl::Status Append(size_t size, int64_t line, std::string& text);

  bool done() const { return started_ && next_.empty(); }

 private:
  class Converter;

  absl::Status ReadBytes(size_t size, std::string& text);
  absl::Status CheckUtf8(size_t from, int64_t line, std::string& text);

  Pieces bytes_;
  std::string encoding_;  // Empty while the bytes are taken for UTF-8.
  Warnings& warnings_;
  std::string next_;  // Read ahead, to know the end.
  bool started_ = false;
  bool only_ascii_ = true;
  std::unique_ptr<Converter> converter_;
};

// A whole file at once.
absl::StatusOr<std::string> ToUtf8(std::string bytes, const std::string& encoding,
                                   Warnings& warnings);

}  // namespace holdout
