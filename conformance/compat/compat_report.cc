#include "conformance/compat/compat_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape::compat {
namespace {

// What is longer is cut short in the text.
constexpr size_t kMostBytesShown = 64;
constexpr size_t kMostLettersShown = 400;

using NamedReading = std::pair<std::string_view, const Reading*>;

std::array<NamedReading, 2> ReadingsIn(const MessageRow& row) {
  return {{{"old reads new", &row.old_reads_new}, {"new reads old", &row.new_reads_old}}};
}

std::string TitleOf(const Comparison& comparison, const ComparedVersions& pair) {
  return fmt::format("{}:{} and {}:{}", comparison.old_name, pair.old_version, comparison.new_name,
                     pair.new_version);
}

std::string LabelOf(const MessageRow& row) {
  return row.direction.empty() ? row.message : row.message + " " + row.direction;
}

std::string InWords(Verdict verdict) {
  std::string words(verdict == Verdict::kNotSent ? "-" : Name(verdict));
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string ContentText(const Value& content) {
  if (content.is_null()) return "nothing";
  std::string text = content["message"].text() + " " + ToJson(content["fields"]);
  if (!content["tail"].is_null())
    text += " and " + Count(content["tail"].text().size() / 2, "unread byte");
  if (text.size() > kMostLettersShown) text = text.substr(0, kMostLettersShown) + "...";
  return Printable(text);
}

std::string WitnessText(const Reading& reading) {
  const ByteView bytes = reading.bytes;
  return fmt::format("  bytes    {}{}\n  written  {}\n  read     {}\n",
                     ToHex(bytes.first(std::min(bytes.size(), kMostBytesShown))),
                     bytes.size() > kMostBytesShown ? "...; --json has all" : "",
                     ContentText(reading.written), ContentText(reading.read));
}

std::string TableText(const ComparedVersions& pair) {
  size_t width = std::string_view("message").size();
  for (const MessageRow& row : pair.rows) width = std::max(width, LabelOf(row).size());
  const auto line = [width](std::string_view label, std::string_view first,
                            std::string_view second) {
    return fmt::format("  {:<{}}  {:<13}  {}\n", label, width, first, second);
  };
  std::string text = line("message", "old reads new", "new reads old");
  for (const MessageRow& row : pair.rows)
    text +=
        line(LabelOf(row), InWords(row.old_reads_new.verdict), InWords(row.new_reads_old.verdict));
  return text;
}

std::string RemarksText(const MessageRow& row, Palette palette) {
  std::string text;
  for (const auto& [who, reading] : ReadingsIn(row)) {
    if (reading->is_break()) {
      text += fmt::format("{}: {}, {}: {}\n{}", palette.Paint(Tone::kBad, "break"), LabelOf(row),
                          who, reading->cause, WitnessText(*reading));
    } else if (reading->verdict == Verdict::kNotCompared) {
      text += fmt::format("not compared: {}, {}: {}\n", LabelOf(row), who, reading->cause);
    }
  }
  for (const auto& [before, after] : row.new_reads_old.renamed)
    text += fmt::format("renamed: {}: {} is now {}\n", LabelOf(row), before, after);
  return text;
}

Value ReadingJson(const Reading& reading) {
  Value json = Value::Object({{"result", Name(reading.verdict)}});
  if (!reading.cause.empty()) json.Add("cause", reading.cause);
  if (reading.is_break()) {
    json.Add("witness", Value::Object({{"hex", Value::Hex(reading.bytes)},
                                       {"written", reading.written},
                                       {"read", reading.read}}));
  }
  if (reading.renamed.empty()) return json;
  Value& renamed = json.Add("renamed", Value::Array());
  for (const auto& [written, read] : reading.renamed)
    renamed.Push(Value::Object({{"written", written}, {"read", read}}));
  return json;
}

JunitCase CaseOf(const MessageRow& row, std::string_view who, const Reading& reading) {
  JunitCase test{.name = fmt::format("{}, {}", LabelOf(row), who), .message = reading.cause};
  if (reading.verdict == Verdict::kNotCompared) test.status = JunitCase::Status::kError;
  if (!reading.is_break()) return test;
  test.status = JunitCase::Status::kFailed;
  test.details = WitnessText(reading);
  return test;
}

}  // namespace

std::string_view OutcomeOf(const Comparison& comparison) {
  if (comparison.CountBreaks() > 0) return "breaking";
  return comparison.pairs.empty() || comparison.CountNotCompared() > 0 ? "inconclusive"
                                                                       : "compatible";
}

std::string CompatText(const Comparison& comparison, Palette palette) {
  std::string text;
  for (const ComparedVersions& pair : comparison.pairs) {
    text += TitleOf(comparison, pair) + "\n" + TableText(pair);
    for (const MessageRow& row : pair.rows) text += RemarksText(row, palette);
    text += "\n";
  }
  for (const std::string& what : comparison.protocol_breaks)
    text += fmt::format("{}: {}\n", palette.Paint(Tone::kBad, "break"), what);
  if (comparison.pairs.empty())
    text += "no version is in both, and no two are promised to read each other\n";
  Tone tone = OutcomeOf(comparison) == "compatible" ? Tone::kGood : Tone::kDoubt;
  if (comparison.CountBreaks() > 0) tone = Tone::kBad;
  return text + fmt::format("{}: {}\n", palette.Paint(tone, OutcomeOf(comparison)),
                            Count(comparison.CountBreaks(), "break"));
}

Value CompatJson(const Comparison& comparison) {
  Value json = Value::Object({{"verdict", OutcomeOf(comparison)},
                              {"old", comparison.old_name},
                              {"new", comparison.new_name},
                              {"breaks", comparison.CountBreaks()},
                              {"protocol_breaks", Value::ArrayOf(comparison.protocol_breaks)}});
  Value& pairs = json.Add("pairs", Value::Array());
  for (const ComparedVersions& pair : comparison.pairs) {
    Value& entry = pairs.Push(
        Value::Object({{"old_version", pair.old_version}, {"new_version", pair.new_version}}));
    Value& messages = entry.Add("messages", Value::Array());
    for (const MessageRow& row : pair.rows) {
      messages.Push(
          Value::Object({{"message", row.message},
                         {"direction", row.direction.empty() ? Value() : Value(row.direction)},
                         {"old_reads_new", ReadingJson(row.old_reads_new)},
                         {"new_reads_old", ReadingJson(row.new_reads_old)}}));
    }
  }
  return json;
}

std::vector<JunitSuite> CompatJunit(const Comparison& comparison) {
  std::vector<JunitSuite> suites;
  suites.reserve(comparison.protocol_breaks.size() + comparison.pairs.size());
  for (const std::string& what : comparison.protocol_breaks)
    suites.push_back({"protocol", {{what, JunitCase::Status::kFailed, what}}});
  if (comparison.pairs.empty())
    suites.push_back(
        {"versions", {{"versions", JunitCase::Status::kError, "nothing was compared"}}});
  for (const ComparedVersions& pair : comparison.pairs) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{TitleOf(comparison, pair)});
    for (const MessageRow& row : pair.rows) {
      for (const auto& [who, reading] : ReadingsIn(row)) {
        if (reading->verdict != Verdict::kNotSent)
          suite.cases.push_back(CaseOf(row, who, *reading));
      }
    }
  }
  return suites;
}

}  // namespace wiretape::compat
