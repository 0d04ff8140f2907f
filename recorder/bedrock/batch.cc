#include "recorder/bedrock/batch.h"

#include <snappy.h>

#include <algorithm>
#include <span>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/wire/byte_reader.h"
#include "recorder/flows/inflate.h"

namespace wiretape::bedrock {
namespace {

enum Method : uint8_t { kDeflate = 0x00, kSnappy = 0x01, kStored = 0xff };

constexpr size_t kMaxPackets = 1 << 20;

Result<ByteView> Decompress(ByteView body) {
  if (body.empty()) return Fail("it is empty");
  const ByteView data = body.subspan(1);
  if (body[0] == kStored) return data;
  if (body[0] == kDeflate) return Inflate(data, DeflateFormat::kRaw, kMaxBatchBytes);
  if (body[0] != kSnappy) return Fail("its compression method is {}", body[0]);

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

}  // namespace

Result<std::span<const ByteView>> UnpackBatch(ByteView body, bool has_method) {
  const Result<ByteView> plain = has_method ? Decompress(body) : body;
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
  return packets;
}

}  // namespace wiretape::bedrock
