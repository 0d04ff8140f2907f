#include "core/json_lines/line_parts.h"

#include <algorithm>
#include <string_view>

#include "core/base/bytes.h"
#include "core/io/line_reader.h"
#include "core/value/spelling.h"

namespace wiretape {

bool PartLine::Is(const Line& line) {
  using enum LineKey;
  return line.Has(kRecording) && line.Has(kPart) && !line.Has(kHex) && !line.Has(kMessage) &&
         !line.Has(kEvent);
}

Result<PartLine> PartLine::Parse(Line& line) {
  const Value recording = line.ValueOf(LineKey::kRecording);
  const Buffer id = FromHex(recording.text()).value_or(Buffer());
  if (id.size() != sizeof(uint64_t))
    line.Reject(LineKey::kRecording, Expected("16 hex digits", recording).error());
  const auto part = line.Integer<uint32_t>(LineKey::kPart, 0);
  if (!line.status()) return Forward(line.status());
  return PartLine{.recording = Load<uint64_t>(id.data()), .part = part};
}

std::optional<PartLine> PartLine::AtStartOf(Input& input) {
  constexpr size_t kLongest = 256;  // Even in UTF-16.
  const ByteView start = input.Peek(kLongest);
  LineReader lines(Input::FromBytes("", ToBuffer(start.first(std::min(start.size(), kLongest)))));
  const std::string_view text = lines.Next().value_or(std::nullopt).value_or("");
  Line line;
  if (!line.Read(text) || !Is(line)) return std::nullopt;
  const Result<PartLine> parsed = Parse(line);
  return parsed ? std::optional(*parsed) : std::nullopt;
}

}  // namespace wiretape
