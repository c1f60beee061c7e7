#pragma once

#include <sqlite3.h>

#include <map>

namespace holdout {

// While it lives, databases are opened on the real disk through methods that count the writes not
// yet synced, and that can fail.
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

 private:
  struct Methods : sqlite3_io_methods {
    const sqlite3_io_methods* real;
  };

  static const sqlite3_io_methods& Real(sqlite3_file* file) {
    return *static_cast<const Methods*>(file->pMethods)->real;
  }

  static int Open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out) {
    const int code = self->real_->xOpen(self->real_, name, file, flags, out);
    if (code != SQLITE_OK) return code;
    Methods& methods = self->methods_[file] = {*file->pMethods, file->pMethods};
    methods.xWrite = Write;
    methods.xSync = Sync;
    file->pMethods = &methods;
    return code;
  }

  static int Write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (self->write_result != SQLITE_OK) return self->write_result;
    ++self->writes;
    ++self->unsynced[file];
    return Real(file).xWrite(file, bytes, size, offset);
  }

  static int Sync(sqlite3_file* file, int flags) {
    if (self->sync_result != SQLITE_OK) return self->sync_result;
    ++self->syncs;
    self->unsynced.erase(file);
    return Real(file).xSync(file, flags);
  }

  static inline WatchedDisk* self = nullptr;
  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  std::map<sqlite3_file*, Methods> methods_;
};

}  // namespace holdout
