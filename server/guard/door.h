// The one door between secret rows and a reply. A query, a submission, a look at a benchmark and a
// rescoring each pass through it.

#pragma once

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/access/context.h"
#include "server/access/entries.h"
#include "server/access/tokens.h"
#include "server/monitor/metrics.h"
#include "server/store/sessions.h"

namespace holdout {

// What one kind of request does at each step. An object serves one request, on one thread.
template <typename Reply>
class Passage {
 public:
  // The only way to the reply. It gives one only if there was nothing to commit, or if the commit
  // is on disk. A refusal goes in the ledger.
  absl::StatusOr<Reply> Pass() && {
    const absl::Status status = AdmitComputeAndCommit();
    if (status.ok()) return TakeReply();
    const auto refusal = absl::IsResourceExhausted(status) ? EntryOfRefusal() : std::nullopt;
    return refusal ? RecordIfRefused(context_, *refusal, status) : status;
  }

 protected:
  Passage(const Context& context, const Caller& caller) : context_(context), caller_(caller) {}
  virtual ~Passage() = default;

  const Context& context() const { return context_; }
  const Caller& caller() const { return caller_; }

 private:
  absl::Status AdmitComputeAndCommit() {
    RETURN_IF_ERROR(context_.store.Read(
        [&](Transaction& transaction) { return Hold([&] { return Admit(transaction); }); }));
    ASSIGN_OR_RETURN(const std::optional<std::string> scope, Compute());
    if (!scope) return absl::OkStatus();

    // The commit trusts nothing that another transaction read.
    int64_t answers = 0;
    RETURN_IF_ERROR(context_.store.WriteWithin(*scope, [&](Transaction& transaction) {
      if (caller_.checked_in != transaction.number())
        RETURN_IF_ERROR(Authenticate(transaction, caller_.token_hash).status());
      return Hold([&] {
        RETURN_IF_ERROR(AdmitAgain(transaction));
        ASSIGN_OR_RETURN(answers, Commit(transaction));
        return caller_.end_run ? caller_.end_run(transaction) : absl::OkStatus();
      });
    }));
    context_.store.AfterCommit([answers] { CountAnswers(answers); });
    return absl::OkStatus();
  }

  // Reads what the request depends on, and refuses by public facts alone.
  virtual absl::Status Admit(Transaction& transaction) = 0;
  // Reads the secret rows, outside any transaction, and keeps what it found to itself. It returns
  // the store's scope of the commit, or nothing if the request needs none.
  virtual absl::StatusOr<std::optional<std::string>> Compute() = 0;
  virtual absl::Status AdmitAgain(Transaction& transaction) { return Admit(transaction); }
  // Stores what is released together with its charge, and returns the answers that it charged.
  virtual absl::StatusOr<int64_t> Commit(Transaction& transaction) = 0;
  virtual absl::StatusOr<Reply> TakeReply() = 0;

  // Runs the work of one transaction under any lock that the store does not have.
  virtual absl::Status Hold(absl::FunctionRef<absl::Status()> work) { return work(); }
  virtual std::optional<v1::LedgerEntry> EntryOfRefusal() const { return std::nullopt; }

  const Context& context_;
  const Caller& caller_;
};

// In the store, and in the record that was read from it.
inline absl::Status Charge(Transaction& transaction, Usage charge, SessionRecord& session) {
  session.used.answers += charge.answers;
  session.used.corrections += charge.corrections;
  return ChargeSession(transaction, session.id, charge);
}

}  // namespace holdout
