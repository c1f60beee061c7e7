// The audit of docs/audit.md. The open rows forecast each reply, and the sealed rows only choose
// among a few outcomes. A reply is given only if its claims pass at the level of the debt that it
// leaves.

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

// They add up to 1 over all whole shifts.
double ShareOfAFarShift(int64_t shift) {
  const auto distance = static_cast<double>(std::abs(shift));
  return shift == 0 ? 0.1 : 0.45 / (distance * (distance + 1));
}

// They add up to 1 over all counts of doublings too.
double LogShareOfSurprise(const Finding& surprise) {
  return std::log(0.8) + static_cast<double>(surprise.doublings) * std::log(0.2) +
         std::log(ShareOfAFarShift(surprise.shift));
}

// The forecast interval, moved and then widened, if the sealed rows vouch for that.
std::optional<Released> TryReply(const Purse& purse, const Evidence& evidence,
                                 const Finding& finding, double moved, double reach) {
  const double level = purse.After(finding).debt;
  const Range reply = Within(evidence.ForecastBounds(level) + Range{moved - reach, moved + reach},
                             evidence.Limits());
  if (!evidence.Holds(reply, level)) return std::nullopt;
  return Released{.value = Within(Exactly(evidence.OpenScore() + moved), evidence.Limits()).low,
                  .interval = reply,
                  .finding = finding};
}

// The loops here and below end, because a step is above 0 and a reply that spans the limits holds.
Released LookAtAScore(const Purse& purse, const Evidence& evidence, bool of_a_segment) {
  const Range confirmed = purse.IfConfirmed(evidence, of_a_segment);
  Released reply = {.value = evidence.OpenScore(), .interval = confirmed};
  if (confirmed.low <= evidence.Limits().low && confirmed.high >= evidence.Limits().high)
    return reply;
  reply.finding = {FindingKind::kConfirmed};
  if (evidence.Holds(confirmed, purse.After(reply.finding).debt)) return reply;

  const double gap = evidence.SealedScore() - evidence.OpenScore();
  for (int doublings = 0;; ++doublings) {
    const double step = std::ldexp(purse.Room() * evidence.Spread(), doublings);
    const Finding surprise = {FindingKind::kSurprise, doublings, std::llrint(gap / step)};
    const double moved = static_cast<double>(surprise.shift) * step;
    if (const auto moved_reply = TryReply(purse, evidence, surprise, moved, step))
      return *moved_reply;
  }
}

// A step is one standard deviation of the sealed score. The shares of the shifts follow their
// forecast, with heavy tails.
Released LookPrecisely(const Purse& purse, const Evidence& evidence) {
  const double steps_in_a_spread = std::sqrt(1 + evidence.SealedPerOpen());
  const double step = evidence.Spread() / steps_in_a_spread;
  const int64_t shift = std::llrint((evidence.SealedScore() - evidence.OpenScore()) / step);
  const auto beyond = [&](double steps) {
    return std::erfc(steps / steps_in_a_spread / std::numbers::sqrt2) / 2;
  };
  const auto distance = static_cast<double>(std::abs(shift));
  const double share =
      0.9 * (beyond(distance - 0.5) - beyond(distance + 0.5)) + 0.1 * ShareOfAFarShift(shift);
  for (int doublings = 0;; ++doublings) {
    const Finding outcome = {FindingKind::kPrecise, doublings, shift,
                             share * (doublings == 0 ? 0.9 : std::ldexp(0.1, -doublings))};
    if (const auto reply = TryReply(purse, evidence, outcome, static_cast<double>(shift) * step,
                                    std::ldexp(0.6 * step, doublings)))
      return *reply;
  }
}

Released LookAtAnInterval(const Purse& purse, const IntervalLook& look) {
  const Evidence& evidence = *look.evidence;
  if (look.kind == IntervalLook::Kind::kPrecise) {
    // It is dear, and so is not taken on so few rows that it could rule out little.
    const Range forecast = evidence.ForecastBounds(purse.debt + 2, 0.6);
    if (forecast.high - forecast.low < (evidence.Limits().high - evidence.Limits().low) * 0.9)
      return LookPrecisely(purse, evidence);
  }
  if (look.kind != IntervalLook::Kind::kFinal)
    return LookAtAScore(purse, evidence, look.kind == IntervalLook::Kind::kOfASegment);
  const double level = purse.FinalLevel(look.finals);
  return {.value = evidence.SealedScore(),
          .interval = look.found_at == level ? look.found : evidence.SealedBounds(level),
          .finding = {FindingKind::kFinal}};
}

// A hopeless claim never reaches the sealed rows.
Released LookAtAVerdict(const Purse& purse, const VerdictLook& look) {
  Finding finding = {FindingKind::kShown};
  finding.chance = std::min({ChanceOf(*look.claim, purse.debt), kMostStake, look.most_stake});
  if (!(finding.chance >= kLeastChance)) return {};
  if (!Passes(*look.claim, purse.After(finding).debt)) finding.kind = FindingKind::kNotShown;
  return {.finding = finding};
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
    const auto* interval = std::get_if<IntervalLook>(&any);
    ASSIGN_OR_RETURN(const Purse purse, Purse::Load(memory.state, policy.Beta()));
    if (purse.finals > 0 && (interval == nullptr || purse.finals >= interval->finals))
      return absl::FailedPreconditionError("The final has spent the purse.");
    const Released released = interval != nullptr
                                  ? LookAtAnInterval(purse, *interval)
                                  : LookAtAVerdict(purse, std::get<VerdictLook>(any));
    memory.state = purse.After(released.finding).Saved();
    return released;
  }
};

}  // namespace

Purse Purse::Holding(double beta) { return {-std::log(beta)}; }

absl::StatusOr<Purse> Purse::Load(const State& state, double beta) {
  return state == State() ? Holding(beta) : LoadState<Purse>(state);
}

State Purse::Saved() const { return SaveState(*this); }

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
    case FindingKind::kPrecise:
      ++next.scores;
      [[fallthrough]];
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

double Purse::Room() const {
  return 2.5 + 0.1 * std::log(scores + 1) + 0.5 * std::log2(surprises + 1);
}

// One request asks for many segments, each of which could be a surprise by chance.
Range Purse::IfConfirmed(const Evidence& evidence, bool of_a_segment) const {
  return evidence.ForecastBounds(After({FindingKind::kConfirmed}).debt,
                                 Room() + (of_a_segment ? 1 : 0));
}

double Purse::FinalLevel(int64_t count) const { return debt + std::log(2 * count); }

const Mechanism* AuditMechanism() { return TheOnly<AuditOfSealedRows>(); }

}  // namespace holdout
