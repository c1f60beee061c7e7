#pragma once

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "holdout/v1/types.pb.h"
#include "server/access/upload.h"

namespace holdout {

// Equal for two requests exactly when they ask the same thing. Their parts are spelled out, because
// protobuf does not promise the same bytes for a message in every release. The ledger holds these,
// so a part added later must leave the digest of older requests as it is.
class RequestDigest {
 public:
  void Add(absl::string_view label, const absl::AlphaNum& value);
  void AddNumber(absl::string_view label, double number);
  void Add(const v1::Expression& expression);
  void Add(const std::optional<Upload>& upload);  // The file's name does not count.
  void AddFile(absl::string_view long_digest, const v1::FileOptions& options);

  std::string Finish() const;

 private:
  std::string parts_;
};

}  // namespace holdout
