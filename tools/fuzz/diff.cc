#include "conformance/diff/diff.h"

#include "conformance/report/diff_report.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "protocols/built_in.h"
#include "recorder/input/open_traffic.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {
namespace {

std::vector<OwnedRecord> RecordsIn(std::string_view lines) {
  std::vector<Input> inputs;
  inputs.push_back(Input::FromBytes("input", ToBuffer(AsBytes(lines))));
  std::vector<OwnedRecord> records;
  if (const auto source = OpenTraffic(BuiltInProtocols(), std::move(inputs), {})) {
    std::ignore =
        ForEachRecord(**source, [&](const Record& record) { records.emplace_back(record); });
  }
  return records;
}

}  // namespace

// A u8 of options, a line with a pattern to ignore, and two runs of JSON Lines with an empty line
// between them. Bit 0 gives a tolerance, bit 1 compares final states, and bit 2 makes the limits
// tiny.
void FuzzDiff(std::string_view /*protocol*/, ByteView input) {
  ByteReader in(input);
  const auto flags = in.Read<uint8_t>();
  diff::Options options{.tolerance = (flags & 1) * 0.5, .compares_final_states = (flags & 2) != 0};
  if ((flags & 4) != 0) {
    options.look_ahead = 3;
    options.max_entities = 18;
    options.sweep_interval = 1;
  }
  std::string_view text = AsText(in.rest());
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (const auto pattern = diff::PathPattern::Parse(first_line))
    options.ignored.push_back(*pattern);
  text.remove_prefix(first_line.size());

  const size_t middle = std::min(text.find("\n\n"), text.size());
  const std::vector<OwnedRecord> first = RecordsIn(text.substr(0, middle));
  const std::vector<OwnedRecord> second = RecordsIn(text.substr(middle));
  VectorSource one(first);
  VectorSource other(second);
  const ComparedInputs compared{.result =
                                    diff::Compare(BuiltInProtocols(), one, other, options).value()};
  const std::string shown = DiffText(compared) + ToJson(DiffJson(compared));
  for (const std::string_view line : Split(shown, '\n'))
    Insist(Printable(line) == line, "no control character is shown");
}

}  // namespace wiretape::fuzz
