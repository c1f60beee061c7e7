#include "server/daemon/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "server/daemon/files.h"

namespace holdout {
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

absl::Status GiveBackToTheService(const std::filesystem::path& folder) {
  struct stat service = {};
  const bool known =
      lstat((folder / "owner.token").c_str(), &service) == 0 || stat(folder.c_str(), &service) == 0;
  if (geteuid() != 0 || !known || service.st_uid == 0) return absl::OkStatus();
  for (const char* name : {"holdout.db", "holdout.db-wal", "holdout.db-shm", "holdout.db-reserve",
                           "holdout.key.next"}) {
    // The service can write in the folder, so a link must not lead to another file of root's.
    const int file = open((folder / name).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    const absl::Cleanup closer = [file] { close(file); };
    if (struct stat made = {}; fstat(file, &made) == 0 && made.st_uid == 0 && made.st_nlink == 1 &&
                               fchown(file, service.st_uid, service.st_gid) != 0)
      return Failure("give back", folder / name);
  }
  return absl::OkStatus();
}

}  // namespace holdout
