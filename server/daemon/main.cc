#include "absl/time/clock.h"
#include "server/daemon/daemon.h"
#include "server/system/crypto.h"

int main(int argc, char** argv) {
  holdout::SystemRandom random;
  return holdout::Main(argc, argv, {absl::Now, random, random});
}
