#include "core/protocol/ledger.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/base/text.h"

namespace wiretape {
namespace {

// An input may claim any number of versions. Only this many get an entry of their own.
constexpr size_t kMaxUnknownVersions = 20;

struct LossWords {
  RecordKind kind;
  std::string_view noun;
  std::string_view rest;
};

constexpr auto kLossWords = std::to_array<LossWords>({
    {RecordKind::kDamage, "damaged part", " of the input"},
    {RecordKind::kGap, "gap", " in the recording"},
    {RecordKind::kCut, "packet", " captured only in part"},
    {RecordKind::kRaw, "run", " of bytes that could not be framed"},
    {RecordKind::kEncrypted, "encrypted record", ""},
    {RecordKind::kInvalid, "place", " where the framing is broken"},
});

std::string_view WordsFor(Opacity opacity) {
  switch (opacity) {
    case Opacity::kNoLayout:
      return "without a known layout";
    case Opacity::kMisfit:
      return "that did not fit a layout taken on trust";
    case Opacity::kBlanked:
      return "blanked whole, for holding credentials";
    case Opacity::kRedacted:
      return "of which redaction left only the id";
  }
  std::unreachable();
}

std::string WordsForVersion(const std::string& protocol, int version) {
  if (version == 0) return "of unknown version; pass --protocol-version";
  return fmt::format("of {} {}, for which there are no layouts", Printable(protocol), version);
}

// Before play, a connection has no entities.
bool IsInPlay(const Record& record) { return record.phase == Phase::kPlay; }

}  // namespace

std::string LossesInWords(RecordKind kind, uint64_t count) {
  const LossWords& words = *std::ranges::find(kLossWords, kind, &LossWords::kind);
  return Count(count, words.noun).append(words.rest);
}

std::string UnreadBytesInWords(RecordKind kind, uint64_t bytes) {
  return fmt::format("{} could not be {}", Count(bytes, "byte"),
                     kind == RecordKind::kRaw ? "framed" : "decrypted");
}

std::string WhatIsLost(const Record& record) {
  if (HoldsWireBytes(record.kind)) return UnreadBytesInWords(record.kind, record.payload.size());
  if (record.payload.empty()) return std::string(Name(record.kind));
  return Printable(AsText(record.payload));
}

void Ledger::AddEvent(const Record& record) {
  ++events_[static_cast<size_t>(record.kind)];
  if (IsLoss(record.kind)) ++undecoded_;
}

bool Ledger::AddMessage(const Codec* codec, const Record& record, const Message& message) {
  ++coverage_[static_cast<size_t>(message.outcome)];
  const Link& link = *record.link;
  if (link.is_sliced) has_sliced_link_ = true;
  if (message.type == nullptr && (codec == nullptr || !codec->Knows(link.layout_version()))) {
    AddOfUnknownVersion(record);
    return false;
  }
  if (record.from().role.empty() || record.to().role.empty()) AddWithoutEnds(record, message);
  if (link.read_as != 0) {
    ++borrowed_;
    borrowed_version_ = link.read_as;
  }
  for (const Message& unit : message.units()) {
    if (unit.outcome == Outcome::kOk || unit.outcome == Outcome::kNonCanonical) {
      ++decoded_;
    } else {
      AddUndecoded(*codec, record, unit, /*is_part=*/!message.parts.empty());
    }
  }
  return true;
}

void Ledger::AddOfUnknownVersion(const Record& record) {
  ++undecoded_;
  const std::pair key(record.link->protocol, record.link->version);
  if (of_unknown_versions_.size() == kMaxUnknownVersions && !of_unknown_versions_.contains(key)) {
    ++opaque_[{Opacity::kNoLayout, IsInPlay(record)}];
    return;
  }
  Subtotal& subtotal = of_unknown_versions_[key];
  ++subtotal.count;
  if (IsInPlay(record)) subtotal.is_loss = true;
}

void Ledger::AddUndecoded(const Codec& codec, const Record& record, const Message& unit,
                          bool is_part) {
  ++undecoded_;
  if (unit.outcome == Outcome::kMalformed) {
    // It raises only a warning, so a pass must say that it was not checked.
    if (unit.type != nullptr && unit.type->is_unconfirmed)
      ++opaque_[{Opacity::kMisfit, false, is_part}];
    if (malformed_.count == 0) malformed_.first_record = record.number;
    ++malformed_.count;
    return;
  }
  const Context context = record.context();
  const Catalog& catalog = *codec.CatalogFor(context);
  const bool is_unlisted = unit.type == nullptr && catalog.has_every_id;
  if (is_unlisted || unit.opacity == Opacity::kMisfit) ++unexpected_;
  // No receiver acts on an id that its version lacks. Borrowed layouts do not say which those are.
  const bool knows_entity_ids =
      (catalog.has_every_id || catalog.has_every_entity_id) && !context.is_borrowed;
  const bool is_about_no_entity =
      unit.type != nullptr ? unit.type->is_peripheral : knows_entity_ids;
  ++opaque_[{unit.opacity, IsInPlay(record) && !is_about_no_entity, is_part}];
}

// Whoever writes lines without ends asks only about their bytes. A capture or a hook had ends,
// and hides them.
void Ledger::AddWithoutEnds(const Record& record, const Message& message) {
  ++without_ends_.count;
  const bool is_captured = !record.from().address.empty() || !record.from().name.empty();
  const auto names_entity = [](const Message& unit) { return !unit.entities.empty(); };
  if (is_captured && std::ranges::any_of(message.units(), names_entity))
    without_ends_.is_loss = true;
}

std::vector<Ledger::Entry> Ledger::Entries() const {
  std::vector<Entry> entries;
  const auto add_messages = [&](uint64_t messages, std::string_view which, bool is_loss) {
    if (messages > 0)
      entries.push_back({fmt::format("{} {}", Count(messages, "message"), which), is_loss});
  };
  for (const LossWords& words : kLossWords) {
    if (count(words.kind) > 0)
      entries.push_back({LossesInWords(words.kind, count(words.kind)), true});
  }
  for (const auto& [key, subtotal] : of_unknown_versions_)
    add_messages(subtotal.count, WordsForVersion(key.first, key.second), subtotal.is_loss);
  for (const auto& [sort, messages] : opaque_) {
    const std::string_view doubt = sort.is_loss ? ", which may concern entities" : "";
    const std::string counted = Count(messages, sort.is_part ? "batch item" : "message");
    entries.push_back({fmt::format("{} {}{}", counted, WordsFor(sort.cause), doubt), sort.is_loss});
  }
  if (borrowed_ > 0) {
    entries.push_back({fmt::format("the true layouts of {}, read as version {}",
                                   Count(borrowed_, "message"), borrowed_version_),
                       false});
  }
  add_messages(without_ends_.count, "without known ends, skipped by the rules that need them",
               without_ends_.is_loss);
  if (count(RecordKind::kMidConnection) > 0)
    entries.push_back({"what came before the recording began", false});
  if (has_sliced_link_) entries.push_back({"the records that a slice left out", false});
  entries.insert(entries.end(), added_.begin(), added_.end());
  return entries;
}

bool Ledger::has_losses() const { return std::ranges::any_of(Entries(), &Entry::is_loss); }

double Ledger::decoded_percent() const {
  if (decoded_ == 0) return 0;
  return 100 * static_cast<double>(decoded_) / static_cast<double>(decoded_ + undecoded_);
}

}  // namespace wiretape
