#pragma once

#include <string>

namespace holdout {

// GitHub's dialect, without raw HTML, and without links that would run a script. Any visitor can
// ask for it, so a text that would grow out of all proportion is shown as it was typed.
std::string MarkdownAsHtml(const std::string& markdown);

}  // namespace holdout
