// The experiments of docs/experiments.md, through the SDK against a real server. The data is
// seeded, and the server's noise is not.
//
//   competition_lab boosting PLOT.svg | price | adult ADULT.csv

#include "holdout/competitions.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "tests/lab/plot.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

using Values = std::vector<double>;

constexpr auto kGuards = std::to_array({v1::GUARD_EXACT, v1::GUARD_LADDER, v1::GUARD_GAUSSIAN});

std::string NameOf(v1::Guard guard) {
  return absl::AsciiStrToLower(v1::Guard_Name(guard).substr(6));
}

// With `public_rows`, it is a solution whose first rows are Public.
File FileOf(const Values& values, size_t public_rows = 0) {
  std::string csv = public_rows > 0 ? "id,y,Usage\n" : "id,y\n";
  for (size_t id = 0; id < values.size(); ++id) {
    absl::StrAppend(&csv, id, ",", values[id],
                    public_rows == 0 ? "\n" : (id < public_rows ? ",Public\n" : ",Private\n"));
  }
  return File::FromBytes("lab.csv", csv);
}

Values Coins(size_t rows, std::mt19937_64& engine) {
  Values coins(rows);
  for (double& coin : coins) coin = static_cast<double>(engine() % 2);
  return coins;
}

// A server with one competition, "lab".
struct Stage {
  Stage(const std::string& metric, v1::Guard guard, int submissions, const File& solution) {
    v1::Rules rules;
    rules.set_metric(metric);
    rules.set_guard(guard);
    rules.set_max_submissions(submissions);
    competition = Must(owner.Create("lab", rules, solution)).competition();
  }

  Competitions Team(const std::string& name) const {
    return Competitions(daemon.Connect(Must(owner.AddTeams("lab", {name}))[0].token()));
  }

  Daemon daemon;
  Competitions owner{daemon.Connect(daemon.owner_token())};
  v1::Competition competition;
};

constexpr int kProbes = 400;
constexpr int kProbesPerPoint = 50;

// Blum and Hardt's attack. It returns the vote's exact public loss after every 50 probes, and then
// its private loss, the best loss that the attacker was shown, and its loss on the leaderboard.
Values Attack(v1::Guard guard, size_t rows, std::mt19937_64& engine) {
  const size_t all = rows + 4000;
  const Stage stage("accuracy", guard, kProbes + 1, FileOf(Coins(all, engine), rows));
  const Competitions attacker = stage.Team("attacker");
  Values votes(all);
  Values majority(all);
  Values losses;
  for (int probe = 1; probe <= kProbes; ++probe) {
    const Values guess = Coins(all, engine);
    const v1::Submission reply = Must(attacker.Submit("lab", FileOf(guess))).submission();
    const bool good = reply.score() > 0.5 && !reply.no_improvement();
    for (size_t i = 0; good && i < all; ++i) votes[i] += 2 * guess[i] - 1;
    if (probe % kProbesPerPoint != 0) continue;
    std::transform(votes.begin(), votes.end(), majority.begin(),
                   [](double vote) { return vote > 0 ? 1 : 0; });
    losses.push_back(1 - Must(stage.owner.Test("lab", FileOf(majority))).public_score());
  }
  Must(attacker.Submit("lab", FileOf(majority)));
  const v1::LeaderboardEntry entry = Must(attacker.GetLeaderboard("lab")).entries(0);
  losses.insert(losses.end(), {1 - Must(stage.owner.Test("lab", FileOf(majority))).private_score(),
                               1 - entry.best_score(), 1 - entry.score()});
  return losses;
}

void Boosting(const std::string& plot_path) {
  constexpr size_t kPoints = kProbes / kProbesPerPoint;
  std::mt19937_64 engine(1);
  std::vector<Curve> curves;
  std::cout << "| Public rows | Guard | Runs | Public loss | Private loss | Best shown | On the "
               "board |\n";
  for (const size_t rows : {4000, 100'000}) {
    for (const v1::Guard guard : kGuards) {
      if (rows > 4000 && guard == v1::GUARD_LADDER) continue;
      const int runs = rows > 4000 ? 2 : 10;
      Values mean(kPoints + 3);
      for (int run = 0; run < runs; ++run) {
        const Values losses = Attack(guard, rows, engine);
        for (size_t i = 0; i < mean.size(); ++i) mean[i] += losses[i] / runs;
      }
      std::cout << absl::StrFormat("| %d | `%s` | %d | %.3f | %.3f | %.3f | %.3f |", rows,
                                   NameOf(guard), runs, mean[kPoints - 1], mean[kPoints],
                                   mean[kPoints + 1], mean[kPoints + 2])
                << std::endl;
      mean.resize(kPoints);
      if (rows == 4000) curves.push_back({NameOf(guard), mean});
    }
  }
  std::ofstream(plot_path) << Plot(curves, {"random submissions", kProbesPerPoint, kProbes},
                                   {"public loss of the vote (truth: 0.5)", 0.42, 0.5});
}

// Spearman's, between the teams' numbers and their places. Tied teams share the mean of theirs.
double RankCorrelation(const v1::Leaderboard& board) {
  const double middle = (board.entries_size() + 1) / 2.0;
  double product = 0;
  double truth_squares = 0;
  double place_squares = 0;
  for (const v1::LeaderboardEntry& entry : board.entries()) {
    const auto tied =
        std::count_if(board.entries().begin(), board.entries().end(),
                      [&](const auto& other) { return other.rank() == entry.rank(); });
    const double place = static_cast<double>(2 * entry.rank() + tied - 1) / 2 - middle;
    const double truth = std::stod(entry.team()) - middle;
    product += place * truth;
    truth_squares += truth * truth;
    place_squares += place * place;
  }
  return place_squares > 0 ? product / std::sqrt(truth_squares * place_squares) : 0;
}

// Fifty teams, whose true accuracies run evenly from 0.82 down to 0.80, each send three models that
// improve to that by a pace of their own, of up to 0.008 a model. Four fifths of the variance of
// all models' errors is shared.
double HonestBoard(const std::string& metric, v1::Guard guard, size_t rows, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::normal_distribution<double> normal;
  const Values truth = Coins(rows + 100, engine);
  Values shared(truth.size());
  for (double& error : shared) error = normal(engine);
  const Stage stage(metric, guard, 100, FileOf(truth, rows));
  for (int team = 1; team <= 50; ++team) {
    const Competitions entrant = stage.Team(absl::StrCat(team));
    const double pace = std::uniform_real_distribution<double>(0, 0.03)(engine);
    for (const int to_go : {2, 1, 0}) {
      const double skill = std::lerp(0.9154, 0.8416, (team - 1) / 49.0) - to_go * pace;
      Values predictions(truth.size());
      for (size_t i = 0; i < truth.size(); ++i) {
        const double signal = skill * (2 * truth[i] - 1) + std::sqrt(0.8) * shared[i] +
                              std::sqrt(0.2) * normal(engine);
        const double chance = 1 / (1 + std::exp(-2 * skill * signal));
        predictions[i] = metric == "accuracy" ? std::round(chance) : chance;
      }
      Must(entrant.Submit("lab", FileOf(predictions)));
    }
  }
  return RankCorrelation(Must(stage.owner.GetLeaderboard("lab")));
}

void Price() {
  std::cout << "| Metric | Public rows | Runs | `exact` | `ladder` | `gaussian` |\n";
  for (const std::string metric : {"accuracy", "auc", "log-loss"}) {
    for (const size_t rows : {1000, 15'000, 100'000}) {
      const int runs = rows > 15'000 ? 2 : 5;
      std::cout << absl::StrFormat("| %s | %d | %d |", metric, rows, runs);
      for (const v1::Guard guard : kGuards) {
        double mean = 0;
        for (int run = 0; run < runs; ++run) mean += HonestBoard(metric, guard, rows, run) / runs;
        std::cout << absl::StrFormat(" %.2f |", mean);
      }
      std::cout << std::endl;
    }
  }
}

// Five teams, each with a hand-made model that uses one more column than the last.
void Adult(const std::string& path) {
  std::vector<Values> terms;
  Values truth;
  const std::string csv = ReadFile(path);
  for (const absl::string_view line : absl::StrSplit(csv, '\n', absl::SkipWhitespace())) {
    const std::vector<std::string> c = absl::StrSplit(line, ',');
    if (c[0] == "id") continue;
    truth.push_back(c[15] == ">50K" ? 1 : 0);
    terms.push_back({0.36 * (std::stod(c[5]) - 10), c[6] == "Married-civ-spouse" ? 1.0 : -1.4,
                     std::stod(c[11]) > 5000 ? 3.5 : -0.2, 0.03 * (std::stod(c[1]) - 40),
                     0.03 * (std::stod(c[13]) - 42)});
  }
  std::cout << "| Metric | Forecast noise | Largest noise shown | Winner | Its public score | Its "
               "private score |\n";
  for (const std::string metric : {"accuracy", "auc", "log-loss"}) {
    const Stage stage(metric, v1::GUARD_GAUSSIAN, 100, FileOf(truth));
    double noise = 0;
    for (int team = 1; team <= 5; ++team) {
      Values predictions;
      for (const Values& row : terms) {
        const double chance =
            1 / (1 + std::exp(1.4 - std::accumulate(row.begin(), row.begin() + team, 0.0)));
        predictions.push_back(metric == "accuracy" ? std::round(chance) : chance);
      }
      noise = std::max(
          noise, Must(stage.Team(absl::StrCat(team, " columns")).Submit("lab", FileOf(predictions)))
                     .submission()
                     .noise());
    }
    const v1::LeaderboardEntry winner = Must(stage.owner.Close("lab")).entries(0);
    std::cout << absl::StrFormat("| %s | %.4f | %.4f | %s | %.3f | %.3f |\n", metric,
                                 stage.competition.forecast().noise(), noise, winner.team(),
                                 winner.public_score(), winner.score());
  }
}

}  // namespace
}  // namespace holdout

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "boosting") {
    holdout::Boosting(words[1]);
  } else if (words.size() == 1 && words[0] == "price") {
    holdout::Price();
  } else if (words.size() == 2 && words[0] == "adult") {
    holdout::Adult(words[1]);
  } else {
    std::cerr << "Usage: competition_lab boosting PLOT.svg | price | adult ADULT.csv\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
