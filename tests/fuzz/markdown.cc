// A description's HTML has no script, and stays in proportion to it.

#include "server/web/markdown.h"

#include <cstdint>
#include <cstdlib>

#include "absl/strings/match.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string html = holdout::MarkdownAsHtml({reinterpret_cast<const char*>(data), size});
  if (html.size() > 100 * size + 10'000) std::abort();
  for (const char* danger : {"<script", "href=\"javascript:", "src=\"javascript:"}) {
    if (absl::StrContains(html, danger)) std::abort();
  }
  return 0;
}
