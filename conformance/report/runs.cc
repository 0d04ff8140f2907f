#include "conformance/report/runs.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/names/directory.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {
namespace {

// A sighting gives both ends of its link, or for a final state only its node.
bool IsOnLink(const Record& record, const std::string& link) {
  const std::string from = record.from().Label();
  const std::string to = record.to().Label();
  return link == from || link == to || link == from + " > " + to || link == to + " > " + from;
}

// A field such as "metadata[9].value" starts with a list's name and a key.
std::string_view PropertyIn(std::string_view field, const Protocol& protocol, int version,
                            const Identity* identity) {
  const size_t open = field.find('[');
  if (open == field.npos) return "";
  const auto key = ParseNumber<int64_t>(field.substr(open + 1, field.find(']') - open - 1));
  return key ? Naming::Of(protocol).NameOfKey(version, identity, field.substr(0, open), *key) : "";
}

class RunFiller {
 public:
  RunFiller(const ProtocolList& protocols, EntityRuns& runs)
      : decoder_(protocols), directory_(protocols) {
    for (EntityRuns::value_type& run : runs) {
      const RunPlace& place = run.first;
      if (place.link.empty()) continue;
      if (place.entity.empty()) {
        by_message_.emplace(place.message, &run);
      } else {
        by_entity_.emplace(EntityIdNamed(place.entity), &run);
      }
    }
  }

  void Add(const Record& record) {
    const Message* message = record.is_message() ? &decoder_.Decode(record) : nullptr;
    directory_.Note(record, message);
    if (message == nullptr) return;
    for (const Message& unit : message->units()) {
      for (auto [run, end] = by_message_.equal_range(unit.name()); run != end; ++run)
        AddTo(*run->second, record, nullptr);
      for (size_t i = 0; i < unit.entities.size(); ++i) {
        const EntityRef ref = directory_.RefIn(*record.link, unit, i);
        for (auto [run, end] = by_entity_.equal_range(ref.id); run != end; ++run)
          AddTo(*run->second, record, ref.identity);
      }
    }
  }

 private:
  void AddTo(EntityRuns::value_type& entry, const Record& record, const Identity* identity) {
    auto& [place, run] = entry;
    if (!run.records.empty() && run.records.back() == record.number) return;
    if (!IsOnLink(record, place.link)) return;
    const bool is_after = !place.record || record.number > *place.record;
    if (identity != nullptr && (!is_after || !run.identity)) run.identity = *identity;
    if (!is_after) {
      run.property = PropertyIn(place.field, *decoder_.ProtocolOf(record),
                                record.link->layout_version(), identity);
    }
    if (is_after) {
      const auto first_after =
          place.record ? std::ranges::upper_bound(run.records, *place.record) : run.records.begin();
      if (run.records.end() - first_after == EntityRun::kReach) {
        ++run.skipped_at_the_end;
        return;
      }
    } else if (run.records.size() == EntityRun::kReach + 2) {
      run.records.erase(run.records.begin() + 1);
      ++run.skipped_after_first;
    }
    run.records.push_back(record.number);
  }

  RecordDecoder decoder_;
  Directory directory_;
  std::unordered_multimap<EntityId, EntityRuns::value_type*> by_entity_;
  std::unordered_multimap<std::string_view, EntityRuns::value_type*> by_message_;
};

}  // namespace

Status FillRuns(const ProtocolList& protocols, Reopen reopen, Reach reach, EntityRuns& runs) {
  uint64_t last_place = 0;
  for (const auto& [place, run] : runs) last_place = std::max(last_place, place.record.value_or(0));
  RunFiller filler(protocols, runs);
  const Result<std::unique_ptr<RecordSource>> source = reopen();
  if (!source) return Forward(source);
  while (true) {
    const Result<const Record*> next = (*source)->Next();
    if (!next) return Forward(next);
    if (*next == nullptr || (reach == Reach::kUpToThePlaces && (*next)->number > last_place))
      return {};
    filler.Add(**next);
  }
}

}  // namespace wiretape
