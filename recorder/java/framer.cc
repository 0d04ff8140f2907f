#include "recorder/java/framer.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/java/codec.h"
#include "core/wire/byte_reader.h"
#include "recorder/java/packet_ids.h"

namespace wiretape::java {
namespace {

constexpr uint32_t kStatusRequested = 1;

uint32_t FinishConfigurationId(int version) { return version < kWithCookies ? 2 : 3; }

}  // namespace

void Framer::DoubtPhase() {
  constexpr int kFramesToBeSure = 16;
  for (Stream& stream : streams_) stream.doubtful_frames = kFramesToBeSure;
}

void Framer::Feed(bool from_client, ByteView bytes, Emit emit) {
  Stream& stream = StreamOf(from_client);
  // Usually nothing is pending, and the frames are read in place.
  const bool joins = !stream.pending.empty();
  if (joins) Append(stream.pending, bytes);
  ByteView rest = joins ? stream.pending : bytes;
  while (!rest.empty() && ExpectsFrame(from_client, rest)) {
    const size_t used = TakeFrame(from_client, rest, emit);
    if (used == 0) break;
    stream.offset += used;
    rest = rest.subspan(used);
  }
  if (stream.output != RecordKind::kMessage && !stream.may_be_kicked && !rest.empty()) {
    emit(stream.output, Phase::kPlay, rest);
    rest = {};
  }
  if (!joins || rest.size() < stream.pending.size()) stream.pending = ToBuffer(rest);
}

bool Framer::ExpectsFrame(bool from_client, ByteView bytes) {
  Stream& stream = StreamOf(from_client);
  if (stream.may_be_kicked) {
    const Recognition is_kick = StartsPlainKick(bytes);
    stream.may_be_kicked = is_kick == Recognition::kMaybe;
    if (is_kick == Recognition::kYes) stream.output = RecordKind::kMessage;
  }
  // The server's bytes mean nothing until the handshake has been read.
  const bool is_early = !from_client && stream.phase == Phase::kHandshaking;
  return stream.output == RecordKind::kMessage && !is_early;
}

void Framer::CorrectReading(bool from_client, ByteView body) {
  Stream& stream = StreamOf(from_client);
  const bool compressed = stream.compressed;
  std::vector<Reading> readings;
  if (stream.doubtful_frames > 0) {
    --stream.doubtful_frames;
    readings = {{stream.phase, compressed},
                {Phase::kPlay, compressed},
                {Phase::kConfiguration, compressed},
                {Phase::kLogin, compressed}};
  } else if (from_client && stream.phase == Phase::kLogin) {
    const bool is_login_start = std::exchange(awaits_login_start_, false);
    if (is_login_start || StreamOf(/*from_client=*/false).phase != Phase::kLogin) return;
    // It may answer packets that the capture lacks, or has stored later.
    readings = {{Phase::kLogin, compressed}, {Phase::kLogin, true}};
    if (version_ < kWithConfiguration)
      readings.insert(readings.end(), {{Phase::kPlay, true}, {Phase::kPlay, compressed}});
  } else {
    return;
  }
  const Context context{GetCodec().Knows(version_) ? version_ : read_as_, from_client};
  if (const std::optional<Reading> reading = FirstReadingThatFits(body, context, readings)) {
    stream.phase = reading->phase;
    stream.compressed = reading->compressed;
  }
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
  const size_t length_bytes = in.offset();
  const ByteView body = in.Take(size);
  if (in.failed()) return 0;
  CorrectReading(from_client, body);
  if (const Result<ByteView> packet = UnpackFrame(body, stream.compressed)) {
    // Vanilla's server and Velocity refuse both of these, though the packet can be read.
    if (length_bytes > kMaxLengthBytes)
      report(fmt::format("its length is padded to {} bytes, and may take only 3", length_bytes));
    const bool was_deflated = stream.compressed && ByteReader(body).ReadVarint<uint32_t>() != 0;
    if (was_deflated && packet->size() < threshold_) {
      report(fmt::format("its packet of {} bytes is compressed, though the threshold is {}",
                         packet->size(), threshold_));
    }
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
  if (stream.output == RecordKind::kMessage) stream.output = RecordKind::kRaw;
  stream.may_be_kicked = false;
  if (!stream.pending.empty()) emit(stream.output, Phase::kPlay, std::exchange(stream.pending, {}));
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
    awaits_login_start_ = true;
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
  if (kind != Kind::kCompress) return;
  // The client may have packets under way that obey the threshold before.
  const size_t before = threshold_;
  SetCompression(body);
  threshold_ = std::min(threshold_, before);
}

// The body of a `compress` packet is a threshold, and a negative one turns compression off.
void Framer::SetCompression(ByteView body) {
  const auto threshold = static_cast<int32_t>(ByteReader(body).ReadVarint<uint32_t>());
  threshold_ = std::max(threshold, 0);
  threshold_for_senders_ = threshold >= 0 ? std::optional(threshold_) : std::nullopt;
  for (Stream& stream : streams_) stream.compressed = threshold >= 0;
}

void Framer::FollowLogin(bool from_client, uint32_t id, ByteView body) {
  auto& [server, client] = streams_;
  const bool configures = version_ >= kWithConfiguration;
  if (id == kEncryption) {
    StreamOf(from_client).output = RecordKind::kEncrypted;
    if (!from_client) server.may_be_kicked = true;
  } else if (from_client) {
    if (id == kAcknowledge && configures) client.phase = Phase::kConfiguration;
  } else if (id == kCompress) {
    SetCompression(body);
  } else if (id == kSuccess && configures) {
    server.phase = Phase::kConfiguration;
  } else if (id == kSuccess) {
    server.phase = Phase::kPlay;
    client.phase = Phase::kPlay;
  }
}

}  // namespace wiretape::java
