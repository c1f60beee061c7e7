#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "server/store/transaction.h"

struct pg_conn;
struct pg_result;

namespace holdout {

// One connection, with its prepared statements. Changes are sent without waiting for their results,
// which are collected with the next query's. For one thread at a time.
class PostgresConnection final : public Transaction {
 public:
  // No error quotes the URL, which may hold a password. A call fails once the database has been
  // silent for `patience`, or as soon as `give_up` is set, which must outlive the connection.
  static absl::StatusOr<std::unique_ptr<PostgresConnection>> Open(
      const std::string& url, const Vault& vault, absl::Duration patience,
      const std::atomic<bool>* give_up = nullptr);
  PostgresConnection(const PostgresConnection&) = delete;
  PostgresConnection& operator=(const PostgresConnection&) = delete;
  ~PostgresConnection() override;

  // What may pass, such as a lost connection or a full disk, is UNAVAILABLE. After any error, every
  // call fails with it.
  absl::Status ForEachRow(absl::string_view sql, SqlParameters parameters,
                          absl::FunctionRef<absl::Status(SqlRow&)> visit) override;
  absl::Status Execute(absl::string_view sql, SqlParameters parameters) override;
  absl::Status RunScript(const std::string& sql) override;
  void RunRehearsed(size_t count, absl::FunctionRef<void(size_t)> rehearse,
                    absl::FunctionRef<void(size_t)> work) override;

  // Between transactions: it has had no error, and the server has not hung up.
  bool Usable() const;

 private:
  struct Rehearsed {
    std::string statement;  // With its parameters.
    std::vector<SqlRow> rows = {};
  };

  PostgresConnection(pg_conn* connection, const Vault& vault)
      : Transaction(vault), connection_(connection) {}

  absl::Status Send(absl::string_view sql, SqlParameters parameters);
  absl::Status Collect(absl::FunctionRef<absl::Status(SqlRow&)> visit);
  absl::Status AwaitResult();
  absl::Status Fail(const pg_result* result = nullptr);

  pg_conn* connection_;
  absl::Duration patience_;
  const std::atomic<bool>* give_up_ = nullptr;
  absl::flat_hash_map<std::string, std::string> names_;  // By the statement's text.
  std::deque<Rehearsed*> unanswered_;           // Null for a statement that is not rehearsed.
  std::deque<Rehearsed>* rehearsed_ = nullptr;  // What the present work is expected to read.
  bool rehearsing_ = false;
  absl::Status status_;
};

}  // namespace holdout
