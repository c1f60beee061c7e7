// The C++ client of a Holdout server, for analysts. The owner's operations are in owner.h, and
// competitions are in competitions.h.
//
//   absl::StatusOr<Client> client = Client::Connect(ClientOptions::FromEnvironment());
//   absl::StatusOr<v1::Session> session = client->OpenSession("adult");
//   absl::StatusOr<v1::Answer> answer = client->AskOne(session->session_id(), "age > 40");
//
// Errors have the codes that proto/holdout/v1/ documents, and a message written for people. All
// strings must be UTF-8.

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "holdout/file.h"
#include "holdout/v1/analyst_service.pb.h"

namespace holdout {

class Connection;

struct ClientOptions {
  // HOST:PORT, or several replicas' between commas. A call moves on from one that is unavailable.
  std::string server = "127.0.0.1:50051";
  std::string token;

  // Whether to use TLS, and a PEM file of the certificates to trust in place of the system's, which
  // also turns it on.
  bool tls = false;
  std::string tls_ca = {};

  // The deadline of a call, with its upload and all of its retries.
  absl::Duration timeout = absl::Minutes(10);

  // How long a call keeps trying a server that is down, before it gives UNAVAILABLE.
  absl::Duration retry_for = absl::Seconds(3);

  // The defaults, with HOLDOUT_SERVER, HOLDOUT_TOKEN, HOLDOUT_TLS_CA and HOLDOUT_TLS=1 where set.
  static ClientOptions FromEnvironment();
};

// A function of one row, such as "age > 40", whose mean over the rows is wanted.
struct Expression {
  struct Range {
    double low = 0;
    double high = 1;
  };

  std::string text;
  std::optional<Range> range =
      {};  // Each row's value is clamped to this. Needed unless its form bounds it.

  // What you expect the mean to be, such as its value on training data. Thresholdout and guess and
  // check need it, and charge little while it is right. The other mechanisms ignore it.
  std::optional<double> guess = {};
  std::optional<double> tolerance = {};  // For guess and check: the half-width to confirm it with.

  // What you require of the population mean: one of these at most. The answer has a `verdict`.
  std::optional<double> at_least = {};
  std::optional<double> at_most = {};

  // In place of `text`: a metric of the query's predictions, such as "f1". See Query::target.
  std::string metric = {};

  v1::Expression ToProto() const;
};

struct Query {
  std::vector<Expression> expressions;  // Each costs one answer.
  std::optional<File> with = {};        // Your own columns, joined to the dataset on id.

  // A repeat of a query with the same id is free, and gets the same answers. A random one is used
  // if this is empty. Set it to make a query safe to repeat after your own program has crashed.
  std::string request_id = {};

  // Only the rows that meet `where` count. With `by`, a column, each expression is answered for
  // each of its `segments`, which default to the values of a column of your own.
  std::string where = {};
  std::string by = {};
  std::vector<std::string> segments = {};

  // For metrics, whose predictions are in `with`: the column that they predict, its classes if the
  // predictions do not show them, and the bound on a row's log loss or error. Each of these results
  // takes several answers, and Client::Check gives the price.
  std::string target = {};
  std::vector<std::string> labels = {};
  std::optional<double> clip = {};
  std::optional<double> error_cap = {};

  // For tables. `by` and each of `then_by` name a column with published values, or bins such as
  // "age=20,40". A count or a mean costs at most four answers, however many cells there are.
  std::vector<std::string> then_by = {};
  bool count = false;                  // Also count the rows. There may then be no expression.
  std::optional<int64_t> spend = {};   // Pay so many times the price, for less noise.
  std::vector<double> quantiles = {};  // In place of the mean, for ten answers each.
};

// A whole analyst for the server to run. analysts.h has ready-made ones.
struct HostedRun {
  v1::HostedAnalyst analyst;
  std::optional<File> with = {};

  // A repeat with the same id gets the rounds that were charged for free, and goes on from there.
  std::string request_id = {};

  // If set, called on the calling thread once for each round, in order. False cancels the run.
  std::function<bool(const v1::RunPlan& plan, const v1::Round& round)> on_round = {};
};

// Calls block, and may be made from many threads at once. Copies share one connection. Every call
// here is safe to repeat, and is retried when the connection breaks: none is ever charged twice.
class Client {
 public:
  // Checks the options. The server is first contacted by the first call.
  static absl::StatusOr<Client> Connect(const ClientOptions& options);

  // OK if the server is up and answering. It needs no token.
  absl::Status CheckHealth() const;

  // The datasets granted to you, with their public schema and your policy.
  absl::StatusOr<std::vector<v1::Dataset>> ListDatasets() const;
  absl::StatusOr<v1::Dataset> GetDataset(const std::string& name) const;

  // The ids that a file of your own columns must cover.
  absl::StatusOr<std::vector<std::string>> ListIds(const std::string& dataset) const;

  // RESOURCE_EXHAUSTED once the grant's sessions are all open. Sessions never close, and
  // ListSessions finds them again. `request_id` works as in Query.
  absl::StatusOr<v1::Session> OpenSession(const std::string& dataset,
                                          const std::string& request_id = "") const;

  // Your newest session on the dataset that has answers left, or else a new one, or else the last
  // that was spent. Programs that call it at once get the same one.
  absl::StatusOr<v1::Session> ReuseSession(const std::string& dataset) const;

  // Oldest first. An empty name matches all, and only the owner sees others' sessions.
  absl::StatusOr<std::vector<v1::Session>> ListSessions(const std::string& dataset = "",
                                                        const std::string& analyst = "") const;

  // The session, with its budget.
  absl::StatusOr<v1::Session> GetSession(const std::string& session_id) const;

  // Spends one answer on each expression. A query that does not fit is refused whole and uncharged
  // with RESOURCE_EXHAUSTED: see RefusedBudget. If the server is lost in mid-call, the query may
  // have been charged, and the message gives the request id with which to fetch its answers.
  // If the session's corrections run out on the way, the last expressions are left `unanswered`.
  absl::StatusOr<v1::QueryResponse> Ask(const std::string& session_id, const Query& query) const;

  // Ask, for one expression.
  absl::StatusOr<v1::Answer> AskOne(const std::string& session_id, const std::string& expression,
                                    std::optional<Expression::Range> range = {}) const;

  // Ask, for one expression in 0 to 1 with a guess. It scores a model under any mechanism:
  //
  //   client.AskWithGuess(session, "(p > 0.5) == y", training_accuracy, predictions)
  //
  // The answer's `outcome` says if the guess was confirmed, and its interval holds either way.
  absl::StatusOr<v1::Answer> AskWithGuess(const std::string& session_id,
                                          const std::string& expression, double guess,
                                          std::optional<File> with = {}) const;

  // Fails as Ask would, or else gives the query's `price`. It is free.
  absl::StatusOr<v1::QueryResponse> Check(const std::string& session_id, const Query& query) const;

  // Has the server run the analyst, truncated to its depth. One that does not fit is refused whole
  // and uncharged. If it is CANCELLED, it has paid for the rounds that the server had finished,
  // and the message gives the request id with which to go on.
  absl::StatusOr<v1::RunResult> Run(const std::string& session_id, const HostedRun& run) const;

  // Fails as Run would, or else gives its `plan`, with the depth and the price. It is free.
  absl::StatusOr<v1::RunResult> CheckRun(const std::string& session_id, const HostedRun& run) const;

  // One entry for each query that the session has had answered, oldest first.
  absl::StatusOr<std::vector<v1::LedgerEntry>> ListAnswers(const std::string& session_id) const;

 private:
  friend class Benchmarks;
  friend class Competitions;
  friend class ModelRuns;
  friend class Owner;

  explicit Client(std::shared_ptr<const Connection> connection)
      : connection_(std::move(connection)) {}

  std::shared_ptr<const Connection> connection_;
};

// What the server says that an error is about. Its reason is empty if the error is not the
// server's.
v1::Problem ProblemIn(const absl::Status& status);

// The session's budget, if `status` is a query's refusal for want of it.
std::optional<v1::Budget> RefusedBudget(const absl::Status& status);

}  // namespace holdout
