#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/format.h"
#include "server/wire/policies.h"
#include "server/wire/terms.h"
#include "tests/support/files.h"
#include "tests/support/seeded_random.h"

namespace holdout {

// A message from protobuf's text format.
void ParseInto(const std::string& text, google::protobuf::Message& message);

// In text format, on one line. Newer Protobufs put a marker in DebugString, so it does not parse.
std::string TextOf(const google::protobuf::Message& message);

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  ParseInto(text, message);
  return message;
}

// A reply with its warnings worded, as it is sent.
template <typename Reply>
absl::StatusOr<Reply> AsSent(absl::StatusOr<Reply> reply) {
  if (reply.ok()) WordWarnings(*reply);
  return reply;
}

StoreOptions TestStoreOptions();

// An SQLite file or, with HOLDOUT_TEST_POSTGRES set, a PostgreSQL schema.
std::string NewDatabase(const TempFolder& folder);

// An analyst, and a session that it has opened.
struct Seat {
  Caller caller;
  std::string session;

  v1::QueryRequest Request(const std::vector<std::string>& expressions,
                           const std::string& request_id = "") const;
};

// The server without gRPC: a real store, with a seeded random source and a fixed clock.
// The helpers that return no status fail the test on an error.
class Core {
 public:
  Core();

  // As after a restart. `while_down` runs between the two.
  void Reopen(const std::function<void()>& while_down = {});

  const Context& context() const { return *context_; }
  const TempFolder& folder() const { return folder_; }

  // `dataset` is a NewDataset in text format. The file's column `id`, if any, holds the ids.
  v1::AddDatasetResponse Add(const std::string& dataset, const std::string& csv) const;
  Caller Register(const std::string& analyst, const std::string& dataset) const;
  Seat Sit(const std::string& analyst, const std::string& dataset) const;

  absl::StatusOr<Caller> Identify(const std::string& token) const;
  absl::StatusOr<v1::QueryResponse> Ask(const Seat& seat,
                                        const std::vector<std::string>& expressions,
                                        const std::string& request_id = "") const;
  int64_t DatasetId(const std::string& name) const;
  int64_t AnswersUsed(const Seat& seat) const;
  std::vector<v1::LedgerEntry> Ledger() const;

  absl::Time now = absl::FromUnixSeconds(1'000'000'000);

  // Runs once, the next time that random bits are drawn: in a query, between scan and commit.
  std::function<void()> on_next_draw;

 private:
  struct Random final : RandomSource {
    explicit Random(Core& owner) : core(owner) {}
    uint64_t Next() override;

    Core& core;
    SeededRandom bits{1};
  };

  TempFolder folder_;
  std::string database_ = NewDatabase(folder_);
  Random random_{*this};
  FreshNoise noise_{random_};
  std::unique_ptr<Store> store_;
  std::unique_ptr<TableCache> tables_;
  SessionQueues queues_;
  Gate gate_;
  std::optional<Context> context_;
};

}  // namespace holdout
