// The archives of a model run: a package, and features that are files. The server checks them as
// they arrive, and a runner unpacks them, by the same rules.

#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/table/pieces.h"

namespace holdout {

inline constexpr int64_t kMaxPackageBytes = int64_t{1} << 30;
inline constexpr int64_t kMostFilesOfAPackage = 20'000;

// `path` is relative, and leads nowhere outside its folder. What `content` leaves unread is
// skipped.
using VisitFile = absl::FunctionRef<absl::Status(const std::string& path, const Pieces& content)>;

// Visits the plain files of the package `name`, and returns the path of the one that is run. A .py
// or an .onnx file alone is a package too.
absl::StatusOr<std::string> UnpackPackage(const std::string& name, const Pieces& bytes,
                                          VisitFile visit);

// Visits the files of an archive of features, by their names alone. They must lie in one folder,
// since a folder for each class would give the labels away.
absl::Status UnpackFeatures(const Pieces& bytes, VisitFile visit);

// The refusal of a file of predictions for a test set whose features are secret.
absl::Status TakesOnlyPackages(absl::string_view test_set);

// "7" for "7.png" and for "7.nii.gz".
std::string WithoutExtension(absl::string_view name);

}  // namespace holdout
