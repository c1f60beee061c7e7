#include "client/cli/feature_flags.h"

#include <cmath>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

absl::Status WithSize(const Invocation& call, const std::string& flag,
                      absl::FunctionRef<void(int64_t)> use) {
  if (!call.Has(flag)) return absl::OkStatus();
  static const std::regex size(R"(([0-9.]+) ?(?:([kmgt])(i?))?b?)", std::regex::icase);
  const std::string typed = call.Text(flag);
  std::smatch parts;
  double bytes = 0;
  if (std::regex_match(typed, parts, size) && absl::SimpleAtod(parts.str(1), &bytes)) {
    const size_t power =
        parts[2].matched ? std::string("kmgt").find(absl::ascii_tolower(parts.str(2)[0])) + 1 : 0;
    bytes *= std::pow(parts.length(3) > 0 ? 1024 : 1000, power);
  }
  if (!(bytes >= 1 && bytes < 0x1p60))
    return BadValue(flag, "a size, such as 500MB or 2GiB", typed);
  use(static_cast<int64_t>(bytes));
  return absl::OkStatus();
}

}  // namespace

Parameters RunLimitFlags() {
  return {{"--run-seconds", "SECONDS", "The time that a run may take. Default: 600"},
          {"--run-memory", "SIZE", "The memory that a run may take. Default: 2GB"},
          {"--run-processes", "N", "The processes and threads that a run may have. Default: 256"},
          {"--run-output", "SIZE", "The size of the file that a run may write. Default: 256MB"}};
}

Parameters FeatureFlags() {
  return Parameters{{"--features", "FILE",
                     "Keep these secret, and take models in place of predictions: a table with the "
                     "same ids, or an archive with a file for each id"},
                    {"--sample", "FILE",
                     "Public rows in the form of the features, for trials. Default: made up"},
                    {"--runs", "N", "The real runs that each submitter has. Default: 20"}} +
         RunLimitFlags();
}

absl::Status ReadRunLimits(const Invocation& call, v1::RunLimits& limits) {
  RETURN_IF_ERROR(call.Fill(limits, {"run_memory", "run_output"}));
  RETURN_IF_ERROR(
      WithSize(call, "--run-memory", [&](int64_t bytes) { limits.set_run_memory(bytes); }));
  return WithSize(call, "--run-output", [&](int64_t bytes) { limits.set_run_output(bytes); });
}

absl::StatusOr<SecretFeatures> OpenFeatures(const Invocation& call) {
  SecretFeatures secret;
  RETURN_IF_ERROR(ReadRunLimits(call, *secret.request.mutable_limits()));
  secret.request.set_data_checked(call.Has("--data-checked"));
  for (const auto& [flag, file] :
       {std::pair("--features", &secret.features), std::pair("--sample", &secret.sample)}) {
    if (!call.Has(flag)) continue;
    ASSIGN_OR_RETURN(*file, File::Open(call.Text(flag)));
    (*file)->options.set_name(Printable((*file)->options.name()));
    (*file)->progress = [name = (*file)->options.name()](int64_t sent, int64_t total) {
      DrawProgress("of " + name, sent, total);
    };
  }
  return secret;
}

absl::StatusOr<v1::SetFeaturesResponse> SendFeatures(const Invocation& call,
                                                     const SecretFeatures& secret) {
  if (secret.empty()) return v1::SetFeaturesResponse();
  const ModelRuns runs(call.client(), call.Text("NAME"));
  v1::SetFeaturesRequest request = secret.request;
  if (!secret.sample)
    return runs.SetFeatures(request, secret.features ? &*secret.features : nullptr);
  if (secret.features) RETURN_IF_ERROR(runs.SetFeatures(request, &*secret.features).status());
  request.set_is_sample(true);
  return runs.SetFeatures(request, &*secret.sample);
}

}  // namespace holdout::cli
