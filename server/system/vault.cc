#include "server/system/vault.h"

#include <sodium.h>

#include "server/system/crypto.h"

namespace holdout {
namespace {

constexpr size_t kNonceBytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr size_t kExtraBytes = kNonceBytes + crypto_aead_xchacha20poly1305_ietf_ABYTES;

const unsigned char* In(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* Out(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string Vault::NewKey() {
  SystemRandom random;
  return RandomHex(random, 4);
}

std::optional<Vault> Vault::WithKey(absl::string_view key) {
  Vault vault;
  const bool read = sodium_init() >= 0 && key.size() == 2 * vault.key_.size() &&
                    sodium_hex2bin(vault.key_.data(), vault.key_.size(), key.data(), key.size(),
                                   nullptr, nullptr, nullptr) == 0;
  return read ? std::optional(vault) : std::nullopt;
}

std::string Vault::Seal(absl::string_view label, absl::string_view secret) const {
  std::string sealed(secret.size() + kExtraBytes, '\0');
  randombytes_buf(sealed.data(), kNonceBytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(Out(sealed) + kNonceBytes, nullptr, In(secret),
                                             secret.size(), In(label), label.size(), nullptr,
                                             In(sealed), key_.data());
  return sealed;
}

std::optional<std::string> Vault::Open(absl::string_view label, absl::string_view sealed) const {
  if (sealed.size() < kExtraBytes) return std::nullopt;
  std::string secret(sealed.size() - kExtraBytes, '\0');
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(
          Out(secret), nullptr, nullptr, In(sealed) + kNonceBytes, sealed.size() - kNonceBytes,
          In(label), label.size(), In(sealed), key_.data()) != 0) {
    return std::nullopt;
  }
  return secret;
}

}  // namespace holdout
