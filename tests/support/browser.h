#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "tests/support/files.h"

namespace holdout {

// Headless Chromium, through the chromedriver on PATH. A failed step fails the test.
class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void Open(const std::string& url, int width = 1000);

  // Runs the body of a function in the page.
  nlohmann::json Run(const std::string& script);

  // Waits until the element's visible text holds `words`, and returns that text.
  std::string WaitFor(const std::string& selector, const std::string& words);

  // Types into the element that has the focus. A file input takes a path.
  void Type(const std::string& keys);

  static constexpr const char* kTab = "\ue004";
  static constexpr const char* kEnter = "\ue007";

 private:
  nlohmann::json Call(const std::string& path, const nlohmann::json& body);

  TempFolder folder_;
  pid_t driver_ = 0;
  int port_ = 0;
  std::string session_ = "/session";
};

}  // namespace holdout
