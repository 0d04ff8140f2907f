#include "conformance/nebula/suite/suite_part.h"

#include "conformance/suite/generator.h"
#include "core/nebula/codec.h"
#include "core/nebula/messages.h"
#include "core/value/json.h"
#include "replayer/testee/compare.h"

namespace wiretape::nebula {
namespace {

constexpr GeneratorHints kHints{.nested_message = "18"};  // Goodbye, the shortest.

// Upstream's reader alters these, where ours keeps them.
Level LevelOfVector(const Value& vector) {
  const std::string& name = vector["name"].text();
  const bool altered = name.contains("duplicate-name") || name.contains("invalid-utf8") ||
                       name.contains("signalling-nan");
  return altered ? Level::kRecommended : Level::kRequired;
}

Level GradeCase(const Inspection& message, Context context, Operation operation, Value& fields) {
  const auto id = static_cast<Id>(message.type->id);
  // The layouts of 18 and 22 come from release notes alone, and 19 had two.
  bool unconfirmed =
      id == Id::kAuthorityTransfer && (context.version <= 19 || context.version == 22);
  for (const Value& lease : fields["upserts"].items())
    unconfirmed = unconfirmed || lease["has_instance"].flag();

  // Upstream keeps only the quaternion that it computes, and so changes some rotations.
  bool rotates = false;
  for (Value& entry :
       fields.Find("entries") != nullptr ? fields.Find("entries")->items() : std::span<Value>()) {
    rotates = rotates || (entry["fields"].integer() & StateEntry::kRotation) != 0;
    const Value& wild =
        entry["rotation_euler"].is_null() ? entry["rotation_quaternion"] : entry["rotation_euler"];
    const bool imprecise = std::ranges::any_of(wild.items(), [](const Value& part) {
      return !part.is_number() || std::abs(part.real()) > 720;
    });
    entry.Set("local_rotation", Near(entry["local_rotation"], 1e-5));
    if (imprecise) entry.Erase("local_rotation");
    for (const char* sent : {"rotation_euler", "rotation_packed", "rotation_quaternion"})
      entry.Erase(sent);
  }
  return unconfirmed || (rotates && operation != Operation::kDecode) ? Level::kRecommended
                                                                     : Level::kRequired;
}

// The members that give each trailing section content, and the version that added it.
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

// Every combination of sections that each version writes, read by the version under test.
void AddMatrix(CaseBuilder& builder, std::string_view message, const Value& core,
               std::span<const Section> sections) {
  const MessageType& type = *GetCodec().CatalogFor({builder.version()})->Find(message);
  const int own = std::min(builder.version(), kReferenceVersion);
  for (int writer = kOldestVersion; writer <= kReferenceVersion; ++writer) {
    const size_t known = std::ranges::count_if(
        sections, [&](const Section& section) { return section.since <= writer; });
    const bool promised =
        writer == own || GetCodec().PromisesTolerance(type, writer, builder.version());
    size_t core_size = 0;
    for (unsigned chosen = 0; chosen < 1U << known; ++chosen) {
      Value fields = core;
      std::string name = fmt::format("from-{}/core", writer);
      for (size_t i = 0; i < known; ++i) {
        if ((chosen >> i & 1) == 0) continue;
        const Value content = JsonLiteral(std::string(sections[i].content));
        for (const std::string& key : content.keys()) fields.Set(key, content[key]);
        name += fmt::format("+{}", sections[i].name);
      }
      Buffer bytes =
          GetCodec()
              .EncodeFields({writer}, Value::Object({{"message", message}, {"fields", fields}}))
              .value();
      if (chosen == 0) core_size = bytes.size();
      const Level level = promised ? Level::kRequired : Level::kRecommended;
      builder.AddBytes("compat", name, false, bytes, level);
      if (chosen + 1 < 1U << known) continue;

      for (size_t size = core_size; size < bytes.size(); ++size) {
        if (writer == own)
          builder.AddBytes("compat", fmt::format("{}/cut-at-{}", name, size), false,
                           ByteView(bytes).first(size), level);
      }
      for (const size_t more : {1, 2, 10, 40}) {
        Append(bytes, builder.RandomFor(name).Bytes(more));
        builder.AddBytes("compat", fmt::format("{}/tail-{}", name, more), false, bytes,
                         writer == own ? level : Level::kRecommended);
      }
    }
  }
}

// No reader checks that it has reached the end.
void AddTails(CaseBuilder& builder) {
  const Context context{builder.version()};
  for (const MessageType* type : GetCodec().CatalogFor(context)->types()) {
    if (type->layout == nullptr || !builder.IsInScope(type->name)) continue;
    Random random = builder.RandomFor(type->name);
    const Buffer bytes =
        Generate(GetCodec(), context, *type, kHints, Variation::kRandom, random).value();
    const Value content = Value::Object({{"message", type->name},
                                         {"fields", GetCodec().Inspect(context, bytes).fields},
                                         {"tail", Value::Hex(random.Bytes(9))}});
    builder.AddBytes("compat", "unknown-tail", false,
                     GetCodec().EncodeFields(context, content).value(), Level::kRequired);
  }
}

void AddCases(CaseBuilder& builder) {
  const Value spawn = JsonLiteral(
      "{'net_id':'281474976710663','prefab_id':3,'epoch':5,'owner_worker_index':2,'container':{'"
      "kind':'static','index':1},"
      "'local_position':[1,2,3],'local_rotation':[0,0,0,1],'local_scale':[4,5,6],'velocity':[7,8,9]"
      ",'vars':'0a0b','cost_weight':2}");
  Value transfer = JsonLiteral(
      "{'new_epoch':5,'handover_state':'00','ghost_workers':['w1'],'session_generation':9,'session_"
      "gateway':'g#1'}");
  transfer.Add("entity", spawn);
  if (builder.IsInScope("EntitySpawn")) AddMatrix(builder, "EntitySpawn", spawn, kSpawnSections);
  if (builder.IsInScope("AuthorityTransfer"))
    AddMatrix(builder, "AuthorityTransfer", transfer, kTransferSections);
  AddTails(builder);
  AddStateCases(builder);
}

}  // namespace

constinit const SuitePart kSuitePart = {
    .grade = GradeCase, .level_of_vector = LevelOfVector, .add_cases = AddCases, .hints = kHints};

}  // namespace wiretape::nebula
