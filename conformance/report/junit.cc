#include "conformance/report/junit.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace wiretape {
namespace {

using Status = JunitCase::Status;

std::string EscapedCharacter(char c) {
  if (c == '&') return "&amp;";
  if (c == '<') return "&lt;";
  if (c == '>') return "&gt;";
  if (c == '"') return "&quot;";
  return {c};
}

// Line by line, because Printable would spell out the newlines too.
std::string Escaped(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, '\n')) {
    std::string& escaped = lines.emplace_back();
    for (const char c : Printable(line)) escaped += EscapedCharacter(c);
  }
  return Join(lines, "\n");
}

std::string Body(const JunitCase& test) {
  if (test.status == Status::kPassed) {
    return test.details.empty() ? ""
                                : fmt::format("<system-out>{}</system-out>", Escaped(test.details));
  }
  std::string_view tag = "skipped";
  if (test.status == Status::kFailed) tag = "failure";
  if (test.status == Status::kError) tag = "error";
  return fmt::format("<{0} message=\"{1}\">{2}</{0}>", tag, Escaped(test.message),
                     Escaped(test.details));
}

}  // namespace

std::string ToJunitXml(std::span<const JunitSuite> suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const JunitSuite& suite : suites) {
    const auto count = [&](Status status) {
      return std::ranges::count(suite.cases, status, &JunitCase::status);
    };
    xml += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        Escaped(suite.name), suite.cases.size(), count(Status::kFailed), count(Status::kError),
        count(Status::kSkipped));
    for (const JunitCase& test : suite.cases) {
      xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                         Escaped(suite.name), Escaped(test.name), Body(test));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace wiretape
