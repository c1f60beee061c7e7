#include "server/competition/submissions/submit.h"

#include <utility>

#include "server/access/catalog.h"
#include "server/access/names.h"
#include "server/competition/owner.h"
#include "server/competition/submissions/scorer_jobs.h"
#include "server/competition/submissions/submitted_file.h"
#include "server/competition/submissions/team_question.h"
#include "server/competition/teams/teams.h"
#include "server/testset/packages.h"

namespace holdout {
namespace {

constexpr size_t kMaxDescriptionBytes = 500;

class SubmissionQuestion final : public TeamQuestion {
 public:
  SubmissionQuestion(const Context& context, const TeamSeat& seat, SubmittedFile& file)
      : TeamQuestion(context, seat.competition, seat.team, file.Sought()), file_(file) {}

  absl::StatusOr<Work> Validate(const SecretTable& /*solution*/) override {
    RETURN_IF_ERROR(file_.Accept(entrant()));
    return entrant().FindRepeat(file_.digest()) != nullptr ? Work() : WorkOn(file_.predictions());
  }

  absl::Status CheckLimits() const override { return entrant().CheckLimits(); }
  absl::Status BeforeCommit() override { return file_.FinishKeeping(); }

  absl::Status Record(Transaction& transaction, Measured measured,
                      v1::LedgerEntry& entry) const override {
    ASSIGN_OR_RETURN(SubmissionRecord record, file_.Record(transaction, entrant()));
    return Score(transaction, std::move(measured), std::move(record), entry);
  }

 private:
  SubmittedFile& file_;
};

// A baseline is added only once its file is known to be good.
absl::StatusOr<TeamSeat> SeatOfBaseline(const Context& context, const Caller& caller,
                                        const v1::SubmitRequest& request, const Upload& upload) {
  RETURN_IF_ERROR(RequireTheOwner(caller));
  Warnings unused;
  RETURN_IF_ERROR(ReadOwnersFile(context, request.competition(), upload, unused).status());
  return context.store.Write([&](Transaction& transaction) -> absl::StatusOr<TeamSeat> {
    ASSIGN_OR_RETURN(TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(seat.team, BaselineNamed(context, transaction, seat.competition,
                                              request.baseline(), request.replace()));
    return seat;
  });
}

absl::StatusOr<v1::SubmitResponse> SubmitFor(const Context& context, const Caller& caller,
                                             const TeamSeat& seat, const v1::SubmitRequest& request,
                                             UploadStream stream) {
  SubmittedFile file(context, request, std::move(stream.upload));
  RETURN_IF_ERROR(file.Receive(seat, std::move(stream.pieces)));
  if (HasAScorer(seat.competition.description.rules()))
    return QueueForTheScorer(context, caller, seat, request.request_id(), file);

  SubmissionQuestion question(context, seat, file);
  ASSIGN_OR_RETURN(const Receipt receipt, question.Ask(caller, file.header()));
  const Entrant& entrant = question.entrant();
  if (receipt.price == 0) {
    const SubmissionRecord* earlier = receipt.replayed ? entrant.FindRequest(request.request_id())
                                                       : entrant.FindRepeat(file.digest());
    if (earlier == nullptr) return DamagedStore("submission");
    return file.Reply(entrant, earlier->submission.number(), /*replayed=*/true);
  }
  const int64_t number = entrant.totals.count + 1;
  ASSIGN_OR_RETURN(const Entrant after, context.store.Read([&](Transaction& transaction) {
    return Entrant::Read(context, transaction, request.competition(), seat.team.id,
                         {.number = number});
  }));
  return file.Reply(after, number, /*replayed=*/false);
}

}  // namespace

absl::Status RequireTeam(const Caller& caller) {
  if (caller.competition_id != 0 && !caller.is_scorer) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "This needs a team's token, which ⟦AddTeams⟧ makes. The owner scores a file with "
      "⟦TestSubmission⟧.");
}

absl::StatusOr<v1::SubmitResponse> Submit(const Context& context, const Caller& caller,
                                          const v1::SubmitRequest& request, UploadStream stream) {
  if (request.description().size() > kMaxDescriptionBytes ||
      FirstInvalidUtf8(request.description())) {
    return Invalid("A description is at most %d bytes of UTF-8.", kMaxDescriptionBytes);
  }
  RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  if (!request.baseline().empty()) {
    ASSIGN_OR_RETURN(const Upload upload, ReceiveUpload(std::move(stream)));
    ASSIGN_OR_RETURN(const TeamSeat seat, SeatOfBaseline(context, caller, request, upload));
    return SubmitFor(context, caller, seat, request, StreamOf(upload));
  }
  RETURN_IF_ERROR(RequireTeam(caller));
  ASSIGN_OR_RETURN(const TeamSeat seat, context.store.Read([&](Transaction& transaction) {
    return RequireSeat(transaction, caller, request.competition());
  }));
  if (seat.competition.description.has_features() && !caller.end_run)
    return TakesOnlyPackages(request.competition());
  return SubmitFor(context, caller, seat, request, std::move(stream));
}

}  // namespace holdout
