// The targets whose input is traffic: files, and the packets of one flow.

#include <zstd.h>
#include <zstd_errors.h>

#include "core/trace/trace_file.h"
#include "protocols/built_in.h"
#include "recorder/flows/flow_reader.h"
#include "recorder/flows/packet_pipeline.h"
#include "recorder/flows/recorder.h"
#include "recorder/input/open_traffic.h"
#include "recorder/keys/decrypt.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {
namespace {

// Those of the bundled captures, so that the seeds reach past the ciphers.
std::vector<Buffer> Keys() {
  return {FromHex("3b92c86588ca83be33d4e321d772a6e843d0a4302310722b01404df633e6217e").value(),
          FromHex("adc797f66805294cd5d76d4c458db8d5").value()};
}

// Whether it has a zstd frame that only `zstd --long=28` or more writes. The library reserves such
// a window whole and touches it only as it fills, which libFuzzer takes for running out of memory.
bool ReservesALongWindow(ByteView input) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), ZSTD_freeDCtx);
  constexpr std::string_view kMagic = "\x28\xb5\x2f\xfd";
  constexpr size_t kLongestHeader = 18;
  const std::string_view text = AsText(input);
  for (size_t at = text.find(kMagic); at != text.npos; at = text.find(kMagic, at + 1)) {
    ZSTD_DCtx_reset(zstd.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer in{&input[at], std::min(input.size() - at, kLongestHeader), 0};
    ZSTD_outBuffer out{};
    const size_t code = ZSTD_decompressStream(zstd.get(), &out, &in);
    if (ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge) return true;
  }
  return false;
}

}  // namespace

// Blocks of a u8 type, a u16 count of records, a u16 size and a FlatBuffer. They get their
// checksums here, which no mutation would find. After a type of 0, the rest is taken as it is.
void FuzzTrace(std::string_view /*protocol*/, ByteView input) {
  Buffer file = ToBuffer(FileHeader().Encode());
  static BlockPacker packer;
  BlockHeader header;
  for (ByteReader in(input); in.remaining() > 0; header.first_record += header.record_count) {
    const auto type = in.Read<uint8_t>();
    if (type == 0) {
      Append(file, in.TakeRest());
      break;
    }
    header.type = static_cast<BlockType>(type);
    header.record_count = in.Read<uint16_t>();
    const size_t size = in.Read<uint16_t>();
    const Trailer trailer{file.size()};
    Append(file, packer.Pack(header, in.Take(std::min(size, in.remaining()))));
    if (header.type == BlockType::kIndex) Append(file, trailer.Encode());
  }
  TraceFile whole(Input::FromBytes("trace", file));
  whole.StoredTotals();
  Exercise(whole);
  TraceFile part(Input::FromBytes("trace", file));
  part.Prefer({.first_record = 3, .last_record = 5});
  std::ignore = ReadAll(part);
}

// A file of any kind that the commands read.
void FuzzFile(std::string_view /*protocol*/, ByteView input) {
  if (ReservesALongWindow(input)) return;
  std::vector<Input> inputs;
  inputs.push_back(Input::FromBytes("input", ToBuffer(input)));
  if (const auto source = OpenTraffic(BuiltInProtocols(), std::move(inputs), {.keys = Keys()}))
    Exercise(**source);
}

// Frames of a u8, a u16 size and the bytes. The u8 has a kind of link in its low 2 bits, a cut in
// bit 2, and tenths of a second that pass above that. This reaches the tunnels, NAT, TCP and the
// headers of proxies far more often than a capture file does, in which a wrong length ends the
// reading.
void FuzzPackets(std::string_view /*protocol*/, ByteView input) {
  constexpr std::array<uint32_t, 4> kLinkTypes = {101, 1, 127, 276};
  PacketPipeline pipeline(BuiltInProtocols(), {}, kSecond);
  int64_t now_ns = 0;
  for (ByteReader in(input); in.remaining() > 0;) {
    const auto flags = in.Read<uint8_t>();
    const size_t size = in.Read<uint16_t>();
    const Buffer bytes = ToBuffer(in.Take(std::min(size, in.remaining())));
    now_ns += (flags >> 3) * kSecond / 10;
    pipeline.Add({now_ns, kLinkTypes[flags & 3], bytes, bytes.size() + (flags & 4)});
  }
  pipeline.Finish();
  std::ignore = pipeline.Notes();
  std::vector<OwnedRecord> records;
  while (const Record* record = pipeline.queue().Pop()) records.emplace_back(*record);
  VectorSource source(records);
  Exercise(source);
}

// Pieces of a u8, a u16 size and the bytes. The u8 has the side in bit 0, a hole in bit 1, and
// seconds that pass above that. The very first byte says whether the start was seen.
void FuzzDeframer(std::string_view protocol, ByteView input) {
  ByteReader in(input);
  const TrafficHints hints{std::string(protocol),
                           BuiltInProtocols().FindCodec(protocol)->traits().reference_version};
  RecordQueue queue(BuiltInProtocols(), kSecond);
  std::set<std::string> notes;
  MemoryBudget budget;
  FlowReader reader(
      BuiltInProtocols(), RecorderOf(BuiltInProtocols().Find(protocol)).framing->transport,
      Flow({Address{.port = 50'000}, Address{.port = 7000}}, hints, queue, notes), budget);
  reader.flow().start_seen = in.Read<uint8_t>() % 2 == 1;
  while (in.remaining() > 0) {
    const auto flags = in.Read<uint8_t>();
    const size_t size = in.Read<uint16_t>();
    // A copy of its own, so that reading past its end is seen.
    const Buffer bytes = ToBuffer(in.Take(std::min(size, in.remaining())));
    queue.SetTime(queue.now_ns() + (flags >> 2) * kSecond);
    reader.flow().NoteHeard(flags & 1);
    reader.Receive({flags & 1, bytes, (flags & 2U)});
  }
  reader.Finish(0);
  reader.Conclude();
  queue.Close();
  std::vector<OwnedRecord> records;
  while (const Record* record = queue.Pop()) records.emplace_back(*record);
  Exercise(*Decrypt(BuiltInProtocols(), std::make_unique<VectorSource>(records), Keys()));
}

}  // namespace wiretape::fuzz
