#pragma once

#include <unistd.h>

#include <string>
#include <vector>

#include "server/access/gate.h"

namespace holdout {

// The flags of holdoutd, which main.cc describes.
struct DaemonOptions {
  std::string state = "holdout-state";
  std::string key_file;
  std::string database;
  std::string remember;
  int64_t cache_bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE) / 2;

  std::string listen = "127.0.0.1:50051";
  std::string http;
  std::string http_admin;
  std::vector<std::string> trusted_proxies;
  std::string metrics;
  std::string tls_certificate;
  std::string tls_key;
  bool plaintext = false;

  Limits limits;
  double drain_delay = 0;
  double drain_timeout = 20;
  bool stop_with_input = false;
};

}  // namespace holdout
