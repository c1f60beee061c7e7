// The limits on a model run or a scorer that nobody has chosen.

#pragma once

#include "holdout/v1/model_run.pb.h"

namespace holdout {

inline v1::RunLimits DefaultRunLimits() {
  v1::RunLimits limits;
  limits.set_runs(20);
  limits.set_run_seconds(600);
  limits.set_run_memory(2'000'000'000);
  limits.set_run_processes(256);
  limits.set_run_output(256'000'000);
  return limits;
}

}  // namespace holdout
