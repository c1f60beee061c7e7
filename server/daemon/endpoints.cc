#include "server/daemon/endpoints.h"

#include <arpa/inet.h>
#include <openssl/ssl.h>

#include <memory>

#include "server/daemon/files.h"
#include "server/monitor/log.h"

namespace holdout {
namespace {

// gRPC would only say that it cannot listen.
absl::StatusOr<Tls> ReadTls(const DaemonOptions& options) {
  Tls tls = {options.tls_certificate, options.tls_key};
  ASSIGN_OR_RETURN(tls.certificate, ReadSmallFile(tls.certificate_path));
  ASSIGN_OR_RETURN(tls.key, ReadSmallFile(tls.key_path));
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()),
                                                                  SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), tls.certificate_path.c_str()) != 1) {
    return Invalid("%s is not a usable certificate in PEM form.", tls.certificate_path);
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), tls.key_path.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return Invalid("%s is not the key of that certificate, in PEM form and without a passphrase.",
                   tls.key_path);
  }
  return tls;
}

bool IsLoopback(const std::string& host) {
  in_addr number = {};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return ntohl(number.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]";
}

absl::StatusOr<Endpoint> Checked(Endpoint endpoint, bool plaintext) {
  ASSIGN_OR_RETURN(const Address address, ParseAddress(endpoint));
  if (endpoint.tls || IsLoopback(address.host)) return endpoint;
  if (!plaintext) {
    return Invalid(
        "%s %s is open to other machines, and tokens would travel unencrypted. Give --tls-cert and "
        "--tls-key or, if a proxy or a private network protects the traffic, --plaintext. "
        "HOLDOUT_PLAINTEXT=yes in the environment does the same.",
        endpoint.flag, endpoint.address);
  }
  Log(LogLevel::kWarning, "Traffic is not encrypted, and is open to other machines.",
      {{"address", endpoint.address}});
  return endpoint;
}

}  // namespace

absl::StatusOr<Endpoints> EndpointsOf(const DaemonOptions& options) {
  std::optional<Tls> tls;
  if (!options.tls_certificate.empty() || !options.tls_key.empty()) {
    ASSIGN_OR_RETURN(tls, ReadTls(options));
  }
  Endpoints endpoints;
  ASSIGN_OR_RETURN(endpoints.rpc, Checked({"--listen", options.listen, tls}, options.plaintext));
  if (!options.http.empty()) {
    ASSIGN_OR_RETURN(endpoints.page, Checked({"--http", options.http, tls, options.trusted_proxies},
                                             options.plaintext));
  }
  if (!options.http_admin.empty()) {
    endpoints.hosts_page = {"--http-admin", options.http_admin, tls};
    ASSIGN_OR_RETURN(const Address address, ParseAddress(*endpoints.hosts_page));
    if (!tls && !IsLoopback(address.host)) {
      return Invalid(
          "--http-admin %s would send the owner's token unencrypted, which --plaintext does not "
          "allow. Give --tls-cert and --tls-key, or use 127.0.0.1 and an SSH tunnel.",
          options.http_admin);
    }
  }
  if (!options.metrics.empty()) {
    ASSIGN_OR_RETURN(endpoints.metrics,
                     Checked({"--metrics", options.metrics, tls}, options.plaintext));
  }
  return endpoints;
}

}  // namespace holdout
