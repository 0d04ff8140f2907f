#include "core/java/plain_text.h"

#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape::java {
namespace {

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
  for (const std::string_view key : {"", "text", "translate", "keybind", "selector", "nbt"})
    words += WordsOf(component[key]);
  words += WordsOf(component["score"]["objective"]);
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

}  // namespace wiretape::java
