#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"

namespace holdout {

absl::StatusOr<v1::ListLedgerResponse> ListLedger(const Context& context,
                                                  const v1::ListLedgerRequest& request);

}  // namespace holdout
