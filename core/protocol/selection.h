// Which records the user wants.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/codec/codec.h"
#include "core/protocol/players.h"
#include "core/record/record_source.h"

namespace wiretape {

// A record must meet every criterion that is set, by any of its values. Ranges are inclusive. Set
// the criteria, and then ask MatchesPlace and, of a message, MatchesContent. It learns as it goes,
// so each pass over an input needs a copy of its own.
class Selection {
 public:
  struct Time {
    int64_t ns;
    bool after_first_record = false;  // Whether `ns` counts from the first record's time.
  };

  std::vector<std::pair<uint64_t, uint64_t>> records;  // Ranges of record numbers.
  Time earliest{INT64_MIN};
  Time latest{INT64_MAX};
  std::vector<std::string> links;     // A link's key, or the label or address of one of its ends.
  std::vector<std::string> messages;  // Names. That of a batch selects it with all its parts.
  std::vector<EntityId> entities;
  std::optional<Players> players;  // A message that mentions one counts as naming a wanted entity.
  // So does one, or a part of a batch, for which this holds.
  std::function<bool(const Record& record, const Message& unit)> names_wanted_kind;

  // Selects the players, and their entities.
  void Add(Players found);

  // Bounds that a source may use to skip ahead; nothing if all records must be seen.
  std::optional<Window> window() const;

  // Whether it picks entities in any way, and whether messages need decoding for MatchesContent.
  bool picks_entities() const { return !entities.empty() || players || names_wanted_kind; }
  bool looks_at_content() const { return !messages.empty() || picks_entities(); }

  // Judges the number, the time and the link. It must see every record that the source yields, from
  // the first. An event that concerns every link matches any link.
  bool MatchesPlace(const Record& record);

  // Judges the name and the entities, which must match in the same part of a batch. It learns the
  // other id of a wanted entity from a message that ties the two together. The codec is null for an
  // unknown protocol.
  bool MatchesContent(const Codec* codec, const Record& record, const Message& message);

 private:
  void LearnAlias(EntityAlias ids);
  bool MentionsAPlayer(const Codec* codec, const Record& record, const Message& unit) const;

  std::optional<int64_t> first_time_ns_;
  // The other ids of the wanted entities. They teach no further ones, or one id could select all.
  std::vector<EntityId> other_ids_;
};

}  // namespace wiretape
