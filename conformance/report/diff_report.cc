#include "conformance/report/diff_report.h"

#include <algorithm>
#include <vector>

#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/summary.h"

namespace wiretape {
namespace {

using diff::Change;

constexpr std::array<std::string_view, 2> kSideNames = {"A", "B"};
constexpr std::array<std::string_view, 2> kSideKeys = {"a", "b"};
constexpr size_t kMostGroupsShown = 20;

const Identity* IdentityAt(const EntityRuns& runs, const diff::Cause& cause,
                           const diff::Sighting& sighting) {
  const auto run = runs.find({cause, sighting});
  return run != runs.end() && run->second.identity ? &*run->second.identity : nullptr;
}

std::string PlaceText(const diff::Sighting& sighting, const std::string& title) {
  std::vector<std::string> about;
  if (!sighting.link.empty()) about.push_back(Printable(sighting.link));
  if (!title.empty()) about.push_back(title);
  std::string place = sighting.is_present ? "throughout" : "at the start";
  if (sighting.record)
    place = fmt::format("{}record {}", sighting.is_present ? "" : "after ", *sighting.record);
  return about.empty() ? place : fmt::format("{} ({})", place, Join(about));
}

std::string GroupText(const ComparedInputs& inputs, const diff::Group& group, Palette palette) {
  std::string text = palette.Paint(group.cause.is_doubtful ? Tone::kDoubt : Tone::kBad,
                                   CauseInWords(group.cause, inputs.are_final_states));
  if (group.count > 1) text += fmt::format(", {} times", group.count);
  if (group.cause.is_doubtful) text += " (in doubt, because of a loss or a missing layout)";
  text += "\n";
  for (const auto& [position, example] : group.examples) {
    for (const int side : {0, 1}) {
      const diff::Sighting& sighting = example.sides[side];
      text += fmt::format("  {}  {}: {}\n", kSideNames[side],
                          PlaceText(sighting, inputs.TitleOf(side, group.cause, sighting)),
                          inputs.InWords(side, group.cause, example));
    }
    if (example.is_reference) text += "     these ids do not stand for the same thing\n";
  }
  for (const int side : {0, 1}) {
    const diff::Sighting& first = group.examples.begin()->second.sides[side];
    if (first.is_present && first.record)
      text += fmt::format("  {} --records {}\n", inputs.dump_commands[side], *first.record);
  }
  return text;
}

std::string VerdictText(const ComparedInputs& inputs, Palette palette) {
  constexpr std::array kTones = {Tone::kGood, Tone::kDoubt, Tone::kBad};  // By verdict.
  const diff::Comparison& result = inputs.result;
  const diff::Differences& differences = result.differences;
  std::string text = fmt::format(
      "{} (A) and {} (B): {}: {}", inputs.names[0], inputs.names[1],
      palette.Paint(kTones[static_cast<size_t>(result.verdict())], Name(result.verdict())),
      Count(differences.certain(), "difference"));
  if (differences.doubtful() > 0) text += fmt::format(", and {} in doubt,", differences.doubtful());
  text += fmt::format(" in {} and {} {}\n", result.compared[0], result.compared[1],
                      inputs.are_final_states ? "final states of entities" : "messages");
  for (const int side : {0, 1}) {
    for (const std::string& what : result.not_compared[side])
      text += fmt::format("  not compared in {}: {}\n", kSideNames[side], what);
  }
  return text;
}

Value SightingJson(const diff::Sighting& sighting, const Identity* identity) {
  Value json = Value::Object({{"present", sighting.is_present},
                              {"record", sighting.record},
                              {"link", sighting.link.empty() ? Value() : sighting.link},
                              {"entity", sighting.entity.empty() ? Value() : sighting.entity}});
  if (sighting.value) json.Add("value", *sighting.value);
  AddNames(identity, json);
  return json;
}

Value GroupJson(const ComparedInputs& inputs, const diff::Group& group) {
  const diff::Cause& cause = group.cause;
  Value examples = Value::Array();
  for (const auto& [position, example] : group.examples) {
    Value& json = examples.Push(Value::Object());
    if (!example.field.empty()) json.Add("field", example.field);
    for (const int side : {0, 1}) {
      const diff::Sighting& sighting = example.sides[side];
      json.Add(kSideKeys[side],
               SightingJson(sighting, IdentityAt(inputs.runs[side], cause, sighting)));
    }
  }
  return Value::Object({{"change", Name(cause.change)},
                        {"title", CauseInWords(cause, inputs.are_final_states)},
                        {"message", cause.message},
                        {"field", cause.change == Change::kField ? cause.detail : Value()},
                        {"doubtful", cause.is_doubtful},
                        {"count", group.count},
                        {"examples", examples}});
}

}  // namespace

std::string CauseInWords(const diff::Cause& cause, bool are_final_states) {
  const std::string_view sort = diff::Name(cause.change);
  const std::string_view missing_or_extra = sort.substr(0, sort.find('-'));
  std::string title;
  switch (cause.change) {
    case Change::kMissingLink:
    case Change::kExtraLink:
      title = fmt::format("{} {}: {}, {}", missing_or_extra, are_final_states ? "node" : "link",
                          cause.message, cause.detail);
      break;
    case Change::kMissingEntity:
    case Change::kExtraEntity:
      title = fmt::format("{} entity: {}{}{}", missing_or_extra, cause.message,
                          cause.detail.empty() ? "" : " with ", cause.detail);
      break;
    case Change::kMissingMessage:
    case Change::kExtraMessage:
      title = fmt::format("{} message: {}", missing_or_extra, cause.message);
      break;
    case Change::kField:
      title = fmt::format("field differs: {}.{}", cause.message, cause.detail);
      break;
  }
  return Printable(title);
}

std::string ComparedInputs::InWords(int side, const diff::Cause& cause,
                                    const diff::Example& example) const {
  const diff::Sighting& sighting = example.sides[side];
  if (!sighting.is_present) return "nothing";
  if (example.field.empty()) {
    const std::string summary = Summarize(*sighting.value);
    return summary.empty() ? "the message" : summary;
  }
  // A summary would round away a small difference.
  const std::string value = sighting.value ? Brief(*sighting.value) : "absent";
  const auto run = runs[side].find({cause, sighting});
  if (run == runs[side].end() || run->second.property.empty())
    return Printable(fmt::format("{} is {}", example.field, value));
  return Printable(fmt::format("{} ({}) is {}", example.field, run->second.property, value));
}

std::string ComparedInputs::TitleOf(int side, const diff::Cause& cause,
                                    const diff::Sighting& sighting) const {
  if (sighting.entity.empty()) return "";
  return wiretape::TitleOf(IdentityAt(runs[side], cause, sighting), sighting.entity);
}

Status AddRuns(const ProtocolList& protocols, std::array<Reopen, 2> recordings, Reach reach,
               ComparedInputs& inputs) {
  const diff::Differences& differences = inputs.result.differences;
  std::vector<diff::Group> groups = differences.Groups();
  groups.resize(std::min(groups.size(), kMostGroupsWithRuns));
  for (const int side : {0, 1}) {
    EntityRuns& runs = inputs.runs[side];
    for (const auto& [cause, example] : differences.divergences())
      runs.try_emplace({cause, example.sides[side]});
    for (const diff::Group& group : groups) {
      for (const auto& [position, example] : group.examples)
        runs.try_emplace({group.cause, example.sides[side]});
    }
    if (runs.empty()) continue;
    if (Status filled = FillRuns(protocols, recordings[side], reach, runs); !filled) return filled;
  }
  return {};
}

std::string DiffText(const ComparedInputs& inputs, Palette palette) {
  const std::vector<diff::Group> groups = inputs.result.differences.Groups();
  std::string text;
  uint64_t not_shown = inputs.result.differences.unlisted();
  for (size_t i = 0; i < groups.size(); ++i) {
    if (i < kMostGroupsShown) {
      text += GroupText(inputs, groups[i], palette) + "\n";
    } else {
      not_shown += groups[i].count;
    }
  }
  if (not_shown > 0) text += fmt::format("and {} more; --json lists more groups\n\n", not_shown);
  return text + VerdictText(inputs, palette);
}

Value DiffJson(const ComparedInputs& inputs) {
  const diff::Comparison& result = inputs.result;
  Value groups = Value::Array();
  for (const diff::Group& group : result.differences.Groups())
    groups.Push(GroupJson(inputs, group));
  Value json = Value::Object({{"verdict", Name(result.verdict())},
                              {"certain", result.differences.certain()},
                              {"doubtful", result.differences.doubtful()},
                              {"differences", groups},
                              {"unlisted", result.differences.unlisted()}});
  for (const int side : {0, 1}) {
    json.Add(kSideKeys[side],
             Value::Object({{"input", inputs.names[side]},
                            {"compared", result.compared[side]},
                            {"not_compared", Value::ArrayOf(result.not_compared[side])}}));
  }
  return json;
}

JunitSuite DiffJunit(const ComparedInputs& inputs) {
  using Shown = JunitCase::Status;
  JunitSuite suite{fmt::format("{} against {}", inputs.names[1], inputs.names[0])};
  for (const diff::Group& group : inputs.result.differences.Groups()) {
    const bool is_doubtful = group.cause.is_doubtful;
    suite.cases.push_back({.name = CauseInWords(group.cause, inputs.are_final_states) +
                                   (is_doubtful ? ", in doubt" : ""),
                           .status = is_doubtful ? Shown::kError : Shown::kFailed,
                           .message = Count(group.count, "difference"),
                           .details = GroupText(inputs, group, Palette())});
  }
  const diff::Verdict verdict = inputs.result.verdict();
  JunitCase& last = suite.cases.emplace_back(JunitCase{.name = "verdict",
                                                       .message = std::string(Name(verdict)),
                                                       .details = VerdictText(inputs, Palette())});
  if (verdict == diff::Verdict::kDifferent) last.status = Shown::kFailed;
  if (verdict == diff::Verdict::kInconclusive) last.status = Shown::kError;
  return suite;
}

}  // namespace wiretape
