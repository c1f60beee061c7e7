#include "server/competition/submissions/team_question.h"

#include "server/competition/certificate.h"
#include "server/store/ledger.h"

namespace holdout {

absl::StatusOr<SessionRecord> TeamQuestion::FindSession(Transaction& transaction) {
  ASSIGN_OR_RETURN(entrant_, Entrant::Read(context_, transaction, entrant_.description().name(),
                                           entrant_.team.id));
  ASSIGN_OR_RETURN(SessionRecord session, TeamSession(transaction, entrant_.team.id));
  const v1::Competition& competition = entrant_.description();
  if (competition.rules().guard() != v1::GUARD_GAUSSIAN) return session;
  const auto once = static_cast<int>(ScoringOf(competition).once());
  known_means_.clear();
  for (const SubmissionRecord& each : entrant_.submissions) {
    const auto& means = each.submission.means();
    if (known_means_.empty() && means.size() > once)
      known_means_.assign(means.begin(), means.begin() + once);
  }
  // The first release kept them only in the ledger, with the team's first submission.
  if (once == 0 || !known_means_.empty() || session.used.answers == 0 ||
      competition.solution_version() != 0)
    return session;
  ASSIGN_OR_RETURN(const auto first, AnsweredAfter(transaction, session.id, 0, /*most=*/1));
  for (int i = 0; i < once; ++i) known_means_.push_back(first.at(0).entry.answers(i).value());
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
            record.submission, entry);
  entry.set_score(record.submission.score());
  return SaveSubmissions(transaction, {record});
}

}  // namespace holdout
