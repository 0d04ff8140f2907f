#include "core/json_lines/line_parts.h"

#include <algorithm>
#include <string_view>

#include "core/base/bytes.h"
#include "core/io/line_reader.h"
#include "core/value/json.h"
#include "core/value/spelling.h"

namespace wiretape {

bool PartLine::Is(const Value& line) {
  const auto has = [&](std::string_view key) { return !line[key].is_null(); };
  return has("recording") && has("part") && !has("hex") && !has("message") && !has("event");
}

Result<PartLine> PartLine::Parse(const Value& line) {
  const Result<Buffer> id = FromHex(line["recording"].text());
  if (!id || id->size() != sizeof(uint64_t))
    return Forward(Status(Expected("16 hex digits", line["recording"])), "\"recording\"");
  const Result<uint32_t> part = IntegerFromValue<uint32_t>(line["part"]);
  if (!part) return Forward(part, "\"part\"");
  return PartLine{.recording = Load<uint64_t>(id->data()), .part = *part};
}

std::optional<PartLine> PartLine::AtStartOf(Input& input) {
  constexpr size_t kLongest = 256;  // Even in UTF-16.
  const ByteView start = input.Peek(kLongest);
  LineReader lines(Input::FromBytes("", ToBuffer(start.first(std::min(start.size(), kLongest)))));
  const std::string_view text = lines.Next().value_or(std::nullopt).value_or("");
  const Value line = ParseJson(text).value_or(Value());
  if (!Is(line)) return std::nullopt;
  const Result<PartLine> parsed = Parse(line);
  return parsed ? std::optional(*parsed) : std::nullopt;
}

}  // namespace wiretape
