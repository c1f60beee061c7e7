#pragma once

#include <array>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace holdout {

// Encrypts what the store must keep secret, with XChaCha20-Poly1305. Safe between threads.
class Vault {
 public:
  // A key is 64 hexadecimal digits.
  static std::string NewKey();
  static std::optional<Vault> WithKey(absl::string_view key);

  // A random nonce, and then the ciphertext. `label` says where it is kept, so that it opens
  // nowhere else.
  std::string Seal(absl::string_view label, absl::string_view secret) const;

  // Unset if the key or the label is another, or a bit has changed.
  std::optional<std::string> Open(absl::string_view label, absl::string_view sealed) const;

 private:
  Vault() = default;

  std::array<unsigned char, 32> key_ = {};
};

}  // namespace holdout
