#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace holdout {

// The folder of the store and its secrets, held by one server at a time.
class StateFolder {
 public:
  // Creates the folder if need be, locks it, and makes its files private. The lock ends with the
  // object or the process, however that ends.
  static absl::StatusOr<std::unique_ptr<StateFolder>> Open(const std::filesystem::path& path);

  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  ~StateFolder();

 private:
  explicit StateFolder(int folder) : folder_(folder) {}
  int folder_;  // An open descriptor, which holds the lock.
};

// After root has run a command on the state of a service that runs as another user: the files that
// the command made become that user's.
absl::Status GiveBackToTheService(const std::filesystem::path& folder);

}  // namespace holdout
