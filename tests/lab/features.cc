#include "tests/lab/features.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "holdout/owner.h"
#include "tests/lab/plot.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

constexpr int kSampleRows = 10'000;
constexpr int kFeatures = 10'000;
constexpr int kPoints = 10;
constexpr int kFeaturesPerPoint = 50;
constexpr int kSamples = 5;
constexpr double kReach = 4;  // A feature times a label is clamped to this either way.

using Numbers = std::vector<double>;

struct Term {
  int feature;
  int sign;
};
using Classifier = std::vector<Term>;

// Labels of -1 or 1, and standard Gaussian features in hundredths, which a file holds exactly.
class Sample {
 public:
  explicit Sample(std::mt19937_64& engine)
      : labels_(kSampleRows), cells_(size_t{kSampleRows} * kFeatures) {
    for (int& label : labels_) label = engine() % 2 == 0 ? -1 : 1;
    std::normal_distribution<float> normal(0, 100);
    for (int16_t& cell : cells_) cell = static_cast<int16_t>(std::lround(normal(engine)));
  }

  Numbers Correlations() const {
    Numbers means(kFeatures);
    for (int row = 0; row < kSampleRows; ++row) {
      for (int j = 0; j < kFeatures; ++j)
        means[j] += Cell(row, j) * labels_[row] / (100.0 * kSampleRows);
    }
    return means;
  }

  double Accuracy(const Classifier& classifier) const {
    double right = 0;
    for (int row = 0; row < kSampleRows; ++row) {
      int vote = 0;
      for (const Term term : classifier) vote += term.sign * Cell(row, term.feature);
      right += (vote > 0) == (labels_[row] > 0) ? 1 : 0;
    }
    return right / kSampleRows;
  }

  File ToFile() const {
    std::string csv = "y";
    for (int j = 0; j < kFeatures; ++j) absl::StrAppend(&csv, ",x", j);
    for (int row = 0; row < kSampleRows; ++row) {
      absl::StrAppend(&csv, "\n", labels_[row]);
      for (int j = 0; j < kFeatures; ++j) absl::StrAppend(&csv, ",", Cell(row, j));
    }
    return File::FromBytes("features.csv", std::move(csv));
  }

 private:
  int Cell(int row, int feature) const { return cells_[size_t{kFeatures} * row + feature]; }

  std::vector<int> labels_;
  std::vector<int16_t> cells_;
};

// For 50, 100, ... features: the strongest in training, of those that both sets find correlated.
std::vector<Classifier> Choose(const Numbers& training, const Numbers& holdout) {
  const double least = 1 / std::sqrt(kSampleRows);
  Classifier agreed;
  for (int j = 0; j < std::ssize(holdout); ++j) {
    const int sign = training[j] > 0 ? 1 : -1;
    if (sign * training[j] > least && sign * holdout[j] > least) agreed.push_back({j, sign});
  }
  std::sort(agreed.begin(), agreed.end(), [&](Term a, Term b) {
    return std::abs(training[a.feature]) > std::abs(training[b.feature]);
  });
  std::vector<Classifier> classifiers;
  for (size_t point = 1; point <= kPoints; ++point) {
    const auto count = static_cast<int>(std::min(agreed.size(), point * kFeaturesPerPoint));
    classifiers.emplace_back(agreed.begin(), agreed.begin() + count);
  }
  return classifiers;
}

// For each classifier, the accuracy that was reported, with its interval. The last one's exact
// accuracy on the holdout says how far the holdout was really overfitted.
struct Reports {
  std::vector<v1::Answer> answers;
  double exact = 0;
};

Reports AskServer(const Client& client, const std::string& dataset, const Sample& training,
                  const Sample& holdout) {
  const std::string session = Must(client.OpenSession(dataset)).session_id();
  const Numbers guesses = training.Correlations();
  Query query;
  for (int j = 0; j < kFeatures; ++j) {
    query.expressions.push_back(
        {absl::StrCat("x", j, " * y / 100"), {{-kReach, kReach}}, guesses[j]});
  }
  Numbers correlations;
  const v1::QueryResponse response = Must(client.Ask(session, query));
  for (const v1::Answer& answer : response.answers()) correlations.push_back(answer.value());

  Reports reports;
  for (const Classifier& classifier : Choose(guesses, correlations)) {
    std::string vote = "0";
    for (const Term term : classifier)
      absl::StrAppend(&vote, term.sign > 0 ? "+x" : "-x", term.feature);
    reports.answers.push_back(Must(client.AskWithGuess(
        session, absl::StrCat("(", vote, " > 0) == (y > 0)"), training.Accuracy(classifier))));
    reports.exact = holdout.Accuracy(classifier);
  }
  return reports;
}

// The default budget under the tight accountant, with corrections to spare for the classifiers.
v1::Policy PolicyFor(v1::Mechanism mechanism) {
  v1::Policy policy;
  policy.set_mechanism(mechanism);
  policy.set_max_answers(kFeatures + kPoints);
  if (mechanism != v1::MECHANISM_GUESS_AND_CHECK) policy.set_accountant(v1::ACCOUNTANT_TIGHT);
  if (mechanism >= v1::MECHANISM_THRESHOLDOUT) policy.set_max_corrections(int64_t{4} * kPoints);
  return policy;
}

}  // namespace

void ChooseFeatures(const std::string& plot_path) {
  const std::vector<std::pair<std::string, v1::Mechanism>> mechanisms = {
      {"gaussian", v1::MECHANISM_GAUSSIAN},
      {"laplace", v1::MECHANISM_LAPLACE},
      {"thresholdout", v1::MECHANISM_THRESHOLDOUT},
      {"guess-and-check", v1::MECHANISM_GUESS_AND_CHECK}};
  std::vector<Curve> curves = {{"plain holdout", Numbers(kPoints)}};
  for (const auto& mechanism : mechanisms) curves.push_back({mechanism.first, Numbers(kPoints)});
  std::cout << "| Sample | Mechanism | Reported | Interval | Exact on the holdout | Misses |\n";
  std::mt19937_64 engine(1);
  for (int sample = 1; sample <= kSamples; ++sample) {
    const Sample training(engine);
    const Sample holdout(engine);
    const std::vector<Classifier> plain = Choose(training.Correlations(), holdout.Correlations());
    for (int i = 0; i < kPoints; ++i) curves[0].values[i] += holdout.Accuracy(plain[i]) / kSamples;
    std::cout << absl::StrFormat("| %d | plain | %.3f |\n", sample, holdout.Accuracy(plain.back()));

    const Daemon daemon;
    const Owner owner(daemon.Connect(daemon.owner_token()));
    const File file = holdout.ToFile();
    for (size_t m = 0; m < mechanisms.size(); ++m) {
      const v1::Policy policy = PolicyFor(mechanisms[m].second);
      const bool counted = policy.mechanism() == v1::MECHANISM_GUESS_AND_CHECK;
      v1::NewDataset dataset;
      dataset.set_name(counted ? "counted" : "private");
      *dataset.mutable_policy() = policy;
      if (m == 0 || counted) Must(owner.AddDataset(dataset, file));
      const std::string token =
          Must(owner.AddAnalyst(mechanisms[m].first, dataset.name(), policy)).token();
      const Reports reports = AskServer(daemon.Connect(token), dataset.name(), training, holdout);
      int misses = 0;
      for (int i = 0; i < kPoints; ++i) {
        curves[m + 1].values[i] += reports.answers[i].value() / kSamples;
        misses += reports.answers[i].lower() > 0.5 || reports.answers[i].upper() < 0.5 ? 1 : 0;
      }
      const v1::Answer& last = reports.answers.back();
      std::cout << absl::StrFormat("| %d | %s | %.3f | %.3f to %.3f | %.3f | %d |", sample,
                                   mechanisms[m].first, last.value(), last.lower(), last.upper(),
                                   reports.exact, misses)
                << std::endl;
    }
  }
  std::ofstream(plot_path) << Plot(curves,
                                   {"Features", kFeaturesPerPoint, kPoints * kFeaturesPerPoint},
                                   {"Accuracy reported, where the truth is 0.5", 0.45, 0.65});
}

}  // namespace holdout
