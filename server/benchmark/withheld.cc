#include "server/benchmark/withheld.h"

namespace holdout {

void Withhold(v1::Benchmark& view) {
  view.clear_columns();
  const bool closed = view.purse().closed();
  view.clear_purse();
  view.mutable_purse()->set_closed(closed);
}

v1::Score Counted(const v1::Score& score) {
  v1::Score counted;
  counted.set_metric(score.metric());
  counted.set_higher_is_better(score.higher_is_better());
  counted.set_open_rows(score.open_rows());
  counted.set_edition(score.edition());
  if (score.has_cap()) counted.set_cap(score.cap());
  if (score.has_value()) counted.set_value(Coarse(score.value()));
  if (score.has_open_score()) counted.set_open_score(Coarse(score.open_score()));
  if (score.has_uncapped()) counted.set_uncapped(Coarse(score.uncapped()));
  if (score.has_lower()) counted.set_lower(Coarse(score.lower(), Towards::kLower));
  if (score.has_upper()) counted.set_upper(Coarse(score.upper(), Towards::kHigher));
  counted.set_surprise(score.surprise());
  counted.set_final(score.final());
  counted.set_guarantee(counted.has_lower() ? v1::GUARANTEE_CERTIFIED : v1::GUARANTEE_NONE);
  if (!counted.has_lower())
    counted.set_reason("the sealed rows could not vouch for it, and the owner can see why");
  return counted;
}

v1::Model Counted(const v1::Model& model) {
  v1::Model counted;
  counted.set_name(model.name());
  counted.set_analyst(model.analyst());
  counted.set_edition(model.edition());
  *counted.mutable_time() = model.time();
  return counted;
}

v1::BenchmarkGrant Counted(const v1::BenchmarkGrant& grant) {
  v1::BenchmarkGrant counted;
  counted.set_analyst(grant.analyst());
  counted.set_role(grant.role());
  return counted;
}

absl::Status RequireSegments(const BenchmarkAccess& access, const std::string& by) {
  if (by.empty() || !access.IsRival()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "This token sees no segment of the benchmark, so it cannot use ⟦by⟧.");
}

}  // namespace holdout
