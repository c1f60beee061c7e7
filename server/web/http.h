// HTTP, as a handler sees it.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/table/pieces.h"

namespace holdout {

// Looking up a name that is absent gives "".
class HttpFields : public std::map<std::string, std::string> {
 public:
  using map::map;

  std::string Get(const std::string& name) const { return contains(name) ? at(name) : ""; }
};

struct HttpRequest {
  std::string method;  // HEAD comes as GET.
  std::string path;
  HttpFields parameters;
  HttpFields headers;  // By their names in lower case.
  std::string address;
  int64_t length = 0;  // Of the body, if it was declared.
  Pieces body;         // A handler need not read it.
};

struct HttpResponse {
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  int status = 200;
  HttpFields headers = {};
  Pieces rest = {};  // If it is set, the body goes on with these.
  int64_t size = 0;  // With `rest`: of the whole body, so that one that is cut never looks whole.
  std::shared_ptr<void> held = {};  // It is let go once the response has been sent.
};

using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

}  // namespace holdout
