#include "server/testset/packages.h"

#include <filesystem>
#include <optional>
#include <set>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "server/base/wording.h"
#include "server/table/unpack.h"

namespace holdout {
namespace {

using Path = std::filesystem::path;

constexpr int64_t kMostUnpackedOfAPackage = int64_t{4} << 30;
constexpr int64_t kMostFilesOfFeatures = 5'000'000;
constexpr int64_t kMostUnpackedOfFeatures = int64_t{64} << 30;

// A link is never made, so a path without ".." stays inside.
absl::Status ForEachSafeFile(const std::string& name, const Pieces& bytes, int64_t most_files,
                             int64_t most_bytes, VisitFile visit) {
  int64_t files = 0;
  int64_t size = 0;
  return ForEachFileIn(name, bytes, [&](const std::string& written, const Pieces& content) {
    const Path path = Path(written).lexically_normal();
    const auto is_unfit = [](const Path& part) {
      return part == ".." || part.empty() || part.native().size() > 255;
    };
    if (path.is_absolute() || written.size() > 1000 || absl::c_any_of(path, is_unfit))
      return Invalid("the path %s is too long, or leads outside its folder.", Quoted(written));
    if (++files > most_files) return Invalid("it has more than %d files.", most_files);
    const Pieces counted = [&]() -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(std::string piece, content());
      if ((size += std::ssize(piece)) <= most_bytes) return piece;
      return Invalid("it unpacks to more than the limit of %d bytes.", most_bytes);
    };
    RETURN_IF_ERROR(visit(path.string(), counted));
    return Drain(counted);
  });
}

}  // namespace

absl::StatusOr<std::string> UnpackPackage(const std::string& name, const Pieces& bytes,
                                          VisitFile visit) {
  const bool is_onnx = absl::EndsWithIgnoreCase(name, ".onnx");
  const char* alone =
      is_onnx ? "model.onnx" : (absl::EndsWith(name, ".py") ? "predict.py" : "unknown");
  // By depth and kind, so that the first is the one to run.
  std::set<std::tuple<int64_t, int, std::string>> entries;
  std::set<std::string> paths;
  RETURN_IF_ERROR(ForEachSafeFile(
      alone, bytes, kMostFilesOfAPackage, kMostUnpackedOfAPackage,
      [&](const std::string& path, const Pieces& content) {
        // Sorted, whatever lies in a folder follows the folder's name and its slash.
        const auto inside = paths.lower_bound(path + "/");
        bool clashes = inside != paths.end() && absl::StartsWith(*inside, path + "/");
        for (size_t end = path.size(); end != std::string::npos; end = path.rfind('/', end - 1))
          clashes = clashes || paths.contains(path.substr(0, end));
        if (clashes) return Invalid("it uses the name %s twice.", Quoted(path));
        paths.insert(path);
        const std::string file = Path(path).filename();
        const int kind = file == "predict.py" ? 0 : (file == "predict" ? 1 : 2);
        if (kind < 2 || absl::EndsWithIgnoreCase(file, ".onnx"))
          entries.emplace(absl::c_count(path, '/'), kind, path);
        return visit(path, content);
      }));
  if (entries.empty()) {
    return Invalid(
        "it is no package. Send a folder or a zip with predict.py or an executable `predict`, or "
        "an .onnx file.");
  }
  const auto& [depth, kind, path] = *entries.begin();
  if (const auto next = std::next(entries.begin());
      next != entries.end() && std::get<0>(*next) == depth && std::get<1>(*next) == kind)
    return Invalid("either %s or %s could be the one to run. Put a predict.py above them.",
                   Quoted(path), Quoted(std::get<2>(*next)));
  return path;
}

absl::Status UnpackFeatures(const Pieces& bytes, VisitFile visit) {
  std::optional<Path> folder;
  return ForEachSafeFile("unknown", bytes, kMostFilesOfFeatures, kMostUnpackedOfFeatures,
                         [&](const std::string& path, const Pieces& content) {
                           if (!folder) folder = Path(path).parent_path();
                           if (*folder == Path(path).parent_path())
                             return visit(Path(path).filename(), content);
                           return Invalid(
                               "its files lie in several folders, such as %s and %s, whose names "
                               "could tell the labels. Put them in one.",
                               Quoted(folder->string()), Quoted(Path(path).parent_path().string()));
                         });
}

absl::Status TakesOnlyPackages(absl::string_view test_set) {
  return Invalid(
      "The features of %s are secret, so it takes no file of predictions. Send the model itself, "
      "as a package.",
      test_set);
}

std::string WithoutExtension(absl::string_view name) {
  name = absl::StripSuffix(name, ".gz");
  return std::string(name.substr(0, name.rfind('.')));
}

}  // namespace holdout
