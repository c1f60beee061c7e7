#include "client/cli/material_flags.h"

#include "client/cli/describe_competition.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {

Parameters MaterialFlags() {
  return Parameters{{"--data", "FILE", "A file for the teams to download", Parameter::kAny},
                    {"--data-checked", "",
                     "Take those files, or the features, without searching them for the solution's "
                     "targets"},
                    {"--baseline", "NAME=FILE",
                     "Predictions of your own, to show on the leaderboard", Parameter::kAny}} +
         FeatureFlags();
}

absl::StatusOr<Materials> OpenMaterials(const Invocation& call) {
  Materials materials;
  materials.checked = call.Has("--data-checked");
  ASSIGN_OR_RETURN(materials.secret, OpenFeatures(call));
  for (const std::string& path : call.Texts("--data")) {
    ASSIGN_OR_RETURN(File file, File::Open(path));
    file.progress = [name = Printable(file.options.name())](int64_t sent, int64_t total) {
      DrawProgress("of " + name, sent, total);
    };
    materials.data.push_back(std::move(file));
  }
  for (const std::string& given : call.Texts("--baseline")) {
    const size_t equals = given.find('=');
    if (equals == 0 || equals == std::string::npos)
      return BadValue("--baseline", "NAME=FILE", given);
    ASSIGN_OR_RETURN(File file, File::Open(given.substr(equals + 1)));
    materials.baselines.emplace_back(given.substr(0, equals), std::move(file));
  }
  return materials;
}

absl::Status SendMaterials(const Invocation& call, const Materials& materials,
                           google::protobuf::RepeatedPtrField<std::string>& done,
                           google::protobuf::RepeatedPtrField<std::string>& warnings) {
  const Competitions competitions(call.client());
  const std::string name = call.Text("NAME");
  ASSIGN_OR_RETURN(const v1::SetFeaturesResponse set, SendFeatures(call, materials.secret));
  warnings.MergeFrom(set.warnings());
  if (set.has_features()) *done.Add() = set.note();
  for (const auto& baseline : materials.baselines) {
    ASSIGN_OR_RETURN(const auto added,
                     competitions.AddBaseline(name, baseline.first, baseline.second));
    warnings.MergeFrom(added.warnings());
    const bool scored = added.submission().state() == v1::SUBMISSION_STATE_SCORED;
    *done.Add() = absl::StrCat(
        "The baseline ", baseline.first,
        scored ? " scores " + ScoreCell(added.submission().score()) : " waits for the scorer", ".");
  }
  for (const File& file : materials.data) {
    ASSIGN_OR_RETURN(const auto added, competitions.AddDataFile(name, file, materials.checked));
    warnings.MergeFrom(added.warnings());
    *done.Add() = absl::StrCat("Teams can download ", added.file().name(), ".");
  }
  return absl::OkStatus();
}

}  // namespace holdout::cli
