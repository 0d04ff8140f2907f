// Reads the text form of a trace. docs/json-lines.md is the specification.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/io/line_reader.h"
#include "core/json_lines/line.h"
#include "core/json_lines/line_parser.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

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
  Line line_;
  LineParser parser_;
  bool reported_damage_ = false;
};

}  // namespace wiretape
