#include "core/trace/format.h"

#include "core/base/hash.h"
#include "core/wire/byte_reader.h"

namespace wiretape {
namespace {

constexpr size_t kChecksumSize = 8;

// The mark, the fields, then a checksum if there is room left for one.
template <size_t kSize>
std::array<uint8_t, kSize> Seal(std::string_view mark, auto... fields) {
  std::array<uint8_t, kSize> bytes{};
  size_t at = mark.copy(reinterpret_cast<char*>(bytes.data()), mark.size());
  const auto append = [&](auto field) {
    Store(&bytes[at], field);
    at += sizeof field;
  };
  (append(fields), ...);
  if (at < kSize) Store(&bytes[at], Hash(ByteView(bytes).first(at)));
  return bytes;
}

// The fields between the mark and the checksum, if both are right.
std::optional<ByteReader> Unseal(ByteView bytes, std::string_view mark, size_t size) {
  if (bytes.size() < size || !AsText(bytes).starts_with(mark)) return std::nullopt;
  const ByteView sealed = bytes.first(size - kChecksumSize);
  if (Hash(sealed) != Load<uint64_t>(&bytes[sealed.size()])) return std::nullopt;
  return ByteReader(sealed.subspan(mark.size()));
}

}  // namespace

std::array<uint8_t, FileHeader::kSize> FileHeader::Encode() const {
  return Seal<kSize>(kFileMagic, version, uint16_t{0}, part, recording);
}

std::optional<FileHeader> FileHeader::Decode(ByteView bytes) {
  std::optional<ByteReader> in = Unseal(bytes, kFileMagic, kSize);
  if (!in) return std::nullopt;
  const auto version = in->Read<uint16_t>();
  in->Take(sizeof(uint16_t));  // Reserved.
  return FileHeader{
      .version = version, .part = in->Read<uint32_t>(), .recording = in->Read<uint64_t>()};
}

std::array<uint8_t, BlockHeader::kSize> BlockHeader::Encode() const {
  return Seal<kSize>(kSyncMark, version, type, record_count, first_record, stored_size, plain_size,
                     body_checksum);
}

std::optional<BlockHeader> BlockHeader::Decode(ByteView bytes) {
  std::optional<ByteReader> in = Unseal(bytes, kSyncMark, kSize);
  if (!in) return std::nullopt;
  return BlockHeader{.version = in->Read<uint16_t>(),
                     .type = static_cast<BlockType>(in->Read<uint16_t>()),
                     .record_count = in->Read<uint32_t>(),
                     .first_record = in->Read<uint64_t>(),
                     .stored_size = in->Read<uint32_t>(),
                     .plain_size = in->Read<uint32_t>(),
                     .body_checksum = in->Read<uint64_t>()};
}

std::array<uint8_t, Trailer::kSize> Trailer::Encode() const {
  return Seal<kSize>(kEndMark, index_offset);
}

std::optional<Trailer> Trailer::Decode(ByteView bytes) {
  if (bytes.size() < kSize || !AsText(bytes).starts_with(kEndMark)) return std::nullopt;
  return Trailer{Load<uint64_t>(&bytes[kEndMark.size()])};
}

}  // namespace wiretape
