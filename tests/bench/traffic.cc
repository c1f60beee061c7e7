#include <sys/wait.h>

#include <atomic>
#include <iostream>
#include <list>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "tests/bench/floors.h"
#include "tests/support/postgres.h"

namespace holdout::bench {
namespace {

constexpr int kClients = 64;

void AskOnce(const Seat& seat) { Must(seat.client.AskOne(seat.session, "x1 > 0.5 and x2 < 0.3")); }

// The median over five spells of one second.
double AnswersASecond(const std::vector<Seat>& seats) {
  std::atomic<int64_t> answers = 0;
  std::vector<std::jthread> threads;
  threads.reserve(seats.size());
  for (const Seat& seat : seats) {
    threads.emplace_back([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++answers) AskOnce(seat);
    });
  }
  std::vector<double> rates(5);
  for (double& rate : rates) {
    const int64_t before = answers;
    const double seconds = Time([] { absl::SleepFor(absl::Seconds(1)); });
    rate = static_cast<double>(answers - before) / seconds;
  }
  for (std::jthread& thread : threads) thread.request_stop();
  return Median(rates);
}

// Each writer has a dataset of its own, on one replica or on a replica of its own.
void WithSlowCommits() {
  Postgres postgres;
  const std::vector<std::string> flags = {
      "--database", postgres.NewUrl() + "%20-ccommit_delay%3D5000%20-ccommit_siblings%3D0"};
  const Daemon daemon(flags);
  std::list<Daemon> replicas;
  std::vector<Seat> together;
  std::vector<Seat> apart;
  for (int i = 0; i < 8; ++i) {
    const std::string name = absl::StrCat("d", i);
    AddRoomy(daemon, name, File::FromBytes("d.csv", ToCsv(MakeColumns(10'000))));
    together.push_back(Sit(daemon, name));
    apart.push_back(Sit(replicas.emplace_back(daemon, flags), name));
  }
  const double one = AnswersASecond({together[0]});
  std::cout << absl::StrFormat(
                   "With commits of 5 ms, one writer has %.0f answers a second. 8 have %.1f times "
                   "that on one replica, and %.1f on 8.",
                   one, AnswersASecond(together) / one, AnswersASecond(apart) / one)
            << std::endl;
}

void OnPostgres(double sqlite_rate) {
  Postgres postgres;
  const Daemon daemon({"--database", postgres.NewUrl()});
  AddRoomy(daemon, "d", File::FromBytes("d.csv", ToCsv(MakeColumns(10'000))));
  std::vector<Seat> seats;
  seats.reserve(kClients);
  for (int i = 0; i < kClients; ++i) seats.push_back(Sit(daemon, "d"));
  const double rate = AnswersASecond(seats);
  std::cout << absl::StrFormat("64 clients on PostgreSQL: %.0f answers a second (%.2f of SQLite's)",
                               rate, rate / sqlite_rate)
            << std::endl;
  Compare("One client on PostgreSQL", MedianTime(2000, [&] { AskOnce(seats[0]); }), {});
}

}  // namespace

void TenfoldTraffic() {
  Postgres postgres;
  for (const bool on_postgres : {false, true}) {
    const Daemon daemon(on_postgres ? std::vector<std::string>{"--database", postgres.NewUrl()}
                                    : std::vector<std::string>());
    AddRoomy(daemon, "d", File::FromBytes("d.csv", ToCsv(MakeColumns(10'000))));
    std::vector<Seat> seats;
    std::generate_n(std::back_inserter(seats), 10 * kClients, [&] { return Sit(daemon, "d"); });
    const double rate = AnswersASecond(seats);
    std::cout << absl::StrFormat("640 clients on %s: %.0f answers a second, in %.0f MB",
                                 on_postgres ? "PostgreSQL" : "SQLite", rate,
                                 daemon.Memory("VmHWM") / 1e6)
              << std::endl;
  }
}

void Traffic() {
  const TempFolder folder;
  const pid_t echo = Spawn("bench", {"echo"}, {}, folder);
  const absl::Cleanup stop = [echo] {
    kill(echo, SIGKILL);
    waitpid(echo, nullptr, 0);
  };
  while (!ReadFile(folder.Path("out")).ends_with("\n")) absl::SleepFor(absl::Milliseconds(10));
  const std::string address = absl::StrCat("127.0.0.1:", std::stoi(ReadFile(folder.Path("out"))));

  const Daemon daemon;
  AddRoomy(daemon, "d", File::FromBytes("d.csv", ToCsv(MakeColumns(10'000))));
  std::vector<Seat> echoes;
  std::vector<Seat> seats;
  for (int i = 0; i < kClients; ++i) {
    echoes.push_back(
        {Must(Client::Connect({.server = address, .token = daemon.owner_token()})), "s-0"});
    seats.push_back(Sit(daemon, "d"));
  }
  const double one_echo = MedianTime(5000, [&] { AskOnce(echoes[0]); });
  const double commit = CommitTime(1, 1, 5000);
  const auto one = [&] { return MedianTime(5000, [&] { AskOnce(seats[0]); }); };
  const double first = one();
  Compare("One client", first,
          {{"echo", one_echo}, {"commit", commit}, {"their sum", one_echo + commit}});

  const double echo_rate = AnswersASecond(echoes);
  const double rate = AnswersASecond(seats);
  std::cout << absl::StrFormat("64 clients: %.0f answers a second; echo %.0f (ours is %.2f of it)",
                               rate, echo_rate, rate / echo_rate)
            << std::endl;

  OnPostgres(rate);
  WithSlowCommits();

  for (int i = 0; i < 10 * kClients; ++i) Sit(daemon, "d");
  int64_t entries = 0;
  for (const Seat& seat : seats)
    entries += Must(seat.client.GetSession(seat.session)).budget().answers_used();
  Compare(absl::StrCat("One client, with 11 times the sessions and ", entries,
                       " answers in the ledger"),
          one(), {{"at first", first}});
}

}  // namespace holdout::bench
