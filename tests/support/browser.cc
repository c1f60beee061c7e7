#include "tests/support/browser.h"

#include <httplib.h>
#include <sys/wait.h>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "tests/support/process.h"

namespace holdout {

using Json = nlohmann::json;

Browser::Browser() {
  const char* path = std::getenv("PATH");
  driver_ = Spawn(
      "/usr/bin/env", {"chromedriver", "--port=0"},
      {std::string("PATH=") + (path != nullptr ? path : ""), "HOME=" + folder_.Path("")}, folder_);
  const std::regex ready("successfully on port (\\d+)\\.");
  while (port_ == 0) {
    if (waitpid(driver_, nullptr, WNOHANG) != 0)
      throw std::runtime_error(ReadFile(folder_.Path("err")));
    const std::string out = ReadFile(folder_.Path("out"));
    if (std::smatch match; std::regex_search(out, match, ready)) port_ = std::stoi(match[1]);
    absl::SleepFor(absl::Milliseconds(10));
  }
  Json arguments = {"--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--disable-dev-shm-usage",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--user-data-dir=" + folder_.Path("profile")};
  if (geteuid() == 0) arguments.push_back("--no-sandbox");  // It will not start as root otherwise.
  Json request;
  request["capabilities"]["alwaysMatch"]["goog:chromeOptions"]["args"] = arguments;
  session_ += "/" + Call("", request)["sessionId"].get<std::string>();
}

Browser::~Browser() {
  httplib::Client("127.0.0.1", port_).Delete(session_);
  kill(driver_, SIGTERM);
  waitpid(driver_, nullptr, 0);
}

// A null body makes it a GET.
Json Browser::Call(const std::string& path, const Json& body) {
  httplib::Client client("127.0.0.1", port_);
  client.set_read_timeout(120);
  const httplib::Result result =
      body.is_null() ? client.Get(session_ + path)
                     : client.Post(session_ + path, body.dump(), "application/json");
  if (!result || result->status != 200)
    throw std::runtime_error(path + ": " + (result ? result->body : "no reply"));
  return Json::parse(result->body)["value"];
}

void Browser::Open(const std::string& url, int width) {
  Call("/goog/cdp/execute",
       {{"cmd", "Emulation.setDeviceMetricsOverride"},
        {"params",
         {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}}}});
  Call("/url", {{"url", url}});
}

Json Browser::Run(const std::string& script) {
  return Call("/execute/sync", {{"script", script}, {"args", Json::array()}});
}

std::string Browser::WaitFor(const std::string& selector, const std::string& words) {
  std::string text;
  for (const absl::Time end = absl::Now() + absl::Seconds(60); absl::Now() < end;
       absl::SleepFor(absl::Milliseconds(20))) {
    text = Run("const node = document.querySelector('" + selector +
               "'); return node?.checkVisibility() ? node.innerText : ''");
    if (absl::StrContains(text, words)) return text;
  }
  throw std::runtime_error(selector + " never held '" + words + "', but: " + text);
}

void Browser::Type(const std::string& keys) {
  const std::string element = Call("/element/active", nullptr).front();
  Call("/element/" + element + "/value", {{"text", keys}});
}

}  // namespace holdout
