#include "server/policy/model.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "server/base/status.h"
#include "server/privacy/depth.h"

namespace holdout {
namespace {

struct ModelParameter {
  const char* name;
  bool given;
  bool needed;
  double value;
  bool is_rate = false;
};

std::vector<ModelParameter> ParametersOf(const v1::AnalystModel& m) {
  const bool type_a = m.kind() == v1::MODEL_KIND_CONSERVATIVE_A;
  const bool continuous = m.kind() == v1::MODEL_KIND_CONTINUOUS_B;
  return {
      {"lambda", m.has_rate(), !type_a, m.rate(), true},
      {"lipschitz", m.has_lipschitz(), m.kind() == v1::MODEL_KIND_PROGRESSIVE, m.lipschitz()},
      {"eta0", m.has_eta0(), type_a, m.eta0()},
      {"ratio", m.has_ratio(), type_a && !m.has_power(), m.ratio(), true},
      {"power", m.has_power(), type_a && m.has_power(), m.power()},
      {"diameter", m.has_diameter(), continuous || m.kind() == v1::MODEL_KIND_CONSERVATIVE_B,
       m.diameter()},
      {"least-eigenvalue", m.has_least_eigenvalue(), continuous, m.least_eigenvalue()},
      {"resolution", m.has_resolution(), !continuous, m.resolution()},
  };
}

std::optional<int64_t> DepthIfAny(const v1::AnalystModel& m, int64_t rows) {
  const int64_t dim = m.has_dim() ? m.dim() : 1;
  switch (m.kind()) {
    case v1::MODEL_KIND_PROGRESSIVE:
      return ProgressiveDepth(m.rate(), m.lipschitz(), m.resolution(), dim);
    case v1::MODEL_KIND_CONSERVATIVE_A:
      return TypeADepth({m.eta0(), m.has_ratio() ? m.ratio() : 1, m.power()}, m.resolution(), dim);
    case v1::MODEL_KIND_CONSERVATIVE_B:
      return TypeBDepth(m.rate(), m.diameter(), m.resolution());
    default:
      return ContinuousBDepth(rows, m.rate(), m.diameter(), m.least_eigenvalue(), dim);
  }
}

}  // namespace

const char* ModelName(v1::ModelKind kind) {
  switch (kind) {
    case v1::MODEL_KIND_PROGRESSIVE:
      return "progressive";
    case v1::MODEL_KIND_CONSERVATIVE_A:
      return "conservative-a";
    case v1::MODEL_KIND_CONSERVATIVE_B:
      return "conservative-b";
    case v1::MODEL_KIND_CONTINUOUS_B:
      return "continuous-b";
    default:
      return "none";
  }
}

v1::Mechanism MechanismFor(v1::ModelKind kind) {
  if (kind == v1::MODEL_KIND_PROGRESSIVE) return v1::MECHANISM_ROUNDING;
  return kind == v1::MODEL_KIND_CONSERVATIVE_A ? v1::MECHANISM_TRUNCATED_GAUSSIAN
                                               : v1::MECHANISM_GAUSSIAN;
}

absl::Status CheckModel(const v1::AnalystModel& model) {
  if (!v1::ModelKind_IsValid(model.kind())) return Invalid("The analyst model's kind is unknown.");
  if (model.kind() == v1::MODEL_KIND_UNSPECIFIED) {
    return model.ByteSizeLong() == 0 ? absl::OkStatus()
                                     : Invalid("The analyst model has parameters but no kind.");
  }
  const char* kind = ModelName(model.kind());
  if (model.has_ratio() && model.has_power()) {
    return Invalid("A model's steps fall by a ratio or by a power, not by both.");
  }
  for (const ModelParameter& each : ParametersOf(model)) {
    if (each.given != each.needed) {
      return Invalid("A %s model %s %s.", kind, each.needed ? "needs a value for" : "takes no",
                     each.name);
    }
    if (each.is_rate && !(each.value >= 0 && each.value < 1)) {
      return Invalid("A %s of %g is no contraction: it must be at least 0 and below 1.", each.name,
                     each.value);
    }
    if (each.given && !each.is_rate && !(each.value > 0 && std::isfinite(each.value))) {
      return Invalid("The model's %s must be a finite number above 0, not %g.", each.name,
                     each.value);
    }
  }
  if (model.has_dim() && (model.dim() < 1 || model.dim() > kMaxDim)) {
    return Invalid("The model's dim must be from 1 to %d, not %d.", kMaxDim, model.dim());
  }

  if (DepthIfAny(model, kMaxRows)) return absl::OkStatus();
  return Invalid(
      "This %s analyst still remembers an answer after %d rounds. It needs to contract faster.",
      kind, kMaxDepth);
}

int64_t DepthOf(const v1::AnalystModel& model, int64_t rows) {
  return DepthIfAny(model, rows).value();
}

int64_t DimOf(const v1::Policy& policy) {
  return policy.analyst_model().has_dim() ? policy.analyst_model().dim() : 1;
}

int64_t AnswersRemembered(const v1::Policy& policy) {
  if (!HasModel(policy)) return policy.max_answers();
  // Under noise that is the state's rounds and the answer's own. A continuous analyst is only ever
  // hosted, and then gets no more than its depth.
  const v1::AnalystModel& model = policy.analyst_model();
  const bool one_more = model.kind() == v1::MODEL_KIND_CONSERVATIVE_A ||
                        model.kind() == v1::MODEL_KIND_CONSERVATIVE_B;
  return std::min(policy.max_answers(), (model.depth() + (one_more ? 1 : 0)) * DimOf(policy));
}

}  // namespace holdout
