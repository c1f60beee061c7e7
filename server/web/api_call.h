#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "server/access/admission.h"
#include "server/access/upload.h"
#include "server/web/routes.h"

namespace holdout {

// One request to the API: its token, its conversion to a proto, and its reply.
class ApiCall {
 public:
  // `name` is what the route's "*" matched.
  ApiCall(const Context& context, const HttpRequest& request, std::string name)
      : context_(context), request_(request), name_(std::move(name)) {}

  // Lets it in if its token fits the route, and answers it.
  HttpResponse Respond(const Route& route);

  const Context& context() const { return context_; }
  const Caller& caller() const { return admitted_.caller; }
  const HttpRequest& request() const { return request_; }

  // The message comes from the body's JSON. With GET, or if the body `is_a_file`, its plain fields
  // are parameters, or the whole of it is the parameter "request".
  template <typename Message>
  absl::StatusOr<Message> Read(bool is_a_file = false) const {
    Message message;
    RETURN_IF_ERROR(Fill(message, is_a_file));
    return message;
  }

  // The body as a file, whose name is the parameter "file_name".
  v1::FileOptions FileOptions() const;
  // `open` is one of the ways in upload.h.
  auto Open(auto open, int64_t max_bytes) const {
    return open(admitted_, FileOptions(), Body(max_bytes));
  }

  template <typename Message>
  absl::StatusOr<HttpResponse> Reply(absl::StatusOr<Message> result) const {
    RETURN_IF_ERROR(result.status());
    return AsJson(*result);
  }

 private:
  absl::Status Admit(const Route& route);
  Pieces Body(int64_t max_bytes) const;
  absl::Status Fill(google::protobuf::Message& message, bool is_a_file) const;
  absl::StatusOr<HttpResponse> AsJson(google::protobuf::Message& reply) const;

  const Context& context_;
  const HttpRequest& request_;
  const std::string name_;
  AdmittedCall admitted_;
};

}  // namespace holdout
