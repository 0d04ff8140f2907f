#include "core/names/kinds.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/base/text.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {
namespace {

constexpr size_t kMostKindsListed = 60;

std::string OneSpellingOfKind(std::string_view kind) {
  std::string key(kind);
  for (char& letter : key) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  std::ranges::replace(key, ' ', '_');
  return key;
}

}  // namespace

class Kinds::Finder {
 public:
  Finder(const ProtocolList& protocols, std::span<const std::string> wanted)
      : decoder_(protocols), directory_(protocols), found_(protocols) {
    for (const std::string& kind : wanted) unseen_[OneSpellingOfKind(kind)] = kind;
    for (const auto& [key, typed] : unseen_) wanted_.insert(key);
  }

  Status Add(const Record& record) {
    const Message* message = record.is_message() ? &decoder_.Decode(record) : nullptr;
    directory_.Note(record, message);
    if (message == nullptr) return {};
    for (const Message& unit : message->units()) {
      for (size_t i = 0; i < unit.entities.size(); ++i) AddRef(record, unit, i);
    }
    if (lives_ <= kMaxLives) return {};
    return Fail("there are more such entities than the limit of {}; slice the input by time first",
                kMaxLives);
  }

  Result<Kinds> Finish() && {
    if (unseen_.empty()) return std::move(found_);
    const std::string kind = Quoted(unseen_.begin()->second);
    if (seen_.empty()) return Fail("no entity is a {}, and no spawn states a kind", kind);
    return Fail("no entity is a {}; {}: {}", kind,
                seen_.size() < kMostKindsListed ? "the kinds here are" : "some kinds here are",
                Printable(Join(seen_)));
  }

 private:
  // A kind answers to its name with its namespace, and without.
  bool IsOfWantedKind(const Protocol& protocol, const std::string& kind) {
    if (kind.empty()) return false;
    if (seen_.size() < kMostKindsListed) seen_.insert(kind);
    const std::string full = OneSpellingOfKind(kind);
    const std::string other = full.contains(':')
                                  ? full.substr(full.rfind(':') + 1)
                                  : std::string(Naming::Of(protocol).DefaultNamespace()) + full;
    unseen_.erase(full);
    unseen_.erase(other);
    return wanted_.contains(full) || wanted_.contains(other);
  }

  void AddRef(const Record& record, const Message& unit, size_t index) {
    const EntityRef ref = directory_.RefIn(*record.link, unit, index);
    // Only a message with a mark can give an id another kind, though any may find it forgotten.
    if (ref.identity != nullptr && unit.type->mark == MessageMark::kNone) return;
    const bool is_wanted =
        ref.identity != nullptr && IsOfWantedKind(*decoder_.ProtocolOf(record), ref.identity->kind);
    Turns& all = ref.is_alias ? found_.by_alias_ : found_.by_own_id_;
    const Roster::Key key{directory_.ScopeOf(*record.link), unit.entities[index]};
    const auto known = all.find(key);
    const bool was_wanted = known != all.end() && known->second.back().is_wanted;
    if (is_wanted == was_wanted) return;
    all[key].push_back({record.number, is_wanted});
    if (!is_wanted || ref.is_alias) return;
    ++lives_;
    const bool is_new = listed_.insert(ref.id).second;
    if (is_new) found_.entities_.push_back(ref.id);
  }

  RecordDecoder decoder_;
  Directory directory_;
  std::set<std::string> wanted_;               // Each in its one spelling.
  std::map<std::string, std::string> unseen_;  // As the user typed each, by that spelling.
  std::set<std::string> seen_;
  std::unordered_set<EntityId> listed_;
  size_t lives_ = 0;
  Kinds found_;
};

Result<Kinds> Kinds::Find(const ProtocolList& protocols, Reopen reopen,
                          std::span<const std::string> wanted) {
  Finder finder(protocols, wanted);
  const Status read =
      ForEachRecord(reopen, [&](const Record& record) { return finder.Add(record); });
  if (!read) return Forward(read);
  return std::move(finder).Finish();
}

bool Kinds::IsWanted(const Turns& turns, const Record& record, EntityId id) {
  const auto found = turns.find({scopes_.ScopeOf(*record.link), id});
  if (found == turns.end()) return false;
  const auto later = std::ranges::upper_bound(found->second, record.number, {}, &Turn::record);
  return later != found->second.begin() && std::prev(later)->is_wanted;
}

bool Kinds::Has(const Record& record, EntityId id) { return IsWanted(by_own_id_, record, id); }

bool Kinds::IsNamedIn(const Record& record, const Message& unit) {
  const Protocol* protocol = unit.entities.empty() ? nullptr : scopes_.protocols().Of(*record.link);
  if (protocol == nullptr) return false;
  for (size_t i = 0; i < unit.entities.size(); ++i) {
    const IdSort sort = Naming::Of(*protocol).SortOfId(unit, i);
    if (sort != IdSort::kAlias && IsWanted(by_own_id_, record, unit.entities[i])) return true;
    if (sort != IdSort::kOwn && IsWanted(by_alias_, record, unit.entities[i])) return true;
  }
  return false;
}

}  // namespace wiretape
