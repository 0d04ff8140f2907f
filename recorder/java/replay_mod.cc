#include "recorder/java/replay_mod.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/base/result.h"
#include "core/io/zip.h"
#include "core/java/codec.h"
#include "core/minecraft/nbt.h"
#include "core/minecraft/traits.h"
#include "core/record/record.h"
#include "core/value/json.h"
#include "recorder/java/framer.h"

namespace wiretape::java {
namespace {

constexpr size_t kHeaderBytes = 8;
constexpr size_t kMaxMetadataBytes = 16 * kMiB;

// A recording starts with the connection, so its first packet is early and small.
constexpr uint32_t kLatestFirstMillisecond = 600'000;
constexpr uint32_t kLargestFirstPacket = kMiB;

// From this version of the file format on, a recording starts in the login phase.
constexpr int64_t kFormatWithLogin = 14;

struct Start {
  int version = 0;
  int64_t time_ns = 0;
  std::optional<Phase> phase;  // What the file's format implies, if that is known.
};

// Two recordings must not be taken for one connection. Their first packets and times tell them
// apart.
std::string NameOfRecording(Input& input) {
  constexpr size_t kTellingBytes = 64 * kKiB;
  const ByteView start = input.Peek(kTellingBytes);
  return fmt::format("{:08x}", Hash(start.first(std::min(start.size(), kTellingBytes))) >> 32);
}

// Copies of the first whole packets. It consumes nothing.
std::vector<Buffer> PeekFirstPackets(Input& input) {
  constexpr size_t kMaxPackets = 32;
  constexpr size_t kMaxBytes = 4 * kMiB;
  std::vector<Buffer> packets;
  size_t at = 0;
  while (packets.size() < kMaxPackets) {
    ByteView bytes = input.Peek(at + kHeaderBytes);
    if (bytes.size() < at + kHeaderBytes) break;
    const size_t size = LoadBig<uint32_t>(&bytes[at + 4]);
    const size_t end = at + kHeaderBytes + size;
    if (size == 0 || end > kMaxBytes) break;
    bytes = input.Peek(end);
    if (bytes.size() < end) break;
    packets.push_back(ToBuffer(bytes.subspan(at + kHeaderBytes, size)));
    at = end;
  }
  return packets;
}

// How many of the packets decode to their last byte if the first is in the phase `first`, and the
// others are in the phases that the packets announce.
int CountDecodable(std::span<const Buffer> packets, Phase first, int version, int read_as) {
  const int layout_version = GetCodec().Knows(version) ? version : read_as;
  Framer framer(version, read_as, first, /*compressed=*/false);
  Arena arena;
  int count = 0;
  for (const Buffer& packet : packets) {
    const Phase phase = framer.TakePacket(/*from_client=*/false, packet);
    arena.Reset();
    const Message message =
        GetCodec().Decode({.version = layout_version, .phase = phase}, packet, arena);
    if (message.decoded() && message.tail.empty()) ++count;
  }
  return count;
}

// The phase to assume unless another fits better. Play goes before configuration, several of whose
// packets take almost any bytes.
Phase LikeliestPhase(std::span<const Buffer> packets, const Start& start) {
  if (start.phase) return *start.phase;
  // A recording that has the login starts with its success, or with the packet before that.
  constexpr uint8_t kSuccessId = 2;
  constexpr uint8_t kCompressId = 3;
  if (packets.empty() || (packets[0][0] != kSuccessId && packets[0][0] != kCompressId))
    return Phase::kPlay;
  if (!GetCodec().Knows(start.version)) return Phase::kLogin;
  const bool decodes =
      CountDecodable(packets.first(1), Phase::kLogin, start.version, /*read_as=*/0) > 0;
  return decodes ? Phase::kLogin : Phase::kPlay;
}

// One packet cannot show the phase, since the same bytes may decode in several. It consumes
// nothing.
Phase FirstPhase(Input& input, const Start& start, int read_as) {
  const std::vector<Buffer> packets = PeekFirstPackets(input);
  Phase best = LikeliestPhase(packets, start);
  int best_count = CountDecodable(packets, best, start.version, read_as);
  for (const Phase phase : {Phase::kPlay, Phase::kLogin, Phase::kConfiguration}) {
    const int count = CountDecodable(packets, phase, start.version, read_as);
    if (count <= best_count) continue;
    best = phase;
    best_count = count;
  }
  return best;
}

class TmcprSource : public RecordSource {
 public:
  TmcprSource(Input input, Start start, int read_as)
      : input_(std::move(input)),
        start_(start),
        framer_(start.version, read_as, FirstPhase(input_, start, read_as), /*compressed=*/false) {
    link_->protocol = kProtocol;
    link_->version = start.version;
    link_->ends = {{{std::string(minecraft::kServerRole), std::string(kReplayModServer)},
                    {std::string(kClientRole), NameOfRecording(input_)}}};
    record_.time_ns = start.time_ns;
  }

  Result<const Record*> Next() override {
    input_.Skip(std::exchange(last_size_, 0));
    if (has_ended_) return nullptr;
    const ByteView header = input_.Peek(kHeaderBytes);
    if (header.size() < kHeaderBytes)
      return End(header.empty() ? "" : "it ends inside a packet's header");
    const auto millisecond = LoadBig<uint32_t>(header.data());
    const auto size = LoadBig<uint32_t>(header.data() + 4);
    if (size == 0 || size > kMaxRecordBytes)
      return End(fmt::format("a packet claims {} bytes, and the rest cannot be read", size));
    const ByteView whole = input_.Peek(kHeaderBytes + size);
    if (whole.size() < kHeaderBytes + size) return End("it ends inside a packet");

    const ByteView packet = whole.subspan(kHeaderBytes, size);
    last_size_ = kHeaderBytes + size;
    record_ = {.number = next_number_++,
               .time_ns = Shifted(start_.time_ns, millisecond * kMillisecond),
               .link = link_.get(),
               .phase = framer_.TakePacket(/*from_client=*/false, packet),
               .payload = packet};
    return &record_;
  }

  std::optional<double> Progress() const override { return input_.progress(); }

 private:
  // Returns the record of the damage, or null. `cause` is empty at the end of a whole packet.
  Result<const Record*> End(const std::string& cause) {
    if (!input_.status()) return Forward(input_.status());
    has_ended_ = true;
    const std::string why = input_.damage().empty() ? cause : input_.damage();
    if (why.empty()) return nullptr;
    damage_ = fmt::format("the recording is damaged at byte {}: {}", input_.offset(), why);
    record_ = {.number = next_number_,
               .time_ns = record_.time_ns,
               .kind = RecordKind::kDamage,
               .payload = AsBytes(damage_)};
    return &record_;
  }

  Input input_;
  Start start_;
  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  Framer framer_;

  Record record_;
  uint64_t next_number_ = 0;
  size_t last_size_ = 0;  // The last record points into the input's buffer until the next call.
  bool has_ended_ = false;
  std::string damage_;
};

int StatedVersion(const TrafficHints& hints) {
  return hints.protocol.empty() || hints.protocol == kProtocol ? hints.version : 0;
}

Result<Value> ReadMetadata(ZipFile& zip) {
  Result<Input> input = zip.OpenMember("metaData.json");
  if (!input) return Fail("{}, so it is not a ReplayMod recording", input.error().message);
  const ByteView text = input->Peek(kMaxMetadataBytes + 1);
  if (!input->status()) return Forward(input->status());
  if (text.size() > kMaxMetadataBytes)
    return Fail("{}: it is over the limit of 16 MiB", input->name());
  if (!input->damage().empty()) return Fail("{}: {}", input->name(), input->damage());
  Result<Value> metadata = ParseJson(AsText(text));
  if (!metadata) return Forward(metadata, input->name());
  return metadata;
}

}  // namespace

Recognition RecognizeTmcpr(ByteView start) {
  if (start.size() < kHeaderBytes) return Recognition::kNo;
  const auto millisecond = LoadBig<uint32_t>(start.data());
  const auto size = LoadBig<uint32_t>(start.data() + 4);
  const bool is_plausible =
      millisecond < kLatestFirstMillisecond && size > 0 && size < kLargestFirstPacket;
  return is_plausible ? Recognition::kMaybe : Recognition::kNo;
}

Recognition RecognizeMcpr(ByteView start) {
  return LooksLikeZip(start) ? Recognition::kYes : Recognition::kNo;
}

Result<std::unique_ptr<RecordSource>> OpenMcpr(Input input, const TrafficHints& hints) {
  const std::string name = input.name();
  Result<ZipFile> zip = ZipFile::Open(std::move(input));
  if (!zip) return Forward(zip);
  const Result<Value> metadata = ReadMetadata(*zip);
  if (!metadata) return Forward(metadata);

  Start start{.version = IntegerFromValue<int>((*metadata)["protocol"]).value_or(0)};
  if (start.version <= 0) start.version = StatedVersion(hints);
  if (start.version == 0)
    return Fail("{}: its metaData.json has no \"protocol\"; pass --protocol-version", name);
  const int64_t date_ms = (*metadata)["date"].integer();
  if (date_ms > 0 && date_ms < INT64_MAX / kMillisecond) start.time_ns = date_ms * kMillisecond;
  if (const Value& format = (*metadata)["fileFormatVersion"]; format.is_number())
    start.phase = format.integer() >= kFormatWithLogin ? Phase::kLogin : Phase::kPlay;

  Result<Input> packets = zip->OpenMember("recording.tmcpr");
  if (!packets) return Forward(packets);
  return std::make_unique<TmcprSource>(std::move(*packets), start, hints.read_as);
}

Result<std::unique_ptr<RecordSource>> OpenTmcpr(Input input, const TrafficHints& hints) {
  const int version = StatedVersion(hints);
  if (version == 0) {
    return Fail(
        "{}: looks like ReplayMod's .tmcpr, which does not give its version; pass --protocol java "
        "--protocol-version N",
        input.name());
  }
  return std::make_unique<TmcprSource>(std::move(input), Start{version}, hints.read_as);
}

}  // namespace wiretape::java
