#include "conformance/report/page.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/embedded_file.h"

namespace wiretape {

// The build generates this from the files of page/.
std::span<const EmbeddedFile> PageFiles();

namespace {

std::string_view File(std::string_view name) {
  // In another workspace the paths start differently.
  const auto is_it = [&](const EmbeddedFile& file) { return file.path.ends_with(name); };
  return std::ranges::find_if(PageFiles(), is_it)->text;
}

std::string ScriptOf(Page page) {
  std::vector<std::string_view> names = {"dom.js", "certificate.js"};
  if (page == Page::kIncident)
    names = {"dom.js", "chart.js", "message.js", "timeline.js", "incident.js"};
  std::string script;
  for (const std::string_view name : names) script += File(name);
  return script;
}

// In JSON a "<" occurs only inside strings, where this means the same.
constexpr std::string_view kEscapedLessThan = "\\u003c";

std::string WithoutTags(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      safe += kEscapedLessThan;
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string RenderPage(Page page, std::string_view json) {
  std::string html(File("page.html"));
  const auto fill = [&](std::string_view mark, std::string_view text) {
    html.replace(html.find(mark), mark.size(), text);
  };
  // From the last mark to the first, so that none is looked for in what was filled in.
  fill("/* script */", ScriptOf(page));
  fill("/* data */", WithoutTags(json));
  fill("/* style */", File("page.css"));
  return html;
}

size_t SizeOnPage(std::string_view json) {
  const size_t escapes = std::ranges::count(json, '<');
  return json.size() + escapes * (kEscapedLessThan.size() - 1);
}

}  // namespace wiretape
