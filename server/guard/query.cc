#include "server/guard/query.h"

#include <utility>

#include "server/access/budget.h"
#include "server/access/sessions.h"
#include "server/guard/advice.h"
#include "server/guard/path.h"
#include "server/guard/release.h"
#include "server/guard/validate.h"

namespace holdout {
namespace {

class QueryQuestion final : public Question {
 public:
  QueryQuestion(const Caller& caller, const v1::QueryRequest& request, std::optional<Upload> upload,
                RandomSource& random)
      : caller_(caller), request_(request), upload_(std::move(upload)), random_(random) {}

  absl::StatusOr<SessionRecord> Locate(Transaction& transaction) override {
    return RequireSession(transaction, caller_, request_.session_id());
  }

  absl::Status Validate(const Table& dataset) override {
    ASSIGN_OR_RETURN(query_, holdout::Validate(request_, std::move(upload_), dataset));
    for (std::string& advice : Advise(request_, query_, dataset.schema)) {
      query_.warnings.push_back(std::move(advice));
    }
    return absl::OkStatus();
  }

  int64_t Price() const override { return request_.expressions_size(); }

  absl::Status Admit() const override { return absl::OkStatus(); }

  absl::Status Release(const Table& dataset, const v1::Policy& policy) override {
    ASSIGN_OR_RETURN(answers_,
                     ScanAndRelease(query_.programs, dataset, query_.own ? &*query_.own : nullptr,
                                    policy, random_));
    for (int i = 0; i < request_.expressions_size(); ++i) {
      answers_[i].set_expression(request_.expressions(i).text());
    }
    return absl::OkStatus();
  }

  absl::Status Record(Transaction& /*transaction*/, v1::LedgerEntry& entry) override {
    entry.mutable_answers()->Add(answers_.begin(), answers_.end());
    return absl::OkStatus();
  }

  v1::QueryResponse Reply(const Passed& passed) const {
    v1::QueryResponse response;
    if (!passed.earlier) {
      response.mutable_answers()->Add(answers_.begin(), answers_.end());
      response.set_price(Price());
    } else if (!request_.validate_only()) {
      *response.mutable_answers() = passed.earlier->answers();
    }
    response.set_guarantee(v1::GUARANTEE_NONE);
    *response.mutable_budget() = BudgetOf(passed.session);
    response.set_request_id(request_.request_id());
    response.set_replayed(passed.earlier.has_value());
    response.mutable_warnings()->Add(query_.warnings.begin(), query_.warnings.end());
    return response;
  }

 private:
  const Caller& caller_;
  const v1::QueryRequest& request_;
  std::optional<Upload> upload_;
  RandomSource& random_;
  ValidQuery query_;
  std::vector<v1::Answer> answers_;
};

}  // namespace

absl::StatusOr<v1::QueryResponse> AnswerQuery(const Context& context, const Caller& caller,
                                              const v1::QueryRequest& request,
                                              std::optional<Upload> upload) {
  RETURN_IF_ERROR(RequireAnalyst(caller));
  const Envelope envelope = {.line = request.session_id(),
                             .most_answers = request.expressions_size(),
                             .validate_only = request.validate_only(),
                             .request_id = request.request_id(),
                             .digest = RequestDigest(request, upload),
                             .file_name = upload ? upload->options.name() : ""};
  QueryQuestion question(caller, request, std::move(upload), context.random);
  ASSIGN_OR_RETURN(const Passed passed, Pass(context, caller, envelope, question));
  return question.Reply(passed);
}

}  // namespace holdout
