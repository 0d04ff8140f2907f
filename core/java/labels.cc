#include "core/java/labels.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/minecraft/entity_fields.h"
#include "core/minecraft/flag_names.h"
#include "core/value/json.h"

namespace wiretape::java {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

// One packet does not tell the entity's kind, so only the indices that all kinds share get a name.
constexpr auto kSharedIndices =
    std::to_array<std::string_view>({"flags", "air", "custom_name", "name_visible", "silent",
                                     "no_gravity", "pose", "ticks_frozen"});

// The type by which each is known, since the early versions have other things at some of them.
constexpr auto kSharedTypes = std::to_array<std::string_view>(
    {"byte", "int", "optional_component", "boolean", "boolean", "boolean", "pose", "int"});

constexpr auto kFlags = std::to_array<std::string_view>(
    {"burning", "crouching", "", "sprinting", "swimming", "invisible", "glowing", "gliding"});

constexpr auto kPoses = std::to_array<std::string_view>(
    {"standing", "gliding", "sleeping", "swimming", "spin_attack", "crouching", "long_jump",
     "dying", "croaking", "tongue", "sitting", "roaring", "sniffing", "emerging", "digging",
     "sliding", "shooting", "inhaling"});

// The messages whose point is one text component, and the field that has it.
constexpr auto kTextFields = std::to_array<Pair>(
    {{"disconnect", "reason"}, {"kick_disconnect", "reason"}, {"system_chat", "content"}});

std::string LabelOf(const minecraft::MetadataEntry& entry) {
  if (entry.type == "pose" && static_cast<uint64_t>(entry.value.integer()) < kPoses.size())
    return fmt::format("pose:{}", kPoses[entry.value.integer()]);
  if (entry.index >= std::ssize(kSharedIndices)) return "";
  const bool is_old_air = entry.index == 1 && entry.type == "short";
  if (entry.type != kSharedTypes[entry.index] && !is_old_air) return "";
  if (entry.index == 0)
    return "flags:" + minecraft::FlagNames(entry.value.integer() & 0xff, kFlags);
  return std::string(kSharedIndices[entry.index]);
}

// NBT as the JSON that means the same.
Value AsJson(std::string_view type, const Value& payload) {
  if (type == "compound") {
    Value members = Value::Object();
    for (const Value& tag : payload.items())
      members.Add(tag["name"].text(), AsJson(tag["type"].text(), tag["value"]));
    return members;
  }
  if (type != "list") return payload;
  Value items = Value::Array();
  for (const Value& item : payload["items"].items())
    items.Push(AsJson(payload["element"].text(), item));
  return items;
}

std::string WordsOf(const Value& component) {
  if (component.is_null() || component.is_string()) return component.text();
  std::string words;
  if (component.is_array()) {
    for (const Value& part : component.items()) words += WordsOf(part);
    return words;
  }
  if (!component.is_object()) return ToJson(component);

  // In NBT, a list of mixed types wraps each item in a compound, under the empty name.
  for (const std::string_view key : {"", "text", "translate", "keybind"})
    words += WordsOf(component[key]);
  std::vector<std::string> arguments;
  for (const Value& argument : component["with"].items()) arguments.push_back(WordsOf(argument));
  if (!arguments.empty()) words += " [" + Join(arguments) + "]";
  return words + WordsOf(component["extra"]);
}

}  // namespace

std::string PlainText(const Value& component) {
  if (!component.is_string()) return WordsOf(AsJson(component["type"].text(), component["value"]));
  return WordsOf(ParseJson(component.text()).value_or(component));
}

schema::Labeller LabellerFor(std::string_view name, schema::Binder& fields) {
  if (name == "MetadataEntry") {
    return [entry = minecraft::MetadataEntryFields(fields)](const schema::Node& node,
                                                            const schema::Slot& slot) {
      return minecraft::LabelValue(LabelOf(entry.Read({node, slot})));
    };
  }
  const auto row = std::ranges::find(kTextFields, name, &Pair::first);
  if (row == kTextFields.end()) return {};
  return [field = fields.Optional(row->second, schema::Wanted::kAnything)](
             const schema::Node& node, const schema::Slot& slot) {
    const std::optional<schema::View> component = schema::View(node, slot)[field];
    const std::string words = component ? PlainText(component->Show()) : "";
    return minecraft::LabelValue(words.empty() ? "" : "\"" + Printable(words) + "\"");
  };
}

}  // namespace wiretape::java
