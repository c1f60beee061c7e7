#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace holdout {

// The folder of the store and the owner's token, held by one server at a time.
class StateFolder {
 public:
  // Creates the folder if need be, locks it, and makes its files private. The lock ends with the
  // object or the process, however that ends.
  static absl::StatusOr<std::unique_ptr<StateFolder>> Open(const std::filesystem::path& path);

  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  ~StateFolder();

  std::filesystem::path database() const { return path_ / "holdout.db"; }
  std::filesystem::path owner_token() const { return path_ / "owner.token"; }

  // Replaces the file in one step, and syncs it.
  absl::Status WriteOwnerToken(const std::string& token) const;

 private:
  StateFolder(std::filesystem::path path, int folder) : path_(std::move(path)), folder_(folder) {}

  std::filesystem::path path_;
  int folder_;  // An open descriptor, which holds the lock.
};

}  // namespace holdout
