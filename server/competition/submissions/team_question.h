// What the guard needs to know of a team, whether its predictions come from itself or its scorer.

#pragma once

#include <string>
#include <vector>

#include "server/competition/submissions/entrant.h"
#include "server/guard/path.h"

namespace holdout {

class TeamQuestion : public Question {
 public:
  absl::StatusOr<SessionRecord> FindSession(Transaction& transaction) final;

  // Takes it down the guard's path, with the caller's token but in the team's name.
  absl::StatusOr<Receipt> Ask(Caller caller, const RequestHeader& header);

  // As it was last found.
  const Entrant& entrant() const { return entrant_; }

 protected:
  TeamQuestion(const Context& context, const CompetitionRecord& competition, const TeamRecord& team,
               SoughtSubmissions sought)
      : context_(context), sought_(std::move(sought)), entrant_{competition, team} {}

  Work WorkOn(const Table& predictions) const {
    return Predictions{&predictions, known_means_.size()};
  }

  // Gives the record its scores, and stores it.
  absl::Status Score(Transaction& transaction, Measured measured, SubmissionRecord record,
                     v1::LedgerEntry& entry) const;

 private:
  const Context& context_;
  SoughtSubmissions sought_;
  Entrant entrant_;
  std::vector<double> known_means_;  // Those of the targets alone, if the team has had them.
};

}  // namespace holdout
