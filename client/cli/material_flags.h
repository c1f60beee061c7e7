// The data files, baselines and secret features that `competition create` and `competition update`
// take.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client/cli/feature_flags.h"
#include "client/cli/invocation.h"
#include "holdout/competitions.h"

namespace holdout::cli {

struct Materials {
  bool empty() const { return data.empty() && baselines.empty() && secret.empty(); }

  std::vector<File> data;
  bool checked = false;  // The owner vouches for the data.
  std::vector<std::pair<std::string, File>> baselines;
  SecretFeatures secret;
};

Parameters MaterialFlags();
absl::StatusOr<Materials> OpenMaterials(const Invocation& call);

// Says in `done` what it sent.
absl::Status SendMaterials(const Invocation& call, const Materials& materials,
                           google::protobuf::RepeatedPtrField<std::string>& done,
                           google::protobuf::RepeatedPtrField<std::string>& warnings);

}  // namespace holdout::cli
