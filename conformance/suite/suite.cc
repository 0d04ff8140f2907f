#include "conformance/suite/suite.h"

#include <map>
#include <set>

#include "conformance/suite/case_builder.h"
#include "conformance/suite/generator.h"
#include "core/base/hash.h"
#include "core/record/record.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr int kUnrestrictedPerMessage = 6;

// Enough that each quantity takes both signs, for all but one seed in 30,000.
constexpr int kQuantitiesOnlyPerMessage = 16;

// A version without vectors of its own for a message borrows those that it would read the same.
std::vector<const Value*> VectorsFor(const CaseBuilder& builder) {
  const std::vector<Value>& all = VectorsOf(builder.codec().name());
  std::set<std::string> has_own;
  for (const Value& vector : all) {
    if (vector["protocol"].integer() == builder.version()) has_own.insert(vector["message"].text());
  }
  std::vector<const Value*> chosen;
  for (const Value& vector : all) {
    const Context written{static_cast<int>(vector["protocol"].integer()),
                          vector["dir"].text() == "c2s"};
    if (!builder.IsInScope(vector["message"].text())) continue;
    if (written.version != builder.version()) {
      if (has_own.contains(vector["message"].text()) || !builder.codec().Knows(written.version))
        continue;
      Arena arena;
      const Buffer bytes = FromHex(vector["hex"].text()).value();
      const Message message = builder.codec().Decode(written, bytes, arena);
      const MessageType* type =
          builder.codec().CatalogFor(written.At(builder.version()))->Find(vector["message"].text());
      if (type == nullptr || message.type == nullptr || type->id != message.type->id ||
          type->layout != message.type->layout || !message.same_layout.Contains(builder.version()))
        continue;
    }
    chosen.push_back(&vector);
  }
  return chosen;
}

void AddGenerated(CaseBuilder& builder, const SuitePart& part, Context context,
                  const MessageType& type, std::span<const Buffer> models) {
  const Level wild = part.reads_any_value ? Level::kRequired : Level::kRecommended;
  const std::string side = context.from_client ? "client-" : "";
  const auto add = [&](std::string_view kind, Variation variation, Level level) {
    const int count = variation == Variation::kQuantitiesOnly ? kQuantitiesOnlyPerMessage
                                                              : kUnrestrictedPerMessage;
    for (int i = 0; i < count; ++i) {
      const std::string name = fmt::format("{}{}-{}", side, kind, i);
      Random random = builder.RandomFor(fmt::format("{}/{}", type.name, name));
      const ByteView model = variation == Variation::kQuantitiesOnly && !models.empty()
                                 ? random.Pick(models)
                                 : ByteView();
      const std::optional<Buffer> bytes =
          Generate(builder.codec(), context, type, part.hints, variation, random, model);
      if (!bytes) continue;
      builder.AddBytes("generated", name, context.from_client, *bytes, level);
      if (i > 1 || level != Level::kRequired || bytes->size() < 2) continue;
      // A cut may fall where an older writer would have stopped; the others must be refused.
      const size_t size = i == 0 ? bytes->size() - 1 : random.Between(1, std::ssize(*bytes) - 1);
      builder.AddBytes("generated", name + "-cut", context.from_client,
                       ByteView(*bytes).first(size), level);
    }
  };
  add("random", Variation::kRandom, wild);
  add("boundary", Variation::kBoundary, wild);
  if (!part.reads_any_value) add("varied", Variation::kQuantitiesOnly, Level::kRequired);
}

// Whatever a layout on trust leads to is only recommended, so these need no taming.
void AddEveryBranch(CaseBuilder& builder, const SuitePart& part, Context context,
                    const MessageType& type) {
  const std::string_view sender =
      context.from_client ? kClientRole : builder.codec().traits().default_sender;
  for (int i = 0; i < kUnrestrictedPerMessage; ++i) {
    const std::string name = fmt::format("{}-{}-branch-{}", Name(context.phase), sender, i);
    Random random = builder.RandomFor(fmt::format("{}/{}", type.name, name));
    const std::optional<Buffer> bytes =
        Generate(builder.codec(), context, type, part.hints, Variation::kEveryBranch, random);
    if (bytes) builder.AddBytesIn(context, "generated", name, *bytes, Level::kRecommended);
  }
}

using Models = std::map<const MessageType*, std::vector<Buffer>>;

// The edge cases of other versions in this version's layout, and likewise one vector for each
// message that has none.
void AddRewritten(CaseBuilder& builder, const SuitePart& part, Models& models) {
  const Codec& codec = builder.codec();
  const Context context{builder.version()};
  for (const Value& vector : VectorsOf(codec.name())) {
    const Context written{static_cast<int>(vector["protocol"].integer())};
    const MessageType* type = codec.CatalogFor(context)->Find(vector["message"].text());
    if (written.version == context.version || !codec.Knows(written.version) || type == nullptr ||
        !builder.IsInScope(*type))
      continue;
    if (type->name == part.partly_laid_out) continue;
    if (vector["expect"].text() != "exact" && !models[type].empty()) continue;
    const Buffer original = FromHex(vector["hex"].text()).value();
    const Inspection read = codec.Inspect(written, original);
    if (read.outcome != Outcome::kOk || read.header) continue;
    const Result<Buffer> bytes = codec.EncodeFields(
        context, Value::Object({{"message", type->name}, {"fields", read.fields}}));
    if (!bytes) continue;
    const Level level = part.level_of_vector(vector);
    builder.AddBytes("generated", "like-" + vector["name"].text(), false, *bytes, level);
    if (level == Level::kRequired && models[type].empty()) models[type].push_back(*bytes);
  }
}

void AddVersion(CaseBuilder& builder, const SuitePart& part) {
  const Codec& codec = builder.codec();
  Models models;
  for (const Value* vector : VectorsFor(builder)) {
    const Context context{builder.version(), (*vector)["dir"].text() == "c2s"};
    const Buffer bytes = FromHex((*vector)["hex"].text()).value();
    const Level level = part.level_of_vector(*vector);
    // The other protocols' vectors are in their libraries' spelling; the tests tie ours to that.
    builder.AddBytes("vector", (*vector)["name"].text(), context.from_client, bytes, level,
                     part.reads_any_value ? (*vector)["fields"] : Value());
    Arena arena;
    const Message message = codec.Decode(context, bytes, arena);
    if (message.outcome == Outcome::kOk && level == Level::kRequired)
      models[message.type].push_back(bytes);
  }
  if (!part.reads_any_value) AddRewritten(builder, part, models);
  for (const Context context : codec.ContextsOf(builder.version())) {
    for (const MessageType* type : codec.CatalogFor(context)->types()) {
      if (type->layout == nullptr || !builder.IsInScope(*type) ||
          type->name == part.partly_laid_out)
        continue;
      if (!type->is_on_trust) AddGenerated(builder, part, context, *type, models[type]);
      if (type->is_on_trust ||
          (builder.HasEveryMessageInScope() && Has(part.partly_on_trust, type->name)))
        AddEveryBranch(builder, part, context, *type);
    }
  }
  part.add_cases(builder);
}

}  // namespace

std::string SuiteDigest() {
  return fmt::format("{:016x}", Hash(AsBytes(std::to_string(kSuiteVersion)), DigestOfVectors()));
}

Result<std::vector<Case>> BuildSuite(const ProtocolList& protocols, const Scope& scope,
                                     uint64_t seed) {
  std::vector<Case> cases;
  for (const Capability& capability : scope.capabilities) {
    const Result<const Protocol*> protocol = protocols.Named(capability.protocol);
    if (!protocol) return Forward(protocol);
    for (const int version : capability.versions) {
      CaseBuilder builder(**protocol, capability, version, seed, cases);
      AddVersion(builder, SuitePartOf(**protocol));
    }
  }
  // A scope may claim something twice.
  std::set<std::string> names;
  std::erase_if(cases, [&](const Case& test) { return !names.insert(test.name).second; });
  std::ranges::stable_sort(cases, {}, &Case::operation);
  return cases;
}

}  // namespace wiretape
