#include "conformance/nebula/suite/suite_part.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <string>

#include "conformance/suite/generator.h"
#include "core/nebula/codec.h"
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

// A ContainerOwnership as upstream keeps it: only the flags that it knows, and each placement
// attached to its upsert.
Value KeptOwnership(Value fields) {
  constexpr int kPlacementFlags = 3;
  fields.Set("flags", fields["flags"].integer() & Ownership::kComplete);
  for (Value& lease : fields.Find("upserts")->items())
    lease.Set("flags", lease["flags"].integer() & Lease::kHasBounds);
  if (fields.Find("placements") == nullptr) return fields;

  std::map<int64_t, Value> by_upsert;
  for (Value placement : fields["placements"].items()) {
    placement.Set("flags", placement["flags"].integer() & kPlacementFlags);
    const int64_t index = placement["entry_index"].integer();
    if (index < std::ssize(fields["upserts"])) by_upsert[index] = placement;
  }
  fields.Set("placements", Value::ArrayOf(std::views::values(by_upsert)));
  return fields;
}

bool IsAlteredByUpstream(Id id, Operation operation, const Value& fields) {
  // Its writer takes version 0 to mean its own.
  if (id == Id::kHello) return operation != Operation::kDecode && fields["version"].integer() == 0;
  if (id == Id::kContainerOwnership) return KeptOwnership(fields) != fields;
  // Its strings cannot hold invalid UTF-8.
  return operation == Operation::kEncode && fields["owner_identity"].is_object();
}

// Upstream keeps only the quaternion that it computes from an entry's rotation, so that alone is
// compared, and only roughly.
void LoosenRotation(Value& entry) {
  constexpr double kTolerance = 1e-5;
  constexpr double kLargestPrecisePart = 720;  // Beyond two turns, rounding errors exceed that.
  const Value& sent =
      entry["rotation_euler"].is_null() ? entry["rotation_quaternion"] : entry["rotation_euler"];
  const bool imprecise = std::ranges::any_of(sent.items(), [](const Value& part) {
    return !part.is_number() || std::abs(part.real()) > kLargestPrecisePart;
  });
  entry.Set("local_rotation", Near(entry["local_rotation"], kTolerance));
  if (imprecise) entry.Erase("local_rotation");
  for (const char* key : {"rotation_euler", "rotation_packed", "rotation_quaternion"})
    entry.Erase(key);
}

bool HasUnconfirmedLayout(const Inspection& message, int version) {
  // The transfers of 18 and 22 come from release notes alone, and 19 had two layouts.
  const bool is_transfer = static_cast<Id>(message.type->id) == Id::kAuthorityTransfer;
  return is_transfer && (version <= 19 || version == 22);
}

Grade GradeCase(const Inspection& message, Context context, Operation operation, Value& fields) {
  const bool is_valid = message.outcome != Outcome::kMalformed;
  if (is_valid && IsAlteredByUpstream(static_cast<Id>(message.type->id), operation, message.fields))
    return kAlteredByUpstream;
  // A container lease's instance record is unconfirmed too.
  const bool has_instance = std::ranges::any_of(
      fields["upserts"].items(), [](const Value& lease) { return lease["has_instance"].flag(); });
  bool rotates = false;
  if (Value* entries = fields.Find("entries")) {
    for (Value& entry : entries->items()) {
      if ((entry["fields"].integer() & StateEntry::kRotation) != 0) rotates = true;
      LoosenRotation(entry);
    }
  }
  // Writing a rotation from that quaternion changes some of them.
  if (rotates && operation != Operation::kDecode) return kRotationRewritten;
  return HasUnconfirmedLayout(message, context.version) || has_instance ? kUnconfirmedLayout
                                                                        : kRequired;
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
      lease.Set("has_instance", false);
      lease.Erase("instance");
    }
    if (Value* placements = fields.Find("placements")) {
      for (size_t place = 0; place < placements->size(); ++place)
        placements->items()[place].Set("entry_index", place);
    }
    const Value content =
        Value::Object({{"message", type.name}, {"fields", KeptOwnership(fields)}});
    builder.AddBytes("generated", name, /*from_client=*/false,
                     GetCodec().EncodeFields(context, content).value(), kRequired);
  }
}

void AddCases(CaseBuilder& builder) {
  const Value spawn = ParseJson(kSpawnCore).value();
  Value transfer = ParseJson(kTransferCore).value();
  transfer.Add("entity", spawn);
  if (builder.IsInScope("EntitySpawn")) AddMatrix(builder, "EntitySpawn", spawn, kSpawnSections);
  if (builder.IsInScope("AuthorityTransfer"))
    AddMatrix(builder, "AuthorityTransfer", transfer, kTransferSections);
  AddEdgeCases(builder, spawn, transfer);
  AddKeptOwnerships(builder);
  AddTails(builder);
  AddStateCases(builder);
}

}  // namespace

constinit const SuitePart kSuitePart = {.grade = GradeCase,
                                        .grade_vector = GradeVector,
                                        .as_altered = AsAltered,
                                        .add_cases = AddCases,
                                        .hints = kHints};

}  // namespace wiretape::nebula
