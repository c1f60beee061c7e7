#pragma once

#include <cstdint>
#include <string>

#include "holdout/v1/ledger.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/sessions.h"

namespace holdout {

// What one kind of request, such as a query or a submission, does at each step of the path.
class Question {
 public:
  virtual ~Question() = default;

  // Finds the caller's session, and reads whatever else the question's outcome depends on. It runs
  // at the start and again in the commit.
  virtual absl::StatusOr<SessionRecord> Locate(Transaction& transaction) = 0;

  // Once located: whether it depends on the session's earlier questions, and so waits for them.
  virtual bool InTurn() const = 0;

  // Checks the request. Whether it fails, and how, must depend on public facts alone.
  virtual absl::Status Validate(const Table& dataset) = 0;

  // In answers, once it is valid. A question that costs nothing goes no further. The price can
  // fall with the release, if the corrections run out.
  virtual int64_t Price() const = 0;

  // Refuses by the question's own limits. The session's budget is checked after it.
  virtual absl::Status Admit() const = 0;

  // Scans the rows and runs the mechanism. What it finds must not leave unless the path succeeds.
  virtual absl::Status Release(const Table& dataset, const v1::Policy& policy) = 0;

  // In the commit: puts the answers in the ledger's entry, and stores the mechanism's state. Each
  // answer that is a correction is charged as one.
  virtual absl::Status Record(Transaction& transaction, v1::LedgerEntry& entry) = 0;
};

struct Envelope {
  std::string session_key;  // The same for all of a session's questions.
  int64_t most_answers = 0;
  bool validate_only = false;
  std::string request_id;
  std::string digest;  // Tells a retry from another request with the same id.
  std::string file_name;
  bool in_a_group = false;  // The caller is in Store::Together, and so must not be kept waiting.
};

struct Passed {
  SessionRecord session;                   // After the charge.
  std::optional<v1::LedgerEntry> earlier;  // If the request id had been answered already.
};

// ABORTED, with nothing done, for a question that would hold up its group.
absl::Status TooSlowForAGroup();

// UNAVAILABLE, for answers that were made under a policy which no longer holds.
absl::Status PolicyChanged();

// The one path from rows to answers:
//
//   validate -> admit -> scan -> release -> commit
//
// The commit checks the token, the dataset, the policy, the request id and the limits again, and
// stores the charge, the answers and the mechanism's state in one transaction. The result is OK
// only once that is on disk. A refusal goes in the ledger too. In a group the whole path is one
// transaction, so nothing is checked twice, and the group's commit is what counts.
absl::StatusOr<Passed> Pass(const Context& context, const Caller& caller, const Envelope& envelope,
                            Question& question);

}  // namespace holdout
