// holdoutd, but its splits, tokens and noise follow from the number in $HOLDOUT_TEST_SEED. If
// $HOLDOUT_TEST_CLOCK names a file, its time stands still at the seconds since 1970 in that file.

#include <cstdlib>
#include <fstream>

#include "absl/time/clock.h"
#include "server/daemon/daemon.h"
#include "tests/support/seeded_random.h"

namespace {

absl::Time Now() {
  const char* file = std::getenv("HOLDOUT_TEST_CLOCK");
  if (file == nullptr) return absl::Now();
  int64_t seconds = 0;
  std::ifstream(file) >> seconds;
  return absl::FromUnixSeconds(seconds);
}

}  // namespace

int main(int argc, char** argv) {
  const char* seed = std::getenv("HOLDOUT_TEST_SEED");
  holdout::SeededRandom random(seed == nullptr ? 0 : std::strtoull(seed, nullptr, 10));
  holdout::SeededRandom for_noise(random.Next());
  return holdout::Main(argc, argv, {Now, random, for_noise});
}
