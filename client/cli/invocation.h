#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cli/command.h"
#include "holdout/client.h"
#include "holdout/owner.h"

namespace holdout::cli {

// The parameters that every command takes.
Parameters CommonFlags();

// One run of a command: its arguments, its server and its output.
class Invocation {
 public:
  // Flags come first, then the environment, and then the login, whose token goes to its own server
  // alone.
  static absl::StatusOr<Invocation> Start(Arguments arguments, bool uses_login);

  const ClientOptions& options() const { return options_; }
  const Client& client() const { return client_; }
  Owner owner() const { return Owner(client_); }

  // What to add if the server finds no token.
  const std::string& login_hint() const { return login_hint_; }

  bool Has(const std::string& name) const { return arguments_.contains(name); }
  std::string Text(const std::string& name) const;  // Empty if it was not given.
  std::vector<std::string> Texts(const std::string& name) const;

  // If the flag was given, passes its value to `use`, or refuses one of the wrong kind.
  absl::Status WithNumber(const std::string& flag, absl::FunctionRef<void(double)> use) const;
  absl::Status WithInteger(const std::string& flag, absl::FunctionRef<void(int64_t)> use) const;

  // Sets each field of `message` whose flag was given, as terms.h names it. It leaves out those in
  // `except`, and every message but a Range.
  absl::Status Fill(google::protobuf::Message& message,
                    const std::set<std::string>& except = {}) const;

  // The first of these flags that was given, or null.
  const Parameter* AnyOf(const Parameters& flags) const;

  // At a terminal and without --yes, asks the question, and is CANCELLED unless the reply is yes.
  absl::Status Confirm(const std::string& question) const;

  // Prints `message` under --json and `text` otherwise. Warnings go to standard error, and into
  // the JSON too. See ToJson for `flatten`.
  void Print(const google::protobuf::Message& message, const std::string& text,
             const google::protobuf::RepeatedPtrField<std::string>* warnings = nullptr,
             const std::string& flatten = "") const;

  // Prints a call's result, with `describe` to make its text, or returns the call's error.
  template <typename Message, typename Describe>
  absl::Status Show(const absl::StatusOr<Message>& result, Describe describe) const {
    if (!result.ok()) return result.status();
    if constexpr (requires { result->warnings(); }) {
      Print(*result, describe(*result), &result->warnings());
    } else {
      Print(*result, describe(*result));
    }
    return absl::OkStatus();
  }

  // The same for a list, whose JSON is that of a response with the list as its `field`.
  template <typename Item, typename Response, typename Describe>
  absl::Status ShowAll(const absl::StatusOr<std::vector<Item>>& items,
                       google::protobuf::RepeatedPtrField<Item>* (Response::*field)(),
                       Describe describe) const {
    if (!items.ok()) return items.status();
    Response response;
    (response.*field)()->Add(items->begin(), items->end());
    Print(response, describe(*items));
    return absl::OkStatus();
  }

  // The same for a call with no result, whose JSON is {}.
  absl::Status ShowDone(const absl::Status& status, const std::string& text) const;

  template <typename Message>
  absl::Status ShowDeleted(const absl::StatusOr<Message>& result) const {
    return Show(result, [&](const Message& /*deleted*/) {
      return "Deleted " + Text("NAME") + ". The ledger keeps its entries.\n";
    });
  }

  // Whether there has been output, as from a command that then fails in part.
  bool printed() const { return printed_; }

 private:
  Invocation(Arguments arguments, ClientOptions options, Client client, std::string login_hint)
      : arguments_(std::move(arguments)),
        options_(std::move(options)),
        client_(std::move(client)),
        login_hint_(std::move(login_hint)) {}

  Arguments arguments_;
  ClientOptions options_;
  Client client_;
  std::string login_hint_;
  mutable bool printed_ = false;
};

}  // namespace holdout::cli
