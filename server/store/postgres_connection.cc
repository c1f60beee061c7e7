#include "server/store/postgres_connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <bit>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

using PostgresResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

absl::Status IgnoreRow(SqlRow& /*row*/) { return absl::OkStatus(); }

// Parameters as libpq takes them: blobs as they are, and the rest as text.
class Wire {
 public:
  explicit Wire(SqlParameters parameters) {
    texts_.reserve(parameters.size());
    for (const SqlParameter& parameter : parameters)
      std::visit([this](auto value) { Add(value); }, parameter);
  }

  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;

 private:
  void Put(const char* value, size_t length, int format) {
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    formats.push_back(format);
  }
  void PutText(std::string text) { Put(texts_.emplace_back(std::move(text)).c_str(), 0, 0); }

  void Add(std::monostate /*null*/) { Put(nullptr, 0, 0); }
  void Add(int64_t value) { PutText(absl::StrCat(value)); }
  void Add(double value) { PutText(absl::StrFormat("%.17g", value)); }
  void Add(Blob blob) { Put(blob.bytes.empty() ? "" : blob.bytes.data(), blob.bytes.size(), 1); }

  // PostgreSQL's text holds no NUL. Nor does any stored name, so this spelling finds none.
  void Add(absl::string_view text) {
    const bool plain = !absl::StrContains(text, '\0') && !FirstInvalidUtf8(text);
    PutText(plain ? std::string(text) : absl::StrCat("\x01", absl::CHexEscape(text)));
  }

  std::vector<std::string> texts_;
};

std::string StatementOf(absl::string_view sql, SqlParameters parameters) {
  const Wire wire(parameters);
  std::string statement(sql);
  for (size_t i = 0; i < parameters.size(); ++i) {
    const absl::string_view value = wire.formats[i] == 1
                                        ? absl::string_view(wire.values[i], wire.lengths[i])
                                        : absl::NullSafeStringView(wire.values[i]);
    absl::StrAppend(&statement, "\n", parameters[i].index(), " ", value.size(), " ", value);
  }
  return statement;
}

// From a result in binary form.
SqlValue ValueOf(const PGresult* result, int row, int column) {
  constexpr Oid kBytea = 17;
  constexpr Oid kText = 25;
  constexpr Oid kFloat8 = 701;
  if (PQgetisnull(result, row, column) != 0) return {};
  const absl::string_view bytes(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  const Oid type = PQftype(result, column);
  if (type == kBytea || type == kText) {
    return {.type = type == kText ? SqlValue::Type::kText : SqlValue::Type::kBlob,
            .bytes = std::string(bytes)};
  }
  uint64_t bits = 0;
  for (const char byte : bytes) bits = bits << 8 | static_cast<unsigned char>(byte);
  if (type == kFloat8) return {.type = SqlValue::Type::kReal, .real = std::bit_cast<double>(bits)};
  return {.type = SqlValue::Type::kInteger, .integer = static_cast<int64_t>(bits)};
}

SqlRow RowOf(const PGresult* result, int row) {
  SqlRow values(PQnfields(result));
  for (int i = 0; i < std::ssize(values); ++i) values[i] = ValueOf(result, row, i);
  return values;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PostgresConnection>> PostgresConnection::Open(
    const std::string& url, const Vault& vault, absl::Duration patience,
    const std::atomic<bool>* give_up) {
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  if (parsed == nullptr)
    return Invalid("Its URL is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE.");
  PQconninfoFree(parsed);
  // The URL overrides those before it. The timeouts notice a database that has vanished.
  const std::vector<const char*> keys = {
      "connect_timeout",  "keepalives_idle",      "keepalives_interval",
      "tcp_user_timeout", "target_session_attrs", "fallback_application_name",
      "dbname",           "client_encoding",      nullptr};
  const std::vector<const char*> values = {"3",        "5",         "2",    "15000", "read-write",
                                           "holdoutd", url.c_str(), "UTF8", nullptr};
  std::unique_ptr<PostgresConnection> opened(new PostgresConnection(
      PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1), vault));
  if (PQstatus(opened->connection_) != CONNECTION_OK ||
      PQsetnonblocking(opened->connection_, 1) != 0 ||
      PQenterPipelineMode(opened->connection_) != 1)
    return opened->Fail();
  opened->patience_ = patience;
  opened->give_up_ = give_up;
  PQsetNoticeProcessor(
      opened->connection_, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  return opened;
}

PostgresConnection::~PostgresConnection() { PQfinish(connection_); }

absl::Status PostgresConnection::ForEachRow(absl::string_view sql, SqlParameters parameters,
                                            absl::FunctionRef<absl::Status(SqlRow&)> visit) {
  if (status_.ok() && !rehearsing_ && rehearsed_ != nullptr && !rehearsed_->empty() &&
      rehearsed_->front().statement == StatementOf(sql, parameters)) {
    std::vector<SqlRow> rows = std::move(rehearsed_->front().rows);
    rehearsed_->pop_front();
    for (SqlRow& row : rows) RETURN_IF_ERROR(visit(row));
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Send(sql, parameters));
  if (!rehearsing_) return Collect(visit);
  unanswered_.back() = &rehearsed_->emplace_back(Rehearsed{StatementOf(sql, parameters)});
  return absl::OkStatus();
}

void PostgresConnection::RunRehearsed(size_t count, absl::FunctionRef<void(size_t)> rehearse,
                                      absl::FunctionRef<void(size_t)> work) {
  std::vector<std::deque<Rehearsed>> all(count);
  const absl::Cleanup end = [this] {
    rehearsed_ = nullptr;
    if (rehearsing_) status_.Update(absl::InternalError("The server's store failed."));
  };
  rehearsing_ = true;
  for (size_t i = 0; i < count; ++i) {
    rehearsed_ = &all[i];
    rehearse(i);
  }
  Collect(IgnoreRow).IgnoreError();  // Every later call fails with it.
  rehearsing_ = false;
  for (size_t i = 0; i < count; ++i) {
    rehearsed_ = &all[i];
    work(i);
  }
}

absl::Status PostgresConnection::Execute(absl::string_view sql, SqlParameters parameters) {
  constexpr size_t kMostUnanswered = 64;
  RETURN_IF_ERROR(Send(sql, parameters));
  // So the database works on these while the next are being made.
  if (unanswered_.size() % 16 == 0 && PQflush(connection_) < 0) return Fail();
  return unanswered_.size() < kMostUnanswered ? absl::OkStatus() : Collect(IgnoreRow);
}

absl::Status PostgresConnection::RunScript(const std::string& sql) {
  const std::string translated = absl::StrReplaceAll(
      sql, {{" INTEGER PRIMARY KEY", " BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY"},
            {" INTEGER", " BIGINT"},
            {" REAL", " DOUBLE PRECISION"},
            {" BLOB", " BYTEA"},
            {" TEXT", R"( TEXT COLLATE "C")"},
            {") STRICT", ")"}});
  RETURN_IF_ERROR(Collect(IgnoreRow));
  if (PQexitPipelineMode(connection_) != 1 || PQsendQuery(connection_, translated.c_str()) != 1)
    return Fail();
  while (AwaitResult().ok()) {
    const PostgresResult result(PQgetResult(connection_), PQclear);
    if (result == nullptr) break;
    const ExecStatusType outcome = PQresultStatus(result.get());
    if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK) return Fail(result.get());
  }
  RETURN_IF_ERROR(status_);
  return PQenterPipelineMode(connection_) == 1 ? absl::OkStatus() : Fail();
}

bool PostgresConnection::Usable() const {
  pollfd socket = {.fd = PQsocket(connection_), .events = POLLIN};
  return status_.ok() && PQtransactionStatus(connection_) == PQTRANS_IDLE &&
         poll(&socket, 1, 0) == 0;
}

absl::Status PostgresConnection::Send(absl::string_view sql, SqlParameters parameters) {
  RETURN_IF_ERROR(status_);
  // A statement that was not foreseen may change what the others read.
  if (!rehearsing_) rehearsed_ = nullptr;
  const auto [entry, fresh] = names_.try_emplace(sql);
  if (fresh) {
    entry->second = absl::StrCat("s", names_.size());
    if (PQsendPrepare(connection_, entry->second.c_str(), entry->first.c_str(), 0, nullptr) != 1)
      return Fail();
    unanswered_.push_back(nullptr);
  }
  const Wire wire(parameters);
  unanswered_.push_back(nullptr);
  const int sent = PQsendQueryPrepared(
      connection_, entry->second.c_str(), static_cast<int>(parameters.size()), wire.values.data(),
      wire.lengths.data(), wire.formats.data(), /*resultFormat=*/1);
  return sent == 1 ? absl::OkStatus() : Fail();
}

// Only the last statement's rows are visited. They come one at a time, so a table need not fit in
// memory.
absl::Status PostgresConnection::Collect(absl::FunctionRef<absl::Status(SqlRow&)> visit) {
  RETURN_IF_ERROR(status_);
  if (PQpipelineSync(connection_) != 1) return Fail();
  for (; !unanswered_.empty(); unanswered_.pop_front()) {
    Rehearsed* const rehearsed = unanswered_.front();
    if (unanswered_.size() == 1 && rehearsed == nullptr && PQsetSingleRowMode(connection_) != 1)
      return Fail();
    while (true) {
      RETURN_IF_ERROR(AwaitResult());
      const PostgresResult result(PQgetResult(connection_), PQclear);
      if (result == nullptr) break;
      const ExecStatusType outcome = PQresultStatus(result.get());
      for (int row = 0; rehearsed != nullptr && row < PQntuples(result.get()); ++row)
        rehearsed->rows.push_back(RowOf(result.get(), row));
      if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK) continue;
      if (outcome != PGRES_SINGLE_TUPLE) return Fail(result.get());
      SqlRow row = RowOf(result.get(), 0);
      RETURN_IF_ERROR(status_ = visit(row));
    }
  }
  RETURN_IF_ERROR(AwaitResult());
  const PostgresResult end(PQgetResult(connection_), PQclear);
  return PQresultStatus(end.get()) == PGRES_PIPELINE_SYNC ? absl::OkStatus() : Fail(end.get());
}

absl::Status PostgresConnection::AwaitResult() {
  constexpr absl::Duration kSlice = absl::Milliseconds(100);
  for (absl::Duration silence; PQisBusy(connection_) != 0;) {
    const int unsent = PQflush(connection_);
    if (unsent < 0) return Fail();
    if (PQisBusy(connection_) == 0) break;  // Flushing reads too.
    pollfd socket = {.fd = PQsocket(connection_), .events = POLLIN};
    if (unsent > 0) socket.events |= POLLOUT;
    if (poll(&socket, 1, static_cast<int>(absl::ToInt64Milliseconds(kSlice))) != 0) {
      silence = absl::ZeroDuration();
      if (PQconsumeInput(connection_) != 1) return Fail();
    } else if ((silence += kSlice) >= patience_ || (give_up_ != nullptr && *give_up_)) {
      return status_ =
                 absl::UnavailableError("The server's store failed: its database does not reply.");
    }
  }
  return absl::OkStatus();
}

absl::Status PostgresConnection::Fail(const PGresult* result) {
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const char* primary =
      PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);  // The details may quote a row.
  absl::string_view cause = primary != nullptr ? primary : PQerrorMessage(connection_);
  cause = cause.substr(0, cause.find('\n'));
  bool passing = state == nullptr || PQstatus(connection_) != CONNECTION_OK;
  // The classes of connection, transaction state, rollback, resources, shutdown and system errors.
  for (const char* prefix : {"08", "25", "40", "53", "57", "58"})
    passing = passing || absl::StartsWith(state, prefix);
  status_ = {passing ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal,
             absl::StrCat("The server's store failed: ", cause, ".")};
  return status_;
}

}  // namespace holdout
