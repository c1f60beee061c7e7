// Exact scores.

#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

absl::Status WarnOfProbing(const Scorer& /*on_public*/, bool /*by_default*/,
                           v1::Competition& /*competition*/, Warnings& warnings) {
  warnings.emplace_back("exact scores guarantee nothing: a team can recover labels from them.");
  return absl::OkStatus();
}

}  // namespace

TeamGuard ExactGuard() {
  return {.value = v1::GUARD_EXACT,
          .mechanism = "exact",
          .bounds_rows = false,
          .settle = WarnOfProbing,
          .describe = [](const v1::Rules& /*rules*/) -> std::string {
            return "Public scores are exact, which guarantees nothing.";
          },
          .why_no_interval = [](const v1::Competition& /*competition*/) -> std::string {
            return "they are exact, and can be climbed by probing";
          },
          .score = ScoreAsReleased};
}

}  // namespace holdout
