#include "holdout/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

absl::Status Unreadable(const std::string& name) {
  return absl::InvalidArgumentError(
      absl::StrCat("Cannot read ", name, ": ", std::generic_category().message(errno), "."));
}

}  // namespace

absl::StatusOr<File> File::Open(const std::string& path) {
  // Opening /dev/stdin would fail on a pipe of another user's, as in a container.
  const bool input = path == "-";
  const int opened =
      input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) return Unreadable(path);
  File file;
  file.descriptor_.reset(new int(opened), [](const int* descriptor) {
    close(*descriptor);
    delete descriptor;
  });
  file.options.set_name(input ? "standard input" : std::filesystem::path(path).filename());
  struct stat facts = {};
  if (fstat(opened, &facts) != 0) return Unreadable(path);
  if (S_ISREG(facts.st_mode) && !input) {
    file.size_ = facts.st_size;
    return file;
  }
  std::string bytes;
  std::string buffer(size_t{1} << 16, '\0');
  while (const ssize_t count = read(opened, buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) return Unreadable(path);
    if (count > 0) bytes.append(buffer, 0, count);
  }
  return FromBytes(file.options.name(), std::move(bytes));
}

File File::FromBytes(const std::string& name, std::string bytes) {
  File file;
  file.options.set_name(name);
  file.size_ = std::ssize(bytes);
  file.bytes_ = std::make_shared<const std::string>(std::move(bytes));
  return file;
}

absl::StatusOr<std::string> File::Read(int64_t offset, int64_t most) const {
  const int64_t wanted = std::min(most, size_ - offset);
  if (bytes_ != nullptr) return bytes_->substr(offset, wanted);
  std::string bytes(wanted, '\0');
  const ssize_t count = pread(*descriptor_, bytes.data(), bytes.size(), offset);
  if (count < 0) return Unreadable(options.name());
  if (count == 0 && wanted > 0) {
    return absl::InvalidArgumentError(options.name() + " became shorter while it was being sent.");
  }
  bytes.resize(count);
  return bytes;
}

}  // namespace holdout
