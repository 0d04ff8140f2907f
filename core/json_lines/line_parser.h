// Makes a record of a line of JSON Lines. docs/json-lines.md is the specification.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/recent_map.h"
#include "core/base/result.h"
#include "core/json_lines/line.h"
#include "core/json_lines/line_parts.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape {

// What to assume for a line that does not say.
struct LineDefaults {
  std::string protocol;
  int version = 0;
};

// Whether a line has named the end by a number alone, as a hook knows its peers.
bool IsNumberedPeer(const Endpoint& end);

// What a line says that its record does not show.
struct LineFacts {
  bool states_version = false;
  bool states_delivery = false;
  bool states_time = false;
  bool starts_link = false;  // No line before it was of its link.
  bool is_repeated = false;  // A part of a recording says again what an earlier part has said.
};

// Turns lines into records, numbered from 0. The lines of one connection, in either direction, get
// one link id. A line without a time has that of the line before. The list must outlive the parser.
class LineParser {
 public:
  LineParser(const ProtocolList& protocols, LineDefaults defaults)
      : protocols_(protocols), defaults_(std::move(defaults)) {}

  // The record lasts until the next call. It is null for a PartLine that only says that all is in
  // order. An error names the key.
  Result<const Record*> Parse(Line& line);

  // The next record, for an event of every link that no line states.
  const Record* Event(RecordKind kind, std::string_view detail);

  // Of the last line.
  const LineFacts& facts() const { return facts_; }

  // Gives the last line's link this version from now on, where a line states none.
  void SetVersionOfLastLink(int version) { last_link_->version = version; }

  // The id in the last PartLine, if there was one.
  std::optional<uint64_t> recording() const {
    return part_ ? std::optional(part_->recording) : std::nullopt;
  }

 private:
  // What a line says of its link, and of the way in which it travels there.
  struct Route {
    const Protocol* protocol = nullptr;
    Endpoint from;
    Endpoint to;
    std::string key;
    std::string captured_at;
    std::string connection;  // The protocol, the ends and the key: the same in either direction.
    bool has_numbered_peer = false;
  };

  struct KnownLink {
    std::array<std::shared_ptr<const Link>, 2> by_sender;  // The latest of each.
    int version = 0;                                       // For a line that states none.
  };

  Result<const Record*> StartPart(Line& line);
  bool ConcernsEveryLink(const Line& line, bool names_a_protocol) const;
  Result<const Route*> RouteOf(Line& line);
  Result<Route> ParseRoute(Line& line) const;
  Status ParseLink(Line& line, const Route& route);
  Status ParsePayload(Line& line, const Codec* codec);

  static constexpr size_t kRememberedRoutes = 4096;
  static constexpr size_t kRememberedLinks = 50'000;

  const ProtocolList& protocols_;
  LineDefaults defaults_;
  // By the words that say them. Most lines repeat those of another, and are spared checking them.
  RecentMap<std::string, Route> routes_{kRememberedRoutes};
  std::string route_words_;
  RecentMap<std::string, KnownLink> links_{kRememberedLinks};  // By Route::connection.
  KnownLink* last_link_ = nullptr;
  std::optional<PartLine> part_;
  LineFacts facts_;
  uint32_t next_link_id_ = 0;
  uint64_t next_number_ = 0;
  Record record_;
  Buffer payload_;
};

}  // namespace wiretape
