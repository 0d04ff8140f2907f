// Reads the text form of a trace. docs/json-lines.md is the specification.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/recent_map.h"
#include "core/base/result.h"
#include "core/io/line_reader.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "core/value/value.h"

namespace wiretape {

// What to assume for a line that does not say.
struct LineDefaults {
  std::string protocol;
  int version = 0;
};

// Turns lines into records, numbered from 0. The lines of one connection, in either direction, get
// one link id. A line without a time has that of the line before. The list must outlive the parser.
class LineParser {
 public:
  LineParser(const ProtocolList& protocols, LineDefaults defaults)
      : protocols_(protocols), defaults_(std::move(defaults)) {}

  // The record lasts until the next call. An error names the key.
  Result<const Record*> Parse(const Value& line);

 private:
  Status ParseLink(const Value& line, const Codec& codec);
  Status ParsePayload(const Value& line, const Codec* codec);

  static constexpr size_t kRememberedLinks = 50'000;

  const ProtocolList& protocols_;
  LineDefaults defaults_;
  // By protocol, ends and key: the latest Link of each of the two senders.
  RecentMap<std::string, std::array<std::shared_ptr<const Link>, 2>> links_{kRememberedLinks};
  uint32_t next_link_id_ = 0;
  uint64_t next_number_ = 0;
  Record record_;
  Buffer payload_;
};

// Yields a record for each line that is not blank. A line that cannot be understood is an error
// that names the file, the line and the cause. Compressed input that is cut ends with a kDamage
// record.
class JsonLinesReader : public RecordSource {
 public:
  JsonLinesReader(const ProtocolList& protocols, Input input, LineDefaults defaults);

  Result<const Record*> Next() override;
  std::optional<double> Progress() const override { return lines_.input().progress(); }

 private:
  LineReader lines_;
  LineParser parser_;
  bool reported_damage_ = false;
};

}  // namespace wiretape
