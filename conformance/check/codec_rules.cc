#include "conformance/check/codec_rules.h"

#include <algorithm>
#include <tuple>

#include "conformance/check/misreading.h"
#include "core/base/text.h"
#include "core/codec/decoded_fields.h"
#include "core/value/difference.h"

namespace wiretape {
namespace {

std::string NameAndSender(const Record& record, const Message& message) {
  const std::string sender = record.from().Label();
  return fmt::format("{}{}{}", message.type != nullptr ? message.name() : "a message",
                     sender.empty() ? "" : " from ", sender);
}

// Of a message that is malformed: whether the fault may be in our layouts alone.
bool BreaksOnlyUnconfirmedLayouts(const Message& message) {
  const auto is_excused = [](const Message& unit) {
    return unit.outcome != Outcome::kMalformed ||
           (unit.type != nullptr && unit.type->is_unconfirmed);
  };
  const bool is_broken_batch = !message.parts.empty() && !message.decoded();
  return !is_broken_batch && std::ranges::all_of(message.units(), is_excused);
}

const Rule* RuleBrokenBy(const Message& message) {
  if (message.outcome == Outcome::kMalformed)
    return BreaksOnlyUnconfirmedLayouts(message) ? &kLayoutMismatch : &kMalformed;
  if (message.outcome == Outcome::kNonCanonical) return &kNonCanonical;
  return message.opacity == Opacity::kMisfit ? &kLayoutMismatch : nullptr;
}

// What it has encoded stays in `encoded`.
bool UnitRoundTrips(const Codec& codec, Context context, const Message& unit, ByteWriter& encoded) {
  if (!unit.decoded() || unit.outcome != Outcome::kOk) return true;
  encoded.Clear();
  codec.Encode(context, unit, encoded);
  return Equal(encoded.bytes(), unit.bytes);
}

bool HaveSameFields(Context our_context, const Message& ours, Context their_context,
                    const Message& theirs) {
  if (!ours.decoded() || !theirs.decoded()) return false;
  JsonWriter our_fields;
  JsonWriter their_fields;
  WriteFields(our_context, ours, our_fields);
  WriteFields(their_context, theirs, their_fields);
  return our_fields.text() == their_fields.text();
}

}  // namespace

bool RoundTrips(const Codec& codec, Context context, const Message& message, ByteWriter& scratch) {
  const auto round_trips = [&](const Message& unit) {
    return UnitRoundTrips(codec, context, unit, scratch);
  };
  return round_trips(message) && std::ranges::all_of(message.parts, round_trips);
}

std::optional<Reading> ReadAs(const Codec& codec, Context written, int reader, ByteView bytes,
                              std::string* how) {
  // Inspecting costs far more than decoding, so it waits until nothing else will do.
  const auto because = [how](Reading reading, auto explain) {
    if (how != nullptr) *how = explain();
    return reading;
  };
  const Context read = written.At(reader);
  Arena arena;
  const Message theirs = codec.Decode(read, bytes, arena);
  ByteReader in(bytes);
  if (theirs.type == nullptr)
    return because(Reading::kFails, [] { return "it does not take the id for this message"; });
  if (theirs.name() != codec.TakeType(written, in)->name) {
    return because(theirs.is_refused() ? Reading::kFails : Reading::kMisreads,
                   [&] { return fmt::format("it takes it for {}", theirs.name()); });
  }
  if (theirs.is_refused())
    return because(Reading::kFails, [&] { return codec.Inspect(read, bytes).problem.ToString(); });
  if (theirs.outcome == Outcome::kOpaque) return std::nullopt;

  const Message ours = codec.Decode(written, bytes, arena);
  if (codec.traits().is_loaded) {
    const std::string misreading = CompareReadings({written, ours}, {read, theirs}).misreading;
    if (misreading.empty()) return Reading::kAgrees;
    return because(Reading::kMisreads, [&] { return std::string_view(misreading); });
  }
  if (HaveSameFields(written, ours, read, theirs)) return Reading::kAgrees;
  const std::optional<Difference> difference = FirstDifference(
      codec.Inspect(written, bytes).fields, codec.Inspect(read, bytes).fields, Members::kShared);
  if (!difference) return Reading::kAgrees;
  return because(Reading::kMisreads, [&] { return difference->ToString(); });
}

void CodecRules::Check(const Codec& codec, const Record& record, const Message& message,
                       bool is_known_to_round_trip) {
  if (const Rule* broken = RuleBrokenBy(message)) [[unlikely]] {
    CheckOutcome(codec, record, message, *broken);
  }
  const auto check = [&](const Message& unit) {
    if (!is_known_to_round_trip) CheckRoundTrip(codec, record, unit);
    CheckUnit(codec, record, unit);
  };
  check(message);
  for (const Message& part : message.parts) check(part);
}

void CodecRules::CheckOutcome(const Codec& codec, const Record& record, const Message& message,
                              const Rule& broken) {
  // In a batch, the finding is about the entity of the first part that is at fault.
  const std::span<const Message> units = message.units();
  const auto culprit = std::ranges::find(units, message.outcome, &Message::outcome);
  const std::optional<EntityId> entity = culprit != units.end() ? culprit->subject() : std::nullopt;
  if (!findings_.Wants(broken, entity)) return;
  const std::string problem = codec.Inspect(record.context(), record.payload).problem.ToString();
  findings_.Add(codec, broken, entity, {record.number},
                fmt::format("{}: {}", NameAndSender(record, message), problem));
}

void CodecRules::CheckRoundTrip(const Codec& codec, const Record& record, const Message& unit) {
  if (UnitRoundTrips(codec, record.context(), unit, encoded_)) return;
  findings_.Report(codec, kBytesDiffer, unit.subject(), {record.number},
                   "{}: encoding its fields gives other bytes, from byte {} on",
                   NameAndSender(record, unit),
                   std::ranges::mismatch(unit.bytes, encoded_.bytes()).in1 - unit.bytes.begin());
}

void CodecRules::CheckUnit(const Codec& codec, const Record& record, const Message& unit) {
  if (!unit.decoded()) return;
  const Context context = record.context();
  if (!unit.tail.empty()) CheckTail(codec, record, unit);
  // With borrowed layouts, the writer's true neighbours are not known.
  if (context.is_borrowed) return;
  for (Neighbour& neighbour : NeighboursOf(codec, context, *unit.type)) {
    if (neighbour.same_type && unit.same_layout.Contains(neighbour.row.reader)) {
      ++neighbour.row.readings[static_cast<size_t>(Reading::kAgrees)];
    } else {
      CheckNeighbour(codec, record, unit, neighbour);
    }
  }
}

void CodecRules::CheckTail(const Codec& codec, const Record& record, const Message& unit) {
  // A link of a built-in protocol has its client's version, so only the other end can be ahead.
  Arena arena;
  const Context context = record.context();
  const bool may_be_ahead = codec.traits().is_loaded || record.to().role == kClientRole;
  if (may_be_ahead && codec.DecodeAsNewer(context, unit, arena)) return;
  findings_.Report(codec, kSurplusBytes, unit.subject(), {record.number},
                   "{} has {} that version {} does not know", NameAndSender(record, unit),
                   Count(unit.tail.size(), "byte"), context.version);
}

void CodecRules::CheckNeighbour(const Codec& codec, const Record& record, const Message& unit,
                                Neighbour& neighbour) {
  Compatibility& row = neighbour.row;
  std::string how;
  std::optional<Reading> reading;
  if (!neighbour.has_compared_enough()) {
    ++neighbour.compared;
    neighbour.compared_bytes += unit.bytes.size();
    reading =
        ReadAs(codec, record.context(), row.reader, unit.bytes, row.promised ? &how : nullptr);
  }
  if (!reading) {
    ++row.not_compared;
    return;
  }
  ++row.readings[static_cast<size_t>(*reading)];
  // The servers of a built-in protocol refuse a server of another version.
  const bool may_mix_versions = codec.traits().is_loaded || record.from().role == kClientRole ||
                                record.to().role == kClientRole;
  if (reading != Reading::kAgrees && row.promised && may_mix_versions) {
    findings_.Report(codec, kReaderDisagrees, unit.subject(), {record.number},
                     "{}: the reader of version {} {}: {}", NameAndSender(record, unit), row.reader,
                     kReadingNames[static_cast<size_t>(*reading)], how);
  }
}

std::vector<CodecRules::Neighbour>& CodecRules::NeighboursOf(const Codec& codec, Context context,
                                                             const MessageType& type) {
  const Neighbours::key_type key(&type, context.version);
  Neighbours::value_type*& last = last_of_id_[type.id % last_of_id_.size()];
  if (last != nullptr && last->first == key) return last->second;
  const auto [entry, added] = neighbours_.try_emplace(key);
  last = &*entry;
  if (!added) return entry->second;
  const std::vector<int>& versions = codec.traits().versions;
  const size_t own = std::ranges::find(versions, context.version) - versions.begin();
  for (const size_t index : {own - 1, own + 1}) {
    if (index >= versions.size()) continue;  // Before the first version, it has wrapped round.
    const Catalog& catalog = *codec.CatalogFor(context.At(versions[index]));
    // A reader that predates the message skips it, which is neither agreement nor failure.
    const MessageType* theirs = catalog.Find(type.name);
    if (theirs == nullptr || theirs->layout == nullptr || codec.IsOfNewerVersion(*theirs)) continue;
    const Compatibility row{
        .protocol = codec.name(),
        .message = type.name,
        .writer = context.version,
        .reader = versions[index],
        .promised = codec.PromisesTolerance(type, context.version, versions[index])};
    entry->second.push_back(
        {.row = row, .same_type = theirs->id == type.id && theirs->layout == type.layout});
  }
  return entry->second;
}

std::vector<Compatibility> CodecRules::compatibility() const {
  // Types of one name in several phases or directions share a row.
  std::map<std::tuple<std::string_view, std::string_view, int, int>, Compatibility> rows;
  for (const auto& [type, neighbours] : neighbours_) {
    for (const Neighbour& neighbour : neighbours) {
      const Compatibility& row = neighbour.row;
      const auto [entry, added] =
          rows.try_emplace({row.protocol, row.message, row.writer, row.reader}, row);
      if (added) continue;
      for (size_t i = 0; i < row.readings.size(); ++i) entry->second.readings[i] += row.readings[i];
      entry->second.not_compared += row.not_compared;
    }
  }
  std::vector<Compatibility> sorted;
  sorted.reserve(rows.size());
  for (const auto& [key, row] : rows) sorted.push_back(row);
  return sorted;
}

}  // namespace wiretape
