#include "server/runs/test_set.h"

#include "server/store/datasets.h"

namespace holdout {

absl::StatusOr<TestSetPointer> RequireTestSet(const Context& context, Transaction& transaction,
                                              const Caller& caller, const std::string& name) {
  if (caller.is_runner) {
    ASSIGN_OR_RETURN(const DatasetRecord own, DatasetById(transaction, caller.competition_id));
    return RequireTestSet(context, transaction, {.is_owner = true}, own.description.name());
  }
  for (const TestSetFinder find : context.test_sets) {
    ASSIGN_OR_RETURN(TestSetPointer set, find(transaction, caller, name));
    if (set != nullptr) return set;
  }
  if (caller.is_owner)
    return absl::NotFoundError(
        absl::StrCat("There is no benchmark or competition ", Quoted(name), "."));
  return absl::PermissionDeniedError(
      absl::StrCat("This token is for no benchmark or competition ", Quoted(name), "."));
}

absl::StatusOr<TestSetPointer> RequireFeatures(const Context& context, Transaction& transaction,
                                               const Caller& caller, const std::string& name) {
  ASSIGN_OR_RETURN(TestSetPointer set, RequireTestSet(context, transaction, caller, name));
  if (set->facts().features) return set;
  return absl::FailedPreconditionError(
      absl::StrCat(set->facts().name,
                   " has no secret features, so it takes files of predictions and runs no package. "
                   "Its owner can give it ⟦features⟧."));
}

absl::Status RequireRunnable(const TestSet& set) {
  if (set.features().edition() != set.facts().edition) {
    return absl::FailedPreconditionError(absl::StrCat(
        "The owner has not yet given ⟦features⟧ for edition ", set.facts().edition, "."));
  }
  if (set.features().sample_file() != 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "The owner has not yet given the ⟦sample⟧ that a trial needs.");
}

}  // namespace holdout
