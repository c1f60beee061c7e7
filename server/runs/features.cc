#include "server/runs/features.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/runs/feature_files.h"
#include "server/runs/leakage.h"
#include "server/store/analysts.h"
#include "server/store/datasets.h"
#include "server/store/teams.h"
#include "server/wire/run_limits.h"

namespace holdout {
namespace {

absl::StatusOr<v1::RunLimits> WithDefaults(const v1::RunLimits& given) {
  v1::RunLimits limits = DefaultRunLimits();
  limits.MergeFrom(given);
  if (limits.runs() < 0 || limits.runs() > 10'000)
    return WrongSetting("runs", "must be from 0 to 10,000");
  if (limits.run_seconds() < 1 || limits.run_seconds() > 86'400)
    return WrongSetting("run_seconds", "must be from 1 to 86,400, which is a day");
  if (limits.run_memory() < 32'000'000 || limits.run_memory() > int64_t{1} << 44)
    return WrongSetting("run_memory", "must be from 32 MB to 16 TiB");
  if (limits.run_processes() < 8 || limits.run_processes() > 32'768)
    return WrongSetting("run_processes", "must be from 8 to 32,768");
  if (limits.run_output() < 1000 || limits.run_output() > kMaxAnalystFileBytes)
    return WrongSetting("run_output", "must be from 1 kB to 1 GiB");
  return limits;
}

// Whether the owner's own sample has the form of the new features too.
absl::StatusOr<bool> SampleStillFits(const Context& context, const TestSet& set,
                                     const v1::Features& now, const std::string& made_up) {
  if (now.sample_file() == 0 || now.made_up_sample() ||
      now.is_archive() != set.features().is_archive())
    return false;
  if (now.is_archive()) return now.ids_have_extensions() == set.features().ids_have_extensions();
  ASSIGN_OR_RETURN(const std::string header, HeaderOf(context, set, now.sample_file()));
  return absl::StartsWith(made_up, header);
}

}  // namespace

absl::StatusOr<v1::SetFeaturesResponse> SetFeatures(const Context& context, const Caller& owner,
                                                    const v1::SetFeaturesRequest& request,
                                                    Pieces bytes) {
  RETURN_IF_ERROR(WithDefaults(request.limits()).status());
  ASSIGN_OR_RETURN(std::string first, bytes());
  const bool has_file = !first.empty() || !request.file().name().empty();
  const bool is_features = has_file && !request.is_sample();
  bytes = Preceded(std::move(first), std::move(bytes));
  const auto find = [&](Transaction& transaction) {
    return (is_features ? RequireTestSet : RequireFeatures)(context, transaction, owner,
                                                            request.test_set());
  };
  ASSIGN_OR_RETURN(const TestSetPointer before, context.store.Read(find));
  const v1::Features earlier = before->facts().features.value_or(v1::Features());
  v1::Features features = earlier;
  Draft file(context.store, before->id());
  Draft sample(context.store, before->id());
  std::string sample_bytes;
  bool has_new_sample = has_file && request.is_sample();
  if (is_features) {
    if (before->facts().targets.empty())
      return Invalid("%s has no target, so there is nothing for a package to predict.",
                     request.test_set());
    ASSIGN_OR_RETURN(const std::string made_up,
                     ReadFeatures(context, owner, *before, request, bytes, file, features));
    features.set_edition(before->facts().edition);
    ASSIGN_OR_RETURN(const bool stays, SampleStillFits(context, *before, features, made_up));
    if (!stays) features.clear_sample_file();
    has_new_sample = !stays && !made_up.empty();
    features.set_made_up_sample(has_new_sample);
    if (has_new_sample) sample_bytes = made_up;
  } else if (has_new_sample) {
    ASSIGN_OR_RETURN(sample_bytes, ReadSample(context, owner, *before, request.file(), bytes));
    features.set_made_up_sample(false);
  }
  if (has_new_sample) {
    RETURN_IF_ERROR(sample.AddBytes(sample_bytes));
    features.set_sample_size(std::ssize(sample_bytes));
  }
  v1::SetFeaturesResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TestSetPointer set, find(transaction));
    if (set->id() != before->id() || set->facts().edition != before->facts().edition ||
        set->facts().features.value_or(v1::Features()).SerializeAsString() !=
            earlier.SerializeAsString())
      return absl::UnavailableError("The test set has just changed. Send the request again.");
    features.mutable_limits()->MergeFrom(request.limits());
    ASSIGN_OR_RETURN(*features.mutable_limits(), WithDefaults(features.limits()));
    ASSIGN_OR_RETURN(const int64_t file_number,
                     is_features ? file.Publish(transaction) : features.file());
    ASSIGN_OR_RETURN(const int64_t sample_number,
                     has_new_sample ? sample.Publish(transaction) : features.sample_file());
    features.set_file(file_number);
    features.set_sample_file(sample_number);
    for (const int64_t old : {earlier.file(), earlier.sample_file()}) {
      if (old != 0 && old != file_number && old != sample_number)
        RETURN_IF_ERROR(DropFile(transaction, set->id(), old));
    }
    RETURN_IF_ERROR(set->SaveFeatures(transaction, features));
    ASSIGN_OR_RETURN(const TestSetPointer after, find(transaction));
    response.set_note(NoteOnRuns(*after));
    return RecordChange(context, transaction, request.test_set(), "",
                        is_features ? "The secret features were set."
                                    : (has_file ? "The sample was set." : response.note()));
  }));
  *response.mutable_features() = features;
  if (features.made_up_sample()) {
    response.add_warnings(
        "trials run on made-up rows, so a model that refuses unknown categories will fail them. "
        "Public rows can be given as the ⟦sample⟧.");
  } else if (features.sample_file() == 0) {
    response.add_warnings(
        "no package can be sent until an archive of public files is given as the ⟦sample⟧.");
  }
  return response;
}

absl::StatusOr<v1::SetRunnerResponse> SetRunner(const Context& context, const Caller& owner,
                                                const v1::SetRunnerRequest& request) {
  RETURN_IF_ERROR(CheckName("a runner", request.name()));
  v1::SetRunnerResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TestSetPointer set,
                     RequireFeatures(context, transaction, owner, request.test_set()));
    const std::string name = kRunnerPrefix + request.name();
    ASSIGN_OR_RETURN(auto runner, FindAnalyst(transaction, name, set->id()));
    v1::Features features = set->features();
    auto& for_trials = *features.mutable_trial_runners();
    for_trials.erase(std::remove(for_trials.begin(), for_trials.end(), request.name()),
                     for_trials.end());
    if (request.trials_only() && !request.revoke()) features.add_trial_runners(request.name());
    RETURN_IF_ERROR(set->SaveFeatures(transaction, features));
    if (request.revoke()) {
      if (!runner) return NoSuch("runner", request.name(), "ListModelRuns");
      RETURN_IF_ERROR(SetTokenHash(transaction, runner->id, ""));
      return AppendToLedger(transaction,
                            NewEntry(context, v1::EVENT_TOKEN_REVOKED, request.test_set(), name));
    }
    if (!runner) {
      ASSIGN_OR_RETURN(runner, InsertAnalyst(transaction, name, context.now(), set->id()));
    }
    ASSIGN_OR_RETURN(*response.mutable_token(),
                     IssueToken(context, transaction, *runner, request.test_set()));
    return SaveRunner(transaction, set->id(), runner->id, absl::UnixEpoch(), "", "");
  }));
  return response;
}

}  // namespace holdout
