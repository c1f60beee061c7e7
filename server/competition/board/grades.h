// Each team's result beside the rows of a roster, as CSV.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"

namespace holdout {

absl::StatusOr<v1::GetGradesResponse> GetGrades(const Context& context,
                                                const v1::GetGradesRequest& request);

}  // namespace holdout
