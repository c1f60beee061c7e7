#include "client/cli/invocation.h"

#include <google/protobuf/empty.pb.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "absl/strings/numbers.h"
#include "client/cli/json.h"
#include "client/cli/login.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"
#include "server/table/encoding.h"
#include "server/wire/terms.h"

namespace holdout::cli {

namespace {

absl::StatusOr<ClientOptions> ReadClientOptions(const Arguments& arguments) {
  ClientOptions options = ClientOptions::FromEnvironment();
  for (const auto& argument : arguments) {
    const std::string& name = argument.first;
    for (const std::string& value : argument.second) {
      const bool path = name == "FILE" || name == "--with" || name == "--from" ||
                        name == "--tls-ca" || name == "--roster" || name == "--to" ||
                        name == "--features" || name == "--sample";
      if (!path && FirstInvalidUtf8(value)) return BadValue(name, "UTF-8 text", value);
      // Most likely a shell variable that is not set, for which no default should stand in.
      if (value.empty() && (name == "--request-id" || name == "--token" || name == "--server"))
        return absl::InvalidArgumentError(name + " is empty. Give it a value, or leave it out.");
      if (name == "--server") options.server = value;
      if (name == "--token") options.token = value;
      if (name == "--tls") options.tls = true;
      if (name == "--tls-ca") options.tls_ca = value;
      if (double seconds = 0; name == "--timeout") {
        if (!absl::SimpleAtod(value, &seconds) || !(seconds > 0)) {
          return BadValue(name, "a number of seconds above 0", value);
        }
        options.timeout = absl::Seconds(seconds);
      }
    }
  }
  return options;
}

}  // namespace

Parameters CommonFlags() {
  return {
      {"--server", "HOST:PORT",
       "The server, or several with commas between. Default: HOLDOUT_SERVER, your login's, or "
       "127.0.0.1:50051"},
      {"--token", "TOKEN",
       "Your token. Other users of this machine can see a flag, so prefer HOLDOUT_TOKEN or "
       "`holdout login`"},
      {"--tls", "", "Connect by TLS. Default: HOLDOUT_TLS"},
      {"--tls-ca", "FILE", "Connect by TLS, and trust these certificates. Default: HOLDOUT_TLS_CA"},
      {"--timeout", "SECONDS", "The deadline of each call. Default: 600"},
      {"--json", "", "Print one JSON object"}};
}

absl::StatusOr<Invocation> Invocation::Start(Arguments arguments, bool uses_login) {
  ASSIGN_OR_RETURN(ClientOptions options, ReadClientOptions(arguments));
  const char* variable = std::getenv("HOLDOUT_SERVER");
  const bool named = arguments.contains("--server") || (variable != nullptr && *variable != '\0');
  ASSIGN_OR_RETURN(const std::string hint, uses_login ? ApplyLogin(named, options) : "");
  ASSIGN_OR_RETURN(Client client, Client::Connect(options));
  return Invocation(std::move(arguments), std::move(options), std::move(client), hint);
}

std::string Invocation::Text(const std::string& name) const {
  return Has(name) ? arguments_.at(name).back() : "";
}

std::vector<std::string> Invocation::Texts(const std::string& name) const {
  return Has(name) ? arguments_.at(name) : std::vector<std::string>();
}

absl::Status Invocation::WithNumber(const std::string& flag,
                                    absl::FunctionRef<void(double)> use) const {
  if (!Has(flag)) return absl::OkStatus();
  double number = 0;
  if (!absl::SimpleAtod(Text(flag), &number)) return BadValue(flag, "a number", Text(flag));
  use(number);
  return absl::OkStatus();
}

absl::Status Invocation::WithInteger(const std::string& flag,
                                     absl::FunctionRef<void(int64_t)> use) const {
  if (!Has(flag)) return absl::OkStatus();
  double number = 0;  // So that 1e6 is a whole number too.
  if (!absl::SimpleAtod(Text(flag), &number) || number != std::floor(number) ||
      std::abs(number) > 0x1p53) {
    return BadValue(flag, "a whole number", Text(flag));
  }
  use(static_cast<int64_t>(number));
  return absl::OkStatus();
}

absl::Status Invocation::Fill(google::protobuf::Message& message,
                              const std::set<std::string>& except) const {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& fields = *message.GetReflection();
  for (int place = 0; place < message.GetDescriptor()->field_count(); ++place) {
    const Field* field = message.GetDescriptor()->field(place);
    const std::string flag = FlagOf(field->name());
    if (!Has(flag) || except.contains(std::string(field->name()))) continue;
    if (field->type() == Field::TYPE_STRING && field->is_repeated()) {
      for (const std::string& text : Texts(flag)) fields.AddString(&message, field, text);
    } else if (field->type() == Field::TYPE_STRING) {
      fields.SetString(&message, field, Text(flag));
    } else if (field->type() == Field::TYPE_BOOL) {
      fields.SetBool(&message, field, true);
    } else if (field->type() == Field::TYPE_DOUBLE) {
      RETURN_IF_ERROR(WithNumber(flag, [&](double x) { fields.SetDouble(&message, field, x); }));
    } else if (field->type() == Field::TYPE_INT64) {
      RETURN_IF_ERROR(WithInteger(flag, [&](int64_t n) { fields.SetInt64(&message, field, n); }));
    } else if (field->type() == Field::TYPE_ENUM) {
      ASSIGN_OR_RETURN(const int value, ParseChoice(flag, *field->enum_type(), Text(flag)));
      fields.SetEnumValue(&message, field, value);
    } else if (field->message_type() == v1::Range::descriptor()) {
      ASSIGN_OR_RETURN(const Expression::Range ends, ParseRange(Text(flag)));
      auto& range = static_cast<v1::Range&>(*fields.MutableMessage(&message, field));
      range.set_low(ends.low);
      range.set_high(ends.high);
    }
  }
  return absl::OkStatus();
}

const Parameter* Invocation::AnyOf(const Parameters& flags) const {
  for (const Parameter& flag : flags) {
    if (Has(flag.name)) return &flag;
  }
  return nullptr;
}

absl::Status Invocation::Confirm(const std::string& question) const {
  if (Has("--yes") || isatty(STDIN_FILENO) == 0) return absl::OkStatus();
  std::cerr << Printable(question) << " [y/N] ";
  std::string reply;
  bool yes = false;
  if (std::getline(std::cin, reply) && absl::SimpleAtob(reply, &yes) && yes)
    return absl::OkStatus();
  return absl::CancelledError("Nothing was changed.");
}

void Invocation::Print(const google::protobuf::Message& message, const std::string& text,
                       const google::protobuf::RepeatedPtrField<std::string>* warnings,
                       const std::string& flatten) const {
  ClearProgress();
  printed_ = true;
  std::vector<std::string> all;
  if (warnings != nullptr) all.assign(warnings->begin(), warnings->end());
  std::cout << (Has("--json") ? ToJson(message, warnings != nullptr ? &all : nullptr, flatten)
                              : PrintableLines(text));
  for (const std::string& warning : all) std::cerr << "Warning: " << Printable(warning) << "\n";
}

absl::Status Invocation::ShowDone(const absl::Status& status, const std::string& text) const {
  if (status.ok()) Print(google::protobuf::Empty(), text);
  return status;
}

}  // namespace holdout::cli
