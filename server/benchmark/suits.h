// Which metrics suit a model.

#pragma once

#include <string>

#include "server/wire/benchmark_rules.h"

namespace holdout {

// Why a model cannot be scored by a metric, or "" if it can.
std::string WhyNot(const v1::Benchmark& benchmark, const v1::Model& model,
                   const std::string& metric);

}  // namespace holdout
