// A benchmark's models, and the scores that have been given for them.

#pragma once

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
};

// In the order in which they were sent. A score of `preferred` takes the place of one of `figure`.
absl::StatusOr<std::vector<Standing>> Standings(Transaction& transaction, int64_t benchmark_id,
                                                absl::string_view figure,
                                                absl::string_view preferred, bool with_hidden);

}  // namespace holdout
