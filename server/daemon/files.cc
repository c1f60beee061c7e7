#include "server/daemon/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace holdout {

absl::Status Failure(absl::string_view action, const std::filesystem::path& path,
                     std::error_code error) {
  return absl::FailedPreconditionError(
      absl::StrCat("Cannot ", action, " ", path.string(), ": ", error.message(), "."));
}

absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(size_t{1} << 20, '\0');
  if (!file.is_open() || file.read(text.data(), std::ssize(text)).bad())
    return Failure("read", path);
  text.resize(file.gcount());
  return text;
}

absl::Status RenameDurably(const std::filesystem::path& draft, const std::filesystem::path& path) {
  const auto sync = [](const std::filesystem::path& what) {
    const int file = open(what.c_str(), O_RDONLY | O_CLOEXEC);
    const absl::Cleanup closer = [file] { close(file); };
    return file >= 0 && fsync(file) == 0;
  };
  // Only root can give a file away, and only root's would be closed to the service.
  if (struct stat old = {}; geteuid() == 0 && lstat(path.c_str(), &old) == 0 &&
                            lchown(draft.c_str(), old.st_uid, old.st_gid) != 0)
    return Failure("keep the owner of", path);
  const bool done = sync(draft) && rename(draft.c_str(), path.c_str()) == 0 &&
                    sync(std::filesystem::absolute(path).parent_path());
  return done ? absl::OkStatus() : Failure("write", path);
}

absl::Status WriteSecret(const std::filesystem::path& path, const std::string& line) {
  const std::string draft = path.string() + ".new";
  unlink(draft.c_str());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return Failure("create", path);
  const absl::Cleanup closer = [file] { close(file); };
  const std::string text = line + "\n";
  if (write(file, text.data(), text.size()) != std::ssize(text)) return Failure("write", path);
  return RenameDurably(draft, path);
}

}  // namespace holdout
