#include "cli/text/node_states.h"

#include <utility>

#include "core/base/text.h"
#include "core/names/message_text.h"
#include "core/value/json.h"

namespace wiretape::cli {
namespace {

constexpr size_t kMostEntitiesShown = 20;

std::string EntityInWords(Directory& directory, const Link& link, const Value& entity) {
  return FieldsInWords(entity, ExplainState(directory, link, entity));
}

}  // namespace

std::string PrintStatesAsText(const Replayer& replayer, Directory& directory,
                              std::optional<NodeEntityFilter> is_shown, Printer print) {
  std::string lines;
  size_t shown = 0;
  const auto add = [&](const Link& link, const Value& entity) {
    const bool is_wanted = is_shown ? (*is_shown)(link, entity) : shown < kMostEntitiesShown;
    if (!is_wanted) return false;
    lines += fmt::format("  {}\n", EntityInWords(directory, link, entity));
    ++shown;
    return false;
  };
  return replayer.Report(add, [&](const NodeReport& node) {
    const size_t count = is_shown ? shown : node.entity_count;
    if (count > 0 || !is_shown) {
      print(fmt::format("{} holds {} {}\n{}", Printable(node.label), count,
                        count == 1 ? "entity" : "entities", lines));
    }
    if (count > shown) print(fmt::format("  and {} more; --json has them all\n", count - shown));
    lines.clear();
    shown = 0;
  });
}

std::string PrintStatesAsJson(const Replayer& replayer, Directory& directory,
                              std::optional<NodeEntityFilter> is_shown, Printer print) {
  std::string entities;
  const auto add = [&](const Link& link, const Value& entity) {
    if (is_shown && !(*is_shown)(link, entity)) return false;
    Value named = entity;
    AddNamesToState(directory, link, named);
    entities.append(entities.empty() ? "" : ",").append(ToJson(named));
    return false;
  };
  std::string_view separator;
  return replayer.Report(add, [&](const NodeReport& node) {
    print(fmt::format("{}{}:", separator, ToJson(node.label)));
    print(ReportWith(node.kept, std::exchange(entities, "")));
    separator = ",";
  });
}

}  // namespace wiretape::cli
