// Who is calling.

#pragma once

#include <cstdint>
#include <string>

#include "server/base/random_source.h"
#include "server/store/transaction.h"

namespace holdout {

struct Caller {
  bool is_owner = false;
  int64_t analyst_id = 0;  // With `name`, for an analyst alone.
  std::string name;
  std::string token_hash;
};

// 256 random bits. With that many, a plain hash protects it as well as a slow one would.
std::string NewToken(RandomSource& random);

std::string HashToken(absl::string_view token);

// UNAUTHENTICATED unless the hash is that of a current token.
absl::StatusOr<Caller> Authenticate(Transaction& transaction, const std::string& token_hash);

}  // namespace holdout
