// holdoutd, but its time stands still at the seconds since 1970 in the file $HOLDOUT_TEST_CLOCK.

#include <cstdlib>
#include <fstream>

#include "server/daemon/daemon.h"

int main(int argc, char** argv) {
  return holdout::Main(argc, argv, [] {
    int64_t seconds = 0;
    std::ifstream(std::getenv("HOLDOUT_TEST_CLOCK")) >> seconds;
    return absl::FromUnixSeconds(seconds);
  });
}
