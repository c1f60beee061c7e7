// Opens a session and asks one question until the budget is spent.
//
//   HOLDOUT_TOKEN=... ask_until_refused DATASET EXPRESSION

#include <iostream>
#include <string>
#include <vector>

#include "holdout/client.h"

namespace {

absl::Status Run(const std::string& dataset, const std::string& expression) {
  const auto client = holdout::Client::Connect(holdout::ClientOptions::FromEnvironment());
  if (!client.ok()) return client.status();
  const auto session = client->OpenSession(dataset);
  if (!session.ok()) return session.status();

  while (true) {
    const auto answer = client->AskOne(session->session_id(), expression);
    if (const auto budget = holdout::RefusedBudget(answer.status())) {
      std::cout << "Refused after " << budget->answers_used() << " answers.\n";
      return absl::OkStatus();
    }
    if (!answer.ok()) return answer.status();
    std::cout << answer->value() << " (noise " << answer->noise() << "), from " << answer->lower()
              << " to " << answer->upper() << "\n";
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 2) {
    std::cerr << "Usage: ask_until_refused DATASET EXPRESSION\n";
    return 2;
  }
  const absl::Status status = Run(arguments[0], arguments[1]);
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
