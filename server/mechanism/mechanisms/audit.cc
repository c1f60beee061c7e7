// The audit of docs/audit.md. The open rows forecast each reply, and the sealed rows only choose
// among a few outcomes. A reply is given only if it contains the sealed interval at the level of
// the debt that it leaves.

#include <cmath>
#include <numbers>
#include <numeric>

#include "server/base/status.h"
#include "server/mechanism/purse.h"
#include "server/mechanism/state.h"

namespace holdout {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Purse, debt, scores, surprises, streak, finals)

namespace {

using FindingKind = Finding::Kind;

// They add up to 1 over all counts of doublings and all whole shifts.
double LogShareOfSurprise(const Finding& surprise) {
  const auto distance = static_cast<double>(std::abs(surprise.shift));
  return std::log(0.8) + static_cast<double>(surprise.doublings) * std::log(0.2) +
         std::log(surprise.shift == 0 ? 0.1 : 0.45 / (distance * (distance + 1)));
}

bool Contains(Range outer, Range inner) {
  return outer.low <= inner.low && inner.high <= outer.high;
}
double Centre(Range range) { return std::midpoint(range.low, range.high); }

// The loop ends, because the step is above 0 and the sealed interval lies within finite limits.
Released LookAtAScore(const Purse& purse, const Claim& claim) {
  if (Contains(purse.IfConfirmed(claim), claim.Limits()))
    return {.value = claim.OpenScore(), .interval = claim.Limits()};
  Finding finding = {FindingKind::kConfirmed};
  double step = purse.Step(claim);
  double gap = 0;
  while (true) {
    const double level = purse.After(finding).debt;
    const Range forecast = claim.Bounds(level, From::kForecast);
    const Range sealed = claim.Bounds(level, From::kSealed);
    const double moved = static_cast<double>(finding.shift) * step;
    const Range reply = forecast + Range{moved - step, moved + step};
    if (Contains(reply, sealed)) {
      return {.value = Within(Exactly(claim.OpenScore() + moved), claim.Limits()).low,
              .interval = Within(reply, claim.Limits()),
              .finding = finding};
    }
    if (finding.kind == FindingKind::kSurprise) {
      step *= 2;
      ++finding.doublings;
    } else {
      gap = Centre(sealed) - Centre(forecast);
    }
    finding.kind = FindingKind::kSurprise;
    finding.shift = std::llrint(gap / step);
  }
}

// A hopeless claim never reaches the sealed rows.
Released LookAtAVerdict(const Purse& purse, const Claim& claim, double bar) {
  Finding finding = {FindingKind::kShown};
  finding.chance = std::min(purse.ChanceOfShowing(claim, bar), 0.9);
  if (!(finding.chance >= 0.2)) return {.value = claim.OpenScore()};
  if (!(claim.Bounds(purse.After(finding).debt, From::kSealed).low >= bar))
    finding.kind = FindingKind::kNotShown;
  return {.value = claim.OpenScore(), .finding = finding};
}

class AuditOfSealedRows final : public Mechanism {
  absl::string_view Name() const override { return "audit"; }
  bool Takes(Option /*option*/) const override { return false; }
  Reads Input() const override { return Reads::kClaim; }
  Remembers Memorizes() const override { return Remembers::kDataset; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& /*requested*/) const override { return absl::OkStatus(); }
  std::optional<Price> Cost() const override { return std::nullopt; }

  // No width is promised in advance. Each reply has its own, which grows with the debt.
  void Solve(const DatasetFacts& /*dataset*/, Policy& policy) const override {
    policy.half_width.reset();
  }
  double HalfWidth(const Policy& /*policy*/, const DatasetFacts& /*dataset*/) const override {
    return 1;
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& memory,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<ClaimLook>(any);
    ASSIGN_OR_RETURN(const Purse purse, Purse::Load(memory.state, policy.Beta()));
    if (purse.finals > 0 && purse.finals >= look.finals)
      return absl::FailedPreconditionError("The final has spent the purse.");
    const Claim& claim = *look.claim;
    Released released;
    if (look.finals > 0) {
      const Range sealed = claim.Bounds(purse.FinalLevel(look.finals), From::kSealed);
      released = {.value = std::clamp(claim.SealedScore(), sealed.low, sealed.high),
                  .interval = sealed,
                  .finding = {FindingKind::kFinal}};
    } else {
      released = look.bar ? LookAtAVerdict(purse, claim, *look.bar) : LookAtAScore(purse, claim);
    }
    memory.state = SaveState(purse.After(released.finding));
    return released;
  }
};

}  // namespace

Purse Purse::Holding(double beta) { return {-std::log(beta)}; }

absl::StatusOr<Purse> Purse::Load(const State& state, double beta) {
  return state == State() ? Holding(beta) : LoadState<Purse>(state);
}

Purse Purse::After(const Finding& finding) const {
  const double log_confirmed = -std::log1p(1 / static_cast<double>(streak)) / 3;
  Purse next = *this;
  switch (finding.kind) {
    case FindingKind::kForegone:
      return next;
    case FindingKind::kFinal:
      ++next.finals;
      return next;
    case FindingKind::kConfirmed:
      next = {debt - log_confirmed, scores + 1, surprises, streak + 1};
      break;
    case FindingKind::kSurprise:
      next = {debt - std::log(-std::expm1(log_confirmed)) - LogShareOfSurprise(finding), scores + 1,
              surprises + 1};
      break;
    case FindingKind::kShown:
      next.debt -= std::log(finding.chance);
      break;
    case FindingKind::kNotShown:
      next.debt -= std::log1p(-finding.chance);
      break;
  }
  next.debt *= 1 + 1e-14;  // The bound is tight, so rounding goes to the safe side.
  return next;
}

double Purse::Step(const Claim& claim) const {
  return claim.Spread() * (2.5 + 0.1 * std::log(scores + 1) + 0.5 * std::log2(surprises + 1));
}

Range Purse::IfConfirmed(const Claim& claim) const {
  const Range forecast = claim.Bounds(After({FindingKind::kConfirmed}).debt, From::kForecast);
  return Within(forecast + Range{-Step(claim), Step(claim)}, claim.Limits());
}

double Purse::ChanceOfShowing(const Claim& claim, double bar) const {
  return std::erfc((bar - claim.Bounds(debt, From::kForecast).low) /
                   (claim.Spread() * std::numbers::sqrt2)) /
         2;
}

double Purse::FinalLevel(int64_t count) const { return debt + std::log(2 * count); }

const Mechanism* AuditMechanism() { return TheOnly<AuditOfSealedRows>(); }

}  // namespace holdout
