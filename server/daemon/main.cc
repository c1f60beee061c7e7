#include "server/daemon/daemon.h"

int main(int argc, char** argv) { return holdout::Main(argc, argv, absl::Now); }
