// Results that are functions of noisy means: metrics, counts, and means over some of the rows.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/guard/work.h"
#include "server/metric/formula.h"
#include "server/question/validate.h"
#include "server/session/forecasts.h"
#include "server/session/segments.h"

namespace holdout {

inline constexpr const char* kNoteOnEstimates =
    " The interval about this table is for the exact value on its own rows, and holds with the "
    "same confidence.";

bool NeedsEstimates(const v1::QueryRequest& request);

// Refuses a session that cannot give them, or a wrong `spend`. It returns that, or its default.
absl::StatusOr<int64_t> SpendOf(const v1::QueryRequest& request, const Policy& policy);
// `value` on the rows that count, and 0 on the others.
Program OnRowsThatCount(const Program& counts, const Program& value);

// How one query's results follow from its means. It points into the request. Immutable.
class Estimates {
 public:
  // Puts the means to measure in `query`. Of the dataset it uses the schema and the ids.
  static absl::StatusOr<Estimates> Plan(const v1::QueryRequest& request,
                                        std::optional<Upload> upload, const SecretTable& dataset,
                                        const Policy& policy, ValidQuery& query);

  // It points into `query` and into this object.
  Means WorkOn(const ValidQuery& query) const;

  // Names the entry's answers, which are those means, and adds its `estimates`.
  void AddTo(v1::LedgerEntry& entry) const;

  // What the count and each plain expression will have, if the rows are spread evenly over the
  // cells.
  std::vector<Expectation> Expect(const Policy& policy, const ValidQuery& query) const;

  // Of results that come close to the bound on a row's loss.
  void Advise(const google::protobuf::RepeatedPtrField<v1::Answer>& results,
              Warnings& warnings) const;

 private:
  // One for each expression. Its means are counted within a cell.
  struct Result {
    const v1::Expression* asked;
    Task task;  // A plain expression is the metric "expression".
    bool clamped;
    size_t first_mean = 0;
    bool is_divided = false;  // By the cell's share of the rows.
  };

  void Add(Result result, std::vector<BoundedProgram> programs, ValidQuery& query);
  void AddShare(ValidQuery& query);
  void AddMean(const std::string& name, BoundedProgram mean, ValidQuery& query);
  absl::Status CheckSize(const v1::QueryRequest& request, const Policy& policy,
                         const ValidQuery& query) const;
  v1::Answer Compute(const Result& result, std::span<const v1::Answer* const> cell) const;
  v1::Answer CountIn(std::span<const v1::Answer* const> cell) const;

  Segments segments_;
  int64_t rows_ = 0;
  int64_t spend_ = 1;
  bool counts_ = false;
  std::optional<size_t> share_;  // The mean that is a cell's share of the rows.
  std::vector<std::string> mean_names_;
  std::vector<Result> results_;
};

}  // namespace holdout
