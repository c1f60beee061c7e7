// A benchmark's models, and the scores that have been given for them.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/benchmark.pb.h"
#include "server/base/secret.h"
#include "server/store/transaction.h"
#include "server/table/table.h"

namespace holdout {

struct ModelRecord {
  int64_t benchmark_id = 0;
  int64_t number = 0;
  std::string subject;  // What its scores are kept under. A new name leaves it as it is.
  std::string digest;   // Of what was sent.
  std::vector<std::string> column_names;
  v1::Model description;
};

// Its number is that of the file which holds its columns.
absl::Status InsertModel(Transaction& transaction, const ModelRecord& model);

// They follow from the kind of model, and so are no secret.
std::vector<std::string> ColumnNamesOf(const Secret<Table>& cells);

absl::Status SaveModelDescription(Transaction& transaction, const ModelRecord& model);

// Its scores stay, so that sending it again gets the same ones.
absl::Status EraseModel(Transaction& transaction, const ModelRecord& model);

absl::StatusOr<std::optional<ModelRecord>> FindModel(Transaction& transaction, int64_t benchmark_id,
                                                     absl::string_view name);
// In the order in which they were sent.
absl::StatusOr<std::vector<ModelRecord>> AllModels(Transaction& transaction, int64_t benchmark_id);

// `rows` are those of the edition that it was sent for.
absl::StatusOr<Secret<Table>> LoadModel(Transaction& transaction, const ModelRecord& model,
                                        int64_t rows);

struct ScoreRecord {
  std::string subject;
  std::string figure;
  bool looked = false;
  v1::Score score;
};

// Inserts it, or replaces the one with its subject and figure.
absl::Status SaveScore(Transaction& transaction, int64_t benchmark_id, const ScoreRecord& record);
absl::StatusOr<std::optional<ScoreRecord>> FindScore(Transaction& transaction, int64_t benchmark_id,
                                                     absl::string_view subject,
                                                     absl::string_view figure);
absl::StatusOr<std::vector<ScoreRecord>> ScoresOf(Transaction& transaction, int64_t benchmark_id,
                                                  absl::string_view subject);

// One model with its score of one figure, if it has that.
struct Standing {
  std::string name;
  v1::Score score;
  v1::Model model = {};
  std::string subject = {};
};

// In the order in which they were sent. A score of `preferred` takes the place of one of `figure`.
absl::StatusOr<std::vector<Standing>> ModelsWithScores(Transaction& transaction,
                                                       int64_t benchmark_id,
                                                       absl::string_view figure,
                                                       absl::string_view preferred);

// What is known of one model against another, by one metric on all rows.
struct WinRecord {
  static constexpr double kNotShown = -1;

  std::string metric;
  std::string winner;  // These two are subjects.
  std::string loser;
  double margin = kNotShown;  // The largest gain that has been shown.
  double doubt = 0;           // As in a ranking's Pairing.
};

// The win, if any, that a score of the first of two models minus the second shows: by its certified
// interval, or by a verdict that was shown on the gain `shown`. A cap wins nothing by itself.
std::optional<WinRecord> WinIn(const v1::Score& score, std::optional<double> shown,
                               const std::array<std::string, 2>& subjects);

// It keeps the larger margin, and the larger doubt.
absl::Status SaveWins(Transaction& transaction, int64_t benchmark_id,
                      const std::vector<WinRecord>& wins);
absl::StatusOr<std::vector<WinRecord>> WinsBy(Transaction& transaction, int64_t benchmark_id,
                                              absl::string_view metric);

// For a new edition. The ledger keeps what was certified.
absl::Status EraseScoresAndWins(Transaction& transaction, int64_t benchmark_id);

}  // namespace holdout
