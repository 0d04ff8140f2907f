#include "conformance/report/page.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/base/embedded_file.h"

namespace wiretape {

// The build generates this from the files of page/.
std::span<const EmbeddedFile> PageFiles();

namespace {

std::string_view File(std::string_view name) {
  // In another workspace the paths start differently.
  const std::string ending = std::string("/").append(name);
  const auto is_it = [&](const EmbeddedFile& file) { return file.path.ends_with(ending); };
  return std::ranges::find_if(PageFiles(), is_it)->text;
}

std::vector<std::string_view> ScriptsOf(Page page) {
  switch (page) {
    case Page::kIncident:
      return {"dom.js",   "message.js",  "losses.js",   "chart.js",    "steps.js",
              "lanes.js", "timeline.js", "entities.js", "findings.js", "incident.js"};
    case Page::kCertificate:
      return {"dom.js", "outcomes.js", "certificate.js"};
    case Page::kDiff:
      return {"dom.js", "message.js", "runs.js", "diff.js"};
  }
  std::unreachable();
}

std::vector<std::string_view> StylesOf(Page page) {
  switch (page) {
    case Page::kIncident:
      return {"page.css", "message.css", "incident.css"};
    case Page::kCertificate:
      return {"page.css", "certificate.css"};
    case Page::kDiff:
      return {"page.css", "message.css", "diff.css"};
  }
  std::unreachable();
}

std::string Joined(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) text += File(name);
  return text;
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
  fill("/* script */", Joined(ScriptsOf(page)));
  fill("/* data */", WithoutTags(json));
  fill("/* style */", Joined(StylesOf(page)));
  return html;
}

size_t SizeOnPage(std::string_view json) {
  const size_t escapes = std::ranges::count(json, '<');
  return json.size() + escapes * (kEscapedLessThan.size() - 1);
}

}  // namespace wiretape
