#include "core/wire/byte_reader.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace wiretape {

std::string_view Name(Outcome outcome) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "non_canonical", "opaque", "malformed"};
  return kNames[static_cast<size_t>(outcome)];
}

std::string ByteReader::cause() const {
  if (shortfall_.needed == 0 || !cause_.empty()) return cause_;
  return fmt::format("needs {}, {} left", Count(shortfall_.needed, "byte"), shortfall_.remaining);
}

uint64_t ByteReader::ReadLongVarint(int bits) {
  uint64_t value = 0;
  for (int shift = 0; shift < bits; shift += 7) {
    const uint64_t byte = Read<uint8_t>();
    value |= (byte & 0x7f) << shift;
    if (byte >= 0x80) continue;
    if (byte == 0 && shift > 0) NoteNonCanonical("a varint is padded");
    if (bits - shift < 7 && byte >> (bits - shift) != 0) {
      NoteNonCanonical("a varint has bits beyond its type");
    }
    return failed() ? 0 : value;
  }
  Reject(bits == 64 ? "a varint is longer than 10 bytes" : "a varint is longer than 5 bytes");
  return 0;
}

uint64_t ByteReader::ReadBits(int count) {
  uint64_t value = 0;
  int done = 0;
  while (done < count) {
    if (bits_left_ == 0) {
      unread_bits_ = Read<uint8_t>();
      bits_left_ = 8;
    }
    const int taken = std::min<int>(count - done, bits_left_);
    bits_left_ -= taken;
    if (bit_order_ == BitOrder::kHighFirst) {
      value = value << taken | unread_bits_ >> bits_left_;
      unread_bits_ &= (1U << bits_left_) - 1;
    } else {
      value |= uint64_t{unread_bits_ & ((1U << taken) - 1)} << done;
      unread_bits_ >>= taken;
    }
    done += taken;
  }
  return failed() ? 0 : value;
}

void ByteReader::DropPadding() {
  if (unread_bits_ != 0) NoteNonCanonical("the bits that fill up a byte are not zeros");
  bits_left_ = 0;
}

void ByteReader::RunOut(size_t needed) {
  if (failed()) return;
  shortfall_ = {needed, remaining()};
  Note(Outcome::kMalformed, "");
}

void ByteReader::RunOutBefore(std::string_view cause) {
  if (failed()) return;
  RunOut(remaining() + 1);
  cause_ = cause;
}

void ByteReader::Widen(size_t hidden) {
  if (!failed()) {
    end_ += hidden;
    return;
  }
  // What was too short is the narrowed part, so more input would not help.
  cause_ = cause();
  shortfall_ = {};
}

void ByteReader::Note(Outcome outcome, std::string_view cause) {
  if (failed() || outcome <= outcome_) return;
  outcome_ = outcome;
  cause_ = cause;
  if (failed()) end_ = at_;
}

}  // namespace wiretape
