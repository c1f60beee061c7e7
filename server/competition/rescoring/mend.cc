#include "server/competition/rescoring/mend.h"

#include "server/access/catalog.h"
#include "server/competition/solution/solution.h"
#include "server/competition/solution/solution_checks.h"
#include "server/guard/owner_views.h"
#include "server/question/digest.h"
#include "server/store/drafts.h"
#include "server/store/rescorings.h"
#include "server/store/tables.h"

namespace holdout {
namespace {

absl::Status RequireSameIds(const std::string& file, const Ids& mended, const Ids& present) {
  if (mended.all() == present.all()) return absl::OkStatus();
  const auto lacking = [](const Ids& ids, const Ids& among) {
    Examples lacked;
    for (size_t row = 0; row < ids.all().size(); ++row) {
      const std::optional<size_t> found = among.Find(ids.all()[row]);
      if (!found || among.all()[*found] != ids.all()[row])
        lacked.Add([&] { return Quoted(ids.all()[row]); });
    }
    return lacked.empty() ? "none" : lacked.ToString();
  };
  return Invalid(
      "%s: a mended solution must have the same ids, spelled the same. Missing: %s. New: %s. To "
      "drop a row, give it the usage Ignored.",
      file, lacking(present, mended), lacking(mended, present));
}

// `facts` starts as the competition, and gets the mended solution's counts of rows.
absl::StatusOr<Table> ReadMended(const Context& context, const Caller& caller, int64_t id,
                                 Upload upload, v1::Competition& facts, Warnings& warnings) {
  const v1::Competition before = facts;
  const std::string name =
      Excerpt(upload.options.name().empty() ? "The file" : upload.options.name(), 100);
  ASSIGN_OR_RETURN(const auto present, context.tables.Get(id, before.solution_version()));
  ASSIGN_OR_RETURN(Table mended, ReadMendedSolution(std::move(upload), facts, warnings));
  RETURN_IF_ERROR(RequireSameIds(name, *mended.ids, *present->ids));
  if (facts.rules().usage_column().empty()) {
    ASSIGN_OR_RETURN(const Table* solution, SolutionForTheOwner(caller, *present));
    mended.columns.back() = solution->columns.back();
    facts.set_public_rows(before.public_rows());
    facts.set_private_rows(before.private_rows());
  }
  if (GuardOf(before.rules()).AddsNoise() && facts.public_rows() != before.public_rows()) {
    return Invalid("%s: the noise was set for %d Public rows, and it has %d. Keep their number.",
                   name, before.public_rows(), facts.public_rows());
  }
  if (facts.prediction_type() != before.prediction_type() || facts.one_hot() != before.one_hot())
    return Invalid("%s: its target is of another kind than the present solution's.", name);
  RETURN_IF_ERROR(TrySolution(facts, mended).status());
  return mended;
}

}  // namespace

absl::StatusOr<v1::MendSolutionResponse> MendSolution(const Context& context, const Caller& caller,
                                                      const v1::MendSolutionRequest& request,
                                                      Upload upload) {
  CompetitionRecord record;
  std::optional<RescoringRecord> earlier;
  const auto read = [&](Transaction& transaction) {
    ASSIGN_OR_RETURN(record, RequireCompetition(transaction, request.competition()));
    ASSIGN_OR_RETURN(earlier, FindRescoring(transaction, record.id));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(context.store.Read(read));
  std::optional<Upload> sent = std::move(upload);
  RequestDigest digest;
  digest.Add(sent);
  RescoringRecord rescoring = {.digest = digest.Finish(), .facts = record.description};
  Warnings warnings;
  const int64_t id = record.id;
  ASSIGN_OR_RETURN(const Table mended,
                   ReadMended(context, caller, id, *std::move(sent), rescoring.facts, warnings));
  v1::MendSolutionResponse response;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  if (earlier && earlier->digest == rescoring.digest) {
    response.set_solution_version(earlier->version);
    return response;
  }
  rescoring.table = DescribeTable(mended);
  rescoring.table.set_name(request.competition());
  Draft draft(context.store, id);
  RETURN_IF_ERROR(draft.AddTable(mended));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(read(transaction));
    if (record.id != id) return DatasetDeleted();
    if (earlier && earlier->version != record.description.solution_version())
      RETURN_IF_ERROR(DropFile(transaction, id, earlier->version));
    RETURN_IF_ERROR(ClearRemeasured(transaction, id));
    ASSIGN_OR_RETURN(rescoring.version, draft.Publish(transaction));
    return SaveRescoring(transaction, id, rescoring);
  }));
  response.set_solution_version(rescoring.version);
  return response;
}

}  // namespace holdout
