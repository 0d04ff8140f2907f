// Which records the user wants.
#pragma once

#include <string>
#include <vector>

#include "core/codec/codec.h"
#include "core/record/record_source.h"

namespace wiretape {

// A record must meet every criterion that is set, by any of its values. Ranges are inclusive.
class Selection {
 public:
  struct Time {
    int64_t ns;
    bool after_first_record = false;
  };

  std::vector<std::pair<uint64_t, uint64_t>> records;
  Time earliest{INT64_MIN};
  Time latest{INT64_MAX};
  std::vector<std::string> links;  // A link's key, or the label or address of one of its ends.
  std::vector<std::string> messages;
  std::vector<EntityId> entities;

  // Bounds that a source may use to skip ahead; nothing if all records must be seen.
  std::optional<Window> window() const;

  bool looks_at_content() const { return !messages.empty() || !entities.empty(); }

  // Must see every record that the source yields, from the first.
  bool MatchesPlace(const Record& record);

  // Learns the other id of a wanted entity from a message that ties the two together. The
  // codec is null for an unknown protocol.
  bool MatchesContent(const Codec* codec, const Message& message);

 private:
  void LearnAlias(EntityAlias ids);

  std::optional<int64_t> first_time_ns_;
};

}  // namespace wiretape
