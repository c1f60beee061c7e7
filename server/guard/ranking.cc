#include "server/guard/ranking.h"

#include "server/guard/door.h"
#include "server/guard/purse_hold.h"
#include "server/system/thread_pool.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

class RankingRun final : public Passage<RankingReceipt> {
 public:
  RankingRun(const Context& context, const Caller& caller, RankingRequest& request)
      : Passage(context, caller), request_(request), hold_(context, caller, request.benchmark) {}

 private:
  absl::Status Admit(Transaction& transaction) override {
    RETURN_IF_ERROR(hold_.Read(transaction));
    debt_before_ = hold_.purse().debt;
    return request_.pairings.empty() ? absl::OkStatus() : hold_.MayLook();
  }

  absl::StatusOr<std::optional<std::string>> Compute() override {
    std::vector<Pairing>& pairings = request_.pairings;
    if (pairings.empty()) return std::nullopt;
    const Side open = OpenSideOf(request_.rows);
    const Side sealed = SealedSideOf(request_.rows);
    const std::vector<Column> open_inputs = InputsOn(open);
    const std::vector<Column> sealed_inputs = InputsOn(sealed);
    const Split split = SplitOf(request_.benchmark.description);
    const bool sharp =
        static_cast<double>(std::ssize(pairings) * (split.open_units + split.sealed_units)) <=
        kMostSharpUnitsOfARanking;
    const double sign = request_.tasks[0].HigherIsBetter() ? 1 : -1;
    ThreadPool::Shared().ForEach(pairings.size(), [&](size_t i) {
      Pairing& pairing = pairings[i];
      const Figure figure = {{request_.tasks[pairing.winner], request_.tasks[pairing.loser]},
                             {},
                             {pairing.winner, pairing.loser}};
      const std::optional<FigureClaim> fitted =
          FigureClaim::Fit(figure, {open, &open_inputs}, split, sharp);
      if (fitted)
        pairing.claim = fitted->WithSealed({sealed, &sealed_inputs})
                            ->AtLeast(sign, fitted->slack(), debt_before_);
    });
    return DatasetScope(request_.benchmark.purse_id);
  }

  std::vector<Column> InputsOn(const Side& side) const {
    std::vector<Column> inputs(request_.tasks.size());
    ThreadPool::Shared().ForEach(inputs.size(), [&](size_t model) {
      inputs[model] = ClaimInputOf({{request_.tasks[model]}, {}, {model}}, 0, side);
    });
    return inputs;
  }

  absl::StatusOr<int64_t> Commit(Transaction& transaction) override {
    const v1::BenchmarkGrant& grant = hold_.grant();
    const double most_debt = grant.has_max_debt()
                                 ? std::min(request_.most_debt, grant.max_debt() - grant.debt())
                                 : request_.most_debt;
    const auto judge = [&](const VerdictLook& look, size_t pairings) -> absl::StatusOr<Judged> {
      ASSIGN_OR_RETURN(const Released released, hold_.Take(look));
      v1::Look kept;
      kept.mutable_score()->set_metric(request_.metric);
      kept.mutable_score()->set_edition(request_.benchmark.description.edition());
      kept.set_demands(static_cast<int64_t>(pairings));
      if (released.finding.kind != Finding::Kind::kForegone)
        hold_.Record(released.finding, std::move(kept));
      return Judged{released.finding.kind == Finding::Kind::kShown, hold_.purse().debt};
    };
    RETURN_IF_ERROR(AskForWins(request_.pairings, debt_before_, most_debt, judge, request_.wins));

    for (const ScoreRecord& score : request_.open_scores) {
      ASSIGN_OR_RETURN(const auto kept,
                       FindScore(transaction, request_.benchmark.id, score.subject, score.figure));
      if (!kept) RETURN_IF_ERROR(SaveScore(transaction, request_.benchmark.id, score));
    }
    std::vector<WinRecord> wins;
    for (const Pairing& each : request_.pairings) {
      if (!each.is_news && (!each.was_lost || request_.wins.Beats(each.winner, each.loser)))
        continue;
      wins.push_back({request_.metric, request_.subjects[each.winner],
                      request_.subjects[each.loser], each.is_news ? 0 : WinRecord::kNotShown,
                      each.doubt});
    }
    RETURN_IF_ERROR(SaveWins(transaction, request_.benchmark.id, wins));
    RETURN_IF_ERROR(hold_.Save(transaction));
    return hold_.looks();
  }

  absl::StatusOr<RankingReceipt> TakeReply() override {
    return RankingReceipt{hold_.looks(), hold_.purse().debt - debt_before_, hold_.grant()};
  }

  absl::Status Hold(absl::FunctionRef<absl::Status()> work) override {
    return context().remembered->Within(work);
  }

  std::optional<v1::LedgerEntry> EntryOfRefusal() const override {
    return hold_.NewEntry(v1::EVENT_REFUSED);
  }

  RankingRequest& request_;
  PurseHold hold_;
  double debt_before_ = 0;
};

}  // namespace

absl::StatusOr<RankingReceipt> AuditRanking(const Context& context, const Caller& caller,
                                            RankingRequest request) {
  return RankingRun(context, caller, request).Pass();
}

}  // namespace holdout
