#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

// Runs the CLI against a daemon that has a dataset and a session.
class Cli : public testing::Test {
 protected:
  Finished Run(const std::string& token, const Words& words) const {
    return RunProgram("holdout", words,
                      {"HOLDOUT_SERVER=" + served.daemon.address(), "HOLDOUT_TOKEN=" + token});
  }

  // The output of a command that must succeed.
  std::string Text(const std::string& token, const Words& words) const {
    const Finished outcome = Run(token, words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return outcome.out;
  }

  Json Parsed(const std::string& token, Words words) const {
    words.emplace_back("--json");
    return Json::parse(Text(token, words));
  }

  void ExpectError(const std::string& token, const Words& words, int exit_code,
                   const std::string& cause) const {
    const Finished outcome = Run(token, words);
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }

  Served served;
  const TempFolder files;
  const std::string owner = served.daemon.owner_token();
  const std::string analyst = served.token;
  const std::string session = served.session;
};

}  // namespace holdout
