#include "core/protocol/players.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/base/text.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {
namespace {

std::string OneSpellingOf(std::string_view id) {
  constexpr size_t kSizeOfUuid = 36;
  std::string key(id);
  if (key.size() == kSizeOfUuid && std::ranges::count(key, '-') == 4) std::erase(key, '-');
  for (char& letter : key) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return key;
}

}  // namespace

// Sorts keys into sets, one for each player.
class Players::KeySets {
 public:
  // Makes one set of the keys' sets. There must be a key.
  void Join(std::span<const std::string> keys) {
    const size_t first = SetOf(keys.front());
    for (const std::string& key : keys) {
      const size_t other = SetOf(key);
      parents_[other] = first;
    }
  }

  // A number that the keys of one set share until the next Join. An unknown key is a set of its
  // own.
  size_t SetOf(const std::string& key) {
    const auto [entry, is_new] = numbers_.try_emplace(key, parents_.size());
    if (is_new) parents_.push_back(entry->second);
    size_t number = entry->second;
    while (parents_[number] != number) {
      parents_[number] = parents_[parents_[number]];
      number = parents_[number];
    }
    return number;
  }

  std::set<std::string> KeysIn(const std::set<size_t>& sets) {
    std::set<std::string> keys;
    for (const auto& [key, number] : numbers_) {
      if (sets.contains(SetOf(key))) keys.insert(key);
    }
    return keys;
  }

  size_t size() const { return parents_.size(); }

 private:
  std::unordered_map<std::string, size_t> numbers_;
  std::vector<size_t> parents_;
};

// Call TieIds, and then CollectEntities. Each reads the input once.
class Players::Finder {
 public:
  Finder(const ProtocolList& protocols, Reopen reopen, std::span<const std::string> wanted)
      : decoder_(protocols), reopen_(reopen) {
    for (const std::string& id : wanted) wanted_[OneSpellingOf(id)] = id;
  }

  Status TieIds() {
    return ForEachRecord(reopen_, [&](const Record& record) -> Status {
      if (record.kind == RecordKind::kOpen && links_with_a_player_.erase(record.link->id) > 0)
        found_.reopenings_[record.link->id].push_back(record.number);
      ForEachMention(record, [&](const PlayerMention& mention) { Tie(record, mention); });
      if (sets_.size() <= kMaxPlayerIds) return {};
      return Fail("the players' ids are over the limit of {}; slice the input by time first",
                  kMaxPlayerIds);
    });
  }

  Result<Players> CollectEntities() && {
    std::set<size_t> wanted_sets;
    for (const std::string& key : seeds_) wanted_sets.insert(sets_.SetOf(key));
    found_.count_ = wanted_sets.size();
    found_.keys_ = sets_.KeysIn(wanted_sets);
    std::unordered_set<EntityId> known;
    const Status read = ForEachRecord(reopen_, [&](const Record& record) {
      ForEachMention(record, [&](const PlayerMention& mention) {
        if (!mention.entity || !found_.Has(record, mention)) return;
        const bool is_new = known.insert(*mention.entity).second;
        if (is_new) found_.entities_.push_back(*mention.entity);
      });
    });
    if (!read) return Forward(read);
    return std::move(found_);
  }

  // One of the wanted that TieIds has not met, as the user typed it; or null.
  const std::string* FirstUnseen() const {
    for (const auto& [key, typed] : wanted_) {
      if (!seen_.contains(key)) return &typed;
    }
    return nullptr;
  }

 private:
  void ForEachMention(const Record& record, PlayerVisitor visit) {
    const Codec* codec = decoder_.CodecOf(record);
    if (!record.is_message() || codec == nullptr) return;
    for (const Message& unit : decoder_.Decode(record).units()) {
      if (unit.decoded()) codec->ForEachPlayer(record.context(), unit, visit);
    }
  }

  void Tie(const Record& record, const PlayerMention& mention) {
    if (!mention.id_on_link.empty()) links_with_a_player_.insert(record.link->id);
    std::vector<std::string> keys = found_.KeysOf(record, mention);
    if (keys.empty()) return;
    if (keys.size() > 1) sets_.Join(keys);
    if (!mention.name.empty()) keys.push_back(OneSpellingOf(mention.name));
    for (const std::string& key : keys) {
      if (!wanted_.contains(key)) continue;
      seen_.insert(key);
      seeds_.insert(keys.front());
    }
  }

  RecordDecoder decoder_;
  Reopen reopen_;
  std::map<std::string, std::string> wanted_;  // As the user typed each, by its one spelling.
  std::set<std::string> seen_;
  std::set<std::string> seeds_;  // A key of each mention that had a wanted id or name.
  KeySets sets_;
  std::unordered_set<uint32_t> links_with_a_player_;
  Players found_;
};

Result<Players> Players::Find(const ProtocolList& protocols, Reopen reopen,
                              std::span<const std::string> wanted) {
  Finder finder(protocols, reopen, wanted);
  if (Status tied = finder.TieIds(); !tied) return Forward(tied);
  if (const std::string* unseen = finder.FirstUnseen()) {
    return Fail(
        "no message names a player {}; a name is sent only when a player joins or comes into view",
        Quoted(*unseen));
  }
  return std::move(finder).CollectEntities();
}

bool Players::Has(const Record& record, const PlayerMention& mention) const {
  return std::ranges::any_of(KeysOf(record, mention),
                             [&](const std::string& key) { return keys_.contains(key); });
}

std::vector<std::string> Players::KeysOf(const Record& record, const PlayerMention& mention) const {
  std::vector<std::string> keys;
  for (const std::string& id : mention.ids) {
    if (!id.empty()) keys.push_back(OneSpellingOf(id));
  }
  if (mention.id_on_link.empty()) return keys;
  ptrdiff_t connection = 0;
  if (const auto found = reopenings_.find(record.link->id); found != reopenings_.end())
    connection = std::ranges::upper_bound(found->second, record.number) - found->second.begin();
  // No other key has a capital letter.
  keys.push_back(fmt::format("L{}.{} {}", record.link->id, connection, mention.id_on_link));
  return keys;
}

}  // namespace wiretape
