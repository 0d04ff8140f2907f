#include "conformance/report/page.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/embedded_file.h"

namespace wiretape {

std::span<const EmbeddedFile> PageFiles();

namespace {

std::string_view File(std::string_view name) {
  // In another workspace the paths start differently.
  const auto is_it = [&](const EmbeddedFile& file) { return file.path.ends_with(name); };
  return std::ranges::find_if(PageFiles(), is_it)->text;
}

std::string ScriptOf(Page page) {
  using Names = std::vector<std::string_view>;
  std::string script;
  for (const std::string_view name :
       page == Page::kIncident
           ? Names{"dom.js", "chart.js", "message.js", "timeline.js", "incident.js"}
           : Names{"dom.js", "certificate.js"}) {
    script += File(name);
  }
  return script;
}

// In JSON this character occurs only inside strings.
std::string WithoutTags(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char c : json) c == '<' ? safe += "\\u003c" : safe += c;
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

size_t SizeOnPage(std::string_view json) { return WithoutTags(json).size(); }

}  // namespace wiretape
