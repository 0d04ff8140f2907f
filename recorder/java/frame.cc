#include "recorder/java/frame.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/arena.h"
#include "core/java/codec.h"
#include "core/wire/byte_reader.h"
#include "recorder/flows/inflate.h"
#include "recorder/java/packet_ids.h"

namespace wiretape::java {

Result<ByteView> UnpackFrame(ByteView body, bool compressed) {
  ByteReader in(body);
  // The size once inflated, or 0 for a packet that was sent as it is.
  const size_t size = compressed ? in.ReadVarint<uint32_t>() : 0;
  if (in.remaining() == 0) return Fail("it holds no packet");
  if (size == 0) return in.rest();
  if (size > kMaxPacketBytes) return Fail("it claims {} bytes, over the limit of 8 MiB", size);
  Result<ByteView> packet = Inflate(in.rest(), DeflateFormat::kZlib, size);
  if (packet && packet->size() != size)
    return Fail("it claims {} bytes, and inflates to {}", size, packet->size());
  return packet;
}

std::optional<Reading> FirstReadingThatFits(ByteView body, Context context,
                                            std::span<const Reading> readings) {
  Arena arena;
  for (const Reading& reading : readings) {
    const Result<ByteView> packet = UnpackFrame(body, reading.compressed);
    if (!packet) continue;
    context.phase = reading.phase;
    const Message message = GetCodec().Decode(context, *packet, arena);
    if (message.decoded() && message.tail.empty()) return reading;
  }
  return std::nullopt;
}

bool IsAligned(ByteView bytes, bool compressed, Context context) {
  const std::array<Reading, 2> before_play = {
      {{Phase::kConfiguration, compressed}, {Phase::kLogin, compressed}}};
  int frames = 0;
  bool decodes = false;
  Arena arena;
  ByteReader in(bytes);
  while (in.remaining() > 0) {
    const ByteView body = in.Take(in.ReadVarint<uint32_t>());
    const Result<ByteView> packet = UnpackFrame(body, compressed);
    if (in.failed() || !packet) return false;
    const Outcome outcome = GetCodec().Decode(context, *packet, arena).outcome;
    const bool fits = outcome == Outcome::kOk || FirstReadingThatFits(body, context, before_play);
    if (!fits && outcome == Outcome::kMalformed) return false;
    if (fits) decodes = true;
    ++frames;
  }
  return frames >= (decodes || compressed ? 1 : 2);
}

Recognition StartsPlainKick(ByteView bytes) {
  constexpr std::string_view kStartsOfJson = "{[\"";
  ByteReader in(bytes);
  const size_t size = in.ReadVarint<uint32_t>();
  const size_t end = in.offset() + size;
  if (size > kMaxFrameBytes || in.Read<uint8_t>() != kDisconnect) return Recognition::kNo;
  const size_t text_size = in.ReadVarint<uint32_t>();
  if (!in.failed() && in.offset() + text_size != end) return Recognition::kNo;
  const auto first = in.Read<char>();
  if (in.wanted() > 0) return Recognition::kMaybe;
  return !in.failed() && kStartsOfJson.contains(first) ? Recognition::kYes : Recognition::kNo;
}

}  // namespace wiretape::java
