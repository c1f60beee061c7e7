// The one path from secret rows to answers. README.md says how it keeps each of its rules.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/ledger.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/guard/owner_views.h"
#include "server/guard/work.h"
#include "server/store/sessions.h"

namespace holdout {

// What a look at the rows gave.
struct Measured {
  // One for each mean, in its own units and without its `expression`, until the corrections ran
  // out. A mechanism that reads scores gives one, whose value is a loss, with no interval. If
  // it lets that through, the scores of a competition's further metrics follow.
  std::vector<v1::Answer> answers;
  Secret<std::vector<ExactScores>> exact = {};  // Of Predictions, by each metric.
  bool stopped = false;                         // The scan was, and there are no answers.
};

// What one kind of request, such as a query or a submission, does at each step of the path. An
// object serves one request, on one thread.
class Question {
 public:
  virtual ~Question() = default;

  // Finds the caller's session, and reads whatever else the request's outcome depends on. It runs
  // at the start, and again in the commit if anything could have changed.
  virtual absl::StatusOr<SessionRecord> FindSession(Transaction& transaction) = 0;

  // Checks the request against the dataset's public facts, and says what to measure.
  virtual absl::StatusOr<Work> Validate(const SecretTable& dataset) = 0;

  // Refuses by the request's own limits. The session's budget is checked after it.
  virtual absl::Status CheckLimits() const = 0;

  // Waits for whatever the commit needs, and that could go on beside the scan. It sees no answer.
  virtual absl::Status BeforeCommit() { return absl::OkStatus(); }

  // In the commit: writes what was measured into the ledger's entry, and stores whatever else
  // follows from it. It is const, so that it can keep nothing if the commit fails.
  virtual absl::Status Record(Transaction& transaction, Measured measured,
                              v1::LedgerEntry& entry) const = 0;
};

// What the path needs to know of a request before it is validated.
struct RequestHeader {
  std::string session_key;   // The same for all of a session's requests.
  int64_t most_answers = 0;  // It decides only who waits for whom, and never what is charged.
  bool validate_only = false;
  std::string request_id;
  std::string digest;  // Tells a retry from another request with the same id.
  std::string file_name;
};

// How a request ended. A job builds its reply from this alone.
struct Receipt {
  SessionRecord session;  // After the charge.
  v1::LedgerEntry entry;  // As it was committed. It is empty if nothing was measured.
  bool replayed = false;  // An earlier request with this id committed it.
  int64_t price = 0;      // What this request was charged or, with `validate_only`, would be.
};

// UNAVAILABLE, for answers that were made under a policy which no longer holds.
absl::Status PolicyChanged();

//   validate -> admit -> scan -> release -> commit
//
// The commit checks the token, the dataset, the policy, the request id and the limits again, and
// stores the charge, the answers and the mechanism's state in one transaction. The result is OK
// only if that succeeded. A refusal goes in the ledger too. It may be called from any thread.
absl::StatusOr<Receipt> AnswerQuestion(const Context& context, const Caller& caller,
                                       const RequestHeader& header, Question& question);

// The policy under which a hosted run is answered, in a session that has `granted`.
Policy PolicyOfRun(Policy granted, const AnalystModel& model, int64_t answers, int64_t rows);

// Whether a mechanism that takes tolerances would next confirm `guess`, if the sample's mean were
// `mean`. It reads no row.
bool WouldConfirm(const Policy& policy, int64_t rows, Usage used, double mean, const Guess& guess,
                  Range range);

}  // namespace holdout
