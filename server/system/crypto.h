// Random bits and hashes, by libsodium.

#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "server/base/random_source.h"

namespace holdout {

// The operating system's cryptographic generator, read a page at a time.
class SystemRandom final : public RandomSource {
 public:
  SystemRandom();
  uint64_t Next() override;

 private:
  absl::Mutex mutex_;
  std::array<uint64_t, 512> buffer_ ABSL_GUARDED_BY(mutex_) = {};
  size_t unread_ ABSL_GUARDED_BY(mutex_) = 0;
};

// 16 hexadecimal digits for each of `words` draws.
std::string RandomHex(RandomSource& random, int words);

// BLAKE2b-256, as 32 raw bytes. Stores hold these, so the function must never change.
std::string Digest(absl::string_view bytes);

// The Digest of the Digests of each mebibyte, which are made in parallel.
inline constexpr size_t kLongDigestPiece = size_t{1} << 20;
std::string LongDigest(absl::string_view bytes);

// SipHash-2-4 under an all-zero key: quick, and stable across releases, but not secret.
uint64_t StableHash(absl::string_view bytes);

}  // namespace holdout
