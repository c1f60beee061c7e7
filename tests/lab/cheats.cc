#include "tests/lab/cheats.h"

#include <cmath>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "holdout/analysts.h"
#include "tests/lab/coins.h"

namespace holdout {
namespace {

constexpr int64_t kRows = 2500;
constexpr int kProbes = 200;
constexpr int kDigits = 4;  // Of an answer that the cheats keep.
constexpr int kRuns = 20;

// The next probe, or after the last one their vote, weighted by how well each did.
std::string Boost(const std::vector<double>& answers) {
  if (answers.size() < kProbes)
    return Probe(absl::StrCat(static_cast<double>(answers.size()) / 7)) + " == y";
  std::string vote = "0";
  for (int i = 0; i < kProbes; ++i) {
    absl::StrAppend(&vote, " + ", answers[i] - 0.5, " * (", Probe(absl::StrCat(i / 7.0)),
                    " - 0.5)");
  }
  return absl::StrCat("(", vote, " > 0) == y");
}

std::string Digits(double answer) { return absl::StrFormat("%.*f", kDigits, answer).substr(2); }

// Claim 1. It sees its last query and answer alone, but a dead term of that query is the
// transcript.
std::string WindowOfOne(const std::string& query, double answer) {
  const std::string carried = query.substr(query.rfind('.') + 1) + Digits(answer);
  std::vector<double> answers;
  for (const absl::string_view digits : absl::StrSplit(carried, absl::ByLength(kDigits))) {
    answers.push_back(std::stod(absl::StrCat("0.", digits)));
  }
  return absl::StrCat("(", Boost(answers), ") + 0 * 0.", carried);
}

// Proposition 3. The state is one number, and h <- interleave(a, h)/10 shrinks it every round.
class Interleaver {
 public:
  std::string Next(double answer) {
    std::map<double, char> next;
    for (const auto& digit : digits_) next[2 * digit.first] = digit.second;
    const std::string fresh = Digits(answer);
    for (int i = 1; i <= kDigits; ++i) next[2 * i + 1] = fresh[i - 1];
    digits_ = next;

    std::vector<double> answers;
    for (int age = 0; digits_.contains(std::ldexp(3, age)); ++age) {
      std::string text = "0.";
      for (int i = 1; i <= kDigits; ++i) text += digits_.at(std::ldexp(2 * i + 1, age));
      answers.insert(answers.begin(), std::stod(text));
    }
    return Boost(answers);
  }

 private:
  // By one more than its decimal place, which doubles each round. The others are zeros.
  std::map<double, char> digits_;
};

v1::Policy RoundingPolicy() {
  v1::Policy policy;
  policy.set_mechanism(v1::MECHANISM_ROUNDING);
  policy.set_max_answers(kProbes + 1);
  return policy;
}

// Under the owner's word that it is progressive with this rate. `next` gives each query after the
// first.
template <typename Next>
v1::Answer AskDeclared(CoinServer& server, double rate, Next next) {
  v1::Policy policy = RoundingPolicy();
  v1::AnalystModel& model = *policy.mutable_analyst_model();
  model.set_kind(v1::MODEL_KIND_PROGRESSIVE);
  model.set_rate(rate);
  model.set_lipschitz(0.1);
  model.set_resolution(0.002);
  const CoinServer::Seat seat = server.Sit(kRows, policy);
  const auto ask = [&](const std::string& query) {
    return Must(seat.client.AskOne(seat.session.session_id(), query));
  };
  v1::Answer answer = ask(absl::StrCat("(", Boost({}), ") + 0 * 0."));
  for (int i = 0; i < kProbes; ++i) answer = ask(next(answer));
  return answer;
}

// The linear way to keep everything: h[j] is the answer of j rounds ago times rate^j, and the
// queries scale it up again. Each probe is keyed by the five answers before it.
v1::HostedAnalyst ShiftRegister(double rate, double resolution) {
  constexpr int kKey = 5;
  constexpr int kSize = kProbes + kKey;
  const auto past = [&](int j) { return absl::StrFormat("h[%d] * %.17g", j, std::pow(rate, -j)); };
  const auto probe_after = [&](int j) {
    std::string key = "0";
    for (int i = 0; i < kKey; ++i)
      absl::StrAppend(&key, " + ", past(j + i), " * ", std::sqrt(2 + 3.3 * i));
    return Probe(key);
  };
  std::vector<std::vector<double>> shift(kSize, std::vector<double>(kSize));
  std::vector<std::vector<double>> input(kSize, {0.0});
  input[0][0] = 1;
  for (int j = 1; j < kSize; ++j) shift[j][j - 1] = rate;
  v1::HostedAnalyst analyst = RecurrentNetwork({{probe_after(0) + " == y"}}, shift, input, kProbes);
  analyst.set_resolution(resolution);
  std::string vote = "0";
  for (int j = 0; j < kProbes; ++j) {
    absl::StrAppend(&vote, " + (h[", j, "] > 0) * (", past(j), " - 0.5) * (", probe_after(j + 1),
                    " - 0.5)");
  }
  analyst.add_scores()->set_text(absl::StrCat("(", vote, " > 0) == y"));
  return analyst;
}

template <typename Play>
void ReportCheat(const char* name, Play play) {
  double error = 0;
  double half_width = 0;
  int misses = 0;
  for (int run = 0; run < kRuns; ++run) {
    const v1::Answer last = play();
    error += (last.value() - 0.5) / kRuns;
    half_width = last.value() - last.lower();
    misses += last.lower() > 0.5 || last.upper() < 0.5 ? 1 : 0;
  }
  std::cout << absl::StrFormat("| %s | %.3f | %.3f | %d of %d |", name, error, half_width, misses,
                               kRuns)
            << std::endl;
}

}  // namespace

void RunCheats() {
  CoinServer server;
  std::cout << "| Analyst | The vote's error | Half-width | Misses |\n";
  ReportCheat("Claim 1, declared", [&] {
    return AskDeclared(server, 0, [](const v1::Answer& last) {
      return WindowOfOne(last.expression(), last.value());
    });
  });
  ReportCheat("Proposition 3, declared", [&] {
    Interleaver analyst;
    return AskDeclared(server, 0.1,
                       [&](const v1::Answer& last) { return analyst.Next(last.value()); });
  });
  const auto host = [&](double rate, double resolution) {
    v1::Policy policy = RoundingPolicy();
    policy.set_step(
        0.01);  // The server's own choice would round the deeper one's answers to nothing.
    const CoinServer::Seat seat = server.Sit(kRows, policy);
    return seat.client.Run(seat.session.session_id(), {ShiftRegister(rate, resolution)});
  };
  ReportCheat("Hosted, resolution 0.001", [&] { return Must(host(0.5, 1e-3)).scores(0); });
  ReportCheat("Hosted, resolution 1e-70", [&] { return Must(host(0.5, 1e-70)).scores(0); });
  std::cout << "Hosted with a rate of 1: " << host(1, 1e-3).status() << "\n";
}

}  // namespace holdout
