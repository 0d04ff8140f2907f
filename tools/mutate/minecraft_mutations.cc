#include <algorithm>

#include "tools/mutate/mutations.h"

namespace wiretape::mutate {
namespace {

using enum Caught;

// What an edition calls the packets and fields that the mutations change.
struct Names {
  std::string_view spawn;
  std::string_view removal;
  std::string_view metadata;
  std::string_view motion;
  std::string_view entity;   // The field of the last two that says which entity.
  std::string_view entries;  // The list in the metadata.
};

Names NamesIn(std::string_view edition) {
  if (edition == "bedrock")
    return {"AddActor", "RemoveActor", "SetActorData", "SetActorMotion", "runtime_id", "data"};
  if (edition == "beta")
    return {"spawn_mob",       "destroy_entity", "entity_metadata",
            "entity_velocity", "entity_id",      "metadata"};
  return {"spawn_entity",    "entity_destroy", "entity_metadata",
          "entity_velocity", "entity_id",      "metadata"};
}

SiteKind ToClient(std::string_view message) { return {message, "server", "client"}; }

// No version has so high an id. In Beta, which has one byte for it, the first byte is unknown too.
bool GetsAnUnlistedId(RecordingEditor& edit) {
  edit.bytes = {0xf4, 0x03};
  return edit.ReplaceBytes();
}

// The first entry that is a byte becomes an int.
auto ChangesAType(std::string_view list) {
  return [=](RecordingEditor& edit) {
    const std::span<Value> entries = edit.fields.Find(list)->items();
    const auto entry = std::ranges::find_if(
        entries, [](const Value& one) { return one["type"].text() == "byte"; });
    if (entry == entries.end()) return false;
    entry->Set("type", "int");
    return edit.Replace();
  };
}

auto RepeatsAnEntry(std::string_view list) {
  return [=](RecordingEditor& edit) {
    Value& entries = *edit.fields.Find(list);
    if (entries.size() == 0) return false;
    entries.Push(entries.items()[0]);
    return edit.Replace();
  };
}

}  // namespace

std::vector<Mutation> MinecraftMutations(std::string_view edition) {
  constexpr int kAbsentEntity = 987'654;
  const Names names = NamesIn(edition);
  return {
      {"a spawn is never sent", ToClient(names.spawn), kNot, Drop},
      {"a spawn is sent twice", ToClient(names.spawn), kAsWarning, Repeat},
      {"a spawn is cut short", ToClient(names.spawn), kAsError, CutShort},
      {"a spawn has a byte too many", ToClient(names.spawn), kAsError, AppendByte},
      {"a velocity is for an unknown entity", ToClient(names.motion), kAsWarning,
       Sets(names.entity, kAbsentEntity)},
      {"a packet has an unlisted id", ToClient(names.motion), kAsWarning, GetsAnUnlistedId},
      {"a metadata entry changes its type", ToClient(names.metadata), kNot,
       ChangesAType(names.entries)},
      {"a metadata entry is repeated", ToClient(names.metadata), kNot,
       RepeatsAnEntry(names.entries)},
      {"a removal is never sent", ToClient(names.removal), kNot, Drop},
      {"a velocity is never sent", ToClient(names.motion), kNot, Drop},
  };
}

}  // namespace wiretape::mutate
