#include "server/daemon/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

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

}  // namespace holdout
