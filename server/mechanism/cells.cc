#include "server/mechanism/cells.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/base/status.h"
#include "server/privacy/grid.h"

namespace holdout {
namespace {

bool IsGaussian(const Policy& policy) {
  return policy.mechanism->Cost()->noise == Noise::kGaussian;
}

// ln(2k/beta), for the grant's own answers. A pool's larger k would only narrow a cell's interval.
double Exponent(const Policy& policy) {
  return std::log(2 * static_cast<double>(*policy.max_answers) *
                  static_cast<double>(*policy.max_sessions) / policy.Beta());
}

// A cell has only its share of the chance of error that the answers which pay for it have.
double Crowding(Tariff tariff) {
  return std::max(std::log(static_cast<double>(tariff.cells) / static_cast<double>(tariff.price)),
                  0.0);
}

}  // namespace

Tariff TariffOf(const Policy& policy, int64_t cells, bool is_centred, int64_t spend) {
  if (!policy.mechanism->Cost()->is_plain) return {cells, cells, 1};
  const int64_t price = std::min<int64_t>(cells, 4) * spend;
  // A row moves a centred cell by half as much, so one draw for every cell costs a single answer.
  return {cells, price, is_centred ? price : spend};
}

double NoiseOfACell(const Policy& policy, Tariff tariff) {
  return (IsGaussian(policy) ? 1 : std::numbers::sqrt2) * *policy.sigma /
         std::sqrt(static_cast<double>(tariff.draws));
}

double PopulationHalfWidth(const Policy& policy, Tariff tariff) {
  if (!policy.half_width) return 1;
  return *policy.half_width + *policy.sigma * Crowding(tariff) /
                                  (IsGaussian(policy) ? std::sqrt(2 * Exponent(policy)) : 1);
}

double TableHalfWidth(const Policy& policy, Tariff tariff) {
  const double each = (Exponent(policy) + Crowding(tariff)) / static_cast<double>(tariff.draws);
  return *policy.sigma * (IsGaussian(policy) ? std::sqrt(2 * each) : 2 * std::sqrt(each) + each) +
         kGridStep;
}

absl::StatusOr<std::vector<Released>> ReleaseCells(const Policy& policy, Tariff tariff,
                                                   int64_t rows, std::span<const int64_t> sums,
                                                   Memory& memory, NoiseSource& noise) {
  std::vector<Released> cells(sums.size(), {.noise = NoiseOfACell(policy, tariff),
                                            .half_width = PopulationHalfWidth(policy, tariff)});
  for (size_t cell = 0; cell < sums.size(); ++cell) {
    for (int64_t draw = 0; draw < tariff.draws; ++draw) {
      ASSIGN_OR_RETURN(const Released one,
                       policy.mechanism->Decide(policy, MeanLook{rows, sums[cell]}, memory, noise));
      cells[cell].value += one.value;
    }
    cells[cell].value /= static_cast<double>(tariff.draws);
  }
  memory.used.answers += tariff.price;
  return cells;
}

}  // namespace holdout
