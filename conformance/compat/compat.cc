#include "conformance/compat/compat.h"

#include <algorithm>
#include <array>
#include <map>

#include "conformance/check/misreading.h"
#include "conformance/loaded/samples.h"
#include "conformance/suite/generator.h"
#include "conformance/suite/suite_part.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/loaded/codec.h"
#include "core/schema/summary.h"

namespace wiretape::compat {
namespace {

// One side's messages of one version, phase and direction.
struct Table {
  const Protocol& protocol;
  Context context;

  const Codec& codec() const { return protocol.codec; }
  const Catalog& catalog() const { return *codec().CatalogFor(context); }

  // Null unless this version itself has it.
  const MessageType* Own(const MessageType* type) const {
    return type != nullptr && !codec().IsOfNewerVersion(*type) ? type : nullptr;
  }
};

loaded::Samples MakeSamples(const Table& table, const MessageType& type) {
  constexpr int kSamplesOfEachVariation = 16;
  Random random(Hash(AsBytes(type.name)));
  if (table.codec().traits().is_loaded)
    return loaded::SamplesOf(table.codec(), table.context, type, random);
  loaded::Samples samples;
  for (const Variation variation :
       {Variation::kRandom, Variation::kBoundary, Variation::kEveryBranch}) {
    for (int i = 0; i < kSamplesOfEachVariation && type.layout != nullptr; ++i) {
      std::optional<Buffer> bytes = Generate(table.codec(), table.context, type,
                                             SuitePartOf(table.protocol).hints, variation, random);
      if (!bytes) break;
      samples.messages.push_back(std::move(*bytes));
    }
  }
  samples.is_complete = !samples.messages.empty();
  return samples;
}

// Whether the two read every message alike, whatever it holds.
bool HaveOneLayout(const Table& writer, const MessageType& ours, const MessageType& theirs) {
  if (!writer.codec().traits().is_loaded)
    return ours.id == theirs.id && ours.layout == theirs.layout;
  const auto fingerprint = [](const MessageType& type) {
    return schema::Summarize(*loaded::FactsOf(type).root).fingerprint;
  };
  return fingerprint(ours) == fingerprint(theirs);
}

Value ContentOf(const Table& table, ByteView bytes) {
  const Inspection inspection = table.codec().Inspect(table.context, bytes);
  if (table.Own(inspection.type) == nullptr) return {};
  Value content =
      Value::Object({{"message", inspection.type->name}, {"fields", inspection.fields}});
  if (!inspection.tail.empty()) content.Add("tail", Value::Hex(inspection.tail));
  return content;
}

// What the reader makes of one message.
Reading ReadSample(const Table& writer, const Table& reader, bool is_reader_newer, ByteView bytes) {
  Arena arena;
  const Message ours = writer.codec().Decode(writer.context, bytes, arena);
  const Message theirs = reader.codec().Decode(reader.context, bytes, arena);
  const MessageType* namesake = reader.Own(reader.catalog().Find(ours.name()));
  if (reader.Own(theirs.type) != nullptr && theirs.name() != ours.name()) {
    return {theirs.decoded() ? Verdict::kMisreads : Verdict::kFails,
            fmt::format("the reader takes the id {} for {}", theirs.type->id, theirs.name())};
  }
  if (theirs.is_refused() && (namesake != nullptr || theirs.type == nullptr))
    return {Verdict::kFails,
            Printable(reader.codec().Inspect(reader.context, bytes).problem.ToString())};
  if (namesake != nullptr && theirs.type != namesake) {
    return {Verdict::kFails,
            namesake->id != ours.type->id
                ? fmt::format("the reader expects it under the id {}", namesake->id)
                : "the reader finds another id in its header"};
  }
  if (namesake == nullptr) {
    if (is_reader_newer) return {Verdict::kFails, "the reader no longer has this message"};
    if (!reader.codec().traits().is_framed_by_layouts)
      return {Verdict::kSkips, "the reader lacks it"};
    return {Verdict::kFails, "the reader lacks it, and without a length it cannot pass over it"};
  }
  if (!theirs.decoded()) return {Verdict::kNotCompared, "the reader has no layout for it"};
  ComparedReadings compared = CompareReadings({writer.context, ours}, {reader.context, theirs});
  if (!compared.misreading.empty()) return {Verdict::kMisreads, std::move(compared.misreading)};
  if (is_reader_newer && !compared.unnamed_value.empty())
    return {Verdict::kMisreads, std::move(compared.unnamed_value)};
  if (!compared.is_complete) return {Verdict::kNotCompared, "it has too many values"};
  Reading reading{Verdict::kAgrees};
  // The first item stands for its list.
  for (auto& names : compared.renamed) {
    if (std::ranges::count(names.first, '[') == 0 || names.first.contains("[0]"))
      reading.renamed.insert(std::move(names));
  }
  return reading;
}

Reading ReadType(const Table& writer, const Table& reader, bool is_reader_newer,
                 std::string_view name) {
  const MessageType* ours = writer.Own(writer.catalog().Find(name));
  if (ours == nullptr) return {};
  const MessageType* theirs = reader.Own(reader.catalog().Find(name));
  const bool is_unchanged = theirs != nullptr && HaveOneLayout(writer, *ours, *theirs);
  // A compiled layout serves every version, and only a message shows whether two differ.
  if (is_unchanged && writer.codec().traits().is_loaded) return {Verdict::kAgrees};
  const loaded::Samples samples = MakeSamples(writer, *ours);
  if (samples.messages.empty() && is_unchanged) return {Verdict::kAgrees};
  std::multimap<size_t, ByteView> by_size;
  for (const Buffer& bytes : samples.messages) by_size.emplace(bytes.size(), bytes);

  Reading worst{Verdict::kAgrees};
  if (!samples.is_complete && (theirs != nullptr || by_size.empty()))
    worst = {Verdict::kNotCompared,
             "no valid message could be made up for some part of its layout"};
  for (const auto& [size, bytes] : by_size) {
    Reading reading = ReadSample(writer, reader, is_reader_newer, bytes);
    if (reading.is_break()) {
      reading.bytes = ToBuffer(bytes);
      reading.written = ContentOf(writer, bytes);
      reading.read = ContentOf(reader, bytes);
      return reading;
    }
    worst.renamed.merge(reading.renamed);
    if (reading.verdict >= worst.verdict) {
      worst.verdict = reading.verdict;
      worst.cause = std::move(reading.cause);
    }
  }
  return worst;
}

std::vector<Context> EveryContext() {
  std::vector<Context> contexts;
  for (int phase = 0; phase <= static_cast<int>(Phase::kConfiguration); ++phase) {
    for (const bool from_client : {false, true})
      contexts.push_back({.from_client = from_client, .phase = static_cast<Phase>(phase)});
  }
  return contexts;
}

std::string DirectionOf(const Table& table) {
  const Context context = table.context;
  const bool has_one_server = !table.codec().traits().default_sender.empty();
  std::string direction =
      has_one_server ? fmt::format("from the {}", table.codec().ServerRole()) : "from a server";
  if (context.from_client) direction = "from the client";
  return context.phase == Phase::kPlay ? direction
                                       : fmt::format("{} in {}", direction, Name(context.phase));
}

void AddRows(const Table& old_table, const Table& new_table, const std::string& direction,
             ComparedVersions& compared) {
  // Only the change can take something away, and only from its own version or a later one.
  const bool is_new_newer = new_table.context.version >= old_table.context.version;
  std::set<std::string_view> listed;
  for (const Table* table : {&old_table, &new_table}) {
    for (const MessageType* type : table->catalog().types()) {
      if (table->Own(type) == nullptr || !listed.insert(type->name).second) continue;
      compared.rows.push_back(
          {std::string(type->name), direction,
           ReadType(new_table, old_table, /*is_reader_newer=*/false, type->name),
           ReadType(old_table, new_table, is_new_newer, type->name)});
    }
  }
}

ComparedVersions CompareVersions(const Side& old_side, int old_version, const Side& new_side,
                                 int new_version) {
  ComparedVersions compared{old_version, new_version};
  std::vector<std::pair<Table, Table>> tables;
  std::set<std::pair<const Catalog*, const Catalog*>> seen;
  for (const Context context : EveryContext()) {
    const Table old_table{old_side.protocol, context.At(old_version)};
    const Table new_table{new_side.protocol, context.At(new_version)};
    if (seen.emplace(&old_table.catalog(), &new_table.catalog()).second)
      tables.emplace_back(old_table, new_table);
  }
  for (const auto& [old_table, new_table] : tables)
    AddRows(old_table, new_table, tables.size() > 1 ? DirectionOf(new_table) : "", compared);
  return compared;
}

std::vector<int> VersionsOf(const Side& side) {
  return side.version ? std::vector{*side.version} : side.protocol.codec.traits().versions;
}

std::set<std::pair<int, int>> PairsToCompare(const Side& old_side, const Side& new_side,
                                             bool only_promised) {
  const auto promises = [](const Side& side, int one, int other) {
    return side.protocol.codec.traits().is_loaded &&
           side.protocol.codec.PromisesTolerance({}, one, other);
  };
  const std::vector<int> olds = VersionsOf(old_side);
  const std::vector<int> news = VersionsOf(new_side);
  std::set<std::pair<int, int>> pairs;
  if (!only_promised) pairs.emplace(olds.back(), news.back());
  for (const int old_version : olds) {
    for (const int new_version : news) {
      if (old_version == new_version || promises(new_side, old_version, new_version) ||
          promises(old_side, old_version, new_version)) {
        pairs.emplace(old_version, new_version);
      }
    }
  }
  return pairs;
}

std::vector<std::string> ProtocolBreaks(const loaded::LoadedCodec& before,
                                        const loaded::LoadedCodec& after) {
  std::vector<std::string> breaks;
  const Codec::Traits& was = before.traits();
  const Codec::Traits& is = after.traits();
  if (was.framing != is.framing && !was.framing.empty() && !is.framing.empty())
    breaks.push_back(fmt::format(R"(the framing was "{}", and is "{}")", was.framing, is.framing));
  if (was.no_entity && is.no_entity && was.no_entity != is.no_entity)
    breaks.emplace_back("another id now stands for no entity");
  const std::vector<schema::LinkSyntax>& links = after.declarations().links;
  const bool has_magic =
      std::ranges::any_of(links, [](const auto& link) { return !link.magic.empty(); });
  for (const schema::LinkSyntax& link : before.declarations().links) {
    if (has_magic && !link.magic.empty() &&
        std::ranges::count(links, link.magic, &schema::LinkSyntax::magic) == 0)
      breaks.push_back(fmt::format("no link has the magic bytes {} any more", ToHex(link.magic)));
  }
  return breaks;
}

size_t CountReadings(const Comparison& comparison, bool (*counts)(const Reading&)) {
  size_t count = 0;
  for (const ComparedVersions& pair : comparison.pairs) {
    for (const MessageRow& row : pair.rows)
      count += (counts(row.old_reads_new) ? 1 : 0) + (counts(row.new_reads_old) ? 1 : 0);
  }
  return count;
}

}  // namespace

std::string_view Name(Verdict verdict) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"agrees", "not_sent", "skips", "not_compared", "misreads", "fails"});
  return kNames[static_cast<size_t>(verdict)];
}

size_t Comparison::CountBreaks() const {
  const size_t readings = CountReadings(*this, [](const Reading& one) { return one.is_break(); });
  return readings + protocol_breaks.size();
}

size_t Comparison::CountNotCompared() const {
  return CountReadings(*this,
                       [](const Reading& one) { return one.verdict == Verdict::kNotCompared; });
}

Result<Comparison> Compare(const Side& old_side, const Side& new_side, bool only_promised) {
  const Codec::Traits& old_traits = old_side.protocol.codec.traits();
  const Codec::Traits& new_traits = new_side.protocol.codec.traits();
  if ((!old_traits.is_loaded || !new_traits.is_loaded) && old_traits.name != new_traits.name)
    return Fail("{} and {} are two protocols, not two versions of one", old_traits.name,
                new_traits.name);
  const std::set<std::pair<int, int>> pairs = PairsToCompare(old_side, new_side, only_promised);
  if (pairs.size() > kMaxPairsOfVersions) {
    return Fail("{} pairs of versions are over the limit of {}; name a version, as in {}:{}",
                pairs.size(), kMaxPairsOfVersions, Printable(new_side.name),
                new_traits.versions.back());
  }
  Comparison comparison{Printable(old_side.name), Printable(new_side.name)};
  if (old_traits.is_loaded) {
    comparison.protocol_breaks =
        ProtocolBreaks(static_cast<const loaded::LoadedCodec&>(old_side.protocol.codec),
                       static_cast<const loaded::LoadedCodec&>(new_side.protocol.codec));
  }
  for (const auto& [old_version, new_version] : pairs)
    comparison.pairs.push_back(CompareVersions(old_side, old_version, new_side, new_version));
  return comparison;
}

}  // namespace wiretape::compat
