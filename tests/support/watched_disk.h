#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace holdout {

// While it lives, databases are opened on the real disk through methods that count the writes not
// yet synced, that can fail, and that can lose power.
class WatchedDisk {
 public:
  WatchedDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
    self = this;
    vfs_.zName = "watched";
    vfs_.xOpen = Open;
    sqlite3_vfs_register(&vfs_, /*makeDflt=*/1);
  }
  ~WatchedDisk() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, /*makeDflt=*/1);
  }

  int write_result = SQLITE_OK;
  int sync_result = SQLITE_OK;
  int writes = 0;
  int syncs = 0;
  std::map<sqlite3_file*, int> unsynced;

  // After this many more writes and syncs, all of them fail.
  int64_t power_for = INT64_MAX;
  bool syncs_lie = false;

  // With the database closed: puts each file back as it was at its last sync, with a random half of
  // the writes since.
  void LoseUnsynced(std::mt19937& engine) {
    for (auto& entry : images_) {
      Image& image = entry.second;
      for (const auto& write : std::exchange(image.pending, {})) {
        if (engine() % 2 == 0) continue;
        image.synced.resize(std::max(image.synced.size(), write.first + write.second.size()));
        image.synced.replace(write.first, write.second.size(), write.second);
      }
      std::ofstream(entry.first, std::ios::binary) << image.synced;
      std::filesystem::remove(entry.first + "-shm");
    }
    power_for = INT64_MAX;
  }

 private:
  struct Methods : sqlite3_io_methods {
    const sqlite3_io_methods* real;
    std::string path;
  };

  struct Image {
    std::string synced;
    std::vector<std::pair<size_t, std::string>> pending;
  };

  static Image& ImageOf(sqlite3_file* file) {
    return self->images_[static_cast<const Methods*>(file->pMethods)->path];
  }

  static const sqlite3_io_methods& Real(sqlite3_file* file) {
    return *static_cast<const Methods*>(file->pMethods)->real;
  }

  static int Open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out) {
    const int code = self->real_->xOpen(self->real_, name, file, flags, out);
    if (code != SQLITE_OK || (flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0) return code;
    Methods& methods = self->methods_[file] = {*file->pMethods, file->pMethods, name};
    methods.xWrite = Write;
    methods.xSync = Sync;
    file->pMethods = &methods;
    return code;
  }

  static int Write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (self->write_result != SQLITE_OK) return self->write_result;
    if (self->power_for-- <= 0) return SQLITE_IOERR_WRITE;
    ImageOf(file).pending.emplace_back(offset, std::string(static_cast<const char*>(bytes), size));
    ++self->writes;
    ++self->unsynced[file];
    return Real(file).xWrite(file, bytes, size, offset);
  }

  static int Sync(sqlite3_file* file, int flags) {
    if (self->sync_result != SQLITE_OK) return self->sync_result;
    if (self->power_for-- <= 0) return SQLITE_IOERR_FSYNC;
    if (self->syncs_lie) return SQLITE_OK;
    sqlite3_int64 size = 0;
    Real(file).xFileSize(file, &size);
    Image& image = ImageOf(file) = {std::string(size, '\0')};
    for (sqlite3_int64 at = 0; at < size; at += 65536) {
      Real(file).xRead(file, &image.synced[at],
                       static_cast<int>(std::min<sqlite3_int64>(65536, size - at)), at);
    }
    ++self->syncs;
    self->unsynced.erase(file);
    return Real(file).xSync(file, flags);
  }

  static inline WatchedDisk* self = nullptr;
  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  std::map<sqlite3_file*, Methods> methods_;
  std::map<std::string, Image> images_;
};

}  // namespace holdout
