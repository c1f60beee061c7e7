// Opening sessions and finding them again. The proto documents each call.

#pragma once

#include "holdout/v1/analyst_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/sessions.h"

namespace holdout {

// Opens a session, without asking whether the grant allows another.
absl::StatusOr<SessionRecord> StartSession(const Context& context, Transaction& transaction,
                                           const GrantRecord& grant, absl::string_view request_id);

// PERMISSION_DENIED for the owner, who has no grant to spend.
absl::Status RequireAnalyst(const Caller& caller);

// A session that the caller may read. To an analyst, another's session looks like none at all.
absl::StatusOr<SessionRecord> RequireSession(Transaction& transaction, const Caller& caller,
                                             absl::string_view id);

absl::StatusOr<v1::OpenSessionResponse> OpenSession(const Context& context, const Caller& caller,
                                                    const v1::OpenSessionRequest& request);

absl::StatusOr<v1::ListSessionsResponse> ListSessions(const Context& context, const Caller& caller,
                                                      const v1::ListSessionsRequest& request);

absl::StatusOr<v1::GetSessionResponse> GetSession(const Context& context, const Caller& caller,
                                                  const v1::GetSessionRequest& request);

absl::StatusOr<v1::ListAnswersResponse> ListAnswers(const Context& context, const Caller& caller,
                                                    const v1::ListAnswersRequest& request);

}  // namespace holdout
