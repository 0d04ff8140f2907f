#include "recorder/bedrock/batch.h"

#include <snappy.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/record/record.h"
#include "core/wire/byte_reader.h"
#include "recorder/flows/inflate.h"

namespace wiretape::bedrock {
namespace {

enum Method : uint8_t { kDeflate = 0x00, kSnappy = 0x01, kStored = 0xff };

constexpr size_t kMaxPackets = 1 << 20;

// The first versions with NetworkSettings, and with a method byte.
constexpr int kWithSettings = 554;
constexpr int kWithMethodByte = 649;

constexpr std::array kOnlyBare = {Packing::kBare};
constexpr std::array kOnlyWithMethod = {Packing::kWithMethod};
constexpr std::array kCompressedSomehow = {Packing::kWithMethod, Packing::kDeflate,
                                           Packing::kSnappy};
// Some old senders leave a small batch as it is.
constexpr std::array kWithoutMethod = {Packing::kDeflate, Packing::kSnappy, Packing::kBare};

Result<ByteView> Unsnap(ByteView data) {
  // Snappy's densest element makes 64 bytes of 3, so a false length is known before it is
  // allocated.
  constexpr size_t kGreatestRatio = 22;
  thread_local Buffer plain;
  const char* text = AsText(data).data();
  size_t size = 0;
  const bool fits = snappy::GetUncompressedLength(text, data.size(), &size) &&
                    size <= std::min(kMaxBatchBytes, kGreatestRatio * data.size());
  // One byte more, so that an empty result has a buffer too.
  if (fits && size >= plain.size()) plain.resize(size + 1);
  if (!fits || !snappy::RawUncompress(text, data.size(), reinterpret_cast<char*>(plain.data())))
    return Fail("it is not Snappy data of at most {} bytes", kMaxBatchBytes);
  return ByteView(plain).first(size);
}

Result<ByteView> Decompress(ByteView body, Packing packing) {
  if (packing == Packing::kBare) return body;
  if (packing == Packing::kDeflate) return Inflate(body, DeflateFormat::kRaw, kMaxBatchBytes);
  if (packing == Packing::kSnappy) return Unsnap(body);
  if (body.empty()) return Fail("it is empty");
  const ByteView data = body.subspan(1);
  if (body[0] == kStored) return data;
  if (body[0] == kDeflate) return Decompress(data, Packing::kDeflate);
  if (body[0] == kSnappy) return Decompress(data, Packing::kSnappy);
  return Fail("its compression method is {}", body[0]);
}

template <Packing kPacking>
Buffer DecompressAgain(ByteView body) {
  return ToBuffer(Decompress(body, kPacking).value_or(ByteView()));
}

Result<Batch> UnpackAs(ByteView body, Packing packing) {
  const Result<ByteView> plain = Decompress(body, packing);
  if (!plain) return Forward(plain);
  thread_local std::vector<ByteView> packets;
  packets.clear();
  ByteReader in(*plain);
  while (in.remaining() > 0) {
    const ByteView packet = in.Take(in.ReadVarint<uint32_t>());
    packets.push_back(packet);
    if (in.failed()) return Fail("its packet {} {}", packets.size(), in.cause());
    if (packet.size() > kMaxRecordBytes || packets.size() > kMaxPackets)
      return Fail("it is over the limit of 16 MiB a packet, or of {} packets", kMaxPackets);
  }
  return Batch{packing, plain->size(), packets};
}

}  // namespace

std::span<const Packing> PackingsAtFirst(int version) {
  if (version < kWithSettings) return kWithoutMethod;
  return kOnlyBare;
}

std::span<const Packing> PackingsOnceCompressed(int version) {
  if (version == 0) return kCompressedSomehow;
  if (version < kWithMethodByte) return kWithoutMethod;
  return kOnlyWithMethod;
}

Result<Batch> UnpackBatch(ByteView body, std::span<const Packing> packings) {
  Result<Batch> first = UnpackAs(body, packings.front());
  if (first) return first;
  for (const Packing packing : packings.subspan(1)) {
    if (Result<Batch> batch = UnpackAs(body, packing)) return batch;
  }
  return first;
}

RecordQueue::Unpack UnpackerOf(Packing packing) {
  constexpr std::array kInOrderOfPackings = {
      DecompressAgain<Packing::kBare>, DecompressAgain<Packing::kWithMethod>,
      DecompressAgain<Packing::kDeflate>, DecompressAgain<Packing::kSnappy>};
  return kInOrderOfPackings[static_cast<size_t>(packing)];
}

}  // namespace wiretape::bedrock
