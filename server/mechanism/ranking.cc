#include "server/mechanism/ranking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "server/base/status.h"

namespace holdout {
namespace {

constexpr double kEvenChance = 0.5;

struct Candidate {
  Pairing* pairing;
  double chance;  // When it was last worked out. It only falls as the debt grows.
};

double ChanceOfWinning(const Pairing& pairing, double debt) {
  return std::min(ChanceOf(pairing.claim, debt), 1 - pairing.doubt);
}

// Most of it goes by each one's chance of failing, and some to all alike, as a forecast may be
// wrong.
void ShareTheBlame(const std::vector<Candidate*>& batch) {
  double failing = 0;
  for (const Candidate* each : batch) failing += 1 - each->chance + 1e-12;
  for (Candidate* each : batch) {
    Pairing& pairing = *each->pairing;
    const double blame =
        0.7 * (1 - each->chance + 1e-12) / failing + 0.3 / static_cast<double>(batch.size());
    pairing.doubt = std::min(std::max(1 - each->chance, pairing.doubt) + blame, 1.0);
    pairing.was_lost = true;
    each->chance = 1 - pairing.doubt;
  }
}

}  // namespace

absl::Status AskForWins(std::vector<Pairing>& pairings, double debt, double most_debt, Judge judge,
                        Wins& wins) {
  const double limit = debt + most_debt - 1e-9;
  std::vector<Candidate> waiting;
  waiting.reserve(pairings.size());
  for (Pairing& pairing : pairings) waiting.push_back({&pairing, ChanceOfWinning(pairing, debt)});

  for (size_t round = 0; limit - debt > std::log(2); ++round) {
    std::erase_if(waiting, [&](const Candidate& each) {
      return each.chance < kEvenChance || wins.Beats(each.pairing->winner, each.pairing->loser);
    });
    if (waiting.empty()) break;
    std::stable_sort(waiting.begin(), waiting.end(), [](const Candidate& a, const Candidate& b) {
      return std::tuple(a.pairing->unvouched, -a.chance) <
             std::tuple(b.pairing->unvouched, -b.chance);
    });

    // What a lost batch may cost limits the stake, and a low stake may as well buy a large batch.
    const double affordable = -std::expm1(debt - limit);
    const double sure = std::min(round == 0 ? 0.999 : (round == 1 ? 0.98 : 0.9),
                                 affordable >= kMostStake ? 1 : affordable);
    std::vector<Candidate*> batch;
    Claim claim;
    double chance = 1;
    for (Candidate& each : waiting) {
      each.chance = ChanceOfWinning(*each.pairing, debt);
      if (each.chance < kEvenChance) continue;
      if (!batch.empty() &&
          (chance * each.chance < sure || each.pairing->unvouched != batch[0]->pairing->unvouched))
        break;
      batch.push_back(&each);
      chance *= each.chance;
      claim.insert(claim.end(), each.pairing->claim.begin(), each.pairing->claim.end());
    }
    if (batch.empty()) break;

    ASSIGN_OR_RETURN(const Judged verdict,
                     judge({&claim, std::min(chance, affordable)}, batch.size()));
    debt = verdict.debt;
    if (!verdict.shown) {
      ShareTheBlame(batch);
      continue;
    }
    // The closest pairs come first, since they imply the most.
    std::for_each(batch.rbegin(), batch.rend(), [&](Candidate* each) {
      each->pairing->is_news = wins.Add(each->pairing->winner, each->pairing->loser);
    });
    for (Candidate* each : batch) each->chance = 0;
  }
  return absl::OkStatus();
}

}  // namespace holdout
