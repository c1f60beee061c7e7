#include "server/web/web_server.h"

#include <google/protobuf/util/json_util.h>
#include <httplib.h>

#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/base/address.h"
#include "server/competition/standings.h"
#include "server/competition/submit.h"
#include "web_assets.h"

namespace holdout {
namespace {

using httplib::Request;
using httplib::Response;

int HttpStatus(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
      return 409;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

template <typename Message>
void Reply(const absl::StatusOr<Message>& result, Response& response) {
  if (!result.ok()) {
    response.status = HttpStatus(result.status().code());
    response.set_content(std::string(result.status().message()), "text/plain; charset=utf-8");
    return;
  }
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = options.preserve_proto_field_names = true;
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(*result, &json, options).ok())
    response.status = 500;
  response.set_content(json, "application/json");
}

template <typename Message>
Message About(const Request& request) {
  Message message;
  message.set_competition(request.matches[1]);
  return message;
}

// Reads the body only once the token is known to be good, and no further than `most` bytes.
absl::StatusOr<std::string> ReadBody(const Request& request, const httplib::ContentReader& reader,
                                     int64_t most) {
  if (request.is_multipart_form_data())
    return Invalid("Send the content as the body, not as a form.");
  std::string body;
  if (reader([&](const char* data, size_t size) {
        return std::ssize(body.append(data, size)) <= most;
      }))
    return body;
  return Invalid("The upload was cut short, or is larger than the limit of %d bytes.", most);
}

class HttpServer final : public WebServer {
 public:
  explicit HttpServer(const Context& context) : context_(context) {
    http_.set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    // The library's default would let a second server share the port.
    http_.set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    // A refused upload is left unread, so its connection cannot be used again.
    http_.set_keep_alive_max_count(1);
    http_.set_payload_max_length(kMaxAnalystFileBytes);
    http_.new_task_queue = [] { return new httplib::ThreadPool(32); };
    AddAsset("/", kIndexHtml, "text/html");
    AddAsset("/page.css", kPageCss, "text/css");
    AddAsset("/page.js", kPageJs, "text/javascript");
    AddPublicRoutes();
    AddTeamRoutes();
  }

  ~HttpServer() override {
    http_.stop();
    if (thread_.joinable()) thread_.join();
  }

  absl::Status Listen(const std::string& address) {
    ASSIGN_OR_RETURN(Address bound, ParseAddress("--http", address));
    const std::string host(absl::StripSuffix(absl::StripPrefix(bound.host, "["), "]"));
    if (bound.port == 0) {
      bound.port = http_.bind_to_any_port(host);
    } else if (!http_.bind_to_port(host, bound.port)) {
      bound.port = -1;
    }
    if (bound.port < 0) return CannotListen("--http", address);
    address_ = absl::StrCat(bound.host, ":", bound.port);
    thread_ = std::thread([this] {
      http_.listen_after_bind();
      ended_ = true;
    });
    while (!http_.is_running() && !ended_) std::this_thread::yield();  // Or `stop` could miss it.
    return absl::OkStatus();
  }

  const std::string& address() const override { return address_; }

 private:
  void AddAsset(const char* path, const char* content, const std::string& type) {
    http_.Get(path, [=](const Request& /*request*/, Response& response) {
      response.set_content(content, type + "; charset=utf-8");
    });
  }

  // Anyone may read what every team can: the rules, and the board unless it is hidden.
  void AddPublicRoutes() {
    const Caller everyone = {.is_owner = true};
    http_.Get("/api/competitions",
              [this, everyone](const Request& /*request*/, Response& response) {
                Reply(ListCompetitions(context_, everyone), response);
              });
    http_.Get(Route("leaderboard"), [this](const Request& request, Response& response) {
      Reply(GetPublicLeaderboard(context_, About<v1::GetLeaderboardRequest>(request)), response);
    });
  }

  void AddTeamRoutes() {
    http_.Get(Route("submissions"), [this](const Request& request, Response& response) {
      AsTeam(request, response, [&](const Caller& team) {
        return ListSubmissions(context_, team, About<v1::ListSubmissionsRequest>(request));
      });
    });
    http_.Get(Route("sample"), [this](const Request& request, Response& response) {
      auto page = About<v1::GetSampleRequest>(request);
      page.set_page_token(request.get_param_value("page_token"));
      AsTeam(request, response,
             [&](const Caller& team) { return GetSample(context_, team, page); });
    });
    http_.Post(Route("submissions"), [this](const Request& request, Response& response,
                                            const httplib::ContentReader& reader) {
      AsTeam(request, response, [&](const Caller& team) -> absl::StatusOr<v1::SubmitResponse> {
        auto submission = About<v1::SubmitRequest>(request);
        submission.set_description(request.get_param_value("description"));
        Upload upload;
        upload.options.set_name(request.get_param_value("file"));
        ASSIGN_OR_RETURN(upload.bytes, ReadBody(request, reader, kMaxAnalystFileBytes));
        return Submit(context_, team, submission, std::move(upload));
      });
    });
    http_.Put(Route("finals"), [this](const Request& request, Response& response,
                                      const httplib::ContentReader& reader) {
      AsTeam(request, response,
             [&](const Caller& team) -> absl::StatusOr<v1::ChooseFinalsResponse> {
               ASSIGN_OR_RETURN(const std::string body, ReadBody(request, reader, 1 << 20));
               v1::ChooseFinalsRequest choice;
               if (!google::protobuf::util::JsonStringToMessage(body, &choice).ok())
                 return Invalid(R"(The body must be like {"numbers": [4, 9]}.)");
               choice.set_competition(request.matches[1]);
               return ChooseFinals(context_, team, choice);
             });
    });
    // The library would otherwise read the whole body of a request that no route takes.
    http_.set_pre_routing_handler([](const Request& request, Response& response) {
      const bool known =
          request.method == "GET" || request.method == "HEAD" ||
          (request.method == "POST" &&
           std::regex_match(request.path, std::regex(Route("submissions")))) ||
          (request.method == "PUT" && std::regex_match(request.path, std::regex(Route("finals"))));
      if (known) return httplib::Server::HandlerResponse::Unhandled;
      response.status = 404;
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  static std::string Route(const std::string& leaf) {
    return "/api/competitions/([-\\w.@]{1,64})/" + leaf;
  }

  // The owner's token is refused, so that it is never typed into a browser.
  template <typename Operation>
  void AsTeam(const Request& request, Response& response, Operation operation) const {
    absl::StatusOr<Caller> caller =
        Authorize(context_.store, request.get_header_value("Authorization"), Allow::kTeams);
    if (caller.ok() && caller->is_owner) caller = RequireTeam(*caller);
    Reply(caller.ok() ? operation(*caller) : caller.status(), response);
  }

  const Context& context_;
  httplib::Server http_;
  std::thread thread_;
  std::atomic<bool> ended_ = false;
  std::string address_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(const Context& context,
                                                            const std::string& address) {
  auto server = std::make_unique<HttpServer>(context);
  RETURN_IF_ERROR(server->Listen(address));
  return server;
}

}  // namespace holdout
