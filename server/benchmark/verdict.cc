#include "server/benchmark/verdict.h"

#include <cmath>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/benchmark/figures.h"
#include "server/metric/forecast.h"

namespace holdout {
namespace {

using VerdictOutcome = PlannedVerdict::Outcome;

// Up to this many units, a demand on all rows gets a sharp claim.
constexpr int64_t kMostSharpUnits = 200'000;

std::string KeyOfVerdict(const v1::CompareRequest& request, const std::string& metric) {
  const std::string gain =
      request.has_better_by() ? absl::StrFormat("at least %a", request.better_by() + 0.0) : "";
  if (request.no_worse().empty()) return FigureKey(metric, "", "", gain);
  std::set<std::string> margins;
  for (const v1::NoWorse& each : request.no_worse())
    margins.insert(absl::StrFormat("%s %a", each.metric(), each.margin()));
  return FigureKey(
      metric, request.by(), "",
      absl::StrCat(gain, " ", absl::StrJoin(margins, " "), " ", request.min_segment()));
}

class VerdictPlanner {
 public:
  VerdictPlanner(const v1::CompareRequest& request, const v1::Benchmark& benchmark,
                 const AuditItem& first, double debt)
      : request_(request),
        benchmark_(benchmark),
        debt_(debt),
        open_(OpenSideOf({first.rows->benchmark, first.rows->models})) {
    plan_.item = first;
    plan_.item.claim.reset();
  }

  absl::Status Demand(const AuditItem& item, double bar) {
    const v1::Score& score = item.record.score;
    const double sign = score.higher_is_better() ? 1 : -1;
    const bool in_a_segment = !score.segment().empty();
    if (!item.claim && (score.has_value() || !in_a_segment))
      return Invalid("There can be no verdict on %s, because %s.", score.metric(), score.reason());
    const bool harmed =
        score.has_value() &&
        (Exactly(sign) * Range{score.ordinary_lower(), score.ordinary_upper()}).high < bar;
    if (in_a_segment && RowsIn(score) < static_cast<double>(request_.min_segment())) {
      AddOnce(score.segment(), plan_.left_out);
      if (harmed) Weigh(VerdictOutcome::kHarmed, score, bar, -kUnbounded);
      return absl::OkStatus();
    }
    if (!item.claim) return TooSmall(score, bar);

    const Split split = SplitOf(benchmark_);
    const bool sharp = !in_a_segment && split.open_units + split.sealed_units <= kMostSharpUnits;
    AuditDemand demand = {
        sharp ? FigureClaim::Fit(item.claim->figure(), {open_}, split, sharp).value() : *item.claim,
        sign, bar};
    const Evidence& evidence = item.claim->open();
    const double raised = bar + demand.claim.slack();
    const Claim claim = demand.claim.open().AtLeast(sign, raised, debt_);
    const double chance = ChanceOf(claim, debt_);
    // It is too small if even a model that is level with the baseline there would not pass.
    if (in_a_segment && chance < kLeastChance && !harmed &&
        sign * evidence.OpenScore() - (Exactly(sign) * evidence.ForecastBounds(debt_)).low >
            -raised)
      return TooSmall(score, bar);

    // A win in the capped loss alone is no win.
    VerdictOutcome outcome =
        chance < kLeastChance ? VerdictOutcome::kUnlikely : VerdictOutcome::kAskTheSealedRows;
    if (score.has_uncapped() && sign * score.uncapped() < bar && sign * score.open_score() >= bar)
      outcome = VerdictOutcome::kByTheCap;
    if (Weigh(outcome, score, bar, LeastRoom(claim, debt_)) && outcome != VerdictOutcome::kByTheCap)
      plan_.rows_needed = RowsToSettle(evidence, sign, raised);
    chance_ *= chance;
    if (!in_a_segment && plan_.item.record.score.metric() == score.metric())
      plan_.item.better_by = std::max(plan_.item.better_by.value_or(bar), bar);
    plan_.item.demands.push_back(std::move(demand));
    return absl::OkStatus();
  }

  PlannedVerdict Finish() && {
    AuditItem& item = plan_.item;
    if (!plan_.weakest) plan_.outcome = VerdictOutcome::kKnown;
    // An unlikely one still goes to the guard, which has its reply if it was asked at a lower debt.
    const bool decided = plan_.outcome != VerdictOutcome::kAskTheSealedRows &&
                         plan_.outcome != VerdictOutcome::kUnlikely;
    if (decided || !plan_.too_small.empty()) item.demands.clear();
    if (plan_.outcome == VerdictOutcome::kAskTheSealedRows && chance_ < kLeastChance)
      plan_.outcome = VerdictOutcome::kUnlikely;
    item.record.figure = KeyOfVerdict(request_, item.record.score.metric());
    return std::move(plan_);
  }

 private:
  static void AddOnce(const std::string& name, std::vector<std::string>& names) {
    if (!absl::c_linear_search(names, name)) names.push_back(name);
  }

  double AllRows() const {
    return static_cast<double>(benchmark_.open_rows() + benchmark_.sealed_rows());
  }

  // How many of a segment's rows are sealed is secret.
  double RowsIn(const v1::Score& score) const {
    return static_cast<double>(score.open_rows()) * AllRows() /
           static_cast<double>(benchmark_.open_rows());
  }

  absl::Status TooSmall(const v1::Score& score, double bar) {
    AddOnce(score.segment(), plan_.too_small);
    Weigh(VerdictOutcome::kTooSmall, score, bar, static_cast<double>(score.open_rows()));
    return absl::OkStatus();
  }

  // Keeps the gravest outcome, and among its demands the one with the least room. It returns
  // whether that is this one.
  bool Weigh(VerdictOutcome outcome, const v1::Score& score, double bar, double room) {
    static constexpr std::array kByGravity = {VerdictOutcome::kByTheCap, VerdictOutcome::kHarmed,
                                              VerdictOutcome::kUnlikely, VerdictOutcome::kTooSmall,
                                              VerdictOutcome::kAskTheSealedRows};
    const auto place = [](VerdictOutcome each) {
      return absl::c_find(kByGravity, each) - kByGravity.begin();
    };
    if (plan_.weakest &&
        std::pair(place(outcome), room) >= std::pair(place(plan_.outcome), least_room_))
      return false;
    plan_.outcome = outcome;
    least_room_ = room;
    plan_.rows_needed.reset();
    plan_.weakest_score = score;
    v1::Demand& weakest = plan_.weakest.emplace();
    weakest.set_metric(score.metric());
    weakest.set_by(score.by());
    weakest.set_segment(score.segment());
    weakest.set_bar(bar);
    weakest.set_open_rows(score.open_rows());
    if (score.has_open_score())
      weakest.set_open_gain((score.higher_is_better() ? 1 : -1) * score.open_score() + 0.0);
    return true;
  }

  // To two digits. A claim that has failed here needs clearly more rows, whatever the forecast.
  std::optional<int64_t> RowsToSettle(const Evidence& evidence, double sign, double bar) const {
    const std::optional<double> growth =
        GrowthToShow(evidence, sign, bar, benchmark_.rules().confidence());
    if (!growth) return std::nullopt;
    const double rows = std::max(*growth, 2.0) * AllRows();
    const double unit = std::pow(10, std::max(std::floor(std::log10(rows)) - 1, 0.0));
    return std::llround(std::ceil(rows / unit) * unit);
  }

  const v1::CompareRequest& request_;
  const v1::Benchmark& benchmark_;
  const double debt_;
  const Side open_;
  PlannedVerdict plan_;
  double least_room_ = 0;
  double chance_ = 1;  // Of all demands together.
};

}  // namespace

absl::Status CheckMargins(v1::CompareRequest& request) {
  if (!std::isfinite(request.better_by())) return WrongSetting("better_by", "must be a number");
  if (request.no_worse_size() > 100)
    return WrongSetting("no_worse", "may be given at most 100 times");
  std::set<std::string> metrics;
  for (v1::NoWorse& each : *request.mutable_no_worse()) {
    ASSIGN_OR_RETURN(*each.mutable_metric(), ReadMetricName("no_worse", each.metric()));
    if (!(each.margin() >= 0 && std::isfinite(each.margin())))
      return WrongSetting(
          "no_worse",
          "takes how much worse the model may be, which is 0 or more, as in recall=0.02");
    if (!metrics.insert(each.metric()).second)
      return WrongSetting("no_worse", "names " + each.metric() + " twice");
  }
  if (request.min_segment() < 0) return WrongSetting("min_segment", "must be a number of rows");
  if (request.min_segment() > 0 && (request.by().empty() || request.no_worse().empty()))
    return WrongSetting("min_segment", "applies only to ⟦no_worse⟧ with ⟦by⟧");
  return absl::OkStatus();
}

absl::StatusOr<PlannedVerdict> PlanVerdict(const v1::CompareRequest& request,
                                           const v1::Benchmark& benchmark,
                                           const std::vector<AuditItem>& items, double debt,
                                           std::optional<double> known_gain) {
  VerdictPlanner planner(request, benchmark, items[0], debt);
  const auto is_known = [&](const AuditItem& item, double bar) {
    const v1::Score& score = item.record.score;
    const bool by_the_cap =
        score.has_uncapped() && (score.higher_is_better() ? 1 : -1) * score.uncapped() < bar;
    return &item == items.data() && known_gain && *known_gain >= bar && !by_the_cap;
  };
  if (request.has_better_by() && !is_known(items[0], request.better_by()))
    RETURN_IF_ERROR(planner.Demand(items[0], request.better_by() + 0.0));
  for (const v1::NoWorse& each : request.no_worse()) {
    for (const AuditItem& item : items) {
      if (item.record.score.metric() == each.metric() && !is_known(item, -each.margin()))
        RETURN_IF_ERROR(planner.Demand(item, 0.0 - each.margin()));
    }
  }
  return std::move(planner).Finish();
}

}  // namespace holdout
