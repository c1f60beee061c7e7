#include "server/admin/grants.h"

#include "server/access/audit.h"
#include "server/access/budget.h"
#include "server/access/catalog.h"
#include "server/admin/analysts.h"
#include "server/admin/policy.h"

namespace holdout {
namespace {

// Saves a grant's terms, unless the dataset's total would then pass its cap. The refusal relies on
// the transaction being rolled back.
absl::Status Reserve(const Context& context, Transaction& transaction, v1::Event event,
                     const DatasetRecord& dataset, int64_t analyst_id, const v1::Grant& terms) {
  ASSIGN_OR_RETURN(const v1::DatasetTotal before, TotalOf(transaction, dataset));
  RETURN_IF_ERROR(SaveGrant(transaction, analyst_id, dataset.id, terms.policy(),
                            GrantRho(terms.policy(), dataset.description.rows())));
  ASSIGN_OR_RETURN(const v1::DatasetTotal after, TotalOf(transaction, dataset));
  if (after.has_epsilon_cap() && !(after.epsilon_reserved() <= after.epsilon_cap())) {
    return Refusal(
        absl::StrFormat("This would take the total epsilon of %s from %.4g to %.4g, past "
                        "its cap of %g. Grant less, with a smaller --epsilon or fewer "
                        "--sessions.",
                        terms.dataset(), before.epsilon_reserved(), after.epsilon_reserved(),
                        after.epsilon_cap()),
        before);
  }
  v1::LedgerEntry entry = NewEntry(context, event, terms.dataset(), terms.analyst());
  *entry.mutable_policy() = terms.policy();
  return AppendToLedger(transaction, entry);
}

// Makes the grant of an AddAnalyst or AddGrant request, and describes it in the response.
template <typename Request, typename Response>
absl::Status MakeGrant(const Context& context, Transaction& transaction,
                       const AnalystRecord& analyst, const Request& request, Response& response) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, RequireDataset(transaction, request.dataset()));
  ASSIGN_OR_RETURN(const auto existing, FindGrant(transaction, analyst.id, request.dataset()));
  if (existing) {
    return absl::AlreadyExistsError(absl::StrFormat(
        "%s has a grant on %s already. `holdout grant add-sessions` gives it more sessions.",
        analyst.name, request.dataset()));
  }
  const int64_t rows = dataset.description.rows();
  v1::Grant& terms = *response.mutable_grant();
  terms.set_analyst(analyst.name);
  terms.set_dataset(request.dataset());
  ASSIGN_OR_RETURN(*terms.mutable_policy(),
                   ResolvePolicy(Inherit(dataset.requested, request.policy()), rows));
  if (terms.policy().sigma() != dataset.description.policy().sigma()) {
    for (const std::string& warning : NoiseWarnings(terms.policy(), rows)) {
      response.add_warnings(warning);
    }
  }
  return Reserve(context, transaction, v1::EVENT_GRANTED, dataset, analyst.id, terms);
}

// Runs `work` in a transaction, and puts a refusal by the dataset's cap in the ledger.
absl::Status WriteGrant(const Context& context, const std::string& dataset,
                        const std::string& analyst,
                        absl::FunctionRef<absl::Status(Transaction&)> work) {
  return NoteIfRefused(context, NewEntry(context, v1::EVENT_REFUSED, dataset, analyst),
                       context.store.Write(work));
}

}  // namespace

absl::StatusOr<v1::AddAnalystResponse> AddAnalyst(const Context& context,
                                                  const v1::AddAnalystRequest& request) {
  RETURN_IF_ERROR(CheckName("an analyst", request.name()));
  v1::AddAnalystResponse response;
  RETURN_IF_ERROR(
      WriteGrant(context, request.dataset(), request.name(), [&](Transaction& transaction) {
        ASSIGN_OR_RETURN(const auto existing, FindAnalyst(transaction, request.name()));
        if (existing) {
          return absl::AlreadyExistsError(absl::StrFormat(
              "There is an analyst %s already. `holdout grant add` gives it another dataset, and "
              "`holdout analyst replace-token` a new token.",
              request.name()));
        }
        ASSIGN_OR_RETURN(const auto analyst,
                         InsertAnalyst(transaction, request.name(), context.now()));
        ASSIGN_OR_RETURN(*response.mutable_token(), IssueToken(context, transaction, analyst));
        return MakeGrant(context, transaction, analyst, request, response);
      }));
  return response;
}

absl::StatusOr<v1::AddGrantResponse> AddGrant(const Context& context,
                                              const v1::AddGrantRequest& request) {
  v1::AddGrantResponse response;
  RETURN_IF_ERROR(
      WriteGrant(context, request.dataset(), request.analyst(), [&](Transaction& transaction) {
        ASSIGN_OR_RETURN(const auto analyst, RequireAnalystNamed(transaction, request.analyst()));
        return MakeGrant(context, transaction, analyst, request, response);
      }));
  return response;
}

absl::StatusOr<v1::AddSessionsResponse> AddSessions(const Context& context,
                                                    const v1::AddSessionsRequest& request) {
  v1::Policy added;
  added.set_sessions(request.sessions());
  RETURN_IF_ERROR(CheckPolicy(added));
  v1::AddSessionsResponse response;
  RETURN_IF_ERROR(
      WriteGrant(context, request.dataset(), request.analyst(), [&](Transaction& transaction) {
        ASSIGN_OR_RETURN(const auto analyst, RequireAnalystNamed(transaction, request.analyst()));
        ASSIGN_OR_RETURN(const DatasetRecord dataset,
                         RequireDataset(transaction, request.dataset()));
        ASSIGN_OR_RETURN(const auto grant, FindGrant(transaction, analyst.id, request.dataset()));
        if (!grant) {
          return absl::NotFoundError(
              absl::StrFormat("%s has no grant on %s. `holdout grant add` makes one.", analyst.name,
                              request.dataset()));
        }
        v1::Grant& terms = *response.mutable_grant() = grant->terms;
        terms.mutable_policy()->set_sessions(terms.policy().sessions() + request.sessions());
        RETURN_IF_ERROR(CheckPolicy(terms.policy()));
        return Reserve(context, transaction, v1::EVENT_SESSIONS_ADDED, dataset, analyst.id, terms);
      }));
  return response;
}

}  // namespace holdout
