#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/v1/file.pb.h"

namespace holdout {

// A table to send: a CSV file, plain or compressed, on disk or in memory. The server does the
// parsing. Copies are cheap and share the content, and a File can be sent any number of times.
class File {
 public:
  // A regular file is streamed from disk when it is sent. A pipe is read to its end now.
  // The path "-" means standard input.
  static absl::StatusOr<File> Open(const std::string& path);

  // `name` is what messages call it.
  static File FromBytes(const std::string& name, std::string bytes);

  // Typed columns of one length, which the server need not parse. NaN and "" are missing.
  using Cells =
      std::variant<std::span<const double>, std::span<const float>, std::span<const int64_t>,
                   std::span<const bool>, std::span<const std::string>>;
  static absl::StatusOr<File> FromColumns(
      const std::string& name, const std::vector<std::pair<std::string, Cells>>& columns);

  int64_t size() const { return size_; }

  // Up to `most` bytes, from an offset no greater than the size.
  absl::StatusOr<std::string> Read(int64_t offset, int64_t most) const;

  // The same into `bytes`, whose memory is used again.
  absl::Status ReadInto(int64_t offset, int64_t most, std::string& bytes) const;

  // How the server is to read it. Only `name` is set at first, and the rest is inferred.
  v1::FileOptions options;

  // If set, called on the sending thread after each chunk.
  std::function<void(int64_t sent, int64_t total)> progress;

 private:
  File() = default;

  std::shared_ptr<const int> descriptor_;  // One of these two is set.
  std::shared_ptr<const std::string> bytes_;
  int64_t size_ = 0;
};

}  // namespace holdout
