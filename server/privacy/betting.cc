#include "server/privacy/betting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "server/privacy/grid.h"

namespace holdout {
namespace {

struct Bet {
  double stake;
  double log_kept;  // ln(1 - stake).
};

// Their odds run from 2^-20 to 2^10.
const std::array<Bet, kBets>& Bets() {
  static const auto bets = [] {
    std::array<Bet, kBets> all = {};
    for (int i = 0; i < kBets; ++i) {
      const double stake = 1 / (1 + std::exp2((80 - i) / 4.0));
      all[i] = {stake, std::log1p(-stake)};
    }
    return all;
  }();
  return bets;
}

double FloorOfBet(const Totals& totals, const Bet& bet, double level) {
  if (!(totals.s1 > 1e-9 * totals.n)) return 0;
  const double s2 = std::max(totals.s2, totals.s1 * totals.s1 / totals.n);
  const double weight = totals.s1 * totals.s1 / s2;
  const double growth = (level - (totals.n - weight) * bet.log_kept) / weight;
  return growth > 700 ? 0 : bet.stake * (s2 / totals.s1) / (std::expm1(growth) + bet.stake);
}

double LevelOfASpare(double level) { return level + std::log(10.0 * kBets); }

double BestFloor(const Totals& actual, const Totals& forecast, double level) {
  const double main_level = LevelOfTheFavourite(level);
  const double spare_level = LevelOfASpare(level);
  const Bet* favourite = nullptr;
  double expected = -1;
  double floor = 0;
  for (const Bet& bet : Bets()) {
    floor = std::max(floor, FloorOfBet(actual, bet, spare_level));
    if (const double each = FloorOfBet(forecast, bet, main_level); each > expected) {
      expected = each;
      favourite = &bet;
    }
  }
  return favourite == nullptr ? floor : std::max(floor, FloorOfBet(actual, *favourite, main_level));
}

Totals OffTheGrid(int64_t n, int64_t s1, absl::uint128 s2) {
  return {static_cast<double>(n), static_cast<double>(s1) * kGridStep,
          static_cast<double>(s2) * kGridStep * kGridStep};
}

}  // namespace

GridTotals::GridTotals(std::span<const double> values, Range range, int64_t zeros)
    : n_(std::ssize(values) + zeros) {
  constexpr size_t kBlock = 1 << 15;  // As many squares as 64 bits hold.
  const double scale = kGrid / (range.high - range.low);
  for (size_t first = 0; first < values.size(); first += kBlock) {
    const size_t end = std::min(first + kBlock, values.size());
    uint64_t sum = 0;
    uint64_t squares = 0;
    for (size_t i = first; i < end; ++i) {
      // Bounds that are not constants leave the compiler no branch to make of this.
      const double value = std::min(std::max(range.low, values[i]), range.high);
      // NOLINTBEGIN(bugprone-incorrect-roundings): it is never negative, and lround would branch.
      const auto point =
          static_cast<uint32_t>(static_cast<int32_t>((value - range.low) * scale + 0.5));
      // NOLINTEND(bugprone-incorrect-roundings)
      sum += point;
      squares += uint64_t{point} * point;
    }
    s1_ += static_cast<int64_t>(sum);
    s2_ += squares;
  }
  if (zeros == 0) return;
  const GridTotals zero(std::array{0.0}, range);
  s1_ += zeros * zero.s1_;
  s2_ += zeros * zero.s2_;
}

Totals GridTotals::Plain() const { return OffTheGrid(n_, s1_, s2_); }

Totals GridTotals::Mirrored() const {
  const absl::uint128 grid = kGrid;
  return OffTheGrid(n_, n_ * kGrid - s1_, grid * grid * n_ + s2_ - 2 * grid * s1_);
}

// Nine tenths of the probability go to the bet that is best for the forecast, and the rest is
// spread over all bets.
double LevelOfTheFavourite(double level) { return level - std::log(0.9); }

// A step of the grid covers the rounding of the values, and that of the arithmetic here.
double MeanFloor(const Totals& values, const Totals& forecast, double level) {
  return BestFloor(values, forecast, level) - kGridStep;
}

double ForecastFloor(const Totals& forecast, double level) {
  double floor = 0;
  for (const Bet& bet : Bets())
    floor = std::max(floor, FloorOfBet(forecast, bet, LevelOfTheFavourite(level)));
  return floor;
}

Range MeanInterval(const GridTotals& values, const Totals& forecast, double level) {
  return Within({MeanFloor(values.Plain(), forecast, level),
                 1 - MeanFloor(values.Mirrored(), forecast.Mirrored(), level)},
                {0, 1});
}

Range ForecastInterval(const Totals& forecast, double level) {
  return {ForecastFloor(forecast, level), 1 - ForecastFloor(forecast.Mirrored(), level)};
}

double LeverageOf(int bet, double low) { return Bets()[bet].stake / -low; }

Wealths WealthsOf(std::span<const double> values, double low) {
  constexpr size_t kBlock =
      16;  // Each factor is from 2^-11 to 2^60, so a double holds their product.
  Wealths stakes = {};
  for (int bet = 0; bet < kBets; ++bet) stakes[bet] = Bets()[bet].stake;
  Wealths wealths = {};
  for (size_t first = 0; first < values.size(); first += kBlock) {
    Wealths products;
    products.fill(1);
    for (const double value : values.subspan(first, std::min(kBlock, values.size() - first))) {
      const double gain = std::min(std::max(-1.0, value / -low - kGridStep), 0x1p60);
      for (int bet = 0; bet < kBets; ++bet) products[bet] *= 1 + stakes[bet] * gain;
    }
    for (int bet = 0; bet < kBets; ++bet) wealths[bet] += std::log(products[bet]);
  }
  return wealths;
}

bool WinsEnough(const Wealths& wealths, int favourite, double level) {
  return std::max(wealths[favourite] - LevelOfTheFavourite(level),
                  *std::max_element(wealths.begin(), wealths.end()) - LevelOfASpare(level)) > 0;
}

}  // namespace holdout
