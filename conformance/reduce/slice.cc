#include "conformance/reduce/slice.h"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_set>

#include "conformance/check/checker.h"
#include "conformance/check/rule_catalog.h"
#include "core/record/link_editor.h"

namespace wiretape {
namespace {

// After widening this often, the slice takes every record.
constexpr int kMostRounds = 8;

// Call Survey, then Widen until it returns false, then WriteSlice. Each reads the input once.
class Slicer {
 public:
  Slicer(const ProtocolList& protocols, Reopen reopen, const Selection& selection)
      : protocols_(protocols), decoder_(protocols), reopen_(reopen), selection_(selection) {}

  // Checks the whole, and learns what the selected records touch.
  Status Survey() {
    Checker checker(protocols_);
    Selection selection = selection_;
    const Status read = ForEachRecord(reopen_, [&](const Record& record) {
      const Message* message = checker.Add(record);
      ++records_of_whole_;
      const Match match = Matches(selection, record, message);
      if (!match.place || !match.content) return;
      last_selected_ = record.number;
      links_.insert(record.link->id);
      if (message == nullptr || is_of_named_entities()) return;
      for (const Message& unit : message->units())
        entities_.insert(unit.entities.begin(), unit.entities.end());
    });
    findings_of_whole_ = std::move(checker).Finish().findings.keys();
    return read;
  }

  // Widens the context if the slice raises a finding of its own, and returns whether it did.
  Result<bool> Widen() {
    Checker checker(protocols_);
    const Result<SliceCounts> counts = WriteSlice([&](const Record& record) {
      checker.Add(record);
      return Status();
    });
    if (!counts) return Forward(counts);
    leaves_records_out_ = counts->selected + counts->context < records_of_whole_;
    const CheckResult result = std::move(checker).Finish();
    bool spurious = false;
    bool widened = false;
    for (const FindingKey& key : result.findings.keys()) {
      if (findings_of_whole_.contains(key)) continue;
      spurious = true;
      if (!key.entity || with_all_messages_.contains(*key.entity)) continue;
      if (with_life_cycle_.contains(*key.entity)) {
        with_all_messages_.insert(*key.entity);
      } else {
        with_life_cycle_.insert(*key.entity);
      }
      widened = true;
    }
    if (!spurious || everything_) return false;
    ++rounds_;
    const bool nothing_else_to_add = all_links_ && !widened;
    all_links_ = true;
    everything_ = nothing_else_to_add || rounds_ == kMostRounds;
    return true;
  }

  Result<SliceCounts> WriteSlice(FunctionRef<Status(const Record&)> write) {
    SliceCounts counts;
    Selection selection = selection_;
    LinkEditor marker([](Link& link) { link.is_sliced = true; });

    const Status read = ForEachRecord(reopen_, [&](const Record& record) {
      if (!last_selected_) return Status();
      // Only a widened slice goes on after the selection, for what excuses a finding may come late.
      const bool may_go_on = !with_life_cycle_.empty() || everything_;
      if (record.number > *last_selected_ && !may_go_on) return Status();
      const Message* message = record.is_message() ? &decoder_.Decode(record) : nullptr;
      const Match match = Matches(selection, record, message);
      const bool selected = match.place && match.content;
      if (selected) {
        ++counts.selected;
      } else if (IsContext(record, message, match)) {
        ++counts.context;
      } else {
        return Status();
      }
      return write(leaves_records_out_ ? marker.Apply(record) : record);
    });
    if (!read) return Forward(read);
    return counts;
  }

 private:
  struct Match {
    bool place;    // Its number, time and link are selected.
    bool content;  // Its message and entities are.
  };

  bool is_of_named_entities() const {
    return !selection_.entities.empty() || selection_.names_wanted_kind;
  }

  Match Matches(Selection& selection, const Record& record, const Message* message) {
    Match match{.place = selection.MatchesPlace(record), .content = !selection.looks_at_content()};
    if (!match.content && message != nullptr) {
      match.content = selection.MatchesContent(decoder_.CodecOf(record), record, *message);
    }
    return match;
  }

  static bool NamesAny(const Message& message, const std::unordered_set<EntityId>& entities) {
    return std::ranges::any_of(message.units(), [&](const Message& unit) {
      return std::ranges::any_of(unit.entities, [&](EntityId id) { return entities.contains(id); });
    });
  }

  bool IsContext(const Record& record, const Message* message, Match match) {
    if (everything_) return true;
    const LastingEffect effect =
        message != nullptr ? decoder_.LastingEffectOf(record, *message) : LastingEffect::kOnLink;
    if (message != nullptr) {
      if (NamesAny(*message, with_all_messages_)) return true;
      if (effect != LastingEffect::kNone && NamesAny(*message, with_life_cycle_)) return true;
    }
    const bool on_link =
        all_links_ || links_.contains(record.link->id) || record.link->id == NoLink().id;
    if (!on_link || record.number > *last_selected_) return false;
    if (effect == LastingEffect::kOnLink) return record.kind != RecordKind::kEncrypted;
    return effect == LastingEffect::kOnEntity &&
           (NamesAny(*message, entities_) || (is_of_named_entities() && match.content));
  }

  const ProtocolList& protocols_;
  RecordDecoder decoder_;
  Reopen reopen_;
  const Selection& selection_;
  std::set<FindingKey> findings_of_whole_;
  uint64_t records_of_whole_ = 0;
  bool leaves_records_out_ = true;  // As of the last round.

  // The last selected record, and the links and entities of all of them.
  std::optional<uint64_t> last_selected_;
  std::unordered_set<uint32_t> links_;
  std::unordered_set<EntityId> entities_;

  // The steps of widening, in order: the context on every link; all that creates, moves or removes
  // an entity with a false finding; every message about that entity; every record.
  bool all_links_ = false;
  std::unordered_set<EntityId> with_life_cycle_;
  std::unordered_set<EntityId> with_all_messages_;
  bool everything_ = false;
  int rounds_ = 0;
};

}  // namespace

Result<SliceCounts> Slice(const ProtocolList& protocols, Reopen reopen, const Selection& selection,
                          FunctionRef<Status(const Record&)> write) {
  Slicer slicer(protocols, reopen, selection);
  if (Status surveyed = slicer.Survey(); !surveyed) return Forward(surveyed);
  while (true) {
    const Result<bool> widened = slicer.Widen();
    if (!widened) return Forward(widened);
    if (!*widened) return slicer.WriteSlice(write);
  }
}

}  // namespace wiretape
