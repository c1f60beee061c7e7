#include "holdout/connection.h"

#include <google/protobuf/empty.pb.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace holdout {
namespace {

constexpr int64_t kChunkBytes = 1 << 20;

absl::Status ToStatus(const grpc::Status& status) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  if (v1::ErrorDetails details; details.ParseFromString(status.error_details())) {
    // What was just parsed can be serialized again.
    if (details.has_problem()) std::ignore = details.add_details()->PackFrom(details.problem());
    for (const google::protobuf::Any& detail : details.details()) {
      result.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return result;
}

// It is infinite unless the server is busy. It is lengthened at random, so that a crowd spreads
// out.
absl::Duration WaitAskedFor(const grpc::Status& status) {
  v1::ErrorDetails details;
  double seconds = 0;
  if (!details.ParseFromString(status.error_details()) || details.problem().reason() != "BUSY" ||
      !absl::SimpleAtod((*details.mutable_problem()->mutable_facts())["retry_after_seconds"],
                        &seconds))
    return absl::InfiniteDuration();
  std::random_device random;
  return absl::Seconds(seconds * std::uniform_real_distribution(1.0, 2.0)(random));
}

grpc::ChannelArguments ArgumentsFor(const std::string& server, bool one_of_several) {
  grpc::ChannelArguments arguments;
  if (one_of_several) {  // A frozen replica then counts as unavailable.
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
    arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  }
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);  // In fact the time to connect.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (absl::StartsWith(server, "127.") || absl::StartsWith(server, "localhost:") ||
      absl::StartsWith(server, "[::1]:")) {
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);  // gRPC would send even these to http_proxy.
  }
  return arguments;
}

const char* WhyUnreachable(const ClientOptions& options, const std::string& cause) {
  if (absl::StrContains(cause, "refused") || absl::StartsWith(cause, "DNS"))
    return "Start holdoutd, or name it with --server or HOLDOUT_SERVER.";
  if (!options.tls && options.tls_ca.empty())
    return "If it uses TLS, pass --tls, or --tls-ca FILE for a certificate of its own making.";
  return "It must use TLS, with a certificate for this host name that the system or --tls-ca "
         "trusts.";
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(
    const ClientOptions& options) {
  if (options.tls_ca.empty())
    return options.tls ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials();
  const absl::StatusOr<File> file = File::Open(options.tls_ca);
  const absl::StatusOr<std::string> roots = file.ok() ? file->Read(0, file->size()) : file.status();
  if (!roots.ok()) return roots.status();
  if (!absl::StrContains(*roots, "-----BEGIN CERTIFICATE-----")) {
    return absl::InvalidArgumentError(options.tls_ca + " holds no certificate in PEM form.");
  }
  return grpc::SslCredentials({.pem_root_certs = *roots});
}

}  // namespace

CallRules OnlyOnce() {
  return {.repeatable = false,
          .if_unknown = "The change may have been made. Look at the ledger before you repeat it."};
}

std::string OrRandom(const std::string& request_id) {
  if (!request_id.empty()) return request_id;
  thread_local std::random_device random;
  std::string fresh = "r-";
  for (int i = 0; i < 3; ++i) absl::StrAppend(&fresh, absl::Hex(random(), absl::kZeroPad8));
  return fresh;
}

absl::StatusOr<std::shared_ptr<const Connection>> Connection::Open(ClientOptions options) {
  absl::StripAsciiWhitespace(&options.token);
  if (!std::all_of(options.token.begin(), options.token.end(), absl::ascii_isgraph) ||
      options.token.size() > 1024) {
    return absl::UnauthenticatedError(
        "This cannot be a token, which is one short word of ASCII characters. Copy it again.");
  }
  if (options.timeout <= absl::ZeroDuration()) {
    return absl::InvalidArgumentError("The timeout must be above 0.");
  }
  const auto credentials = CredentialsFor(options);
  if (!credentials.ok()) return credentials.status();
  std::vector<std::unique_ptr<Link>> links;
  for (const absl::string_view part : absl::StrSplit(options.server, ',')) {
    const std::string address(absl::StripAsciiWhitespace(part));
    if (address.empty() || absl::StartsWith(address, "http:") ||
        absl::StartsWith(address, "https:")) {
      return absl::InvalidArgumentError(absl::StrCat(
          "The server's address is HOST:PORT, such as 127.0.0.1:50051, not '", address, "'."));
    }
    links.push_back(std::make_unique<Link>(grpc::CreateCustomChannel(
        address, *credentials, ArgumentsFor(address, absl::StrContains(options.server, ',')))));
  }
  return std::make_shared<const Connection>(std::move(options), std::move(links));
}

// Starting anywhere spreads the clients over the replicas.
Connection::Connection(ClientOptions options, std::vector<std::unique_ptr<Link>> links)
    : options_(std::move(options)),
      links_(std::move(links)),
      current_(std::random_device()() % links_.size()) {}

size_t Connection::Choose(absl::Time give_up) const {
  for (size_t place = current_;; place = (place + 1) % links_.size()) {
    grpc::Channel& channel = *links_[place]->channel;
    if (channel.GetState(/*try_to_connect=*/true) == GRPC_CHANNEL_READY ||
        channel.WaitForConnected(
            absl::ToChronoTime(std::min(give_up, absl::Now() + absl::Milliseconds(100)))) ||
        absl::Now() >= give_up) {
      return current_ = place;
    }
  }
}

absl::Status Connection::Call(
    const CallRules& rules,
    absl::FunctionRef<grpc::Status(Link&, grpc::ClientContext&)> attempt) const {
  const absl::Time deadline = absl::Now() + options_.timeout;
  const auto patience = [&] { return std::min(deadline, absl::Now() + options_.retry_for); };
  absl::Time give_up = patience();
  bool sent = false;
  for (absl::Duration pause = absl::Milliseconds(20);;
       pause = std::min(2 * pause, absl::Milliseconds(500))) {
    // Waiting here is safe for any call. Without a connection the attempt only fetches the cause.
    size_t place = Choose(give_up);
    Link& link = *links_[place];
    const bool connected = link.channel->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_READY;
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(deadline));
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    const grpc::Status status = attempt(link, context);
    if (status.ok()) return absl::OkStatus();
    if (const absl::Duration wait = WaitAskedFor(status); absl::Now() + wait < deadline) {
      absl::SleepFor(wait);
      give_up = patience();
      continue;
    }

    if (status.error_code() == grpc::StatusCode::UNAVAILABLE ||
        status.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED)
      current_.compare_exchange_strong(place, (place + 1) % links_.size());
    // The server named as the peer was reached, even if only after the wait had ended.
    const bool reached = connected || absl::StartsWith(context.peer(), "ipv");
    if (reached && !std::exchange(sent, true)) give_up = patience();
    if (status.error_code() != grpc::StatusCode::UNAVAILABLE || !rules.repeatable ||
        absl::Now() + pause >= give_up) {
      return Explain(status, reached, sent ? rules.if_unknown : "");
    }
    absl::SleepFor(pause);
  }
}

absl::Status Connection::Explain(const grpc::Status& status, bool connected,
                                 const std::string& advice) const {
  const std::string& cause = status.error_message();
  std::string message;
  switch (status.error_code()) {
    case grpc::StatusCode::UNAVAILABLE:
      if (connected) {
        message = absl::StrCat("The server at ", options_.server, " is unavailable (", cause, ").");
      } else {
        const size_t last = absl::StartsWith(cause, "DNS") ? std::string::npos : cause.rfind(": ");
        message = absl::StrCat("Cannot reach a server at ", options_.server, " (",
                               last == std::string::npos ? cause : cause.substr(last + 2), "). ",
                               WhyUnreachable(options_, cause));
      }
      break;
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      message =
          absl::StrCat("The server at ", options_.server, " did not reply within the timeout of ",
                       absl::FormatDuration(options_.timeout), ".");
      break;
    case grpc::StatusCode::UNIMPLEMENTED:
      return absl::UnimplementedError(absl::StrCat(
          "The server at ", options_.server, " is not Holdout, or is too old for this call."));
    case grpc::StatusCode::CANCELLED:
    case grpc::StatusCode::INTERNAL:
    case grpc::StatusCode::UNKNOWN:
      message = cause;
      break;
    default:
      return ToStatus(status);
  }
  return {static_cast<absl::StatusCode>(status.error_code()),
          absl::StrCat(message, advice.empty() ? "" : " ", advice)};
}

absl::Status Connection::ForEachChunk(const File& file,
                                      absl::FunctionRef<bool(v1::FileChunk&)> send) {
  int64_t sent = 0;
  v1::FileChunk chunk;  // Fresh pages for each one would cost more than sending it.
  do {
    if (absl::Status read = file.ReadInto(sent, kChunkBytes, *chunk.mutable_data()); !read.ok())
      return read;
    sent += std::ssize(chunk.data());
    chunk.set_last(sent == file.size());
    if (!send(chunk)) break;
    if (file.progress) file.progress(sent, file.size());
  } while (sent < file.size());
  return absl::OkStatus();
}

// These two messages have the wire format of grpc.health.v1's. Compiling that file into the SDK
// would clash with a program that links its own copy.
absl::Status Connection::CheckHealth() const {
  constexpr int kServing = 1;

  google::protobuf::Int32Value state;
  absl::Status status = Call({}, [&](Link& link, grpc::ClientContext& context) {
    grpc::TemplatedGenericStub<google::protobuf::Empty, google::protobuf::Int32Value> stub(
        link.channel);
    grpc::CompletionQueue queue;
    grpc::Status result;
    const auto call = stub.PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &queue);
    call->StartCall();
    call->Finish(&state, &result, &result);
    void* tag = nullptr;
    bool ok = false;
    queue.Next(&tag, &ok);
    return result;
  });
  if (!status.ok() || state.value() == kServing) return status;
  return absl::UnavailableError(
      absl::StrCat("The server at ", options_.server, " is up, but not serving. See its log."));
}

}  // namespace holdout
