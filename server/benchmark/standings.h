// A benchmark's models in order, from the scores and the wins that have been given. It reads no
// row.

#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/mechanism/wins.h"
#include "server/store/benchmarks.h"
#include "server/store/models.h"

namespace holdout {

// What the key of a final score has as its kind.
inline constexpr const char* kFinalKind = "final";

class Standings {
 public:
  // A chain of `wins` may pass through models that are not among the `standings`.
  Standings(std::vector<Standing> standings, const std::vector<WinRecord>& wins);

  // By one metric, on all rows or on a segment, with a final score in place of the earlier one.
  static absl::StatusOr<Standings> Read(Transaction& transaction, const BenchmarkRecord& benchmark,
                                        const std::string& metric, const std::string& by = "",
                                        const std::string& segment = "");

  // The same, with only those that `keeps` is true of.
  Standings Among(absl::FunctionRef<bool(const Standing&)> keeps) const;

  // Best first. Each of the methods below takes places among these.
  const std::vector<Standing>& all() const { return all_; }
  std::optional<size_t> PlaceOf(const std::string& subject) const;
  bool Beats(size_t winner, size_t loser) const {
    return wins_.Beats(numbers_[winner], numbers_[loser]);
  }
  // With its ranks and those that it beats, and without its details and its other scores.
  v1::BoardEntry Entry(size_t place) const;

  // About how much memory it takes.
  size_t Bytes() const { return 1000 * all_.size() + wins_.Bytes(); }
  // The outcome in one sentence.
  std::string Summary() const;

 private:
  struct Span {
    int64_t rank = 0;
    int64_t highest = 0;
    int64_t lowest = 0;
  };

  void Order();

  std::vector<Standing> all_;
  std::vector<size_t> numbers_;  // Of each in `wins_`.
  Wins wins_;
  std::vector<Span> spans_;
};

// What has been shown of one model against another, directly or by a chain of wins.
struct KnownGains {
  // Those that the first one's score minus the second's can be.
  Range Differences(bool higher_is_better) const {
    return Exactly(higher_is_better ? 1 : -1) *
           Range{gain.value_or(-kUnbounded), loss ? -*loss : kUnbounded};
  }

  std::optional<double> gain;  // The first is better by at least this.
  std::optional<double> loss;  // The second is.
};
absl::StatusOr<KnownGains> GainsShown(Transaction& transaction, const BenchmarkRecord& benchmark,
                                      const std::string& metric,
                                      const std::array<std::string, 2>& subjects);

}  // namespace holdout
