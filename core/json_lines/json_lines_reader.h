// Reads the text form of a trace. docs/json-lines.md is the specification.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/recent_map.h"
#include "core/base/result.h"
#include "core/io/line_reader.h"
#include "core/json_lines/line_parts.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "core/value/value.h"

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
  Result<const Record*> Parse(const Value& line);

  // Of the last line.
  const LineFacts& facts() const { return facts_; }

  // Gives the last line's link this version from now on, where a line states none.
  void SetVersionOfLastLink(int version) { last_link_->version = version; }

  // The id in the last PartLine, if there was one.
  std::optional<uint64_t> recording() const {
    return part_ ? std::optional(part_->recording) : std::nullopt;
  }

 private:
  struct KnownLink {
    std::array<std::shared_ptr<const Link>, 2> by_sender;  // The latest of each.
    int version = 0;                                       // For a line that states none.
  };

  Result<const Record*> StartPart(const Value& line);
  Status ParseLink(const Value& line, const Protocol& protocol);
  Status ParsePayload(const Value& line, const Codec* codec);

  static constexpr size_t kRememberedLinks = 50'000;

  const ProtocolList& protocols_;
  LineDefaults defaults_;
  RecentMap<std::string, KnownLink> links_{kRememberedLinks};  // By protocol, ends and key.
  KnownLink* last_link_ = nullptr;
  std::optional<PartLine> part_;
  LineFacts facts_;
  uint32_t next_link_id_ = 0;
  uint64_t next_number_ = 0;
  Record record_;
  Buffer payload_;
};

// Yields the records of the lines as they stand. A line that cannot be understood is an error that
// names the file, the line and the cause. Compressed input that is cut ends with a kDamage record,
// and so does a part of a recording whose last line is cut.
class JsonLinesReader : public RecordSource {
 public:
  JsonLinesReader(const ProtocolList& protocols, Input input, LineDefaults defaults);

  // Reads the files as if they were joined. There must be one.
  JsonLinesReader(const ProtocolList& protocols, std::vector<Input> parts, LineDefaults defaults);

  Result<const Record*> Next() override;
  std::optional<double> Progress() const override;

  LineParser& parser() { return parser_; }

 private:
  // Null after the last line of the present part.
  Result<const Record*> NextOfPart();
  Result<const Record*> Damage(const std::string& detail);

  std::vector<Input> parts_;
  size_t next_part_ = 0;
  std::optional<LineReader> lines_;  // Nothing between two parts.
  LineParser parser_;
  bool reported_damage_ = false;
};

}  // namespace wiretape
