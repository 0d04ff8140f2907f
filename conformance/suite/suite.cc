#include "conformance/suite/suite.h"

#include <algorithm>
#include <map>
#include <set>

#include "conformance/suite/bundled_vectors.h"
#include "conformance/suite/case_builder.h"
#include "conformance/suite/generator.h"
#include "conformance/suite/wide_values.h"
#include "core/base/hash.h"
#include "core/record/record.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

// How many messages of a type are generated in each variation that may give any field any value.
constexpr int kUnrestrictedPerMessage = 6;

// Enough that each quantity takes both signs, for all but one seed in 30,000.
constexpr int kQuantitiesOnlyPerMessage = 16;

constexpr Grade kAnyValue = Recommended(
    OwnResult::kUnknown, "the protocol's own implementation may refuse or replace such values");

// Valid messages of each type, from which Variation::kQuantitiesOnly starts.
using Models = std::map<const MessageType*, std::vector<Buffer>>;

int WriterOf(const Value& vector) { return static_cast<int>(vector["protocol"].integer()); }
bool IsFromClient(const Value& vector) { return vector["dir"].text() == "c2s"; }
Buffer BytesOf(const Value& vector) { return FromHex(vector["hex"].text()).value(); }

// Whether `version` reads the vector's bytes just as the version that wrote them does.
bool ReadsTheSame(const Codec& codec, const Value& vector, int version) {
  const Context written{WriterOf(vector), IsFromClient(vector)};
  if (!codec.Knows(written.version)) return false;
  Arena arena;
  const Buffer bytes = BytesOf(vector);
  const Message message = codec.Decode(written, bytes, arena);
  const MessageType* type = codec.CatalogFor(written.At(version))->Find(vector["message"].text());
  return type != nullptr && message.type != nullptr && type->id == message.type->id &&
         type->layout == message.type->layout && message.same_layout.Contains(version);
}

// A version without vectors of its own for a message borrows those that it would read the same.
std::vector<const Value*> VectorsFor(const CaseBuilder& builder, const SuitePart& part) {
  const std::vector<Value>& all = VectorsOf(builder.codec().name());
  std::set<std::string> has_own;
  for (const Value& vector : all) {
    if (WriterOf(vector) == builder.version()) has_own.insert(vector["message"].text());
  }
  const int reference = builder.codec().traits().reference_version;
  const bool borrows_from_reference =
      part.always_lends_reference_vectors && builder.version() > reference;
  std::vector<const Value*> chosen;
  for (const Value& vector : all) {
    const std::string& message = vector["message"].text();
    if (!builder.IsInScope(message)) continue;
    const bool is_own = WriterOf(vector) == builder.version();
    const bool may_borrow =
        !has_own.contains(message) || (borrows_from_reference && WriterOf(vector) == reference);
    if (is_own || (may_borrow && ReadsTheSame(builder.codec(), vector, builder.version()))) {
      chosen.push_back(&vector);
    }
  }
  return chosen;
}

// The models, and the message with every field at its default, which has whichever fields they
// lack.
std::vector<Buffer> WithBlank(const Codec& codec, Context context, const MessageType& type,
                              std::span<const Buffer> models) {
  std::vector<Buffer> bases(models.begin(), models.end());
  const Result<Buffer> blank = codec.EncodeFields(context, Value::Object({{"message", type.name}}));
  if (blank) bases.push_back(*blank);
  return bases;
}

void AddGenerated(CaseBuilder& builder, const SuitePart& part, Context context,
                  const MessageType& type, std::span<const Buffer> models) {
  const std::string side = context.from_client ? "client-" : "";
  const auto add = [&](std::string_view kind, Variation variation, Grade grade) {
    const bool quantities_only = variation == Variation::kQuantitiesOnly;
    const int count = quantities_only ? kQuantitiesOnlyPerMessage : kUnrestrictedPerMessage;
    for (int i = 0; i < count; ++i) {
      const std::string name = fmt::format("{}{}-{}", side, kind, i);
      Random random = builder.RandomFor(fmt::format("{}/{}", type.name, name));
      ByteView model;
      if (quantities_only && !models.empty()) model = random.Pick(models);
      const std::optional<Buffer> bytes =
          Generate(builder.codec(), context, type, part.hints, variation, random, model);
      if (!bytes) continue;
      builder.AddBytes("generated", name, context.from_client, *bytes, grade);

      // The first is also cut by one byte, and the second anywhere. A cut may fall where an older
      // writer would have stopped; the others must be refused.
      if (i > 1 || grade.level != Level::kRequired || bytes->size() < 2) continue;
      const size_t size = i == 0 ? bytes->size() - 1 : random.Between(1, std::ssize(*bytes) - 1);
      builder.AddBytes("generated", name + "-cut", context.from_client,
                       ByteView(*bytes).first(size), grade);
    }
  };
  const Grade grade_of_any_value = part.reads_any_value ? kRequired : kAnyValue;
  add("random", Variation::kRandom, grade_of_any_value);
  add("boundary", Variation::kBoundary, grade_of_any_value);
  if (part.reads_any_value) return;
  add("varied", Variation::kQuantitiesOnly, kRequired);

  const std::vector<Buffer> bases = WithBlank(builder.codec(), context, type, models);
  for (const WideVariant& variant : WideVariants(builder.codec(), context, bases))
    builder.AddSpelling(context, side + variant.name, variant.bytes);
}

// Whatever a layout on trust leads to is only recommended, so these may hold any value.
void AddEveryBranch(CaseBuilder& builder, const SuitePart& part, Context context,
                    const MessageType& type) {
  const std::string_view sender =
      context.from_client ? kClientRole : builder.codec().traits().default_sender;
  for (int i = 0; i < kUnrestrictedPerMessage; ++i) {
    const std::string name = fmt::format("{}-{}-branch-{}", Name(context.phase), sender, i);
    Random random = builder.RandomFor(fmt::format("{}/{}", type.name, name));
    const std::optional<Buffer> bytes =
        Generate(builder.codec(), context, type, part.hints, Variation::kEveryBranch, random);
    if (bytes) builder.AddBytesIn(context, "generated", name, *bytes, kAnyValue);
  }
}

// Rewrites other versions' vectors in this version's layout: all of the edge cases, which are
// marked "exact", and one vector for each message that has no model yet.
void AddRewritten(CaseBuilder& builder, const SuitePart& part, Models& models) {
  const Codec& codec = builder.codec();
  const Context context{builder.version()};
  for (const Value& vector : VectorsOf(codec.name())) {
    const Context written{WriterOf(vector)};
    if (written.version == context.version || !codec.Knows(written.version)) continue;
    const MessageType* type = codec.CatalogFor(context)->Find(vector["message"].text());
    if (type == nullptr || !builder.IsInScope(*type)) continue;
    if (type->name == part.partly_laid_out) continue;
    if (vector["expect"].text() != "exact" && !models[type].empty()) continue;
    const Buffer original = BytesOf(vector);
    const Inspection read = codec.Inspect(written, original);
    if (read.outcome != Outcome::kOk || read.header) continue;
    const Result<Buffer> bytes = codec.EncodeFields(
        context, Value::Object({{"message", type->name}, {"fields", read.fields}}));
    if (!bytes) continue;
    const Grade grade = part.grade_vector(vector);
    builder.AddBytes("generated", "like-" + vector["name"].text(), false, *bytes, grade);
    if (grade.level == Level::kRequired && models[type].empty()) models[type].push_back(*bytes);
  }
}

void AddVersion(CaseBuilder& builder, const SuitePart& part) {
  const Codec& codec = builder.codec();
  Models models;
  for (const Value* vector : VectorsFor(builder, part)) {
    const Context context{builder.version(), IsFromClient(*vector)};
    const Buffer bytes = BytesOf(*vector);
    const Grade grade = part.grade_vector(*vector);
    // Where the real implementation reads any value, the vectors' fields are in our spelling, and
    // only those that they state are compared. Other vectors are in their libraries' own spelling.
    builder.AddBytes("vector", (*vector)["name"].text(), context.from_client, bytes, grade,
                     {.fields = part.reads_any_value ? (*vector)["fields"] : Value(),
                      .altered = part.as_altered(*vector)});
    Arena arena;
    const Message message = codec.Decode(context, bytes, arena);
    if (message.outcome == Outcome::kOk && grade.level == Level::kRequired)
      models[message.type].push_back(bytes);
  }
  if (!part.reads_any_value) AddRewritten(builder, part, models);
  for (const Context context : codec.ContextsOf(builder.version())) {
    for (const MessageType* type : codec.CatalogFor(context)->types()) {
      if (type->layout == nullptr || !builder.IsInScope(*type) ||
          type->name == part.partly_laid_out)
        continue;
      if (!type->is_on_trust) AddGenerated(builder, part, context, *type, models[type]);
      if (builder.Claims(Operation::kDescribe))
        builder.AddDescriptions(context, *type, WithBlank(codec, context, *type, models[type]));
      const bool claims_parts_on_trust =
          builder.HasEveryMessageInScope() && Has(part.partly_on_trust, type->name);
      if (type->is_on_trust || claims_parts_on_trust) AddEveryBranch(builder, part, context, *type);
    }
  }
  part.add_cases(builder);
}

// Each event of a case about state also names the entities that have been held so far.
void AskForNamedEntities(Case& test) {
  std::set<std::string> ids;
  for (size_t i = 1; i < test.steps.size(); ++i) {
    const Expect& after = test.steps[i].expect;
    Case::Step& event = test.steps[i - 1];
    if (after.state.is_null() || event.request["peer"].is_null()) continue;
    for (const Value& entity : after.state["entities"].items()) ids.insert(entity["id"].text());
    event.request.Add("entities", Value::ArrayOf(std::vector(ids.begin(), ids.end())));
    event.expect.state = Value::Object({{"entities", after.state["entities"]}});
    event.expect.entity_keys = after.entity_keys;
  }
}

uint64_t Digest(const Expect& expect, uint64_t digest) {
  const Value flags =
      Value::Array({expect.refusal, expect.only_well_formed, expect.ignored, expect.dropped});
  for (const Value* part : {&flags, &expect.content, &expect.other_content, &expect.state})
    digest = Hash(AsBytes(ToJson(*part)), digest);
  for (const Buffer& bytes : expect.bytes) digest = Hash(bytes, digest);
  for (const ComparedKey& key : expect.entity_keys) digest = Hash(AsBytes(key.name), digest);
  if (expect.sought) digest = Hash(AsBytes(ToJson(expect.sought->value)), digest);
  return digest;
}

}  // namespace

std::string DigestOf(std::span<const Case> cases) {
  uint64_t digest = kSuiteVersion;
  for (const Case& test : cases) {
    digest = Hash(AsBytes(test.name), digest);
    digest = Hash(AsBytes(Name(test.grade.level)), digest);
    for (const Case::Step& step : test.steps) {
      digest = Hash(AsBytes(ToJson(step.request)), digest);
      digest = Digest(step.expect, digest);
    }
  }
  return fmt::format("{:016x}", digest);
}

Result<std::vector<Case>> BuildSuite(const ProtocolList& protocols, const Scope& scope,
                                     uint64_t seed) {
  std::vector<Case> cases;
  for (const Capability& capability : scope.capabilities) {
    const Result<const Protocol*> protocol = protocols.Named(capability.protocol);
    if (!protocol) return Forward(protocol);
    for (const int version : capability.versions) {
      CaseBuilder builder(**protocol, capability, version, seed, cases);
      const SuitePart& part = SuitePartOf(**protocol);
      if (part.add_all_cases == nullptr) {
        AddVersion(builder, part);
      } else if (Status added = part.add_all_cases(builder); !added) {
        return Forward(added);
      }
    }
  }
  // A scope may claim something twice.
  std::set<std::string> names;
  std::vector<Case> distinct;
  for (Case& test : cases) {
    const bool is_new = names.insert(test.name).second;
    if (!is_new) continue;
    if (scope.reports_named_entities) AskForNamedEntities(test);
    distinct.push_back(std::move(test));
  }
  std::ranges::stable_sort(distinct, {}, &Case::operation);
  return distinct;
}

}  // namespace wiretape
