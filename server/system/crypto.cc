#include "server/system/crypto.h"

#include <sodium.h>

#include <bit>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

void RequireSodium() {
  static const bool kReady = sodium_init() >= 0;
  if (!kReady) std::abort();  // Without random bits nothing may be released.
}

const unsigned char* Bytes(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

SystemRandom::SystemRandom() { RequireSodium(); }

uint64_t SystemRandom::Next() {
  const absl::MutexLock lock(&mutex_);
  if (unread_ == 0) {
    randombytes_buf(buffer_.data(), sizeof(buffer_));
    unread_ = buffer_.size();
  }
  return std::exchange(buffer_[--unread_], 0);  // Bits that became noise do not linger.
}

std::string RandomHex(RandomSource& random, int words) {
  std::string hex;
  for (int i = 0; i < words; ++i) absl::StrAppend(&hex, absl::Hex(random.Next(), absl::kZeroPad16));
  return hex;
}

std::string Digest(absl::string_view bytes) {
  RequireSodium();
  std::array<unsigned char, 32> digest = {};
  crypto_generichash_blake2b(digest.data(), digest.size(), Bytes(bytes), bytes.size(), nullptr, 0);
  return {digest.begin(), digest.end()};
}

std::string LongDigest(absl::string_view bytes) {
  constexpr size_t kPiece = kLongDigestPiece;
  std::vector<std::string> digests((bytes.size() + kPiece - 1) / kPiece);
  ThreadPool::Shared().ForEach(
      digests.size(), [&](size_t i) { digests[i] = Digest(bytes.substr(i * kPiece, kPiece)); });
  return Digest(absl::StrJoin(digests, ""));
}

uint64_t StableHash(absl::string_view bytes) {
  static_assert(std::endian::native == std::endian::little, "stored hashes are little-endian");
  constexpr std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> kKey = {};
  std::array<unsigned char, crypto_shorthash_siphash24_BYTES> hash = {};
  crypto_shorthash_siphash24(hash.data(), Bytes(bytes), bytes.size(), kKey.data());
  return std::bit_cast<uint64_t>(hash);
}

}  // namespace holdout
