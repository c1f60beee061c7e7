#include "server/benchmark/standings.h"

#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "absl/algorithm/container.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/suits.h"

namespace holdout {
namespace {

constexpr int kMostBeaten = 500;  // Or a board would grow with the square of its models.

// Each is turned so that less is better.
double LossOf(const v1::Score& score, double number) {
  return score.higher_is_better() ? -number : number;
}
// What a cap takes off the loss. It counts against a model, so that wild errors win no rank.
double ExcessOf(const v1::Score& score) {
  if (!score.has_uncapped()) return 0;
  return LossOf(score, score.uncapped() - (score.final() ? score.value() : score.open_score()));
}

Range LossesOf(const v1::Score& score) {
  return Exactly(LossOf(score, 1)) * Range{score.lower(), score.upper()} +
         Range{std::min(ExcessOf(score), 0.0), std::max(ExcessOf(score), 0.0)};
}

}  // namespace

Standings::Standings(std::vector<Standing> standings, const std::vector<WinRecord>& wins)
    : all_(std::move(standings)), numbers_(all_.size()), wins_(0) {
  std::iota(numbers_.begin(), numbers_.end(), 0);
  std::map<std::string, size_t> by_subject;
  for (size_t i = 0; i < all_.size(); ++i) by_subject[all_[i].subject] = i;
  size_t models = all_.size();
  for (const WinRecord& win : wins) {
    for (const std::string* subject : {&win.winner, &win.loser})
      models += by_subject.try_emplace(*subject, models).second ? 1 : 0;
  }

  wins_ = Wins(models);
  std::vector<Range> losses;
  losses.reserve(all_.size());
  for (const Standing& each : all_)
    losses.push_back(each.score.has_lower() ? LossesOf(each.score) : kAnyNumber);
  for (size_t i = 0; i < losses.size(); ++i) {
    for (size_t j = 0; j < losses.size(); ++j) {
      if (losses[i].high < losses[j].low) wins_.Set(i, j);
    }
  }
  for (const WinRecord& win : wins) {
    if (win.margin >= 0) wins_.Add(by_subject.at(win.winner), by_subject.at(win.loser));
  }
  Order();
}

absl::StatusOr<Standings> Standings::Read(Transaction& transaction,
                                          const BenchmarkRecord& benchmark,
                                          const std::string& metric, const std::string& by,
                                          const std::string& segment) {
  ASSIGN_OR_RETURN(std::vector<Standing> standings,
                   ModelsWithScores(transaction, benchmark.id, FigureKey(metric, by, segment),
                                    FigureKey(metric, by, segment, kFinalKind)));
  for (Standing& each : standings) {
    // A store may hold self-reported scores as an accuracy.
    if (!WhyNot(benchmark.description, each.model, metric).empty()) each.score.Clear();
  }
  if (!segment.empty()) return Standings(std::move(standings), {});
  ASSIGN_OR_RETURN(const std::vector<WinRecord> wins, WinsBy(transaction, benchmark.id, metric));
  return Standings(std::move(standings), wins);
}

Standings Standings::Among(absl::FunctionRef<bool(const Standing&)> keeps) const {
  Standings some({}, {});
  some.wins_ = wins_;
  for (size_t i = 0; i < all_.size(); ++i) {
    if (!keeps(all_[i])) continue;
    some.all_.push_back(all_[i]);
    some.numbers_.push_back(numbers_[i]);
  }
  some.Order();
  return some;
}

// Each place goes to the best score among the models whose betters all have theirs.
void Standings::Order() {
  const size_t models = all_.size();
  std::vector<int64_t> above(models);
  std::vector<int64_t> below(models);
  for (size_t i = 0; i < models; ++i) {
    for (size_t j = 0; j < models; ++j) {
      above[j] += Beats(i, j) ? 1 : 0;
      below[i] += Beats(i, j) ? 1 : 0;
    }
  }
  const bool any_interval =
      absl::c_any_of(all_, [](const Standing& each) { return each.score.has_lower(); });
  const bool any_word =
      any_interval || absl::c_any_of(above, [](int64_t count) { return count > 0; });
  const auto is_ranked = [&](size_t i) {
    return all_[i].score.has_lower() || above[i] + below[i] > 0 ||
           (all_[i].score.has_value() && !any_interval);
  };
  // An open score alone can be had by overfitting, so it does not outrank a certified one.
  const auto key = [&](size_t i) {
    const v1::Score& score = all_[i].score;
    return std::tuple(!is_ranked(i), !score.final(), !score.has_lower(), !score.has_value(),
                      LossOf(score, score.value()) + ExcessOf(score));
  };

  std::set<std::pair<decltype(key(0)), size_t>> ready;
  int64_t ranked = 0;
  for (size_t i = 0; i < models; ++i) {
    if (above[i] == 0) ready.emplace(key(i), i);
    ranked += is_ranked(i) ? 1 : 0;
  }
  std::vector<int64_t> waits_for = above;
  std::vector<size_t> order;
  spans_.clear();
  while (!ready.empty()) {
    const size_t i = ready.extract(ready.begin()).value().second;
    for (size_t j = 0; below[i] > 0 && j < models; ++j) {
      if (Beats(i, j) && --waits_for[j] == 0) ready.emplace(key(j), j);
    }
    const bool level = !order.empty() && key(order.back()) == key(i) && !Beats(order.back(), i);
    Span span;
    if (is_ranked(i)) span.rank = level ? spans_.back().rank : std::ssize(order) + 1;
    if (is_ranked(i) && any_word) span = {span.rank, 1 + above[i], ranked - below[i]};
    spans_.push_back(span);
    order.push_back(i);
  }

  const std::vector<Standing> unordered = std::exchange(all_, {});
  const std::vector<size_t> numbers = std::exchange(numbers_, {});
  for (const size_t i : order) {
    all_.push_back(unordered[i]);
    numbers_.push_back(numbers[i]);
  }
}

std::optional<size_t> Standings::PlaceOf(const std::string& subject) const {
  const auto found =
      absl::c_find_if(all_, [&](const Standing& each) { return each.subject == subject; });
  return found == all_.end() ? std::nullopt : std::optional<size_t>(found - all_.begin());
}

v1::BoardEntry Standings::Entry(size_t place) const {
  const v1::Score& score = all_[place].score;
  v1::BoardEntry entry;
  entry.set_model(all_[place].name);
  entry.set_guarantee(score.has_lower() ? v1::GUARANTEE_CERTIFIED : v1::GUARANTEE_NONE);
  entry.set_surprise(score.surprise());
  entry.set_final(score.final());
  if (score.has_value()) entry.set_value(score.value());
  if (score.has_uncapped()) entry.set_uncapped(score.uncapped());
  if (score.has_lower()) entry.set_lower(score.lower());
  if (score.has_upper()) entry.set_upper(score.upper());
  entry.set_rank(spans_[place].rank);
  entry.set_highest_rank(spans_[place].highest);
  entry.set_lowest_rank(spans_[place].lowest);
  entry.set_may_be_best(entry.highest_rank() == 1);
  for (size_t other = place + 1; other < all_.size() && entry.beats_size() < kMostBeaten; ++other) {
    if (Beats(place, other)) entry.add_beats(all_[other].name);
  }
  return entry;
}

std::string Standings::Summary() const {
  if (all_.empty()) return "No model has been evaluated yet.";
  const auto is_final = [](const Standing& each) { return each.score.final(); };
  if (absl::c_any_of(all_, is_final) && !absl::c_all_of(all_, is_final))
    return Among(is_final).Summary();
  return SummaryOfBoard(
      all_[0].name, all_[0].score, std::ssize(all_),
      absl::c_count_if(spans_, [](const Span& span) { return span.highest == 1; }));
}

absl::StatusOr<KnownGains> GainsShown(Transaction& transaction, const BenchmarkRecord& benchmark,
                                      const std::string& metric,
                                      const std::array<std::string, 2>& subjects) {
  ASSIGN_OR_RETURN(const std::vector<WinRecord> wins, WinsBy(transaction, benchmark.id, metric));
  std::vector<Standing> pair(2);
  for (size_t i = 0; i < 2; ++i) {
    pair[i].subject = subjects[i];
    ASSIGN_OR_RETURN(const auto kept,
                     FindScore(transaction, benchmark.id, subjects[i], FigureKey(metric, "", "")));
    if (kept) pair[i].score = kept->score;
  }
  KnownGains known;
  const Standings both(std::move(pair), wins);
  if (both.Beats(0, 1)) (both.all()[0].subject == subjects[0] ? known.gain : known.loss) = 0;
  for (const WinRecord& win : wins) {
    if (known.gain && win.winner == subjects[0] && win.loser == subjects[1])
      known.gain = std::max(win.margin, 0.0);
    if (known.loss && win.winner == subjects[1] && win.loser == subjects[0])
      known.loss = std::max(win.margin, 0.0);
  }
  return known;
}

}  // namespace holdout
