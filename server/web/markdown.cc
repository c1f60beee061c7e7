#include "server/web/markdown.h"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"

// Its header includes a config.h that some systems do not install.
extern "C" void
cmark_gfm_core_extensions_ensure_registered();  // NOLINT(readability-identifier-naming)

namespace holdout {
namespace {

constexpr size_t kMostCells = 65'536;
constexpr size_t kMostLinkBytes = size_t{4} << 20;
constexpr size_t kMostGrowth = 100;

// The parser fills up every row of a table to the heading's width, and copies a link's definition
// to each of its uses. This bounds both from above, since neither a table nor a definition passes a
// blank line.
bool ParsesInLittleMemory(const std::string& markdown) {
  const std::string text = absl::StrReplaceAll(markdown, {{"\r\n", "\n"}, {"\r", "\n"}});
  size_t cells = 0;
  size_t longest_definition = 0;
  for (const absl::string_view block : absl::StrSplit(text, "\n\n")) {
    size_t columns = 0;
    for (const absl::string_view line : absl::StrSplit(block, '\n'))
      cells += columns = std::max<size_t>(columns, absl::c_count(line, '|') + 1);
    if (absl::StrContains(block, "]:"))
      longest_definition = std::max(longest_definition, block.size());
  }
  return cells <= kMostCells && absl::c_count(text, '[') * longest_definition <= kMostLinkBytes;
}

std::string AsPlainText(const std::string& text) {
  return absl::StrCat("<pre>", absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}}),
                      "</pre>");
}

std::string Render(const std::string& markdown) {
  static absl::Mutex mutex(absl::kConstInit);  // The extensions keep their state in globals.
  const absl::MutexLock lock(&mutex);
  cmark_gfm_core_extensions_ensure_registered();
  constexpr int kOptions = CMARK_OPT_VALIDATE_UTF8;  // It is safe unless told otherwise.
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(kOptions), cmark_parser_free);
  for (const char* name : {"autolink", "strikethrough", "table"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_render_html(document.get(), kOptions, cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  return html.get();
}

}  // namespace

std::string MarkdownAsHtml(const std::string& markdown) {
  if (!ParsesInLittleMemory(markdown)) return AsPlainText(markdown);
  std::string html = Render(markdown);
  if (html.size() > kMostGrowth * markdown.size()) return AsPlainText(markdown);
  return html;
}

}  // namespace holdout
