#include "tests/bench/floors.h"

#include <grpcpp/server_builder.h>
#include <sqlite3.h>

#include <iostream>
#include <numeric>

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

#include "holdout/v1/analyst_service.grpc.pb.h"
#include "server/system/thread_pool.h"

namespace holdout::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <int kQuery>
double FusedSum(const Columns& columns, size_t begin, size_t end) {
  const hn::ScalableTag<double> d;
  const auto all = [&](double value) { return hn::Set(d, value); };
  auto sums = hn::Zero(d);
  for (size_t row = begin; row < end; row += hn::Lanes(d)) {
    const auto x = [&](size_t i) { return hn::LoadU(d, &columns[i][row]); };
    if constexpr (kQuery == 1) {
      sums = hn::Add(sums, hn::IfThenElseZero(
                               hn::And(hn::Gt(x(0), all(0.5)), hn::Lt(x(1), all(0.3))), all(1)));
    } else {
      const auto margin =
          hn::MulAdd(all(0.3), x(0), hn::MulAdd(all(-0.2), x(1), hn::Mul(all(0.1), x(2))));
      const auto label = hn::Eq(x(4), all(1));
      if constexpr (kQuery == 2) {
        sums = hn::Add(sums, hn::IfThenZeroElse(hn::Xor(hn::Gt(margin, all(0.1)), label), all(1)));
      } else {
        const auto z = hn::MulAdd(all(0.5), x(3), margin);
        const auto loss =
            hn::Log(d, hn::Add(all(1), hn::Exp(d, hn::IfThenElse(label, hn::Neg(z), z))));
        sums = hn::Add(sums, hn::Min(loss, all(5)));
      }
    }
  }
  return hn::GetLane(hn::SumOfLanes(d, sums));
}

class Echo final : public v1::AnalystService::CallbackService {
  grpc::ServerUnaryReactor* Query(grpc::CallbackServerContext* call,
                                  const v1::QueryRequest* /*request*/,
                                  v1::QueryResponse* response) override {
    response->add_answers();
    grpc::ServerUnaryReactor* reactor = call->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }
};

}  // namespace

double FusedMean(int query, const Columns& columns) {
  constexpr size_t kStep = 40'000;  // Like the rows, a multiple of any vector's length.
  constexpr std::array kLoops = {FusedSum<1>, FusedSum<2>, FusedSum<3>};
  const size_t rows = columns[0].size();
  std::vector<double> sums(rows / kStep + 1);
  ThreadPool::Shared().ForEachRange(rows, kStep, [&](size_t begin, size_t end) {
    sums[begin / kStep] = kLoops.at(query - 1)(columns, begin, end);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(rows);
}

double CommitTime(size_t bytes, int commits, int runs) {
  const TempFolder folder;
  sqlite3* database = nullptr;
  sqlite3_open(folder.Path("floor.db").c_str(), &database);
  sqlite3_exec(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)",
               nullptr, nullptr, nullptr);
  const std::string row(bytes, 'x');
  sqlite3_stmt* insert = nullptr;
  sqlite3_prepare_v2(database, "INSERT INTO t VALUES (?)", -1, &insert, nullptr);
  sqlite3_bind_blob64(insert, 1, row.data(), row.size(), SQLITE_STATIC);
  const double time = MedianTime(runs, [&] {
    for (int i = 0; i < commits; ++i) {
      if (sqlite3_step(insert) != SQLITE_DONE) throw std::runtime_error(sqlite3_errmsg(database));
      sqlite3_reset(insert);
    }
  });
  sqlite3_finalize(insert);
  sqlite3_close(database);
  return time;
}

void ServeEcho() {
  Echo echo;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
      .RegisterService(&echo);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  std::cout << port << std::endl;
  server->Wait();
}

}  // namespace holdout::bench
