#include "server/daemon/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

absl::Status Failure(absl::string_view action, const std::filesystem::path& path,
                     std::error_code error = {errno, std::generic_category()}) {
  return absl::FailedPreconditionError(
      absl::StrCat("Cannot ", action, " ", path.string(), ": ", error.message(), "."));
}

}  // namespace

absl::StatusOr<std::unique_ptr<StateFolder>> StateFolder::Open(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return Failure("create the state folder", path, error);
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return Failure("open the state folder", path);
  std::unique_ptr<StateFolder> state(new StateFolder(folder));

  if (flock(folder, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return Failure("lock", path);
    return absl::FailedPreconditionError(absl::StrCat("Another holdoutd is using ", path.string(),
                                                      ". Stop it, or choose another --state."));
  }
  if (access(path.c_str(), W_OK) != 0) return Failure("write in the state folder", path);
  // A folder that holds other things is not ours to close, nor is a volume that another user owns.
  // The files are private either way.
  if (std::filesystem::is_empty(path, error)) fchmod(folder, S_IRWXU);
  for (const char* name :
       {"holdout.db", "holdout.db-wal", "holdout.db-shm", "holdout.key", "owner.token"}) {
    if (fchmodat(folder, name, S_IRUSR | S_IWUSR, 0) != 0 && errno != ENOENT) {
      return Failure("make private", path / name);
    }
  }
  return state;
}

StateFolder::~StateFolder() { close(folder_); }

absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(size_t{1} << 20, '\0');
  if (!file.is_open() || file.read(text.data(), std::ssize(text)).bad())
    return Failure("read", path);
  text.resize(file.gcount());
  return text;
}

absl::Status Publish(const std::filesystem::path& draft, const std::filesystem::path& path) {
  const auto sync = [](const std::filesystem::path& what) {
    const int file = open(what.c_str(), O_RDONLY | O_CLOEXEC);
    const absl::Cleanup closer = [file] { close(file); };
    return file >= 0 && fsync(file) == 0;
  };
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
  return Publish(draft, path);
}

}  // namespace holdout
