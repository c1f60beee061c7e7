// Which metrics suit a model.

#pragma once

#include <string>

#include "server/store/models.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {

// Why a model cannot be scored by a metric, or "" if it can.
std::string WhyNot(const v1::Benchmark& benchmark, const v1::Model& model,
                   const std::string& metric);

// The same for the first of these that cannot be, which it names.
std::string WhyNotAll(const v1::Benchmark& benchmark, const std::vector<const ModelRecord*>& models,
                      const std::string& metric);

}  // namespace holdout
