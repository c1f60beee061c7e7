#include "tests/support/matchers.h"

#include "absl/strings/match.h"

namespace holdout {

testing::AssertionResult Fails(const absl::Status& status, absl::StatusCode code,
                               const std::string& words) {
  if (status.code() == code && absl::StrContains(status.message(), words)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "wanted " << code << " with \"" << words << "\", got " << status;
}

}  // namespace holdout
