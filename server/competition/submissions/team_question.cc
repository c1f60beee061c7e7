#include "server/competition/submissions/team_question.h"

#include "server/competition/submissions/scores.h"
#include "server/store/ledger.h"
#include "server/team_guard/team_guard.h"

namespace holdout {

absl::StatusOr<SessionRecord> TeamQuestion::FindSession(Transaction& transaction) {
  const auto once = static_cast<int>(PriceOf(entrant_.description()).once);
  sought_.first_with_means = once > 0;
  ASSIGN_OR_RETURN(entrant_, Entrant::Read(context_, transaction, entrant_.description().name(),
                                           entrant_.team.id, sought_));
  ASSIGN_OR_RETURN(SessionRecord session, TeamSession(transaction, entrant_.team.id));

  known_means_.clear();
  for (const SubmissionRecord& each : entrant_.submissions) {
    const auto& means = each.submission.means();
    if (known_means_.empty() && means.size() > once)
      known_means_.assign(means.begin(), means.begin() + once);
  }
  return session;
}

absl::StatusOr<Receipt> TeamQuestion::Ask(Caller caller, const RequestHeader& header) {
  caller.analyst_id = entrant_.team.id;
  caller.name = entrant_.team.details.name();
  caller.competition_id = entrant_.competition.id;
  return AnswerQuestion(context_, caller, header, *this);
}

absl::Status TeamQuestion::Score(Transaction& transaction, Measured measured,
                                 SubmissionRecord record, v1::LedgerEntry& entry) const {
  SetScores(entrant_.description(), entrant_.team.details, known_means_, std::move(measured),
            record, entry);
  entry.set_score(record.submission.score());
  return SaveSubmissions(transaction, entrant_.description(), {record});
}

}  // namespace holdout
