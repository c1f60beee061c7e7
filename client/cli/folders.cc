#include "client/cli/folders.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <memory>

#include "holdout/file.h"
#include "server/testset/packages.h"

namespace holdout::cli {

absl::StatusOr<std::vector<std::filesystem::path>> FilesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  uintmax_t bytes = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator each(folder, error), end;
       !error && each != end; each.increment(error)) {
    const std::string name = each->path().filename();
    if (name.starts_with('.') || name == "__pycache__") {
      each.disable_recursion_pending();
    } else if (each->is_regular_file()) {
      files.push_back(each->path().lexically_relative(folder));
      if ((bytes += each->file_size()) > kMaxPackageBytes ||
          std::ssize(files) > kMostFilesOfAPackage)
        return Invalid("%s holds more than a package may, which is 1 GiB in %d files.",
                       folder.string(), kMostFilesOfAPackage);
    } else if (each->is_symlink()) {
      return Invalid("%s is a link to something other than a file. Put a copy in its place.",
                     each->path().string());
    }
  }
  if (error) return Invalid("Cannot read %s: %s.", folder.string(), error.message());
  std::sort(files.begin(), files.end());
  return files;
}

absl::StatusOr<std::string> PackFolder(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> files, FilesIn(folder));
  std::string packed;
  const auto append = [](archive* /*writer*/, void* to, const void* bytes, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  const std::shared_ptr<archive> writer(archive_write_new(), archive_write_free);
  // This format keeps a name's bytes as they are, whatever the locale.
  bool ok = archive_write_set_format_gnutar(writer.get()) == ARCHIVE_OK &&
            archive_write_open(writer.get(), &packed, nullptr, append, nullptr) == ARCHIVE_OK;
  for (size_t i = 0; ok && i < files.size(); ++i) {
    ASSIGN_OR_RETURN(const File file, File::Open(folder / files[i]));
    ASSIGN_OR_RETURN(const std::string bytes, file.Read(0, file.size()));
    const std::shared_ptr<archive_entry> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), files[i].c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0755);
    archive_entry_set_size(entry.get(), std::ssize(bytes));
    ok = archive_write_header(writer.get(), entry.get()) == ARCHIVE_OK &&
         archive_write_data(writer.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
  }
  if (ok && archive_write_close(writer.get()) == ARCHIVE_OK) return packed;
  return Invalid("Cannot pack %s.", folder.string());
}

}  // namespace holdout::cli
