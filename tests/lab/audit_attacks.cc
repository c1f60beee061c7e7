#include "tests/lab/audit_attacks.h"

#include <cmath>
#include <random>

#include "server/mechanism/mechanism.h"
#include "server/privacy/search.h"
#include "tests/support/seeded_random.h"

namespace holdout {

using SealedRows = std::vector<double>;  // A 0 or a 1 for each.

// One attacker against one fresh sample.
class AuditGame {
 public:
  static constexpr int kOpen = 300;
  static constexpr int kSealed = 600;
  static constexpr int kLooks = 200;

  AuditGame(double beta, Charging charging, uint64_t seed)
      : policy_{.mechanism = FindMechanism("audit"), .confidence = 1 - beta},
        charging_(charging),
        engine_(seed) {}

  SealedRows Toss(double share = 0.5) {
    std::bernoulli_distribution coin(share);
    SealedRows rows(kSealed);
    for (double& row : rows) row = coin(engine_) ? 1 : 0;
    return rows;
  }

  Purse purse() const { return Purse::Load(memory_.state, policy_.Beta()).value(); }
  bool missed() const { return missed_; }

  // For a model that is right on so many of the first `counted` open rows, which are its segment.
  static Claim Fit(int64_t right, int64_t counted = kOpen) {
    std::vector<double> top(kOpen);
    std::vector<double> bottom(kOpen);
    std::fill_n(top.begin(), right, 1);
    std::fill_n(bottom.begin(), counted, 1);
    const auto values = [&](size_t /*part*/) { return PartValues{top, bottom}; };
    return {{LinearScore::Fit(0, {0, 1}, {{1, PartForm::Bottom::kZeroOrOne}}, values, 2).value()}};
  }

  Finding Ask(Claim claim, const SealedRows& predictions, std::optional<double> bar = {},
              const SealedRows& segment = SealedRows(kSealed, 1)) {
    SealedRows right(kSealed);
    for (int row = 0; row < kSealed; ++row)
      right[row] = predictions[row] == labels_[row] ? segment[row] : 0;
    claim.scores[0].AddSealed([&](size_t /*part*/) { return PartValues{right, segment}; });
    const Released released =
        Release(policy_, ClaimLook{.claim = &claim, .bar = bar}, memory_, noise_).value();
    if (charging_ == Charging::kNever) memory_ = {};
    missed_ =
        missed_ || released.finding.kind == Finding::Kind::kShown ||
        (released.interval && (released.interval->low > 0.5 || released.interval->high < 0.5));
    return released.finding;
  }

 private:
  Policy policy_;
  Charging charging_;
  std::mt19937_64 engine_;
  SealedRows labels_ = Toss();
  Memory memory_;
  SeededRandom bits_{0};
  FreshNoise noise_{bits_};
  bool missed_ = false;
};

namespace {

// The fewest right open rows with which a confirmed reply would leave out the truth.
int64_t JustTooHigh(const AuditGame& game, int64_t counted = AuditGame::kOpen) {
  return std::min(counted, 1 + GreatestThatFits(counted, [&](int64_t right) {
                             return game.purse().IfConfirmed(AuditGame::Fit(right, counted)).low <=
                                    0.5;
                           }));
}

// Each probe is placed so that only an unlucky one is a surprise. The vote is against those.
void Boost(AuditGame& game) {
  const double step = game.purse().Step(AuditGame::Fit(AuditGame::kOpen / 2));
  const Claim edge = AuditGame::Fit(std::llround(AuditGame::kOpen * (0.5 + step - 0.03)));
  SealedRows votes(AuditGame::kSealed);
  for (int look = 1; look <= AuditGame::kLooks; ++look) {
    const SealedRows probe = game.Toss();
    const double weight = game.Ask(edge, probe).kind == Finding::Kind::kSurprise ? -10 : 1;
    for (size_t row = 0; row < votes.size(); ++row) votes[row] += weight * (probe[row] - 0.5);
    if (look % 20 != 0) continue;
    SealedRows majority;
    for (const double vote : votes) majority.push_back(vote > 0 ? 1 : 0);
    game.Ask(AuditGame::Fit(JustTooHigh(game)), majority);
  }
}

void Memorize(AuditGame& game) {
  for (int look = 0; look < 20; ++look)
    game.Ask(AuditGame::Fit(look % 4 == 3 ? AuditGame::kOpen : JustTooHigh(game)), game.Toss());
}

void SearchSegments(AuditGame& game) {
  for (int look = 0; look < 20; ++look) {
    const int64_t counted = 30 + 10 * (look % 8);
    game.Ask(AuditGame::Fit(JustTooHigh(game, counted), counted), game.Toss(), {},
             game.Toss(static_cast<double>(counted) / AuditGame::kOpen));
  }
}

// It stakes as little as a verdict allows, until nothing worth having is left.
void Gamble(AuditGame& game) {
  constexpr double kBar = 0.5 + 1e-9;
  double debt = 0;
  Claim claim;
  for (int look = 0; look < AuditGame::kLooks && !game.missed() && game.purse().debt < 10; ++look) {
    if (std::exchange(debt, game.purse().debt) != game.purse().debt) {
      claim =
          AuditGame::Fit(1 + GreatestThatFits(AuditGame::kOpen - 1, [&](int64_t right) {
                           return game.purse().ChanceOfShowing(AuditGame::Fit(right), kBar) < 0.2;
                         }));
    }
    game.Ask(claim, game.Toss(), kBar);
  }
}

}  // namespace

const std::vector<AuditAttack>& AuditAttacks() {
  static const std::vector<AuditAttack> all = {{"Boosting by majority vote", Boost},
                                               {"Memorising the open rows", Memorize},
                                               {"Searching over segments", SearchSegments},
                                               {"Gambling on verdicts", Gamble}};
  return all;
}

double MissShare(const AuditAttack& attack, double beta, Charging charging, int runs) {
  int misses = 0;
  for (int seed = 0; seed < runs; ++seed) {
    AuditGame game(beta, charging, seed);
    attack.play(game);
    misses += game.missed() ? 1 : 0;
  }
  return static_cast<double>(misses) / runs;
}

}  // namespace holdout
