#include "server/competition/submissions/similar.h"

#include <cmath>
#include <cstring>
#include <map>

#include "absl/algorithm/container.h"
#include "server/access/catalog.h"
#include "server/access/timestamp.h"
#include "server/store/submissions.h"
#include "server/system/crypto.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

constexpr size_t kCellsInASketch = 1024;
constexpr size_t kMostCompared = 10'000;  // Every pair of them is.

// Whether predictions that differ a little are nearly the same, as labels are not.
bool PredictsAmounts(const v1::Competition& competition) {
  const Task task = ReadingOf(competition);
  return task.metric->TakesNumbers() ||
         (task.metric->input == Input::kAnything && task.prediction_type != ColumnType::kText);
}

struct Sketched {
  v1::SubmissionName name;
  absl::Time time;
  std::string digest;
  int64_t team_id;
  std::vector<float> cells = {};
  float tolerance = 0;
};

// The tolerance lets probabilities be rounded to two decimals. Predictions
// that are nearly constant say nothing of their source, and are left without cells.
void SetCells(const std::string& sketch, bool amounts, Sketched& sketched) {
  std::vector<float> cells(sketch.size() / sizeof(float));
  if (cells.empty()) return;
  std::memcpy(cells.data(), sketch.data(), sketch.size());
  std::vector<float> sorted = cells;
  absl::c_sort(sorted);
  const size_t few = sorted.size() / 50;
  const float spread = sorted[sorted.size() - 1 - few] - sorted[few];
  if (spread == 0) return;
  sketched.cells = std::move(cells);
  sketched.tolerance = amounts ? spread / 100 : 0;
}

// It gives up, with 0, once that must be below 0.99.
double ShareAlike(const Sketched& a, const Sketched& b) {
  const size_t cells = a.cells.size();
  const float tolerance = std::min(a.tolerance, b.tolerance);
  size_t differing = 0;
  for (size_t first = 0; first < cells; first += 32) {
    for (size_t i = first; i < std::min(first + 32, cells); ++i)
      differing += std::abs(a.cells[i] - b.cells[i]) > tolerance ? 1 : 0;
    if (100 * differing > cells) return 0;
  }
  return 1 - static_cast<double>(differing) / static_cast<double>(cells);
}

// Without their cells.
absl::StatusOr<std::vector<Sketched>> AllSketched(const Context& context, int64_t competition_id) {
  ASSIGN_OR_RETURN(const std::vector<TeamRecord> teams,
                   context.store.Read([&](Transaction& transaction) {
                     return AllTeams(transaction, competition_id);
                   }));
  std::vector<Sketched> all;
  for (const TeamRecord& team : teams) {
    if (team.details.baseline()) continue;
    RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, team.id));
      for (const SubmissionRecord& each : submissions) {
        Sketched& sketched = all.emplace_back(
            Sketched{{}, FromTimestamp(each.submission.time()), each.digest, team.id});
        sketched.name.set_team(each.submission.team());
        sketched.name.set_number(each.submission.number());
      }
      return absl::OkStatus();
    }));
  }
  absl::c_stable_sort(all, [](const Sketched& a, const Sketched& b) { return a.time < b.time; });
  return all;
}

}  // namespace

std::string Sketch(const v1::Competition& competition, const Table& predictions) {
  const size_t cells = predictions.columns.size() * predictions.rows;
  const bool amounts = PredictsAmounts(competition);
  std::vector<float> sketch(std::min(cells, kCellsInASketch));
  for (size_t i = 0; i < sketch.size(); ++i) {
    const size_t cell = i * cells / sketch.size();
    const double value = predictions.columns[cell / predictions.rows][cell % predictions.rows];
    sketch[i] = static_cast<float>(
        amounts ? std::clamp(value, -1e30, 1e30)
                : static_cast<double>(
                      StableHash({reinterpret_cast<const char*>(&value), sizeof(value)}) >> 40));
  }
  return {reinterpret_cast<const char*>(sketch.data()), sketch.size() * sizeof(float)};
}

absl::StatusOr<v1::ListSimilarResponse> ListSimilar(const Context& context, const Caller& owner,
                                                    const v1::ListSimilarRequest& request) {
  RETURN_IF_ERROR(owner.hold(2 * kMostCompared * kCellsInASketch * sizeof(float)));
  ASSIGN_OR_RETURN(const CompetitionRecord record,
                   context.store.Read([&](Transaction& transaction) {
                     return RequireCompetition(transaction, request.competition());
                   }));
  ASSIGN_OR_RETURN(std::vector<Sketched> all, AllSketched(context, record.id));
  v1::ListSimilarResponse response;
  absl::Mutex mutex;
  std::map<std::pair<std::string, std::string>, v1::SimilarPair> closest;
  const auto note = [&](const Sketched& first, const Sketched& second, double agreement) {
    if (agreement == 0 || first.name.team() == second.name.team()) return;
    const absl::MutexLock lock(&mutex);
    const std::pair<std::string, std::string> teams =
        std::minmax(first.name.team(), second.name.team());
    if (closest.size() >= kMostCompared && !closest.contains(teams)) return;
    v1::SimilarPair& pair = closest[teams];
    if (agreement <= pair.agreement()) return;
    *pair.mutable_first() = first.name;
    *pair.mutable_second() = second.name;
    pair.set_identical(first.digest == second.digest);
    pair.set_agreement(agreement);
  };
  // Of those that are identical, each is paired with the first.
  std::map<std::string, const Sketched*> firsts;
  std::vector<Sketched*> distinct;
  for (Sketched& each : all) {
    const auto first = firsts.try_emplace(each.digest, &each);
    first.second ? distinct.push_back(&each) : note(*first.first->second, each, 1);
  }
  if (distinct.size() > kMostCompared) {
    distinct.erase(distinct.begin(), distinct.end() - kMostCompared);
    response.add_warnings(absl::StrCat("only the latest ", kMostCompared,
                                       " submissions were searched for near copies."));
  }
  const bool amounts = PredictsAmounts(record.description);
  for (Sketched* each : distinct) {
    ASSIGN_OR_RETURN(const std::string sketch, context.store.Read([&](Transaction& transaction) {
      return SketchOf(transaction, each->team_id, each->name.number());
    }));
    SetCells(sketch, amounts, *each);
  }
  std::erase_if(distinct, [](const Sketched* each) { return each->cells.empty(); });
  ThreadPool::Shared().ForEach(distinct.size(), [&](size_t later) {
    for (size_t i = 0; i < later; ++i)
      note(*distinct[i], *distinct[later], ShareAlike(*distinct[i], *distinct[later]));
  });
  for (const auto& entry : closest) *response.add_pairs() = entry.second;
  absl::c_stable_sort(*response.mutable_pairs(), [](const auto& a, const auto& b) {
    return std::pair(a.identical(), a.agreement()) > std::pair(b.identical(), b.agreement());
  });
  return response;
}

}  // namespace holdout
