#include "server/mechanism/wins.h"

namespace holdout {

bool Wins::Add(size_t winner, size_t loser) {
  if (winner == loser || Beats(winner, loser) || Beats(loser, winner)) return false;
  for (size_t above = 0; above < models_; ++above) {
    if ((above != winner && !Beats(above, winner)) || Beats(above, loser)) continue;
    for (size_t word = 0; word < words_; ++word)
      bits_[above * words_ + word] |= bits_[loser * words_ + word];
    Set(above, loser);
  }
  return true;
}

}  // namespace holdout
