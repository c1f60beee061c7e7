#include "server/web/page.h"

#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/system/crypto.h"
#include "server/web/api_call.h"
#include "server/web/assets.h"

namespace holdout {
namespace {

// What the route's "*" stands for, or "" if it has none.
std::optional<std::string> MatchRoute(const Route& route, const HttpRequest& request) {
  if (request.method != route.method) return std::nullopt;
  if (!absl::StrContains(route.path, '*'))
    return request.path == route.path ? std::optional<std::string>("") : std::nullopt;
  const std::pair<absl::string_view, absl::string_view> ends = absl::StrSplit(route.path, '*');
  absl::string_view name = request.path;
  if (!absl::ConsumePrefix(&name, ends.first) || !absl::ConsumeSuffix(&name, ends.second) ||
      name.empty() || name.size() > 64 || absl::StrContains(name, '/'))
    return std::nullopt;
  return std::string(name);
}

// A browser then asks each time whether its copy still holds.
HttpResponse Revalidated(const HttpRequest& request, HttpResponse response) {
  if (response.status != 200 || request.method != "GET") return response;
  const std::string tag = '"' + absl::BytesToHexString(Digest(response.body).substr(0, 12)) + '"';
  response.headers.insert({{"ETag", tag}, {"Cache-Control", "no-cache"}});
  if (!absl::StrContains(request.headers.Get("if-none-match"), tag)) return response;
  response.status = 304;
  response.body.clear();
  return response;
}

HttpResponse Answer(const Context& context, Page page, const HttpRequest& request) {
  for (const Route& route : Routes()) {
    const std::optional<std::string> name = MatchRoute(route, request);
    if (!name || (route.audience == Audience::kHost) != (page == Page::kHosts)) continue;
    HttpResponse response = ApiCall(context, request, *name).Respond(route);
    return route.audience == Audience::kAnyone ? Revalidated(request, std::move(response))
                                               : response;
  }
  const std::string home = page == Page::kHosts ? "/host/index.html" : "/index.html";
  const std::string path = request.path == "/" ? home : request.path;
  const auto asset = Assets().find(path);
  if (request.method != "GET" || asset == Assets().end() ||
      (page == Page::kPublic && absl::StartsWith(path, "/host/")))
    return {.body = "There is no such page.", .status = 404};
  const std::map<std::string, std::string> types = {{"css", "text/css"},
                                                    {"html", "text/html"},
                                                    {"js", "text/javascript"},
                                                    {"svg", "image/svg+xml"}};
  return Revalidated(request, {std::string(asset->second),
                               types.at(path.substr(path.rfind('.') + 1)) + "; charset=utf-8"});
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> StartPage(const Context& context, Page page,
                                                      const Endpoint& endpoint,
                                                      const std::string& public_url) {
  return HttpServer::Start(endpoint, /*spare_files=*/page == Page::kHosts ? 64 : 96,
                           [&context, page, public_url](const HttpRequest& request) {
                             return page == Page::kHosts && request.path == "/host/public-url"
                                        ? HttpResponse{public_url}
                                        : Answer(context, page, request);
                           });
}

}  // namespace holdout
