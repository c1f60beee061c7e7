#include "server/guard/audit.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "server/access/entries.h"
#include "server/guard/door.h"
#include "server/metric/open_score.h"
#include "server/monitor/metrics.h"
#include "server/store/datasets.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

// A move that no reader could see is not called a surprise, and the interval takes in the value.
void SetInterval(const FigureClaim& claim, const Released& released,
                 const std::optional<OpenScore>& final, v1::Score& score) {
  const double moved = claim.InFiguresUnits(released.value);
  score.set_surprise(released.finding.kind == Finding::Kind::kSurprise &&
                     std::abs(moved - score.value()) >
                         1e-3 * std::max(std::abs(moved), std::abs(score.value())));
  if (score.surprise() || score.final()) score.set_value(final ? final->value : moved);
  if (final && final->uncapped) score.set_uncapped(*final->uncapped);
  const Range interval =
      Within(*released.interval + Range{-claim.slack(), claim.slack()}, claim.open().Limits());
  score.set_lower(std::min(claim.InFiguresUnits(interval.low), score.value()));
  score.set_upper(std::max(claim.InFiguresUnits(interval.high), score.value()));
}

class AuditRun final : public Passage<AuditReceipt> {
 public:
  AuditRun(const Context& context, const Caller& caller, const AuditRequest& request)
      : Passage(context, caller),
        request_(request),
        claims_(request.items.size()),
        finals_(request.items.size()) {}

 private:
  absl::Status Hold(absl::FunctionRef<absl::Status()> work) override {
    return remembered_.Within(work);
  }

  absl::StatusOr<std::optional<std::string>> Compute() override {
    if (wanted_.empty() && recalled_.empty() && !request_.store_model) return std::nullopt;
    SumSealedRows();
    if (request_.before_commit) RETURN_IF_ERROR(request_.before_commit());
    return DatasetScope(request_.benchmark.purse_id);
  }

  absl::StatusOr<AuditReceipt> TakeReply() override { return std::move(receipt_); }

  std::optional<v1::LedgerEntry> EntryOfRefusal() const override {
    return NewEntry(context(), v1::EVENT_REFUSED, request_.benchmark.description.name(),
                    caller().name);
  }

  // Finds the items that still want a look, and refuses if the caller may take none. Replies are
  // never removed, so a second call finds no item that the first did not.
  absl::Status Admit(Transaction& transaction) override {
    const BenchmarkRecord& benchmark = request_.benchmark;
    ASSIGN_OR_RETURN(BenchmarkAccess access,
                     RequireBenchmark(transaction, caller(), benchmark.description.name()));
    if (access.benchmark.id != benchmark.id) return DatasetDeleted();
    if (request_.final && !caller().is_owner)
      return absl::PermissionDeniedError("Only the owner may run the final.");
    receipt_ = {.grant = std::move(access.grant)};
    wanted_.clear();
    fresh_.clear();
    recalled_.clear();
    for (size_t i = 0; i < request_.items.size(); ++i) {
      const AuditItem& item = request_.items[i];
      ASSIGN_OR_RETURN(
          const std::optional<ScoreRecord> kept,
          FindScore(transaction, benchmark.id, item.record.subject, item.record.figure));
      const bool answered = kept && kept->looked;
      receipt_.records.push_back(answered ? *kept : item.record);
      if (!kept) fresh_.push_back(i);
      if (!item.claim || answered) continue;
      ASSIGN_OR_RETURN(const bool recalled, remembered_.Recall(benchmark, receipt_.records[i]));
      (recalled ? recalled_ : wanted_).push_back(i);
    }
    ASSIGN_OR_RETURN(carried_, LaterPurse(context(), transaction, benchmark));
    ASSIGN_OR_RETURN(memory_.state,
                     carried_ ? *carried_ : PurseState(transaction, benchmark.purse_id));
    ASSIGN_OR_RETURN(purse_, Purse::Load(memory_.state, policy_.Beta()));
    return wanted_.empty() ? absl::OkStatus() : CheckMayLook(receipt_.grant, purse_);
  }

  // The sums do not depend on the purse, so other requests need not wait for them.
  void SumSealedRows() {
    std::map<const BenchmarkRows*, std::vector<size_t>> by_rows;
    for (const size_t i : wanted_) by_rows[request_.items[i].rows].push_back(i);
    for (const auto& group : by_rows) {
      const Side sealed = SealedSideOf(*group.first);
      ThreadPool::Shared().ForEach(group.second.size(), [&](size_t place) {
        const size_t i = group.second[place];
        claims_[i] = request_.items[i].claim->WithSealed(sealed);
        claims_[i].sign = request_.items[i].sign;
        if (request_.final)
          finals_[i] =
              ScoreOpenRows(request_.items[i].claim->figure(), sealed, *policy_.confidence);
      });
    }
  }

  absl::StatusOr<int64_t> Commit(Transaction& transaction) override {
    const int64_t id = request_.benchmark.id;
    v1::LedgerEntry entry = NewEntry(context(), v1::EVENT_EVALUATED,
                                     request_.benchmark.description.name(), caller().name);
    if (request_.store_model) {
      ASSIGN_OR_RETURN(const bool is_new, request_.store_model(transaction));
      if (is_new) entry.set_model(request_.items[0].model);
      receipt_.grant.set_models(receipt_.grant.models() + (is_new ? 1 : 0));
      for (const size_t i : fresh_)
        RETURN_IF_ERROR(SaveScore(transaction, id, receipt_.records[i]));
    }
    for (const size_t i : recalled_)
      RETURN_IF_ERROR(SaveScore(transaction, id, receipt_.records[i]));
    for (const size_t i : wanted_) {
      if (!request_.final && !CheckMayLook(receipt_.grant, purse_).ok()) {
        ++receipt_.unanswered;
        continue;
      }
      RETURN_IF_ERROR(TakeLook(i, entry));
      RETURN_IF_ERROR(remembered_.SaveReply(request_.benchmark, receipt_.records[i]));
      RETURN_IF_ERROR(SaveScore(transaction, id, receipt_.records[i]));
    }
    if (entry.looks().empty() && entry.model().empty()) return 0;
    if (carried_) entry.set_carried_purse(carried_->bytes);
    RETURN_IF_ERROR(SavePurse(transaction, request_.benchmark.purse_id, memory_.state));
    RETURN_IF_ERROR(remembered_.SavePurse(request_.benchmark, memory_.state));
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, id, caller().analyst_id, receipt_.grant));
    entry.set_price(receipt_.looks);
    RETURN_IF_ERROR(AppendToLedger(transaction, entry));
    return receipt_.looks;
  }

  // The charge is what the mechanism took from the purse.
  absl::Status TakeLook(size_t i, v1::LedgerEntry& entry) {
    const AuditItem& item = request_.items[i];
    ScoreRecord& record = receipt_.records[i];
    const ClaimLook look = {
        .claim = &claims_[i],
        .bar = item.bar ? std::optional(*item.bar + item.claim->slack()) : std::nullopt,
        .finals = request_.final ? std::ssize(wanted_) : 0};
    ASSIGN_OR_RETURN(const Released released, Release(policy_, look, memory_, context().noise));
    const Finding& finding = released.finding;
    v1::Score& score = record.score;
    record.looked = true;

    score.set_final(request_.final);
    if (released.interval || finding.kind == Finding::Kind::kShown)
      score.set_guarantee(v1::GUARANTEE_CERTIFIED);
    if (released.interval) SetInterval(*item.claim, released, finals_[i], score);
    if (finding.kind == Finding::Kind::kForegone) return absl::OkStatus();

    const double debt_before = purse_.debt;
    ASSIGN_OR_RETURN(purse_, Purse::Load(memory_.state, policy_.Beta()));
    v1::BenchmarkGrant& grant = receipt_.grant;
    grant.set_debt(grant.debt() + (purse_.debt - debt_before));
    grant.set_looks(grant.looks() + 1);
    grant.set_surprises(grant.surprises() + (finding.kind == Finding::Kind::kSurprise ? 1 : 0));
    ++receipt_.looks;

    v1::Look& kept = *entry.add_looks();
    kept.set_model(item.model);
    kept.set_baseline(item.baseline);
    *kept.mutable_score() = score;
    kept.set_finding(static_cast<v1::Finding>(finding.kind));
    kept.set_doublings(finding.doublings);
    kept.set_shift(finding.shift);
    if (item.bar) kept.set_better_by(*item.bar);
    kept.set_chance(finding.chance);
    kept.set_debt(purse_.debt);
    return absl::OkStatus();
  }

  const AuditRequest& request_;
  RowMemory& remembered_ = *context().remembered;
  const Policy policy_ = {.mechanism = FindMechanism("audit"),
                          .confidence = request_.benchmark.description.rules().confidence()};
  std::vector<Claim> claims_;                     // By item. They hold sealed sums.
  std::vector<std::optional<OpenScore>> finals_;  // In a final, the exact sealed scores too.

  // As the last transaction read them.
  std::vector<size_t> wanted_;
  std::vector<size_t> fresh_;     // Nothing is kept for these.
  std::vector<size_t> recalled_;  // Another server has paid for these.
  std::optional<State> carried_;
  Memory memory_;
  Purse purse_;
  AuditReceipt receipt_;
};

}  // namespace

absl::StatusOr<AuditReceipt> Audit(const Context& context, const Caller& caller,
                                   const AuditRequest& request) {
  return AuditRun(context, caller, request).Pass();
}

}  // namespace holdout
