// Any text is read as an evaluation tool's log, as the CLI does it, or is refused. The last byte
// chooses the scores.

#include <functional>

#include "client/cli/eval_logs.h"
#include "tests/fuzz/check.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cli = holdout::cli;
  if (size == 0) return 0;
  const uint8_t choice = data[--size];
  constexpr std::array kScores = {"",         "acc", "match",      "success",
                                  "resolved", "y",   "metrics.f1", "exact_match"};
  const cli::WantedScores wanted = {kScores.at(choice % 8), (choice & 8) != 0 ? "mean" : "",
                                    (choice & 16) != 0 ? "subject" : "", "id", (choice & 32) != 0};
  cli::LogReader log(wanted, "");
  holdout::TextDecoder decoder(holdout::PiecesOf({reinterpret_cast<const char*>(data), size}), "");
  const absl::Status status =
      holdout::JsonSplitter(2000, std::bind_front(&cli::LogReader::Add, &log), cli::ListsOfLogs())
          .AddAll("", &decoder);
  if (!absl::IsCancelled(status) && holdout::fuzz::Check(status)) {
    const absl::Status runs = log.Finish().status();
    if (!absl::IsCancelled(runs)) holdout::fuzz::Check(runs);
  }
  return 0;
}
