// The secret features and the limits on runs, which the commands that make or change a benchmark or
// a competition take.

#pragma once

#include <optional>
#include <string>

#include "client/cli/invocation.h"
#include "holdout/model_runs.h"

namespace holdout::cli {

struct SecretFeatures {
  bool empty() const { return !features && !sample && request.limits().ByteSizeLong() == 0; }

  v1::SetFeaturesRequest request;
  std::optional<File> features;
  std::optional<File> sample;
};

// Without --data-checked, which a competition has already.
Parameters FeatureFlags();
Parameters RunLimitFlags();
absl::Status ReadRunLimits(const Invocation& call, v1::RunLimits& limits);
absl::StatusOr<SecretFeatures> OpenFeatures(const Invocation& call);

// Sends them to the test set NAME. The reply is empty if they are.
absl::StatusOr<v1::SetFeaturesResponse> SendFeatures(const Invocation& call,
                                                     const SecretFeatures& secret);

}  // namespace holdout::cli
