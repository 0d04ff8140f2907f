#include "recorder/java/framer.h"

#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/java/codec.h"
#include "core/wire/byte_reader.h"
#include "recorder/flows/inflate.h"

namespace wiretape::java {
namespace {

// These ids have held since 1.8, so a version without layouts can be followed too.
enum LoginId : uint8_t { kEncryption = 1, kSuccess = 2, kCompressOrAcknowledge = 3 };

constexpr uint32_t kStatusRequested = 1;

uint32_t FinishConfigurationId(int version) {
  constexpr int kWithCookies = 766;  // Their request took id 0, and moved the others up.
  return version < kWithCookies ? 2 : 3;
}

// The body of a `compress` packet is a threshold, and a negative one turns compression off.
bool TurnsCompressionOn(ByteView body) {
  return static_cast<int32_t>(ByteReader(body).ReadVarint<uint32_t>()) >= 0;
}

}  // namespace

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

void Framer::Feed(bool from_client, ByteView bytes, Emit emit) {
  Stream& stream = StreamOf(from_client);
  // Usually nothing is pending, and the frames are read in place.
  const bool joins = !stream.pending.empty();
  if (joins) Append(stream.pending, bytes);
  ByteView rest = joins ? stream.pending : bytes;
  while (!rest.empty() && stream.output == RecordKind::kMessage) {
    const size_t used = TakeFrame(from_client, rest, emit);
    if (used == 0) break;
    stream.offset += used;
    rest = rest.subspan(used);
  }
  if (stream.output != RecordKind::kMessage && !rest.empty()) {
    emit(stream.output, Phase::kPlay, rest);
    rest = {};
  }
  if (!joins || rest.size() < stream.pending.size()) stream.pending = ToBuffer(rest);
}

size_t Framer::TakeFrame(bool from_client, ByteView bytes, Emit emit) {
  Stream& stream = StreamOf(from_client);
  const auto report = [&](std::string_view cause) {
    emit(RecordKind::kInvalid, Phase::kPlay,
         AsBytes(
             fmt::format("the frame at byte {} of the stream is wrong: {}", stream.offset, cause)));
  };
  ByteReader in(bytes);
  const size_t size = in.ReadVarint<uint32_t>();
  if (size > kMaxFrameBytes || (in.failed() && in.wanted() == 0)) {
    report("its length is over 3 bytes long");
    stream.output = RecordKind::kRaw;
    return 0;
  }
  const ByteView body = in.Take(size);
  if (in.failed()) return 0;
  if (const Result<ByteView> packet = UnpackFrame(body, compressed_)) {
    const Phase phase = TakePacket(from_client, *packet);
    emit(RecordKind::kMessage, phase, *packet);
  } else {
    report(packet.error().message);
    emit(RecordKind::kRaw, Phase::kPlay, bytes.first(in.offset()));
  }
  return in.offset();
}

Phase Framer::TakePacket(bool from_client, ByteView packet) {
  const Phase phase = StreamOf(from_client).phase;
  Follow(from_client, packet);
  return phase;
}

void Framer::Stop(bool from_client, Emit emit) {
  Stream& stream = StreamOf(from_client);
  if (!stream.pending.empty())
    emit(RecordKind::kRaw, Phase::kPlay, std::exchange(stream.pending, {}));
  if (stream.output == RecordKind::kMessage) stream.output = RecordKind::kRaw;
  // The server's login steers the client's stream too.
  Stream& client = StreamOf(/*from_client=*/true);
  if (!from_client && stream.phase == Phase::kLogin && client.output == RecordKind::kMessage)
    client.output = RecordKind::kRaw;
}

void Framer::Follow(bool from_client, ByteView packet) {
  Stream& stream = StreamOf(from_client);
  ByteReader in(packet);
  const auto id = in.ReadVarint<uint32_t>();
  if (stream.phase == Phase::kHandshaking && from_client) {
    version_ = static_cast<int32_t>(in.ReadVarint<uint32_t>());
    in.Take(in.ReadVarint<uint32_t>() + size_t{2});  // The host and the port.
    const bool wants_status = in.ReadVarint<uint32_t>() == kStatusRequested;
    for (Stream& each : streams_) each.phase = wants_status ? Phase::kStatus : Phase::kLogin;
  } else if (stream.phase == Phase::kLogin) {
    FollowLogin(from_client, id, in.rest());
  } else if (stream.phase == Phase::kConfiguration && id == FinishConfigurationId(version_)) {
    stream.phase = Phase::kPlay;
  } else {
    FollowByKind(from_client, id, in.rest());
  }
}

void Framer::FollowByKind(bool from_client, uint32_t id, ByteView body) {
  Stream& stream = StreamOf(from_client);
  const Context context{version_, from_client, stream.phase};
  const Catalog* catalog = GetCodec().CatalogFor(context);
  if (catalog == nullptr) catalog = GetCodec().CatalogFor(context.At(read_as_));
  const Kind kind = catalog != nullptr ? KindOf(catalog->Find(id)) : Kind::kOther;
  if (kind == Kind::kReconfigure) stream.phase = Phase::kConfiguration;
  if (kind == Kind::kCompress) compressed_ = TurnsCompressionOn(body);
}

void Framer::FollowLogin(bool from_client, uint32_t id, ByteView body) {
  auto& [server, client] = streams_;
  const bool configures = version_ >= kWithConfiguration;
  if (id == kEncryption) {
    StreamOf(from_client).output = RecordKind::kEncrypted;
  } else if (from_client) {
    if (id == kCompressOrAcknowledge && configures) client.phase = Phase::kConfiguration;
  } else if (id == kCompressOrAcknowledge) {
    compressed_ = TurnsCompressionOn(body);
  } else if (id == kSuccess && configures) {
    server.phase = Phase::kConfiguration;
  } else if (id == kSuccess) {
    server.phase = Phase::kPlay;
    client.phase = Phase::kPlay;
  }
}

}  // namespace wiretape::java
