#include "server/access/tokens.h"

#include "server/base/crypto.h"
#include "server/store/analysts.h"

namespace holdout {

std::string NewToken(RandomSource& random) { return "hd_" + RandomHex(random, 4); }

std::string HashToken(absl::string_view token) { return Digest(token); }

// The time that comparing hashes takes tells a guesser nothing about the token.
absl::StatusOr<Caller> Authenticate(Transaction& transaction, const std::string& token_hash) {
  ASSIGN_OR_RETURN(const auto analyst, FindAnalystByToken(transaction, token_hash));
  if (analyst) return Caller{false, analyst->id, analyst->name, token_hash};
  ASSIGN_OR_RETURN(const std::string owner_hash, OwnerTokenHash(transaction));
  if (token_hash == owner_hash) return Caller{.is_owner = true, .token_hash = token_hash};
  return absl::UnauthenticatedError(
      "This server does not know the token: it is wrong, revoked or replaced. Ask the owner for a "
      "new one.");
}

}  // namespace holdout
