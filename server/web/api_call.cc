#include "server/web/api_call.h"

#include <google/protobuf/util/json_util.h>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/competition/submissions/submit.h"
#include "server/monitor/metrics.h"
#include "server/wire/terms.h"

namespace holdout {
namespace {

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

Wording WordingOf(const HttpRequest& request) {
  return WordingAskedFor(request.headers.Get("holdout-terms"));
}

// Browsers say where a request comes from, and other programs send neither header.
absl::Status RequireOwnOrigin(const HttpRequest& request) {
  const std::string site = request.headers.Get("sec-fetch-site");
  const std::string origin = request.headers.Get("origin");
  const bool own =
      site.empty() ? origin.empty() || absl::EndsWith(origin, "://" + request.headers.Get("host"))
                   : site == "same-origin";
  return own ? absl::OkStatus()
             : absl::PermissionDeniedError("Only the owner's page may send this.");
}

absl::Status SetParameter(const std::string& name, const std::string& text,
                          google::protobuf::Message& message) {
  const google::protobuf::FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(name);
  if (field == nullptr || field->is_repeated()) return absl::OkStatus();
  if (field->type() == field->TYPE_STRING) {
    if (FirstInvalidUtf8(text)) return Invalid("The parameter %s is not UTF-8.", name);
    message.GetReflection()->SetString(&message, field, text);
  } else if (field->type() == field->TYPE_INT64) {
    int64_t number = 0;
    if (!absl::SimpleAtoi(text, &number)) return Invalid("The parameter %s is no number.", name);
    message.GetReflection()->SetInt64(&message, field, number);
  }
  return absl::OkStatus();
}

}  // namespace

HttpResponse ApiCall::Respond(const Route& route) {
  const RequestTimer timer(absl::StrCat("page/", route.name));
  absl::StatusOr<HttpResponse> response = Caught([&]() -> absl::StatusOr<HttpResponse> {
    RETURN_IF_ERROR(Admit(route));
    ASSIGN_OR_RETURN(HttpResponse answer, route.answer(*this));
    // Any other request may have changed something, and so must not fail now.
    if (request_.method != "GET") return answer;
    RETURN_IF_ERROR(admitted_.ticket->KeepReply(std::ssize(answer.body)));
    answer.held = admitted_.ticket;
    return answer;
  });
  timer.End(response.status());
  if (response.ok()) return *std::move(response);
  const Problem problem = ProblemOf(response.status());
  HttpResponse refusal = {.body = Worded(response.status().message(), WordingOf(request_)),
                          .status = HttpStatus(response.status().code()),
                          .headers = {{"Holdout-Reason", problem.reason}}};
  if (const auto wait = problem.facts.find("retry_after_seconds"); wait != problem.facts.end())
    refusal.headers["Retry-After"] = wait->second;
  return refusal;
}

absl::Status ApiCall::Admit(const Route& route) {
  const std::string authorization = request_.headers.Get("authorization");
  if (route.audience == Audience::kHost) {
    RETURN_IF_ERROR(RequireOwnOrigin(request_));
    ASSIGN_OR_RETURN(admitted_, AdmitCall(context_, authorization, Allow::kOwnerOnly));
  } else if (route.audience == Audience::kTeam) {
    // The owner's token is refused, so that it is never typed into the public page.
    ASSIGN_OR_RETURN(admitted_, AdmitCall(context_, authorization, Allow::kTeams));
    RETURN_IF_ERROR(RequireTeam(admitted_.caller));
  } else {
    // Each counts as this many against the rate of its address, behind which a class may sit.
    const bool whole_board =
        absl::EndsWith(route.path, ".csv") ||
        (absl::EndsWith(route.path, "leaderboard") && !request_.parameters.contains("page_size"));
    ASSIGN_OR_RETURN(auto ticket, context_.gate.EnterAnonymously(request_.address, context_.now(),
                                                                 whole_board ? 100 : 10));
    admitted_.SetTicket(std::move(ticket));
    if (request_.method != "GET") return absl::OkStatus();  // Its body may be slow to come.
  }
  return admitted_.ticket->WaitToWork();
}

absl::Status ApiCall::Fill(google::protobuf::Message& message, bool is_a_file) const {
  const bool in_parameters = is_a_file || request_.method == "GET";
  std::string json = request_.parameters.Get("request");
  if (!in_parameters) {
    ASSIGN_OR_RETURN(json, Collect(Body(caller().is_owner       ? 4 << 20
                                        : caller().name.empty() ? 4096
                                                                : 1 << 20)));
  }
  if (!json.empty() || !in_parameters) {
    const auto parsed = google::protobuf::util::JsonStringToMessage(json, &message);
    if (!parsed.ok()) {
      return Invalid("The request is not the JSON of a %s: %s", message.GetDescriptor()->name(),
                     Excerpt(std::string(parsed.message()), 200));
    }
  }
  for (const auto& parameter : in_parameters ? request_.parameters : HttpFields())
    RETURN_IF_ERROR(SetParameter(parameter.first, parameter.second, message));
  if (name_.empty()) return absl::OkStatus();
  for (const char* field : {"competition", "benchmark", "test_set"})
    RETURN_IF_ERROR(SetParameter(field, name_, message));
  return absl::OkStatus();
}

v1::FileOptions ApiCall::FileOptions() const {
  v1::FileOptions options;
  const std::string name = request_.parameters.Get("file_name");
  options.set_name(FirstInvalidUtf8(name) ? Excerpt(name, 200) : name);
  options.set_id_column(Excerpt(request_.parameters.Get("id_column"), 200));
  options.set_size(request_.length);
  return options;
}

Pieces ApiCall::Body(int64_t max_bytes) const {
  return [this, max_bytes, bytes = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
    if (absl::StartsWithIgnoreCase(request_.headers.Get("content-type"), "multipart/form-data"))
      return Invalid("Send the content as the body, not as a form.");
    RETURN_IF_ERROR(CheckFileSize(request_.length, max_bytes));
    ASSIGN_OR_RETURN(std::string piece, request_.body());
    RETURN_IF_ERROR(CheckFileSize(bytes += std::ssize(piece), max_bytes));
    return piece;
  };
}

absl::StatusOr<HttpResponse> ApiCall::AsJson(google::protobuf::Message& reply) const {
  WordWarnings(reply, WordingOf(request_));
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  HttpResponse response = {.type = "application/json"};
  if (google::protobuf::util::MessageToJsonString(reply, &response.body, options).ok())
    return response;
  return absl::InternalError("The reply cannot be written as JSON.");
}

}  // namespace holdout
