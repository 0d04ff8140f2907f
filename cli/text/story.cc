#include "cli/text/story.h"

#include "cli/text/record_text.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"

namespace wiretape::cli {

std::vector<Value> StorySteps(EntityId entity, const Record& record, const Message* message,
                              std::span<const NodeDecision> decisions) {
  std::vector<Value> steps;
  const auto add = [&](std::string_view name, std::string_view node, Value epoch, Value effect,
                       std::string_view reason) {
    steps.push_back(Value::Object({{"record", record.number},
                                   {"time_ns", Value::Wide(record.time_ns)},
                                   {"from", record.from().Label()},
                                   {"to", record.to().Label()},
                                   {"message", name.empty() ? Value() : Value(name)},
                                   {"node", node},
                                   {"epoch", std::move(epoch)},
                                   {"effect", std::move(effect)},
                                   {"reason", reason}}));
  };
  for (const auto& [node, decision] : decisions) {
    if (decision.entity == entity)
      add(decision.message, node, EpochValue(decision.epoch), Name(decision.effect),
          decision.reason);
  }
  if (steps.empty() && message != nullptr && message->Names(entity)) {
    add(message->name(), record.to().Label(), {}, {},
        message->decoded() ? "it changes no state that is kept" : "it could not be decoded");
  }
  return steps;
}

std::string StoryLine(const Record& record, const Value& step) {
  std::string what = step["message"].is_null() ? "(link ends), at " + Printable(step["node"].text())
                                               : step["message"].text();
  if (!step["entity"].is_null()) what += " of " + step["entity"].text();
  if (const Value& epoch = step["epoch"]; !epoch.is_null())
    what += " epoch " + (epoch.is_string() ? epoch.text() : std::to_string(epoch.integer()));
  const std::string& reason = step["reason"].text();
  if (step["effect"].is_null())
    return fmt::format("{} {}: {}\n", RecordHeading(record), what, reason);
  return fmt::format("{} {}: {}{}\n", RecordHeading(record), what, step["effect"].text(),
                     reason.empty() ? "" : " (" + reason + ")");
}

}  // namespace wiretape::cli
