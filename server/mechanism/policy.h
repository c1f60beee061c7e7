// The terms of a session, as plain values. The message Policy in types.proto documents each field.

#pragma once

#include <cstdint>
#include <optional>

#include "server/base/range.h"
#include "server/privacy/accountant.h"

namespace holdout {

class Mechanism;

// In the order of the proto's.
enum class ModelKind { kNone, kProgressive, kConservativeA, kConservativeB, kContinuousB };

struct AnalystModel {
  bool operator==(const AnalystModel&) const = default;

  ModelKind kind = ModelKind::kNone;
  std::optional<int64_t> dim;
  std::optional<double> resolution, rate, lipschitz, eta0, ratio, power, diameter, least_eigenvalue;
  int64_t depth = 0;
};

// As it is requested, any field may be unset. It is *complete* once ResolvePolicy has set every
// field that its mechanism uses.
struct Policy {
  ModelKind model_kind() const { return model ? model->kind : ModelKind::kNone; }
  bool HasModel() const { return model_kind() != ModelKind::kNone; }

  // The answers that one round is charged as. It is 1 without a model.
  int64_t Dim() const { return model ? model->dim.value_or(1) : 1; }

  // The chance that some interval fails.
  double Beta() const { return 1 - *confidence; }

  const Mechanism* mechanism = nullptr;
  std::optional<Accountant> accountant;
  std::optional<double> epsilon, delta, sigma, confidence, half_width, threshold, step;
  std::optional<int64_t> max_answers, max_sessions, max_corrections;
  bool pooled = false;
  bool topped_up = false;
  bool other_analysts = false;
  std::optional<double> joint_confidence;
  std::optional<AnalystModel> model;
};

// The public facts of a dataset that a policy is solved against.
struct DatasetFacts {
  int64_t rows = 0;
  double pool_rho = 0;  // The cap on all grants together, if the policy is pooled.
  Range scores = {};    // What a score can be, for a mechanism that reads scores.
};

// What a session has used.
struct Usage {
  int64_t answers = 0;
  int64_t corrections = 0;
};

}  // namespace holdout
