// A runner's folder on its own machine, and what it unpacks there.

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/runner/engine.h"

namespace holdout::cli {

// Only this user can enter it. It is removed with the object or, after a kill, by the next one.
class Workspace {
 public:
  static absl::StatusOr<std::unique_ptr<Workspace>> Make();
  Workspace(Path path, int lock) : path_(std::move(path)), lock_(lock) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  Path operator/(const std::string& name) const { return path_ / name; }
  // The folder of this name, with nothing in it.
  Path Emptied(const std::string& name) const;

 private:
  Path path_;
  int lock_;
};

using Fetch = std::function<absl::Status(const std::function<void(absl::string_view)>& write)>;
absl::Status SaveTo(const Path& path, const Fetch& download);

// Returns the path of the file to run, within `folder`.
absl::StatusOr<std::string> UnpackPackageInto(const Path& folder, const std::string& name,
                                              const Path& packed);
// The files are made in the order of their names, since that of the archive may follow the labels.
absl::Status UnpackFeaturesInto(const Path& folder, const Path& staging, const Path& packed);

}  // namespace holdout::cli
