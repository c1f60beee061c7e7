#include "client/runner/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "holdout/file.h"
#include "server/testset/packages.h"

namespace holdout::cli {
namespace {

constexpr const char* kWorkspacePrefix = "holdout-runner-";

// The descriptor that holds the lock, or -1.
int LockFile(const Path& path, int flags) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600);
  if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  close(file);
  return -1;
}

absl::StatusOr<Pieces> PiecesOfFile(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  return [file, offset = int64_t{0}]() mutable {
    absl::StatusOr<std::string> piece = file.Read(offset, int64_t{1} << 20);
    if (piece.ok()) offset += std::ssize(*piece);
    return piece;
  };
}

absl::Status SavePieces(const Path& path, const Pieces& content) {
  return SaveTo(path, [&](const auto& write) {
    while (true) {
      ASSIGN_OR_RETURN(const std::string piece, content());
      if (piece.empty()) return absl::OkStatus();
      write(piece);
    }
  });
}

}  // namespace

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::Make() {
  const Path temporary = std::filesystem::absolute(std::filesystem::temp_directory_path());
  for (const auto& entry : std::filesystem::directory_iterator(temporary)) {
    struct stat facts = {};
    if (!entry.path().filename().string().starts_with(kWorkspacePrefix) ||
        lstat(entry.path().c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode) ||
        facts.st_uid != geteuid())
      continue;
    // One that has no lock file yet is still being made.
    if (const int lock = LockFile(entry.path() / "lock", 0); lock >= 0)
      Workspace(entry.path(), lock);  // NOLINT(bugprone-unused-raii): it is removed at once.
  }
  std::string path = temporary / (std::string(kWorkspacePrefix) + "XXXXXX");
  const int lock = mkdtemp(path.data()) != nullptr ? LockFile(path + "/new", O_CREAT) : -1;
  if (lock < 0)
    return Invalid("Cannot make a folder in %s. Set TMPDIR to one with room for the features.",
                   temporary.string());
  std::filesystem::rename(path + "/new", path + "/lock");
  umask(022);  // A package runs as another user, who must be able to read what is inside.
  return std::make_unique<Workspace>(path, lock);
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  close(lock_);
}

Path Workspace::Emptied(const std::string& name) const {
  std::filesystem::remove_all(path_ / name);
  std::filesystem::create_directory(path_ / name);
  return path_ / name;
}

absl::Status SaveTo(const Path& path, const Fetch& download) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  RETURN_IF_ERROR(
      download([&](absl::string_view bytes) { file.write(bytes.data(), std::ssize(bytes)); }));
  return file.flush() ? absl::OkStatus()
                      : absl::InternalError("Cannot write " + path.string() + ".");
}

absl::StatusOr<std::string> UnpackPackageInto(const Path& folder, const std::string& name,
                                              const Path& packed) {
  ASSIGN_OR_RETURN(const Pieces bytes, PiecesOfFile(packed));
  return UnpackPackage(name, bytes, [&](const std::string& path, const Pieces& content) {
    RETURN_IF_ERROR(SavePieces(folder / path, content));
    chmod((folder / path).c_str(), 0755);  // An archive need not say which files are programs.
    return absl::OkStatus();
  });
}

absl::Status UnpackFeaturesInto(const Path& folder, const Path& staging, const Path& packed) {
  ASSIGN_OR_RETURN(const Pieces bytes, PiecesOfFile(packed));
  std::set<std::string> names;
  RETURN_IF_ERROR(UnpackFeatures(bytes, [&](const std::string& name, const Pieces& content) {
    names.insert(name);
    return SavePieces(staging / name, content);
  }));
  std::filesystem::create_directory(folder);
  for (const std::string& name : names) std::filesystem::copy_file(staging / name, folder / name);
  std::filesystem::remove_all(staging);
  return absl::OkStatus();
}

}  // namespace holdout::cli
