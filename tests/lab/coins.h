#pragma once

#include <random>
#include <string>

#include "absl/strings/str_format.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {

// A real server, whose rows are a uniform x and a fair coin y. Any guess at y from x alone has a
// true accuracy of 1/2.
class CoinServer {
 public:
  struct Seat {
    Client client;
    v1::Session session;
  };

  // A session on fresh rows.
  Seat Sit(int64_t rows, const v1::Policy& policy) {
    std::string csv = "x,y\n";
    for (int64_t row = 0; row < rows; ++row) {
      const double x = std::uniform_real_distribution<double>()(engine_);
      absl::StrAppendFormat(&csv, "%.12f,%d\n", x, engine_() % 2);
    }
    v1::NewDataset dataset;
    dataset.set_name(absl::StrFormat("d%d", ++datasets_));
    *dataset.mutable_policy() = policy;
    const Owner owner(daemon_.Connect(daemon_.owner_token()));
    Must(owner.AddDataset(dataset, File::FromBytes("coins.csv", csv)));
    const Client client =
        daemon_.Connect(Must(owner.AddAnalyst(dataset.name(), dataset.name())).token());
    return {client, Must(client.OpenSession(dataset.name()))};
  }

 private:
  Daemon daemon_;
  std::mt19937_64 engine_{1};
  int datasets_ = 0;
};

// A guess at y that looks random, and is unrelated to that of any other key.
inline std::string Probe(const std::string& key) {
  return absl::StrFormat("((x * (1000 + 100003 * (%s))) %% 1 < 0.5)", key);
}

}  // namespace holdout
