#include "tests/support/core.h"

#include <google/protobuf/text_format.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/access/sessions.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/admin/ledger.h"
#include "server/session/query.h"
#include "server/store/datasets.h"
#include "server/store/open.h"
#include "tests/support/matchers.h"
#include "tests/support/postgres.h"

namespace holdout {

void ParseInto(const std::string& text, google::protobuf::Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::runtime_error(absl::StrCat("Not a ", message.GetTypeName(), ": ", text));
  }
}

std::string TextOf(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  absl::StripTrailingAsciiWhitespace(&text);
  return text;
}

v1::QueryRequest Seat::Request(const std::vector<std::string>& expressions,
                               const std::string& request_id) const {
  v1::QueryRequest request;
  request.set_session_id(session);
  request.set_request_id(request_id);
  for (const std::string& text : expressions) request.add_expressions()->set_text(text);
  return request;
}

uint64_t Core::Random::Next() {
  if (core.on_next_draw) std::exchange(core.on_next_draw, nullptr)();
  return bits.Next();
}

std::string NewDatabase(const TempFolder& folder) {
  if (std::getenv("HOLDOUT_TEST_POSTGRES") == nullptr) return folder.Path("holdout.db");
  static Postgres postgres;
  return postgres.NewUrl();
}

Core::Core() { Reopen(); }

StoreOptions TestStoreOptions() { return {Vault::WithKey(std::string(64, '7')).value()}; }

void Core::Reopen(const std::function<void()>& while_down) {
  store_.reset();
  if (while_down) while_down();
  store_ = Must(OpenStore(database_, TestStoreOptions()));
  tables_ = std::make_unique<TableCache>(*store_);
  context_.emplace(
      Context{*store_, *tables_, queues_, gate_, random_, noise_, [this] { return now; }});
}

v1::AddDatasetResponse Core::Add(const std::string& dataset, const std::string& csv) const {
  v1::FileOptions file;
  if (absl::StartsWith(csv, "id,")) file.set_id_column("id");
  auto request = Parse<v1::AddDatasetRequest>("dataset {" + dataset + "}");
  *request.mutable_file() = file;
  return Must(AsSent(AddDataset(context(), {}, request, OnePiece(csv))));
}

Caller Core::Register(const std::string& analyst, const std::string& dataset) const {
  v1::AddAnalystRequest request;
  request.set_name(analyst);
  request.set_dataset(dataset);
  return Must(Identify(Must(AddAnalyst(context(), request)).token()));
}

Seat Core::Sit(const std::string& analyst, const std::string& dataset) const {
  const Caller caller = Register(analyst, dataset);
  v1::OpenSessionRequest request;
  request.set_dataset(dataset);
  return {caller, Must(OpenSession(context(), caller, request)).session().session_id()};
}

absl::StatusOr<Caller> Core::Identify(const std::string& token) const {
  return store_->Read(
      [&](Transaction& transaction) { return Authenticate(transaction, HashToken(token)); });
}

absl::StatusOr<v1::QueryResponse> Core::Ask(const Seat& seat,
                                            const std::vector<std::string>& expressions,
                                            const std::string& request_id) const {
  return AsSent(AnswerQuery(context(), seat.caller, seat.Request(expressions, request_id)));
}

int64_t Core::DatasetId(const std::string& name) const {
  return Must(
             store_->Read([&](Transaction& transaction) { return FindDataset(transaction, name); }))
      .value()
      .id;
}

int64_t Core::AnswersUsed(const Seat& seat) const {
  v1::GetSessionRequest request;
  request.set_session_id(seat.session);
  return Must(GetSession(context(), seat.caller, request)).session().budget().answers_used();
}

std::vector<v1::LedgerEntry> Core::Ledger() const {
  std::vector<v1::LedgerEntry> entries;
  v1::ListLedgerRequest request;
  do {
    const v1::ListLedgerResponse page = Must(ListLedger(context(), request));
    entries.insert(entries.end(), page.entries().begin(), page.entries().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return entries;
}

}  // namespace holdout
