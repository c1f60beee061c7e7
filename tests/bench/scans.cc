#include <atomic>
#include <cmath>
#include <fstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/bench/floors.h"

namespace holdout::bench {
namespace {

std::vector<Expression> Three() {
  const std::string p = "sigmoid(0.3*x1 - 0.2*x2 + 0.1*x3 + 0.5*x4)";
  return {{"x1 > 0.5 and x2 < 0.3"},
          {"(0.3*x1 - 0.2*x2 + 0.1*x3 > 0.1) == y"},
          {absl::StrCat("min(-log(if(y, ", p, ", 1 - ", p, ")), 5)"), {{0, 5}}}};
}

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

// 48 expressions that share no logarithm or exponential, and whose text is Python's too.
Query Transcendental() {
  Query query;
  for (int i = 1; i <= 48; ++i) {
    query.expressions.push_back(
        {absl::StrFormat("log(1 + exp(%g * x%d - %g * x%d))", 0.3 + 0.01 * i, 1 + i % 4,
                         0.2 + 0.01 * i, 1 + (i + 1) % 4),
         {{0, 2}}});
  }
  return query;
}

std::string Lines(const Query& query) {
  std::string texts;
  for (const Expression& expression : query.expressions)
    absl::StrAppend(&texts, expression.text, "\n");
  return texts;
}

// `width` is that of x1 to x4. With float64, y is a float64 too, and otherwise a bit.
void ScanRows(int64_t rows, v1::ColumnWidth width) {
  const TempFolder folder;
  const Columns columns = MakeColumns(rows);
  const std::string path = folder.Write("table.csv", ToCsv(columns));
  const bool wide = width == v1::COLUMN_WIDTH_FLOAT64;
  const std::string kind = wide ? "float64" : "float32";
  std::map<std::string, double> others =
      RunPeers({"scans", path, kind, folder.Write("64.txt", Lines(SixtyFour())),
                folder.Write("48.txt", Lines(Transcendental()))});

  const Daemon daemon;
  File file = Must(File::Open(path));
  for (const std::string name : {"x1", "x2", "x3", "x4", "y"}) {
    v1::Column& column = *file.options.add_types();
    column.set_name(name);
    column.set_width(name == "y" && !wide ? v1::COLUMN_WIDTH_BIT : width);
  }
  AddRoomy(daemon, "d", file);
  std::cout << absl::StrFormat("With %s, the server holds %.0f MB.", kind,
                               daemon.Memory("VmRSS") / 1e6)
            << std::endl;
  const Seat seat = Sit(daemon, "d");
  const std::vector<Expression> queries = Three();
  for (int i = 1; i <= 3; ++i) {
    const std::string name = absl::StrCat(" q", i);
    double exact = 0;
    v1::Answer answer;
    const double fused = MedianTime(wide ? 51 : 1, [&] { exact = FusedMean(i, columns); });
    if (wide) others["fused loop" + name] = fused;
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
  if (wide && rows > 1'000'000) SmallBesideLong(daemon, seat);
  if (!wide) return;
  const Query logs = Transcendental();
  Compare("  48 with log and exp",
          MedianTime(15, [&] { Must(seat.client.Ask(seat.session, logs)); }), others, " 48");
}

}  // namespace

// The file repeats a million rows, which is all the same to a scan.
void TenfoldScans() {
  const TempFolder folder;
  const std::string million = ToCsv(MakeColumns(1'000'000));
  {
    std::ofstream csv(folder.Path("table.csv"));
    for (int i = 0; i < 100; ++i) csv << million.substr(i == 0 ? 0 : million.find('\n') + 1);
  }
  const Daemon daemon;
  Compare("Loading 100 million rows",
          Time([&] { AddRoomy(daemon, "d", Must(File::Open(folder.Path("table.csv")))); }), {});
  const Seat seat = Sit(daemon, "d");
  const auto time = [&](const std::string& name, const Query& query, int runs) {
    Compare("  " + name, MedianTime(runs, [&] { Must(seat.client.Ask(seat.session, query)); }), {});
  };
  for (int i = 0; const Expression& each : Three()) time(absl::StrCat("q", ++i), {{each}}, 9);
  time("64 at once", SixtyFour(), 3);
  std::cout << absl::StrFormat("  The server holds %.0f MB, and %.0f MB at its peak.",
                               daemon.Memory("VmRSS") / 1e6, daemon.Memory("VmHWM") / 1e6)
            << std::endl;
}

void Tables() {
  const TempFolder folder;
  const std::string path = folder.Write("table.csv", ToCsv(MakeColumns(10'000'000)));
  const std::map<std::string, double> others = RunPeers({"tables", path});
  const Daemon daemon;
  AddRoomy(daemon, "d", Must(File::Open(path)));
  const Seat seat = Sit(daemon, "d");
  Query counts = {.by = "x1=0.025", .then_by = {"x2=0.04"}, .count = true};
  for (int i = 2; i < 40; ++i) absl::StrAppend(&counts.by, ",", i / 40.0);
  for (int i = 2; i < 25; ++i) absl::StrAppend(&counts.then_by[0], ",", i / 25.0);
  Query means = counts;
  means.expressions = {{"x3", {{0, 1}}}};
  Compare("Counts in 1,000 cells",
          MedianTime(15, [&] { Must(seat.client.Ask(seat.session, counts)); }), others, " counts");
  Compare("Means in 1,000 cells",
          MedianTime(15, [&] { Must(seat.client.Ask(seat.session, means)); }), others, " means");
}

void Scans() {
  for (const int64_t rows : {1'000'000, 10'000'000}) {
    for (const v1::ColumnWidth width : {v1::COLUMN_WIDTH_FLOAT64, v1::COLUMN_WIDTH_FLOAT32})
      ScanRows(rows, width);
  }
}

}  // namespace holdout::bench
