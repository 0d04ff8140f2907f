#include "replayer/scripted_replay.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "core/value/difference.h"

namespace wiretape {

ScriptedReplay::ScriptedReplay(const Protocol& protocol, int version,
                               Replayer::StateFactory make_state)
    : protocols_({protocol}),
      script_(protocols_, {.protocol = std::string(protocol.name()), .version = version}),
      replayer_(protocols_, std::move(make_state)) {}

std::string ScriptedReplay::Send(std::string_view from, std::string_view to,
                                 std::string_view message, std::string_view fields,
                                 std::string_view more) {
  script_.Send(from, to, message, fields, more);
  return ApplyNewRecords();
}

std::string ScriptedReplay::Event(std::string_view from, std::string_view to,
                                  std::string_view event) {
  script_.Event(from, to, event);
  return ApplyNewRecords();
}

std::string ScriptedReplay::Line(std::string_view line) {
  script_.Line(line);
  return ApplyNewRecords();
}

std::string ScriptedReplay::ApplyNewRecords() {
  std::vector<std::string> words;
  for (const OwnedRecord& record : std::span(script_.records()).subspan(applied_)) {
    for (const auto& [node, decision] : replayer_.Apply(record.view())) {
      std::string text(Name(decision.effect));
      if (decision.entity)
        text = fmt::format("{} {}", static_cast<int64_t>(*decision.entity), text);
      if (!decision.reason.empty()) text = fmt::format("{}: {}", text, decision.reason);
      words.push_back(std::move(text));
    }
  }
  applied_ = script_.records().size();
  return fmt::format("{}", fmt::join(words, "; "));
}

Value ScriptedReplay::Report(std::string_view node) const {
  Value found;
  replayer_.Report([](const Link& /*link*/, const Value& /*entity*/) { return true; },
                   [&](const NodeReport& report) {
                     if (report.label == node) found = report.kept;
                   });
  return found;
}

Value ScriptedReplay::Entity(std::string_view node, int64_t id) const {
  const Value report = Report(node);
  for (const Value& entity : report["entities"].items()) {
    if (entity["id"].text() == std::to_string(id)) return entity;
  }
  return {};
}

std::string ScriptedReplay::Ids(std::string_view node) const {
  const Value report = Report(node);
  std::vector<std::string> ids;
  for (const Value& entity : report["entities"].items()) ids.push_back(entity["id"].text());
  return fmt::format("{}", fmt::join(ids, " "));
}

testing::AssertionResult Holds(const Value& actual, std::string_view expected) {
  const auto difference = FirstDifference(QuotedJson(expected), actual, Members::kExpected);
  if (!difference) return testing::AssertionSuccess();
  return testing::AssertionFailure() << difference->ToString();
}

}  // namespace wiretape
