#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <regex>
#include <string>
#include <thread>
#include <vector>

#include "server/system/endpoint.h"

namespace httplib {
class ContentReader;
struct Request;
struct Response;
class Server;
}  // namespace httplib

namespace holdout {

// An HTTP or HTTPS server with safe settings. Once started it serves until it is destroyed, which
// waits for the requests under way.
class HttpServer {
 public:
  HttpServer(Endpoint endpoint, size_t threads);
  ~HttpServer();

  // `path` is a regular expression. Take is for POST and PUT, and leaves the body to its handler.
  void Get(const std::string& path,
           std::function<void(const httplib::Request&, httplib::Response&)> handler);
  void Take(const std::string& method, const std::string& path,
            std::function<void(const httplib::Request&, httplib::Response&,
                               const httplib::ContentReader&)>
                handler);

  absl::Status Start();

  // With the port that was bound.
  const std::string& url() const { return url_; }

 private:
  Endpoint endpoint_;
  std::unique_ptr<httplib::Server> http_;
  std::vector<std::pair<std::string, std::regex>> with_body_;
  std::thread thread_;
  std::atomic<bool> ended_ = false;
  std::string url_;
};

}  // namespace holdout
