#include "server/access/tokens.h"

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/base/wording.h"
#include "server/store/analysts.h"
#include "server/store/teams.h"
#include "server/system/crypto.h"

namespace holdout {

std::string NewToken(RandomSource& random) { return "hd_" + RandomHex(random, 4); }

std::string HashToken(absl::string_view token) { return Digest(token); }

absl::StatusOr<std::string> HashOfBearer(absl::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return absl::UnauthenticatedError(
        "No token was given. Run ⟦Login⟧, set HOLDOUT_TOKEN, or send the metadata "
        "\"authorization: Bearer TOKEN\". The owner's is in owner.token, in the state folder.");
  }
  return HashToken(absl::StripAsciiWhitespace(authorization.substr(kScheme.size())));
}

absl::StatusOr<Caller> Authorize(Store& store, absl::string_view authorization, Allow allow) {
  ASSIGN_OR_RETURN(const std::string hash, HashOfBearer(authorization));
  ASSIGN_OR_RETURN(Caller caller, store.Read([&](Transaction& transaction) {
    return Authenticate(transaction, hash);
  }));
  if (caller.is_owner) return caller;
  // In the order of Allow's bits.
  constexpr std::array kKinds = {"an analyst", "a team", "a scorer", "a runner"};
  const size_t kind =
      caller.is_runner ? 3 : (caller.is_scorer ? 2 : (caller.competition_id != 0 ? 1 : 0));
  std::string others;
  for (size_t bit = 0; bit < kKinds.size(); ++bit) {
    if ((static_cast<size_t>(allow) >> bit & 1) == 0) continue;
    if (bit == kind) return caller;
    absl::StrAppend(&others, " or ", kKinds[bit]);
  }
  return absl::PermissionDeniedError(absl::StrFormat(
      "Only the owner%s may do this, and the token is that of %s.", others,
      kind > 1 ? kKinds[kind] : (kind == 1 ? "the team " : "the analyst ") + Quoted(caller.name)));
}

// The time that comparing hashes takes tells a guesser nothing about the token.
absl::StatusOr<Caller> Authenticate(Transaction& transaction, const std::string& token_hash) {
  ASSIGN_OR_RETURN(const auto analyst, FindAnalystByToken(transaction, token_hash));
  if (analyst) {
    Caller caller = {false,
                     analyst->id,
                     analyst->name,
                     token_hash,
                     analyst->competition_id,
                     transaction.number(),
                     analyst->id,
                     analyst->name == kScorerName,
                     absl::StartsWith(analyst->name, kRunnerPrefix)};
    if (analyst->merged_into == 0) return caller;
    ASSIGN_OR_RETURN(const TeamRecord team, TeamById(transaction, analyst->merged_into));
    caller.analyst_id = team.id;
    caller.name = team.details.name();
    return caller;
  }
  ASSIGN_OR_RETURN(const std::string owner_hash, OwnerTokenHash(transaction));
  if (token_hash == owner_hash) return Caller{.is_owner = true, .token_hash = token_hash};
  return absl::UnauthenticatedError(
      "This server does not know the token: it is wrong, revoked or replaced. Ask the owner for a "
      "new one.");
}

}  // namespace holdout
