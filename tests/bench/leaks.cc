// Whether the time of a reply tells of a row or of its noise. A |t| above 4.5 is a leak.

#include <cmath>
#include <iostream>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/privacy/sampler.h"
#include "server/query/cell_scan.h"
#include "server/query/compile.h"
#include "server/query/scan.h"
#include "server/system/crypto.h"
#include "server/table/text.h"
#include "tests/bench/bench.h"

namespace holdout::bench {
namespace {

using Groups = std::array<std::vector<double>, 2>;

void ReportWelch(const std::string& what, const Groups& groups) {
  std::array<double, 2> means = {};
  double variance = 0;
  for (size_t i = 0; i < 2; ++i) {
    const auto n = static_cast<double>(groups[i].size());
    means[i] = std::accumulate(groups[i].begin(), groups[i].end(), 0.0) / n;
    for (const double time : groups[i]) variance += std::pow(time - means[i], 2) / (n * (n - 1));
  }
  std::cout << absl::StrFormat("%s: Welch's t %.1f, for a gap of %.0f +- %.0f ns", what,
                               (means[1] - means[0]) / std::sqrt(variance),
                               1e9 * (means[1] - means[0]), 1e9 * std::sqrt(variance))
            << std::endl;
}

// `trial` gives a time and its group. The slowest tenth of the times is left out.
void CompareTimes(const std::string& what, absl::FunctionRef<std::pair<double, bool>()> trial,
                  size_t count = 50'000) {
  std::vector<std::pair<double, bool>> trials(count);
  for (auto& each : trials) each = trial();
  std::sort(trials.begin(), trials.end());
  // The clock is coarse. To cut between equal times would take from one group alone.
  const double slow = trials[count / 10 * 9].first;
  std::erase_if(trials, [&](const auto& each) { return each.first > slow; });
  Groups groups;
  for (const auto& each : trials) groups[each.second ? 1 : 0].push_back(each.first);
  ReportWelch(what, groups);
}

constexpr std::array kOddValues = {"1", "1e-310", "0 / 0", "1 / 0"};

// A hundred rounds of slow operations would magnify any difference.
std::string SinglingOut(const char* value) {
  std::string text = absl::StrCat("if(x1 == 7, ", value, ", 0.5)");
  for (int i = 0; i < 100; ++i)
    text = absl::StrCat(i % 10 == 0 ? "sqrt(" : "(", text, i % 2 == 0 ? " * x2)" : " / x2)");
  return text;
}

// Each dataset counts once, by its median, since where it lies in memory also sets its time.
void RowLeaks(const Daemon& daemon) {
  constexpr size_t kDatasets = 200;
  std::vector<Seat> seats;
  std::vector<size_t> order(kDatasets);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 engine(1);
  std::shuffle(order.begin(), order.end(), engine);
  const std::vector<size_t> labels = order;  // The odd ones hold the row.
  for (size_t i = 0; i < kDatasets; ++i) {
    Columns columns = MakeColumns(1000);
    if (labels[i] % 2 == 1) columns[0][500] = 7;
    AddRoomy(daemon, absl::StrCat("d", i), File::FromBytes("d.csv", ToCsv(columns)));
    seats.push_back(Sit(daemon, absl::StrCat("d", i)));
  }
  for (const char* value : kOddValues) {
    const std::string text = SinglingOut(value);
    std::vector<std::vector<double>> times(kDatasets);
    for (int round = 0; round < 100; ++round) {
      std::shuffle(order.begin(), order.end(), engine);
      for (const size_t i : order)
        times[i].push_back(Time([&] {
          Must(seats[i].client.Ask(seats[i].session, {{{text, {{0, 1}}}}}));
        }));
    }
    Groups groups;
    for (size_t i = 0; i < kDatasets; ++i) groups[labels[i] % 2].push_back(Median(times[i]));
    ReportWelch(absl::StrCat("Replies with and without a row whose value is ", value), groups);
  }
}

// Without the network's jitter: one table in this process, whose row changes at random.
void ScanLeaks() {
  Table table = Must(MakeTable(Must(ReadSheet(ToCsv(MakeColumns(512)), {}))));
  std::mt19937_64 engine(1);
  for (const char* value : kOddValues) {
    const std::vector<BoundedProgram> programs = {
        {Must(Compile(SinglingOut(value), {table.schema}))}};
    CompareTimes(absl::StrCat("The scan alone, with and without a row whose value is ", value),
                 [&] {
                   const bool present = engine() % 2 == 1;
                   table.columns[0][300] = 0.5 + 6.5 * present;
                   return std::pair(Time([&] { Scan(programs, table); }), present);
                 });
  }
}

// All rows lie in one of 1,000 cells, or they are spread over all of them.
void TableLeak() {
  const Table spread = Must(MakeTable(Must(ReadSheet(ToCsv(MakeColumns(2048)), {}))));
  Table table = spread;
  Partition partition = {.axes = {{0, {}, true}, {1, {}, true}}};
  for (int i = 1; i < 40; ++i) partition.axes[0].values.push_back(i / 40.0);
  for (int i = 1; i < 25; ++i) partition.axes[1].values.push_back(i / 25.0);
  const std::vector<BoundedProgram> programs = {{Must(Compile("x3", {table.schema}))}};
  std::mt19937_64 engine(1);
  CompareTimes(
      "A table's scan, with its rows in one cell and in all",
      [&] {
        const bool is_spread = engine() % 2 == 1;
        for (size_t i = 0; i < 2 * table.columns[0].size(); ++i)
          table.columns[i % 2][i / 2] =
              spread.columns[i % 2][i / 2] * static_cast<double>(is_spread);
        return std::pair(Time([&] { ScanCells(partition, programs, table, nullptr); }), is_spread);
      },
      20'000);
}

// `draw` gives noise in standard deviations.
void NoiseLeak(const std::string& what, absl::FunctionRef<double()> draw) {
  CompareTimes(what, [&] {
    double noise = 0;
    const double time = Time([&] { noise = draw(); });
    return std::pair(time, std::abs(noise) > 1);
  });
}

}  // namespace

// The column's bytes are those of one of two neighbours, at random. In one, a row is missing or has
// the value that is asked for. The twin then does some steps more, as a scan that had a branch
// might. A scan of another table comes between, so that the stores which set the bytes are done.
void Widths() {
  for (int each = v1::COLUMN_WIDTH_BIT; each <= v1::ColumnWidth_MAX + 1; ++each) {
    const bool twin = each > v1::ColumnWidth_MAX;
    const auto width = twin ? Width::kInt8 : static_cast<Width>(each);
    const bool text = width == Width::kCategory;
    const bool has_missing =
        width != Width::kBit && width != Width::kUint8 && width != Width::kUint16;
    Table table = {.rows = 512, .columns = {{}}};
    table.schema.Add("x", text ? ColumnType::kText : ColumnType::kNumber);
    Column cells(512, text ? Fingerprint("usual") : 0);
    std::vector<NarrowColumn> neighbours = {Narrowed(cells, table.schema.type(0), width).value()};
    cells[300] = text ? Fingerprint("rare") : (has_missing ? NAN : 1);
    neighbours.push_back(Narrowed(cells, table.schema.type(0), width).value());
    table.narrow = {neighbours[0]};
    const Table other = {.schema = table.schema, .rows = 512, .columns = {Column(512, 1)}};
    const std::vector<BoundedProgram> programs = {
        {Must(Compile(text ? "x == 'rare'" : "x * x / 3", {table.schema}))}};
    std::mt19937_64 engine(1);
    CompareTimes(
        twin ? "A twin with a branch, which must show its leak" : v1::ColumnWidth_Name(each),
        [&] {
          const bool present = engine() % 2 == 1;
          for (size_t i = 0; i < table.narrow[0].bytes.size(); ++i) {
            const auto mask = static_cast<uint8_t>(-static_cast<int>(present));
            table.narrow[0].bytes[i] = static_cast<uint8_t>((neighbours[0].bytes[i] & ~mask) |
                                                            (neighbours[1].bytes[i] & mask));
          }
          Scan(programs, other);
          return std::pair(Time([&] {
                             Scan(programs, table);
                             if (twin && table.narrow[0].bytes[300] != 0) engine.discard(100);
                           }),
                           present);
        },
        1'000'000);
  }
}

void Leaks() {
  const Daemon daemon;
  RowLeaks(daemon);
  ScanLeaks();
  TableLeak();
  const Seat seat = Sit(daemon, "d0");
  NoiseLeak("Replies with large and small noise", [&] {
    const v1::Answer answer = Must(seat.client.AskOne(seat.session, "0"));
    return answer.value() / answer.noise();
  });
  SystemRandom random;
  NoiseLeak("The sampler alone, which must show its leak",
            [&] { return static_cast<double>(DiscreteGaussian(1 << 30, random)) / (1 << 30); });
}

}  // namespace holdout::bench
