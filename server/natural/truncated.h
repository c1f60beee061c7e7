#pragma once

#include <cstdint>
#include <deque>

#include "holdout/v1/run.pb.h"
#include "server/natural/system.h"

namespace holdout {

// The truncated analyst of Zrnic and Hardt's proofs, for which their bounds hold by construction.
//
//   progressive     Each state is rebuilt from the start and the last K answers alone.
//   conservative A  The first K rounds are answered, and the rest get zeros.
//   both B          Only the last K rounds are run.
class TruncatedAnalyst {
 public:
  // `system` must outlive it and its copies.
  TruncatedAnalyst(const System& system, const v1::RunPlan& plan);

  // The round to be answered next, and the state at which it asks. Once the last has been answered,
  // they are one past the system's rounds and the final state.
  int64_t round() const { return round_; }
  const Eigen::VectorXd& state() const { return state_; }
  bool done() const { return round_ > last_round_; }

  void Take(const Eigen::VectorXd& answers);

  // How many updates the whole run takes.
  double Updates() const;

 private:
  Eigen::VectorXd Blank() const;
  bool RestsOnBlanks() const;

  const System* system_;
  int64_t depth_;
  int64_t last_round_;
  int64_t round_;
  Eigen::VectorXd state_;
  std::deque<Eigen::VectorXd> window_;  // A progressive analyst's last answers.
};

}  // namespace holdout
