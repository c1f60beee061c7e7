#include "server/web/http_server.h"

#include <httplib.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace holdout {

HttpServer::HttpServer(Endpoint endpoint, size_t threads) : endpoint_(std::move(endpoint)) {
  if (const std::optional<Tls>& tls = endpoint_.tls) {
    auto https =
        std::make_unique<httplib::SSLServer>(tls->certificate_path.c_str(), tls->key_path.c_str());
    if (https->is_valid()) SSL_CTX_set_min_proto_version(https->ssl_context(), TLS1_2_VERSION);
    http_ = std::move(https);
  } else {
    http_ = std::make_unique<httplib::Server>();
  }
  http_->set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "no-referrer"},
       {"Cache-Control", "no-store"}});
  // The library's default would let a second server share the port.
  http_->set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  // A refused upload is left unread, so its connection cannot be used again.
  http_->set_keep_alive_max_count(1);
  http_->new_task_queue = [threads] { return new httplib::ThreadPool(threads); };
  // The library would otherwise read the whole body of a request that no route takes.
  http_->set_pre_routing_handler(
      [this](const httplib::Request& request, httplib::Response& response) {
        const bool known =
            request.method == "GET" || request.method == "HEAD" ||
            std::any_of(with_body_.begin(), with_body_.end(), [&](const auto& route) {
              return request.method == route.first && std::regex_match(request.path, route.second);
            });
        if (known) return httplib::Server::HandlerResponse::Unhandled;
        response.status = 404;
        return httplib::Server::HandlerResponse::Handled;
      });
}

HttpServer::~HttpServer() {
  http_->stop();
  if (thread_.joinable()) thread_.join();
}

void HttpServer::Get(const std::string& path, httplib::Server::Handler handler) {
  http_->Get(path, std::move(handler));
}

void HttpServer::Take(const std::string& method, const std::string& path,
                      httplib::Server::HandlerWithContentReader handler) {
  with_body_.emplace_back(method, path);
  method == "PUT" ? http_->Put(path, std::move(handler)) : http_->Post(path, std::move(handler));
}

absl::Status HttpServer::Start() {
  ASSIGN_OR_RETURN(Address bound, ParseAddress(endpoint_));
  const std::string host(absl::StripSuffix(absl::StripPrefix(bound.host, "["), "]"));
  if (bound.port == 0) {
    bound.port = http_->bind_to_any_port(host);
  } else if (!http_->bind_to_port(host, bound.port)) {
    bound.port = -1;
  }
  if (bound.port < 0) return CannotListen(endpoint_);
  url_ = absl::StrCat(endpoint_.tls ? "https://" : "http://", bound.host, ":", bound.port, "/");
  thread_ = std::thread([this] {
    http_->listen_after_bind();
    ended_ = true;
  });
  while (!http_->is_running() && !ended_) std::this_thread::yield();  // Or `stop` could miss it.
  return absl::OkStatus();
}

}  // namespace holdout
