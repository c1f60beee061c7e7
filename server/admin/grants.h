// The owner's operations that hand out budget. The proto documents each call.

#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"

namespace holdout {

absl::StatusOr<v1::AddAnalystResponse> AddAnalyst(const Context& context,
                                                  const v1::AddAnalystRequest& request);

absl::StatusOr<v1::AddGrantResponse> AddGrant(const Context& context,
                                              const v1::AddGrantRequest& request);

absl::StatusOr<v1::AddSessionsResponse> AddSessions(const Context& context,
                                                    const v1::AddSessionsRequest& request);

}  // namespace holdout
