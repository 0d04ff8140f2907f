#include "conformance/nebula/suite/suite_part.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <string>

#include "conformance/suite/generator.h"
#include "core/nebula/codec.h"
#include "core/nebula/entity_epoch.h"
#include "core/nebula/messages.h"
#include "core/value/json.h"
#include "replayer/testee/compare.h"

namespace wiretape::nebula {
namespace {

constexpr GeneratorHints kHints{.nested_message = "18"};  // Goodbye, the shortest.

// "Upstream" is Nebula's own implementation.
constexpr Grade kAlteredByUpstream =
    Recommended(OwnResult::kFails, "Nebula does not keep a value that the bytes can hold");
constexpr Grade kRotationRewritten = Recommended(
    OwnResult::kUnknown, "Nebula changes the bytes of some rotations that it passes on");
constexpr Grade kUnconfirmedLayout =
    Recommended(OwnResult::kUnknown, "its layout in this version is unconfirmed");
// The answer is what upstream's reader of that version makes of the bytes.
constexpr Grade kNotPromised =
    Recommended(OwnResult::kPasses, "no peer of that version may send it to this one");

Grade GradeVector(const Value& vector) {
  return vector["name"].text().contains("signalling-nan") ? kAlteredByUpstream : kRequired;
}

// Upstream merges claims of one name, and replaces invalid UTF-8. A reader may also keep them.
Buffer AsAltered(const Value& vector) {
  const std::string& name = vector["name"].text();
  if (!name.contains("duplicate-name") && !name.contains("invalid-utf8")) return {};
  return FromHex(vector["reencoded_hex"].text()).value();
}

// Upstream attaches each item of the list to the upsert that it names, if `fits` that upsert.
void KeepAttached(Value& ownership, std::string_view list, bool (*fits)(const Value& upsert)) {
  if (ownership.Find(list) == nullptr) return;
  const std::span<const Value> upserts = ownership["upserts"].items();
  std::map<int64_t, Value> by_upsert;
  for (const Value& item : ownership[list].items()) {
    const int64_t index = item["entry_index"].integer();
    if (index < std::ssize(upserts) && fits(upserts[index])) by_upsert[index] = item;
  }
  ownership.Set(list, Value::ArrayOf(std::views::values(by_upsert)));
}

// A ContainerOwnership as upstream keeps it: only the flags that it knows, no null in an instance,
// and each placement and pose attached to its upsert.
Value KeptOwnership(Value fields) {
  constexpr int kPlacementFlags = 3;
  fields.Set("flags", fields["flags"].integer() & Ownership::kComplete);
  for (Value& lease : fields.Find("upserts")->items()) {
    lease.Set("flags", lease["flags"].integer() & Lease::kHasBounds);
    if (lease["instance"].is_object() && lease["instance"]["content_resource"].is_null())
      lease.Find("instance")->Set("content_resource", "");
  }
  if (Value* placements = fields.Find("placements")) {
    for (Value& placement : placements->items())
      placement.Set("flags", placement["flags"].integer() & kPlacementFlags);
  }
  KeepAttached(fields, "placements", [](const Value& /*upsert*/) { return true; });
  KeepAttached(fields, "poses", [](const Value& upsert) { return upsert["has_instance"].flag(); });
  return fields;
}

bool IsAlteredByUpstream(Id id, Operation operation, const Value& fields) {
  // Its writer takes version 0 to mean its own.
  if (id == Id::kHello) return operation != Operation::kDecode && fields["version"].integer() == 0;
  if (id == Id::kContainerOwnership) return KeptOwnership(fields) != fields;
  // Its strings cannot hold invalid UTF-8.
  return operation == Operation::kEncode && fields["owner_identity"].is_object();
}

constexpr double kTolerance = 1e-5;

// Upstream keeps only the quaternion that it computes from an entry's rotation, so that alone is
// compared, and only roughly.
void LoosenRotation(Value& entry) {
  constexpr double kLargestPrecisePart = 720;  // Beyond two turns, rounding errors exceed that.
  const Value& sent =
      entry["rotation_euler"].is_null() ? entry["rotation_quaternion"] : entry["rotation_euler"];
  const bool imprecise = std::ranges::any_of(sent.items(), [](const Value& part) {
    return !part.is_number() || std::abs(part.real()) > kLargestPrecisePart;
  });
  entry.Set("local_rotation", Near(entry["local_rotation"], kTolerance));
  if (imprecise) entry.Erase("local_rotation");
  for (const char* key :
       {"rotation_euler", "rotation_packed", "rotation_packed48", "rotation_quaternion"})
    entry.Erase(key);
}

// The same for a marker or a far pose, whose distances are computed too.
void LoosenMarker(Value& marker) {
  for (const char* key : {"rotation", "forward", "dx", "dy", "dz", "age"}) {
    if (marker.Find(key) != nullptr) marker.Set(key, Near(marker[key], kTolerance));
  }
  marker.Erase("rotation_packed");
  marker.Erase("facing");
}

// Returns whether the message has a rotation.
bool LoosenRotations(Id id, Value& fields) {
  Value* items = fields.Find(id == Id::kFarPoses ? "poses" : "entries");
  if (items == nullptr) return false;
  bool rotates = false;
  for (Value& item : items->items()) {
    if (IsStateBatch(id)) {
      if ((item["fields"].integer() & StateEntry::kRotation) != 0) rotates = true;
      LoosenRotation(item);
    } else {
      if (item.Find("rotation") != nullptr) rotates = true;
      LoosenMarker(item);
    }
  }
  return rotates;
}

bool HasUnconfirmedLayout(Id id, int version, const Value& fields) {
  // The transfers of 18 and 22 come from release notes alone, and 19 had two layouts.
  if (id == Id::kAuthorityTransfer) return version <= 19 || version == 22;
  if (id == Id::kInstancePrepare || id == Id::kInstanceReady) return !fields["held"].is_null();
  const auto has_instance = [](const Value& lease) { return lease["has_instance"].flag(); };
  return version < kWithInstancePoses &&
         std::ranges::any_of(fields["upserts"].items(), has_instance);
}

Grade GradeCase(const Inspection& message, Context context, Operation operation, Value& fields) {
  const auto id = static_cast<Id>(message.type->id);
  const bool is_valid = message.outcome != Outcome::kMalformed;
  if (is_valid && IsAlteredByUpstream(id, operation, message.fields)) return kAlteredByUpstream;
  const bool is_unconfirmed = HasUnconfirmedLayout(id, context.version, message.fields);
  if (fields["held"].is_null()) fields.Erase("held");
  // Writing a rotation from the quaternion that it keeps changes some of them.
  const bool rotates = LoosenRotations(id, fields);
  if (rotates && operation != Operation::kDecode) return kRotationRewritten;
  return is_unconfirmed ? kUnconfirmedLayout : kRequired;
}

// An optional section at the end of a message: the version that added it, and fields that make a
// writer send it. The tables are in wire order, which is also the order of versions.
struct Section {
  std::string_view name;
  int since;
  std::string_view content;
};

constexpr auto kSpawnSections = std::to_array<Section>({
    {"audience", kWithAudiences, "{'audience_generation':7,'audience':'0102000000'}"},
    {"maps", kWithMaps, "{'maps':'010006000000010100000000'}"},
    {"claims", kWithClaims, "{'owner_claims':[['role','pilot']]}"},
    {"driver", kWithDrivers, "{'driver_client_id':'81985529216486895'}"},
});

constexpr auto kTransferSections = std::to_array<Section>({
    {"crossing", kWithCrossing, "{'crossing':true}"},
    {"orphan", kWithCrossing, "{'session_orphan':1,'session_reclaim_remaining':12.5}"},
    {"extent", kWithMaps,
     "{'carries_extent':true,'extent_source':2,'extent_center':[1,2,3],'extent_size':[4,5,6]}"},
    {"interval", kWithDormancy, "{'update_interval':4}"},
    {"dormancy", kWithDormancy, "{'dormancy':3,'sleep_when_unobserved':2.5}"},
});

// The fields that every version has.
constexpr std::string_view kSpawnCore = R"({
  "net_id": "281474976710663",
  "prefab_id": 3,
  "epoch": 5,
  "owner_worker_index": 2,
  "container": {"kind": "static", "index": 1},
  "local_position": [1, 2, 3],
  "local_rotation": [0, 0, 0, 1],
  "local_scale": [4, 5, 6],
  "velocity": [7, 8, 9],
  "vars": "0a0b",
  "cost_weight": 2
})";

constexpr std::string_view kTransferCore = R"({
  "new_epoch": 5,
  "handover_state": "00",
  "ghost_workers": ["w1"],
  "session_generation": 9,
  "session_gateway": "g#1"
})";

struct NamedMessage {
  std::string name;
  Buffer bytes;
};

// The message as `writer` sends it, with those sections whose bits are set in `chosen`.
NamedMessage WithSections(int writer, std::string_view message, Value fields,
                          std::span<const Section> sections, unsigned chosen) {
  std::string name = fmt::format("from-{}/core", writer);
  for (size_t i = 0; i < sections.size(); ++i) {
    if ((chosen >> i & 1) == 0) continue;
    const Value content = JsonLiteral(std::string(sections[i].content));
    for (const std::string& key : content.keys()) fields.Set(key, content[key]);
    name += fmt::format("+{}", sections[i].name);
  }
  const Value content = Value::Object({{"message", message}, {"fields", fields}});
  return {.name = std::move(name), .bytes = GetCodec().EncodeFields({writer}, content).value()};
}

// Every combination of sections that each version writes, read by the version under test.
void AddMatrix(CaseBuilder& builder, std::string_view message, const Value& core,
               std::span<const Section> sections) {
  const MessageType& type = *GetCodec().CatalogFor({builder.version()})->Find(message);
  // Later versions have not changed these messages.
  const int own = std::min(builder.version(), kReferenceVersion);
  const auto add = [&](const std::string& name, ByteView bytes, Grade grade) {
    builder.AddBytes("compat", name, /*from_client=*/false, bytes, grade);
  };
  for (int writer = kOldestVersion; writer <= kReferenceVersion; ++writer) {
    const size_t known = std::ranges::count_if(
        sections, [&](const Section& section) { return section.since <= writer; });
    const unsigned all = (1U << known) - 1;
    const bool promised =
        writer == own || GetCodec().PromisesTolerance(type, writer, builder.version());
    const Grade grade = promised ? kRequired : kNotPromised;
    for (unsigned chosen = 0; chosen <= all; ++chosen) {
      const NamedMessage mix = WithSections(writer, message, core, sections, chosen);
      add(mix.name, mix.bytes, grade);
    }

    // The longest form is also cut at each byte of its sections, and given ever longer tails.
    NamedMessage longest = WithSections(writer, message, core, sections, all);
    if (writer == own) {
      const size_t core_size = WithSections(writer, message, core, sections, 0).bytes.size();
      for (size_t size = core_size; size < longest.bytes.size(); ++size) {
        add(fmt::format("{}/cut-at-{}", longest.name, size), ByteView(longest.bytes).first(size),
            grade);
      }
    }
    for (const size_t more : {1, 2, 10, 40}) {
      Append(longest.bytes, builder.RandomFor(longest.name).Bytes(more));
      add(fmt::format("{}/tail-{}", longest.name, more), longest.bytes,
          writer == own ? grade : kNotPromised);
    }
  }
}

// No reader checks that it has reached the end, so every message must be accepted with more bytes.
void AddTails(CaseBuilder& builder) {
  constexpr size_t kTailBytes = 9;
  const Context context{builder.version()};
  for (const MessageType* type : GetCodec().CatalogFor(context)->types()) {
    if (type->layout == nullptr || !builder.IsInScope(type->name)) continue;
    Random random = builder.RandomFor(type->name);
    const Buffer bytes =
        Generate(GetCodec(), context, *type, kHints, Variation::kRandom, random).value();
    const Value content = Value::Object({{"message", type->name},
                                         {"fields", GetCodec().Inspect(context, bytes).fields},
                                         {"tail", Value::Hex(random.Bytes(kTailBytes))}});
    builder.AddBytes("compat", "unknown-tail", /*from_client=*/false,
                     GetCodec().EncodeFields(context, content).value(), kRequired);
  }
}

// Most generated messages of this type hold something that upstream drops. These do not.
void AddKeptOwnerships(CaseBuilder& builder) {
  constexpr int kCount = 12;
  const Context context{builder.version()};
  const MessageType& type = *GetCodec().CatalogFor(context)->Find("ContainerOwnership");
  if (type.layout == nullptr || !builder.IsInScope(type)) return;
  for (int i = 0; i < kCount; ++i) {
    const std::string name = fmt::format("kept-{}", i);
    Random random = builder.RandomFor(name);
    const Buffer drawn =
        Generate(GetCodec(), context, type, kHints, Variation::kRandom, random).value();
    Value fields = GetCodec().Inspect(context, drawn).fields;
    for (Value& lease : fields.Find("upserts")->items()) {
      if (context.version >= kWithInstancePoses) break;
      lease.Set("has_instance", false);
      lease.Erase("instance");
    }
    for (const char* list : {"placements", "poses"}) {
      for (size_t place = 0; place < fields[list].size(); ++place)
        fields.Find(list)->items()[place].Set("entry_index", place);
    }
    const Value content =
        Value::Object({{"message", type.name}, {"fields", KeptOwnership(fields)}});
    builder.AddBytes("generated", name, /*from_client=*/false,
                     GetCodec().EncodeFields(context, content).value(), kRequired);
  }
}

// The messages that changed after 25, as the versions on either side write them. Where a gateway
// rewrites one for each client, no reader is promised another version's.
void AddNeighbours(CaseBuilder& builder) {
  constexpr int kCount = 4;
  const int reader = builder.version();
  for (const int writer : {reader - 1, reader + 1}) {
    if (std::min(writer, reader) < kReferenceVersion || !GetCodec().Knows(writer)) continue;
    for (const MessageType* type : GetCodec().CatalogFor({writer})->types()) {
      const bool has_changed =
          GetCodec().CatalogFor({reader})->Find(type->id) != nullptr &&
          GetCodec().SpellLayout({writer}, *type) != GetCodec().SpellLayout({reader}, *type);
      if (!has_changed || !builder.IsInScope(*type)) continue;
      const bool promised = GetCodec().PromisesTolerance(*type, writer, reader);
      for (int i = 0; i < kCount; ++i) {
        const std::string name = fmt::format("from-{}/random-{}", writer, i);
        Random random = builder.RandomFor(fmt::format("{}/{}", type->name, name));
        const Buffer bytes =
            Generate(GetCodec(), {writer}, *type, kHints, Variation::kRandom, random).value();
        builder.AddBytes("compat", name, /*from_client=*/false, bytes,
                         promised ? kRequired : kNotPromised);
      }
    }
  }
}

void AddCases(CaseBuilder& builder) {
  const Value spawn = ParseJson(kSpawnCore).value();
  Value transfer = ParseJson(kTransferCore).value();
  transfer.Add("entity", spawn);
  if (builder.IsInScope("EntitySpawn")) AddMatrix(builder, "EntitySpawn", spawn, kSpawnSections);
  if (builder.IsInScope("AuthorityTransfer"))
    AddMatrix(builder, "AuthorityTransfer", transfer, kTransferSections);
  AddNeighbours(builder);
  AddEdgeCases(builder, spawn, transfer);
  AddKeptOwnerships(builder);
  AddTails(builder);
  AddStateCases(builder);
  AddMarkerCases(builder);
}

}  // namespace

constinit const SuitePart kSuitePart = {.grade = GradeCase,
                                        .grade_vector = GradeVector,
                                        .as_altered = AsAltered,
                                        .add_cases = AddCases,
                                        .always_lends_reference_vectors = true,
                                        .hints = kHints};

}  // namespace wiretape::nebula
