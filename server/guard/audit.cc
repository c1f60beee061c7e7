#include "server/guard/audit.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "server/access/entries.h"
#include "server/guard/door.h"
#include "server/guard/purse_hold.h"
#include "server/metric/open_score.h"
#include "server/monitor/metrics.h"
#include "server/store/datasets.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

// A move that no reader could see is not called a surprise, and the interval takes in the value.
void SetInterval(const AuditItem& item, const Released& released,
                 const std::optional<OpenScore>& final, v1::Score& score) {
  const Evidence& open = item.claim->open();
  const double gap = std::abs(released.value - score.value());
  const bool surprising = released.finding.kind == Finding::Kind::kSurprise ||
                          (score.precise() && gap > Purse().Room() * open.Spread());
  score.set_surprise(surprising &&
                     gap > 1e-3 * std::max(std::abs(released.value), std::abs(score.value())));
  if (score.surprise() || score.precise() || score.final())
    score.set_value(final ? final->value : released.value);
  if (final && final->uncapped) score.set_uncapped(*final->uncapped);
  const double slack = item.claim->slack();
  Range interval = Within(*released.interval + Range{-slack, slack}, open.Limits());
  // All certified replies hold together.
  if (item.known.low < interval.high && item.known.high > interval.low)
    interval = Within(interval, item.known);
  score.set_lower(std::min(interval.low, score.value()));
  score.set_upper(std::max(interval.high, score.value()));
}

// There is no end to an analyst's own columns, so such a score is kept only if it was paid for.
bool IsOfAnOwnSegment(const AuditItem& item) {
  return item.rows != nullptr && item.rows->own_segments != nullptr &&
         !item.record.score.segment().empty();
}

// What the sealed rows say of one item.
struct SealedSums {
  std::shared_ptr<const Evidence> evidence;
  std::optional<OpenScore> exact;  // These three are for a final.
  double level = 0;
  Range bounds;
  Claim verdict;
};

class AuditRun final : public Passage<AuditReceipt> {
 public:
  AuditRun(const Context& context, const Caller& caller, const AuditRequest& request)
      : Passage(context, caller),
        request_(request),
        hold_(context, caller, request.benchmark),
        sums_(request.items.size()) {}

 private:
  // Finds the items that still want a look, and refuses if the caller may take none. An edition's
  // replies are never removed, so a second call finds no item that the first did not.
  absl::Status Admit(Transaction& transaction) override {
    RETURN_IF_ERROR(hold_.Read(transaction));
    if (request_.final && !caller().is_owner)
      return absl::PermissionDeniedError("Only the owner may run the final.");
    receipt_ = {};
    wanted_.clear();
    fresh_.clear();
    recalled_.clear();
    for (size_t i = 0; i < request_.items.size(); ++i) {
      const AuditItem& item = request_.items[i];
      const auto answers = [&](const ScoreRecord& record) {
        return record.looked && (record.score.precise() || !item.precise);
      };
      ASSIGN_OR_RETURN(
          const std::optional<ScoreRecord> kept,
          FindScore(transaction, request_.benchmark.id, item.record.subject, item.record.figure));
      ScoreRecord& record =
          receipt_.records.emplace_back(kept && kept->looked ? *kept : item.record);
      if (!kept && !IsOfAnOwnSegment(item)) fresh_.push_back(i);
      if (!item.AsksTheSealedRows() || answers(record)) continue;
      ASSIGN_OR_RETURN(const bool recalled, remembered_.Recall(request_.benchmark, record));
      (recalled && answers(record) ? recalled_ : wanted_).push_back(i);
    }
    return wanted_.empty() ? absl::OkStatus() : hold_.MayLook();
  }

  absl::StatusOr<std::optional<std::string>> Compute() override {
    if (wanted_.empty() && recalled_.empty() && !request_.store_model) return std::nullopt;
    // The sums do not depend on the purse, so other requests need not wait for them.
    std::map<const BenchmarkRows*, std::vector<size_t>> by_rows;
    for (const size_t i : wanted_) by_rows[request_.items[i].rows].push_back(i);
    const std::vector<std::pair<const BenchmarkRows*, std::vector<size_t>>> groups(by_rows.begin(),
                                                                                   by_rows.end());
    ThreadPool::Shared().ForEach(groups.size(), [&](size_t group) {
      const Side sealed = SealedSideOf(*groups[group].first);
      const std::vector<size_t>& items = groups[group].second;
      ThreadPool::Shared().ForEach(items.size(), [&](size_t place) {
        sums_[items[place]] = Sum(request_.items[items[place]], sealed);
      });
    });
    if (request_.before_commit) RETURN_IF_ERROR(request_.before_commit());
    return DatasetScope(request_.benchmark.purse_id);
  }

  SealedSums Sum(const AuditItem& item, const Side& sealed) const {
    SealedSums sums;
    for (const AuditDemand& demand : item.demands) {
      const Claim claim =
          demand.claim.WithSealed({sealed.For(demand.claim.figure())})
              ->AtLeast(demand.sign, demand.bar + demand.claim.slack(), hold_.purse().debt);
      sums.verdict.insert(sums.verdict.end(), claim.begin(), claim.end());
    }
    if (item.claim) sums.evidence = item.claim->WithSealed({sealed.For(item.claim->figure())});
    if (!request_.final) return sums;
    sums.level = hold_.purse().FinalLevel(std::ssize(wanted_));
    sums.bounds = sums.evidence->SealedBounds(sums.level);
    sums.exact = ScoreOpenRows(item.claim->figure(), sealed,
                               request_.benchmark.description.rules().confidence());
    return sums;
  }

  absl::StatusOr<int64_t> Commit(Transaction& transaction) override {
    std::vector<size_t> changed = recalled_;
    if (request_.store_model) {
      ASSIGN_OR_RETURN(const bool is_new, request_.store_model(transaction));
      if (is_new) hold_.CountModel(request_.items[0].model);
      for (const size_t i : fresh_)
        RETURN_IF_ERROR(SaveScore(transaction, request_.benchmark.id, receipt_.records[i]));
    }
    for (const size_t i : wanted_) {
      if (!request_.final && !hold_.MayLook().ok()) {
        ++receipt_.unanswered;
        continue;
      }
      const int64_t looks = hold_.looks();
      RETURN_IF_ERROR(TakeLook(i));
      if (hold_.looks() == looks && IsOfAnOwnSegment(request_.items[i])) continue;
      RETURN_IF_ERROR(remembered_.SaveReply(request_.benchmark, receipt_.records[i]));
      changed.push_back(i);
    }
    std::vector<WinRecord> wins;
    for (const size_t i : changed) {
      const AuditItem& item = request_.items[i];
      RETURN_IF_ERROR(SaveScore(transaction, request_.benchmark.id, receipt_.records[i]));
      const auto win = WinIn(receipt_.records[i].score, item.better_by, item.subjects);
      if (win && !item.baseline.empty()) wins.push_back(*win);
    }
    if (request_.final) AddWinsOverOneBaseline(wins);
    RETURN_IF_ERROR(SaveWins(transaction, request_.benchmark.id, wins));
    RETURN_IF_ERROR(hold_.Save(transaction));
    return hold_.looks();
  }

  // If two models' gains over one baseline lie apart, one of them beats the other.
  void AddWinsOverOneBaseline(std::vector<WinRecord>& wins) const {
    for (const size_t i : wanted_) {
      for (const size_t j : wanted_) {
        const AuditItem& first = request_.items[i];
        const AuditItem& second = request_.items[j];
        const v1::Score& other = receipt_.records[j].score;
        if (i >= j || first.baseline.empty() || first.baseline != second.baseline ||
            first.record.score.metric() != other.metric())
          continue;
        v1::Score gap = receipt_.records[i].score;
        if (!gap.has_lower() || !other.has_lower()) continue;
        gap.set_lower(gap.lower() - other.upper());
        gap.set_upper(gap.upper() - other.lower());
        gap.set_uncapped(gap.uncapped() - other.uncapped());
        if (const auto win = WinIn(gap, {}, {first.subjects[0], second.subjects[0]}))
          wins.push_back(*win);
      }
    }
  }

  Look LookAt(size_t i) const {
    using Kind = IntervalLook::Kind;
    const AuditItem& item = request_.items[i];
    const Evidence* evidence = sums_[i].evidence.get();
    if (!item.claim) return VerdictLook{&sums_[i].verdict};
    if (request_.final)
      return IntervalLook{evidence, Kind::kFinal, std::ssize(wanted_), sums_[i].level,
                          sums_[i].bounds};
    if (item.precise) return IntervalLook{evidence, Kind::kPrecise};
    return IntervalLook{evidence, item.claim->figure().segment ? Kind::kOfASegment : Kind::kUsual};
  }

  absl::Status TakeLook(size_t i) {
    const AuditItem& item = request_.items[i];
    ASSIGN_OR_RETURN(const Released released, hold_.Take(LookAt(i)));
    ScoreRecord& record = receipt_.records[i] = item.record;
    v1::Score& score = record.score;
    record.looked = true;
    score.set_final(request_.final);
    score.set_precise(item.precise);
    if (released.interval || released.finding.kind == Finding::Kind::kShown)
      score.set_guarantee(v1::GUARANTEE_CERTIFIED);
    if (released.interval) SetInterval(item, released, sums_[i].exact, score);
    if (released.finding.kind == Finding::Kind::kForegone) return absl::OkStatus();

    v1::Look kept;
    kept.set_model(item.model);
    kept.set_baseline(item.baseline);
    *kept.mutable_score() = score;
    if (item.better_by) kept.set_better_by(*item.better_by);
    kept.set_demands(std::ssize(item.demands));
    hold_.Record(released.finding, std::move(kept));
    return absl::OkStatus();
  }

  absl::StatusOr<AuditReceipt> TakeReply() override {
    receipt_.looks = hold_.looks();
    receipt_.grant = hold_.grant();
    return std::move(receipt_);
  }

  absl::Status Hold(absl::FunctionRef<absl::Status()> work) override {
    return remembered_.Within(work);
  }

  std::optional<v1::LedgerEntry> EntryOfRefusal() const override {
    return hold_.NewEntry(v1::EVENT_REFUSED);
  }

  const AuditRequest& request_;
  RowMemory& remembered_ = *context().remembered;
  PurseHold hold_;
  std::vector<SealedSums> sums_;  // By item.

  // As the last transaction read them.
  std::vector<size_t> wanted_;
  std::vector<size_t> fresh_;     // Nothing is kept for these.
  std::vector<size_t> recalled_;  // Another server has paid for these.
  AuditReceipt receipt_;
};

}  // namespace

absl::StatusOr<AuditReceipt> Audit(const Context& context, const Caller& caller,
                                   const AuditRequest& request) {
  return AuditRun(context, caller, request).Pass();
}

}  // namespace holdout
