#include "conformance/loaded/suite_part.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "conformance/loaded/samples.h"
#include "conformance/loaded/state_cases.h"
#include "conformance/suite/case_builder.h"
#include "core/loaded/codec.h"
#include "core/schema/summary.h"
#include "core/schema/walker.h"
#include "replayer/testee/compare.h"

namespace wiretape::loaded {
namespace {

constexpr size_t kSamplesToCut = 4;
constexpr size_t kMostCorruptions = 4;
constexpr size_t kSamplesOfAnotherVersion = 8;

constexpr Grade kNotPromised =
    Recommended(OwnResult::kUnknown, "the schema promises this version no other one's messages");

// A real that is sent as an integer is computed, and an implementation may do that in a float.
std::optional<Value> AsLooselyAsNeeded(const AnyLeaf& leaf, Hint /*hint*/) {
  constexpr double kErrorOfAFloat = 4e-7;
  const LeafNumbers numbers = leaf.numbers();
  if (numbers.step == 0) return leaf.Show();
  return Near(leaf.Show(), 0,
              std::max(numbers.step / 4, kErrorOfAFloat * std::abs(numbers.reals[0])));
}

bool IsPartlyOpaque(const MessageType& type) {
  bool is_opaque = false;
  schema::ForEachNode(*FactsOf(type).root, [&](const schema::Node& node) {
    is_opaque = is_opaque || node.kind == schema::Node::Kind::kOpaque;
    return !is_opaque;
  });
  return is_opaque;
}

// The cases of one message in one version and direction.
class MessageCases {
 public:
  MessageCases(CaseBuilder& builder, Context context, const MessageType& type)
      : builder_(builder), codec_(builder.codec()), context_(context), type_(type) {}

  Status AddAll() {
    const std::vector<Buffer> samples = SamplesIn(context_, type_);
    if (samples.empty() && IsPartlyOpaque(type_)) return {};
    if (samples.empty()) {
      return Fail(
          "no valid {} of {} {} could be made up, so it cannot be certified; leave it out "
          "of the testee's \"messages\"",
          type_.name, codec_.name(), context_.version);
    }
    for (size_t i = 0; i < samples.size(); ++i)
      Add("generated", fmt::format("sample-{}", i), samples[i], kRequired);
    AddCuts(samples);
    AddCorruptions(samples.front());
    AddTail(samples.front());
    AddOtherVersions();
    if (builder_.Claims(Operation::kDescribe)) builder_.AddDescriptions(context_, type_, samples);
    return {};
  }

 private:
  std::vector<Buffer> SamplesIn(Context context, const MessageType& type) const {
    // A game may well refuse a text far longer than any that it sends.
    constexpr size_t kMostBytesOverShortest = 16 * kKiB;
    std::vector<Buffer> samples =
        SamplesOf(codec_, context, type, builder_.RandomFor(type.name)).messages;
    size_t shortest = SIZE_MAX;
    for (const Buffer& sample : samples) shortest = std::min(shortest, sample.size());
    std::erase_if(samples, [&](const Buffer& sample) {
      return sample.size() > shortest + kMostBytesOverShortest;
    });
    return samples;
  }

  void Add(std::string_view family, std::string_view name, ByteView bytes, Grade grade) {
    Arena arena;
    const Message message = codec_.Decode(context_, bytes, arena);
    if (message.type != &type_) return;
    Stated stated;
    if (message.decoded()) {
      const auto& body = message.As<schema::Body>();
      stated.loosened = schema::Show(
          *body.root, body.slot, nullptr,
          [](const AnyLeaf& leaf, Hint hint) { return AsLooselyAsNeeded(leaf, hint); });
    }
    builder_.AddBytesIn(context_, family, CaseName(name), bytes, grade, stated);
  }

  std::string CaseName(std::string_view name) const {
    return fmt::format("{}{}", context_.from_client ? "client-" : "", name);
  }

  // A cut may fall where an older writer would have stopped. The others must be refused.
  void AddCuts(std::span<const Buffer> samples) {
    Random random = builder_.RandomFor(fmt::format("{}/cut", type_.name));
    for (size_t i = 0; i < std::min(samples.size(), kSamplesToCut); ++i) {
      const ByteView bytes = samples[i];
      if (bytes.size() < 2) continue;
      const size_t size = i == 0 ? bytes.size() - 1 : random.Between(1, std::ssize(bytes) - 1);
      AddIfMalformed(fmt::format("sample-{}-cut", i), bytes.first(size));
    }
  }

  // Each has one wrong constant, length or count.
  void AddCorruptions(const Buffer& sample) {
    size_t added = 0;
    for (const FieldSpan& span : codec_.Inspect(context_, sample, Codec::Detail::kSpans).spans) {
      if (span.value || added == kMostCorruptions) continue;
      Buffer corrupt = sample;
      corrupt[span.offset + span.size - 1] ^= 0x40;
      if (AddIfMalformed(fmt::format("wrong-byte-{}", span.offset + span.size - 1), corrupt))
        ++added;
    }
  }

  bool AddIfMalformed(std::string_view name, ByteView bytes) {
    Arena arena;
    if (codec_.Decode(context_, bytes, arena).outcome != Outcome::kMalformed) return false;
    builder_.AddRefusal(context_, type_, CaseName(name), bytes);
    return true;
  }

  std::vector<int> PromisedVersions() const {
    std::vector<int> promised;
    for (const int other : codec_.traits().versions) {
      if (other != context_.version && codec_.PromisesTolerance(type_, other, context_.version))
        promised.push_back(other);
    }
    return promised;
  }

  // As a version that has yet to be written may send it.
  void AddTail(const Buffer& sample) {
    const Result<Buffer> longer = codec_.EncodeFields(
        context_, Value::Object({{"message", type_.name},
                                 {"fields", codec_.Inspect(context_, sample).fields},
                                 {"tail", "a5c3017f"}}));
    if (!longer) return;
    Arena arena;
    const Message message = codec_.Decode(context_, *longer, arena);
    if (message.outcome != Outcome::kOk || message.tail.empty()) return;
    Add("compat", "unknown-tail", *longer, PromisedVersions().empty() ? kNotPromised : kRequired);
  }

  void AddOtherVersions() {
    std::set<const Layout*> covered = {type_.layout};
    for (const int writer : PromisedVersions()) {
      const MessageType* theirs = codec_.CatalogFor(context_.At(writer))->Find(type_.name);
      if (theirs == nullptr || !covered.insert(theirs->layout).second) continue;
      const std::vector<Buffer> samples = SamplesIn(context_.At(writer), *theirs);
      for (size_t i = 0; i < std::min(samples.size(), kSamplesOfAnotherVersion); ++i)
        Add("compat", fmt::format("from-version-{}-{}", writer, i), samples[i], kRequired);
    }
  }

  CaseBuilder& builder_;
  const Codec& codec_;
  Context context_;
  const MessageType& type_;
};

}  // namespace

Status AddCases(CaseBuilder& builder) {
  const Codec& codec = builder.codec();
  for (const Context context : codec.ContextsOf(builder.version())) {
    for (const MessageType* type : codec.CatalogFor(context)->types()) {
      if (codec.IsOfNewerVersion(*type) || !builder.IsInScope(*type)) continue;
      if (Status added = MessageCases(builder, context, *type).AddAll(); !added) return added;
    }
  }
  AddStateCases(builder);
  return {};
}

}  // namespace wiretape::loaded
