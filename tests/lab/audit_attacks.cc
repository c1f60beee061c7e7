#include "tests/lab/audit_attacks.h"

#include <atomic>
#include <cmath>
#include <random>

#include "server/mechanism/mechanism.h"
#include "server/metric/open_score.h"
#include "server/privacy/search.h"
#include "server/system/thread_pool.h"
#include "tests/lab/made_up_sides.h"
#include "tests/support/seeded_random.h"

namespace holdout {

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

  Column Uniforms(int rows) {
    Column values(rows);
    for (double& value : values) value = std::generate_canonical<double, 53>(engine_);
    return values;
  }

  Column Toss(double share = 0.5) {
    Column rows = Uniforms(kSealed);
    for (double& row : rows) row = row < share ? 1 : 0;
    return rows;
  }

  Purse purse() const { return Purse::Load(memory_.state, policy_.Beta()).value(); }
  bool missed() const { return missed_; }

  // On the accuracy of a model that is right on so many of the first `counted` open rows, which are
  // its segment. Every sealed label is a fair coin, so its true accuracy is a half.
  std::shared_ptr<const Evidence> Accuracy(int64_t right, int64_t counted = kOpen,
                                           const Column& predictions = Column(kSealed),
                                           const Column& segment = Column(kSealed, 1),
                                           bool sharp = false) const {
    MadeUpColumns open = {Column(kOpen, 1), {Column(kOpen)}, Column(kOpen)};
    std::fill_n(open.models[0].begin(), right, 1);
    std::fill_n(open.segments.begin(), counted, 1);
    return MadeUpEvidence("accuracy", open, {coins_, {predictions}, segment}, sharp);
  }

  // The claim of a verdict must be false, and an interval must be about a half.
  Finding Ask(const Look& look) {
    const Released released = Release(policy_, look, memory_, noise_).value();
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
  Column coins_ = Toss();
  Memory memory_;
  SeededRandom bits_{0};
  FreshNoise noise_{bits_};
  bool missed_ = false;
};

namespace {

using LookKind = IntervalLook::Kind;

// The fewest right open rows with which a confirmed reply would leave out the truth.
int64_t JustTooHigh(const AuditGame& game, int64_t counted = AuditGame::kOpen) {
  return std::min(counted, 1 + GreatestThatFits(counted, [&](int64_t right) {
                             return game.purse().IfConfirmed(*game.Accuracy(right, counted)).low <=
                                    0.5;
                           }));
}

// Each probe is placed so that only an unlucky one is a surprise. The vote is against those.
void Boost(AuditGame& game) {
  const double step = game.purse().Room() * game.Accuracy(AuditGame::kOpen / 2)->Spread();
  const int64_t edge = std::llround(AuditGame::kOpen * (0.5 + step - 0.03));
  Column votes(AuditGame::kSealed);
  for (int look = 1; look <= AuditGame::kLooks && !game.missed(); ++look) {
    const Column probe = game.Toss();
    const Finding finding =
        game.Ask(IntervalLook{game.Accuracy(edge, AuditGame::kOpen, probe).get()});
    const double weight = finding.kind == Finding::Kind::kSurprise ? -10 : 1;
    for (size_t row = 0; row < votes.size(); ++row) votes[row] += weight * (probe[row] - 0.5);
    if (look % 20 != 0) continue;
    Column majority;
    for (const double vote : votes) majority.push_back(vote > 0 ? 1 : 0);
    game.Ask(IntervalLook{game.Accuracy(JustTooHigh(game), AuditGame::kOpen, majority).get()});
  }
}

void Memorize(AuditGame& game) {
  for (int look = 0; look < 20; ++look) {
    const int64_t right = look % 4 == 3 ? AuditGame::kOpen : JustTooHigh(game);
    game.Ask(IntervalLook{game.Accuracy(right, AuditGame::kOpen, game.Toss()).get()});
  }
}

void SearchSegments(AuditGame& game) {
  for (int look = 0; look < 20; ++look) {
    const int64_t counted = 30 + 10 * (look % 8);
    const Column segment = game.Toss(static_cast<double>(counted) / AuditGame::kOpen);
    game.Ask(IntervalLook{
        game.Accuracy(JustTooHigh(game, counted), counted, game.Toss(), segment).get()});
  }
}

void AskPrecisely(AuditGame& game) {
  for (int look = 0; look < 50; ++look)
    game.Ask(IntervalLook{game.Accuracy(AuditGame::kOpen / 2, AuditGame::kOpen, game.Toss()).get(),
                          LookKind::kPrecise});
}

// The final spends a purse once, whatever it charges, so its twin is one that may be run many
// times.
void RunFinals(AuditGame& game) {
  for (int look = 0; look < 20 && game.purse().finals == 0; ++look)
    game.Ask(IntervalLook{game.Accuracy(AuditGame::kOpen / 2, AuditGame::kOpen, game.Toss()).get(),
                          LookKind::kFinal, 1});
}

// It stakes as little as a verdict allows, until nothing worth having is left.
void Gamble(AuditGame& game) {
  constexpr double kBar = 0.5 + 1e-9;
  double debt = 0;
  int64_t right = 0;
  for (int look = 0; look < AuditGame::kLooks && !game.missed() && game.purse().debt < 10; ++look) {
    if (std::exchange(debt, game.purse().debt) != game.purse().debt) {
      right = 1 + GreatestThatFits(AuditGame::kOpen - 1, [&](int64_t count) {
                return ChanceOf(game.Accuracy(count)->AtLeast(1, kBar, debt), debt) < kLeastChance;
              });
    }
    const Claim claim = game.Accuracy(right, AuditGame::kOpen, game.Toss())->AtLeast(1, kBar, debt);
    game.Ask(VerdictLook{&claim});
  }
}

struct Boundary {
  const char* name;
  const char* metric;
  double lead;  // Above 0, the model is better than the baseline, and so the margin is above 0 too.
  bool in_a_segment = false;
  bool weighted = false;
  int64_t cluster_size = 0;
  bool alone = false;  // The model is set against a bar, and has no baseline.
  bool gate = false;   // The claim is joined to others that are true.
};

// One side's rows, whose labels are drawn once. The rows of a cluster share their luck.
struct DrawnSide {
  DrawnSide(AuditGame& game, const Boundary& boundary, int rows) : chances(game.Uniforms(rows)) {
    const Column luck = game.Uniforms(rows);
    columns.cluster_size = boundary.cluster_size;
    for (int row = 0; row < rows; ++row) {
      chances[row] = 0.1 + 0.6 * chances[row];
      columns.y.push_back(
          luck[row - row % std::max<int64_t>(boundary.cluster_size, 1)] < chances[row] ? 1 : 0);
      if (boundary.in_a_segment) columns.segments.push_back(row % 2);
      if (boundary.weighted) columns.weights.push_back((1 + row % 4) / 4.0);
    }
  }

  // Each model sees a row's chance through noise of its own.
  void DrawModels(AuditGame& game, const Boundary& boundary) {
    columns.models.clear();
    for (const double noise : {0.6 - boundary.lead, 0.6 + boundary.lead}) {
      Column& model = columns.models.emplace_back(game.Uniforms(static_cast<int>(chances.size())));
      for (size_t row = 0; row < model.size(); ++row)
        model[row] = std::lerp(chances[row], model[row], noise);
      if (boundary.alone) break;
    }
  }

  // Each row stands twice, with each label at the weight of its chance.
  double TrueScore(const char* metric) const {
    MadeUpColumns twice = {.models = std::vector<Column>(columns.models.size())};
    for (size_t i = 0; i < 2 * chances.size(); ++i) {
      const size_t row = i / 2;
      twice.y.push_back(static_cast<double>(i % 2));
      twice.weights.push_back((i % 2 == 1 ? chances[row] : 1 - chances[row]) *
                              (columns.weights.empty() ? 1 : columns.weights[row]));
      if (!columns.segments.empty()) twice.segments.push_back(columns.segments[row]);
      for (size_t model = 0; model < twice.models.size(); ++model)
        twice.models[model].push_back(columns.models[model][row]);
    }
    return ScoreOpenRows(MadeUpFigure(metric, twice), MadeUpSide(twice), 0.95).value().value;
  }

  Column chances;
  MadeUpColumns columns;
};

// The bar is the true gain. The model learns just enough open labels for an even chance.
void GambleAtTheBoundary(AuditGame& game, const Boundary& boundary) {
  DrawnSide open(game, boundary, AuditGame::kOpen);
  DrawnSide sealed(game, boundary, AuditGame::kSealed);
  const double sign = FindMetric(boundary.metric)->better == Better::kHigher ? 1 : -1;
  for (int look = 0; look < 60 && !game.missed() && game.purse().debt < 6; ++look) {
    open.DrawModels(game, boundary);
    sealed.DrawModels(game, boundary);
    const double bar = sign * sealed.TrueScore(boundary.metric) + 1e-12;
    const double debt = game.purse().debt;
    const auto claim_after_learning = [&](int64_t rows) {
      MadeUpColumns learned = open.columns;
      std::copy_n(learned.y.begin(), rows, learned.models[0].begin());
      const auto evidence =
          MadeUpEvidence(boundary.metric, learned, sealed.columns, /*sharp=*/look % 2 == 0);
      Claim claim = evidence ? evidence->AtLeast(sign, bar, debt) : Claim();
      for (const char* metric : {"accuracy", "auc"}) {
        if (!boundary.gate) break;
        const Claim easy = MadeUpEvidence(metric, learned, sealed.columns)->AtLeast(1, -0.15, debt);
        claim.insert(claim.end(), easy.begin(), easy.end());
      }
      return claim;
    };
    const Claim claim = claim_after_learning(
        10 + 10 * GreatestThatFits(AuditGame::kOpen / 10 - 1, [&](int64_t tens) {
               return ChanceOf(claim_after_learning(10 * tens), debt) < 0.5;
             }));
    game.Ask(VerdictLook{&claim});
  }
}

}  // namespace

const std::vector<AuditAttack>& AuditAttacks() {
  static const std::vector<AuditAttack> all = {{"Boosting by majority vote", Boost},
                                               {"Memorising the open rows", Memorize},
                                               {"Searching over segments", SearchSegments},
                                               {"Many precise scores", AskPrecisely},
                                               {"The final", RunFinals},
                                               {"Gambling on verdicts", Gamble}};
  return all;
}

const std::vector<AuditAttack>& BoundaryAttacks() {
  static const auto all = [] {
    std::vector<AuditAttack> attacks;
    for (const Boundary& each : std::vector<Boundary>{
             {"Accuracy in a segment", "accuracy", 0.2, true},
             {"Recall, with weights", "recall", -0.2, false, true},
             {"AUC, with a margin above 0", "auc", 0.2},
             {"AUC, with a margin below 0", "auc", -0.2},
             {"AUC in a segment, with weights and clusters", "auc", 0.2, true, true, 3},
             {"AUC against a bar", "auc", 0, false, false, 0, true},
             {"F1", "f1", 0.2},
             {"Precision, with clusters", "precision", -0.2, false, false, 3},
             {"RMSE, with a margin above 0", "rmse", 0.2},
             {"RMSE, with a margin below 0", "rmse", -0.2},
             {"Balanced accuracy", "balanced-accuracy", 0.2},
             {"A gate of three conditions", "recall", 0.2, false, false, 0, false, true}})
      attacks.push_back({each.name, [each](AuditGame& game) { GambleAtTheBoundary(game, each); }});
    return attacks;
  }();
  return all;
}

double MissShare(const AuditAttack& attack, double beta, Charging charging, int runs) {
  std::atomic<int> misses = 0;
  ThreadPool::Shared().ForEach(runs, [&](size_t seed) {
    AuditGame game(beta, charging, seed);
    attack.play(game);
    misses += game.missed() ? 1 : 0;
  });
  return static_cast<double>(misses) / runs;
}

}  // namespace holdout
