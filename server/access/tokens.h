// Who is calling.

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "server/base/random_source.h"
#include "server/store/store.h"

namespace holdout {

struct Caller {
  bool is_owner = false;
  int64_t analyst_id = 0;  // With `name`, for an analyst alone.
  std::string name;
  std::string token_hash;
  int64_t competition_id = 0;  // Set if the analyst is a team, which can only submit.
  int64_t checked_in = 0;      // The number of the transaction that found the token good.
  int64_t holder_id = 0;   // The team that was given the token, which may since have been merged.
  bool is_scorer = false;  // Of that competition. It is no team.
  bool is_runner = false;  // Nor is this, and for it `competition_id` may be a benchmark's.
  std::function<bool()> has_left = {};  // Whether it has given up on its request, if that is known.
  // Waits until the request may take about so much memory in all.
  std::function<absl::Status(int64_t bytes)> hold = [](int64_t /*bytes*/) {
    return absl::OkStatus();
  };
  // Set if its predictions come from a model run. It is called in the commit that scores them.
  std::function<absl::Status(Transaction&)> end_run = {};
};

// 256 random bits. With that many, a plain hash protects it as well as a slow one would.
std::string NewToken(RandomSource& random);

std::string HashToken(absl::string_view token);

// Of the token in "Bearer TOKEN", or UNAUTHENTICATED.
absl::StatusOr<std::string> HashOfBearer(absl::string_view authorization);

// Who may make a call, besides the owner.
enum class Allow {
  kOwnerOnly = 0,
  kAnalysts = 1,
  kTeams = 2,
  kScorers = 4,
  kRunners = 8,
  kTeamsAndScorers = kTeams | kScorers,
  kSubmitters = kAnalysts | kTeams,
  kWorkers = kScorers | kRunners,
  kSubmittersAndRunners = kSubmitters | kRunners,
};

// The caller whose "Bearer TOKEN" this is, or UNAUTHENTICATED or PERMISSION_DENIED.
absl::StatusOr<Caller> Authorize(Store& store, absl::string_view authorization, Allow allow);

// UNAUTHENTICATED unless the hash is that of a current token.
absl::StatusOr<Caller> Authenticate(Transaction& transaction, const std::string& token_hash);

}  // namespace holdout
