// The steps of a hosted run that use public facts alone.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/v1/run.pb.h"
#include "server/access/upload.h"
#include "server/guard/validate.h"
#include "server/natural/system.h"

namespace holdout {

// Expressions that are asked together, with their state still unbound.
struct Asking {
  google::protobuf::RepeatedPtrField<v1::Expression> expressions;
  std::vector<BoundedProgram> programs;
};

struct ValidRun {
  System system;
  Asking queries;
  Asking scores;
  std::optional<Table> own;
  v1::RunPlan plan;
  v1::Policy granted;
  v1::Policy policy;         // The same, but for a progressive run's step and half-width.
  int64_t batch_rounds = 1;  // How many to charge at a time.
};

// Reads the analyst's file, compiles and analyses its system, and prices it. Of `dataset` it uses
// the schema and the ids, never `columns`.
absl::StatusOr<ValidRun> ValidateRun(const v1::HostedAnalyst& analyst, std::optional<Upload> upload,
                                     const Table& dataset, const v1::Policy& policy);

}  // namespace holdout
