#include "server/web/http_connection.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <poll.h>

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace holdout {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;

// A request's headers must come within the first. A body may then fall that far behind the least
// rate, in either direction.
constexpr absl::Duration kHeaderPatience = absl::Seconds(10);
constexpr absl::Duration kBodyPatience = absl::Seconds(30);
constexpr double kLeastBytesASecond = 8192;
constexpr size_t kPieceBytes = size_t{1} << 16;

// A socket that waits no longer than its allowance of time. Bytes that move earn some of it back.
class TimedSocket {
 public:
  using executor_type = asio::ip::tcp::socket::executor_type;
  using lowest_layer_type = asio::ip::tcp::socket::lowest_layer_type;

  explicit TimedSocket(asio::io_context& io) : socket_(io) {}

  void Allow(absl::Duration time, bool earns, const std::atomic<bool>* unless = nullptr) {
    left_ = time;
    most_ = earns ? time : absl::ZeroDuration();
    unless_ = unless;
  }

  // NOLINTBEGIN(readability-identifier-naming): Asio's streams have these names.
  executor_type get_executor() { return socket_.get_executor(); }
  lowest_layer_type& lowest_layer() { return socket_.lowest_layer(); }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, error_code& error) {
    return Move(POLLIN, error, [&] { return socket_.read_some(buffers, error); });
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, error_code& error) {
    return Move(POLLOUT, error, [&] { return socket_.write_some(buffers, error); });
  }

  // Beast asks that the forms that throw are declared, and does not call them.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);
  // NOLINTEND(readability-identifier-naming)

 private:
  template <typename Attempt>
  size_t Move(int16_t event, error_code& error, Attempt attempt) {
    while (left_ > absl::ZeroDuration()) {
      const size_t bytes = attempt();
      const absl::Duration earned = absl::Seconds(static_cast<double>(bytes) / kLeastBytesASecond);
      left_ = std::max(left_, std::min(left_ + earned, most_));
      if (error != asio::error::would_block) return bytes;
      if (unless_ != nullptr && *unless_) break;
      const absl::Time start = absl::Now();
      pollfd waiting = {.fd = socket_.native_handle(), .events = event};
      poll(&waiting, 1, 250);
      left_ -= absl::Now() - start;
    }
    error = asio::error::timed_out;
    return 0;
  }

  asio::ip::tcp::socket socket_;
  absl::Duration left_;
  absl::Duration most_;
  const std::atomic<bool>* unless_ = nullptr;
};

std::string PercentDecoded(absl::string_view text, char plus) {
  std::string decoded;
  for (const char* at = text.data(); at < text.data() + text.size(); ++at) {
    uint8_t byte = *at == '+' ? plus : *at;
    uint8_t escaped = 0;
    if (*at == '%' && text.data() + text.size() - at > 2 &&
        std::from_chars(at + 1, at + 3, escaped, 16).ptr == at + 3) {
      byte = escaped;
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

HttpRequest RequestOf(const http::request_header<>& header) {
  using Halves = std::pair<std::string, std::string>;
  const Halves target = absl::StrSplit(std::string(header.target()), absl::MaxSplits('?', 1));
  HttpRequest request = {
      header.method() == http::verb::head ? "GET" : std::string(header.method_string()),
      PercentDecoded(target.first, '+')};
  for (const absl::string_view each : absl::StrSplit(target.second, '&', absl::SkipEmpty())) {
    const Halves parameter = absl::StrSplit(each, absl::MaxSplits('=', 1));
    request.parameters.emplace(PercentDecoded(parameter.first, ' '),
                               PercentDecoded(parameter.second, ' '));
  }
  for (const auto& field : header) {
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    absl::StrAppend(&value, value.empty() ? "" : ", ", std::string(field.value()));
  }
  return request;
}

}  // namespace

struct HttpProtocol::Shared {
  HttpHandler handler;
  bool secure = false;
  asio::io_context io;  // It is never run, as every operation blocks.
  asio::ssl::context tls{asio::ssl::context::tls_server};
};

class HttpProtocol::Connection {
 public:
  Connection(Shared& shared, const std::string& address, const std::atomic<bool>& stopping)
      : shared_(shared), address_(address), stopping_(stopping), socket_(shared.io) {}

  void Serve(int file) {
    socket_.lowest_layer().assign(asio::ip::tcp::v6(), file, error_);
    if (error_) return static_cast<void>(close(file));
    socket_.lowest_layer().non_blocking(true, error_);
    socket_.Allow(kHeaderPatience, /*earns=*/false, &stopping_);
    if (shared_.secure)
      tls_.emplace(socket_, shared_.tls).handshake(asio::ssl::stream_base::server, error_);
    while (!error_ && Exchange()) socket_.Allow(kHeaderPatience, /*earns=*/false, &stopping_);
    if (error_) return;
    // Closing while the client still sends would reset the connection, and lose it the reply.
    socket_.Allow(absl::Seconds(2), /*earns=*/true, &stopping_);
    if (tls_) return static_cast<void>(Linger(*tls_));
    socket_.lowest_layer().shutdown(asio::socket_base::shutdown_send, error_);
    Linger(socket_);
  }

 private:
  using Parser = http::request_parser<http::buffer_body>;

  template <typename Operation>
  void OnStream(Operation operation) {
    tls_ ? operation(*tls_) : operation(socket_);
    if (error_ == http::error::need_buffer) error_ = {};
  }

  template <typename Stream>
  void Linger(Stream& stream) {
    const absl::Time until = absl::Now() + (unread_ ? kBodyPatience : absl::ZeroDuration());
    while (!error_ && absl::Now() < until) stream.read_some(buffer_.prepare(kPieceBytes), error_);
    if (tls_ && !error_) tls_->shutdown(error_);
  }

  // Whether another request may follow.
  bool Exchange() {
    Parser parser;
    parser.header_limit(32'768);
    parser.body_limit(UINT64_MAX);  // Each handler has its own.
    OnStream([&](auto& stream) { http::read_header(stream, buffer_, parser, error_); });
    if (error_.category() == make_error_code(http::error::bad_version).category() &&
        error_ != http::error::end_of_stream) {
      const int status = error_ == http::error::header_limit ? 431 : 400;
      const std::string cause = std::exchange(error_, {}).message();
      unread_ = true;
      return Reply({}, {.body = "The request is not valid HTTP: " + cause, .status = status});
    }
    if (error_) return false;
    socket_.Allow(kBodyPatience, /*earns=*/true);
    HttpRequest request = RequestOf(parser.get());
    request.address = address_;
    request.length =
        static_cast<int64_t>(std::min<uint64_t>(parser.content_length().value_or(0), INT64_MAX));
    bool expects = absl::EqualsIgnoreCase(request.headers.Get("expect"), "100-continue");
    request.body = [&] { return ReadPiece(parser, std::exchange(expects, false)); };
    HttpResponse response = shared_.handler(request);
    unread_ = !parser.is_done();
    error_ = {};
    return Reply(parser.get(), std::move(response)) && !stopping_;
  }

  absl::StatusOr<std::string> ReadPiece(Parser& parser, bool invites) {
    if (invites) {
      const std::string go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      OnStream([&](auto& stream) { asio::write(stream, asio::buffer(go_on), error_); });
    }
    if (parser.is_done()) return "";
    std::string piece(kPieceBytes, '\0');
    buffer_.reserve(kPieceBytes);
    http::buffer_body::value_type& body = parser.get().body() = {piece.data(), piece.size()};
    if (!error_) OnStream([&](auto& stream) { http::read(stream, buffer_, parser, error_); });
    if (error_ == asio::error::timed_out) return Invalid("The upload was too slow.");
    if (error_) return Invalid("The upload was cut short.");
    piece.resize(piece.size() - body.size);
    return piece;
  }

  bool Reply(const http::request<http::buffer_body>& request, HttpResponse response) {
    socket_.Allow(kBodyPatience, /*earns=*/true);
    http::response<http::buffer_body> message;
    message.version(request.version());
    message.result(response.status);
    message.set(http::field::content_type, response.type);
    for (const auto& header : response.headers) message.set(header.first, header.second);
    if (response.status != 304)
      message.content_length(response.rest ? response.size : std::ssize(response.body));
    message.keep_alive(request.keep_alive() && !unread_);
    if (request.method() == http::verb::head) response = {};
    http::response_serializer<http::buffer_body> serializer(message);
    for (std::string piece = std::move(response.body); !error_;) {
      const bool more = response.rest && !piece.empty();
      message.body() = {piece.empty() ? nullptr : piece.data(), piece.size(), more};
      OnStream([&](auto& stream) { http::write(stream, serializer, error_); });
      if (!more) break;
      absl::StatusOr<std::string> next = response.rest();
      if (!next.ok()) error_ = asio::error::connection_aborted;
      piece = std::move(next).value_or("");
    }
    return !error_ && message.keep_alive();
  }

  Shared& shared_;
  const std::string& address_;
  const std::atomic<bool>& stopping_;
  TimedSocket socket_;
  std::optional<asio::ssl::stream<TimedSocket&>> tls_;
  boost::beast::flat_buffer buffer_;
  error_code error_;
  bool unread_ = false;  // Some of the last request is.
};

HttpProtocol::HttpProtocol(const std::optional<Tls>& tls, HttpHandler handler)
    : shared_(std::make_unique<Shared>()) {
  shared_->handler = std::move(handler);
  shared_->secure = tls.has_value();
  if (!tls) return;
  SSL_CTX_set_min_proto_version(shared_->tls.native_handle(), TLS1_2_VERSION);
  shared_->tls.use_certificate_chain(asio::buffer(tls->certificate));
  shared_->tls.use_private_key(asio::buffer(tls->key), asio::ssl::context::pem);
}

HttpProtocol::~HttpProtocol() = default;

void HttpProtocol::Serve(int socket, const std::string& address,
                         const std::atomic<bool>& stopping) const {
  Connection(*shared_, address, stopping).Serve(socket);
}

}  // namespace holdout
