#include "server/natural/truncated.h"

#include <algorithm>

namespace holdout {

TruncatedAnalyst::TruncatedAnalyst(const System& system, const v1::RunPlan& plan)
    : system_(&system),
      depth_(plan.model().depth()),
      last_round_(plan.last_round()),
      round_(plan.first_round()),
      state_(system.start) {}

void TruncatedAnalyst::Take(const Eigen::VectorXd& answers) {
  const bool type_a = system_->kind == v1::MODEL_KIND_CONSERVATIVE_A;
  if (system_->kind == v1::MODEL_KIND_PROGRESSIVE) window_.push_back(answers);
  if (std::ssize(window_) > depth_) {
    window_.pop_front();
    state_ = system_->start;
    int64_t k = round_ - depth_;
    for (const Eigen::VectorXd& kept : window_) state_ = system_->Update(state_, kept, ++k);
  } else {
    // Theorem 2 is for answers within their range, whatever the session's mechanism.
    state_ = system_->Update(state_, type_a ? system_->Clamped(answers) : answers, round_);
  }
  if (++round_ <= last_round_) return;
  if (RestsOnBlanks()) round_ = system_->rounds + 1;
  const Eigen::VectorXd blank = Blank();
  for (; round_ <= system_->rounds; ++round_) state_ = system_->Update(state_, blank, round_);
}

double TruncatedAnalyst::Updates() const {
  const auto kept = static_cast<double>(std::min(depth_, system_->rounds));
  const auto beyond = static_cast<double>(system_->rounds) - kept;
  if (system_->kind == v1::MODEL_KIND_PROGRESSIVE) return kept + beyond * kept;
  return last_round_ == system_->rounds || RestsOnBlanks() ? kept : kept + beyond;
}

// Zeros, or the nearest to them that the ranges allow.
Eigen::VectorXd TruncatedAnalyst::Blank() const {
  return system_->Clamped(Eigen::VectorXd::Zero(system_->b.cols()));
}

bool TruncatedAnalyst::RestsOnBlanks() const {
  return system_->a.isIdentity(0) && system_->c.isZero(0) && Blank().isZero(0);
}

}  // namespace holdout
