#include <atomic>
#include <cmath>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/bench/floors.h"

namespace holdout::bench {
namespace {

// No two share a product, and the text is Python's too.
Query SixtyFour() {
  Query query;
  for (int i = 1; i <= 64; ++i) {
    query.expressions.push_back(
        {absl::StrFormat("(%g * x1 - %g * x2 + %g * x%d > %g) == y", 0.3 + 0.001 * i,
                         0.2 + 0.001 * i, 0.1 + 0.001 * i, 3 + i % 2, 0.002 * i)});
  }
  return query;
}

void SmallBesideLong(const Daemon& daemon, const Seat& busy) {
  AddRoomy(daemon, "small", File::FromBytes("small.csv", ToCsv(MakeColumns(10'000))));
  const Seat seat = Sit(daemon, "small");
  const auto small = [&] { Must(seat.client.AskOne(seat.session, "x1 > 0.5")); };
  const double alone = MedianTime(1000, small);
  const std::jthread scanner([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) Must(busy.client.Ask(busy.session, SixtyFour()));
  });
  Compare("A small query beside long scans", MedianTime(1000, small), {{"alone", alone}});
}

void ScanRows(int64_t rows) {
  const TempFolder folder;
  const Columns columns = MakeColumns(rows);
  const std::string path = folder.Write("table.csv", ToCsv(columns));
  std::string texts;
  for (const Expression& expression : SixtyFour().expressions)
    absl::StrAppend(&texts, expression.text, "\n");
  std::map<std::string, double> others = RunPeers({"scans", path, folder.Write("64.txt", texts)});

  const Daemon daemon;
  AddRoomy(daemon, "d", Must(File::Open(path)));
  const Seat seat = Sit(daemon, "d");
  const std::string p = "sigmoid(0.3*x1 - 0.2*x2 + 0.1*x3 + 0.5*x4)";
  const std::vector<Expression> queries = {
      {"x1 > 0.5 and x2 < 0.3"},
      {"(0.3*x1 - 0.2*x2 + 0.1*x3 > 0.1) == y"},
      {absl::StrCat("min(-log(if(y, ", p, ", 1 - ", p, ")), 5)"), {{0, 5}}}};
  for (int i = 1; i <= 3; ++i) {
    const std::string name = absl::StrCat(" q", i);
    double exact = 0;
    v1::Answer answer;
    others["fused loop" + name] = MedianTime(51, [&] { exact = FusedMean(i, columns); });
    const double ours = MedianTime(
        51, [&] { answer = Must(seat.client.Ask(seat.session, {{queries[i - 1]}})).answers(0); });
    if (std::abs(answer.value() - exact) > 7 * answer.noise())
      throw std::runtime_error("A wrong answer to" + name);
    Compare(absl::StrCat(rows, " rows,", name), ours, others, name);
  }
  const Query many = SixtyFour();
  Compare(absl::StrCat(rows, " rows, 64 at once"),
          MedianTime(15, [&] { Must(seat.client.Ask(seat.session, many)); }), others,
          " 64 at once");
  if (rows > 1'000'000) SmallBesideLong(daemon, seat);
}

}  // namespace

void Scans() {
  for (const int64_t rows : {1'000'000, 10'000'000}) ScanRows(rows);
}

}  // namespace holdout::bench
