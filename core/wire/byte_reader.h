// Bounds-checked reading of one message or packet.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/wire/bit_order.h"

namespace wiretape {

// What decoding made of some bytes, from best to worst.
enum class Outcome : uint8_t {
  kOk,            // Encoding the fields and the tail gives the same bytes.
  kNonCanonical,  // Accepted, but no real writer spells it so.
  kOpaque,        // No layout is known for it, or for the rest of it.
  kMalformed,     // It breaks its layout.
};

// "ok", "non_canonical", "opaque" or "malformed".
std::string_view Name(Outcome outcome);

// Reads from the front of some bytes, which must outlive it. It remembers its first failure and
// yields zeros from then on, so the caller checks once.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes)
      : begin_(bytes.data()), at_(begin_), end_(begin_ + bytes.size()) {}

  size_t offset() const { return at_ - begin_; }
  size_t remaining() const { return end_ - at_; }
  ByteView rest() const { return {at_, end_}; }

  Outcome outcome() const { return outcome_; }
  bool failed() const { return outcome_ >= Outcome::kOpaque; }

  // Why the outcome is not kOk.
  std::string cause() const;

  // If it failed for want of bytes, how many it would have taken in all to get further. Else 0.
  size_t wanted() const { return shortfall_.needed == 0 ? 0 : offset() + shortfall_.needed; }

  // The next `size` bytes, without a copy. Empty, and a failure, if fewer remain.
  [[gnu::always_inline]] ByteView Take(size_t size) {
    if (size > remaining()) [[unlikely]] {
      RunOut(size);
      return {};
    }
    const uint8_t* start = at_;
    at_ += size;
    return {start, size};
  }

  ByteView TakeRest() { return Take(remaining()); }

  // A number of fixed width.
  template <typename T, std::endian kOrder = std::endian::little>
  [[gnu::always_inline]] T Read() {
    if (sizeof(T) > remaining()) [[unlikely]] {
      RunOut(sizeof(T));
      return {};
    }
    const uint8_t* start = at_;
    at_ += sizeof(T);
    return Load<T, kOrder>(start);
  }

  template <typename T>
  T ReadBig() {
    return Read<T, std::endian::big>();
  }

  // Seven bits a byte, lowest first. T is uint32_t or uint64_t. A padded one is non-canonical, and
  // one with more bytes than T can need is malformed.
  template <typename T>
  [[gnu::always_inline]] T ReadVarint() {
    if (at_ != end_ && *at_ < 0x80) [[likely]] {
      const uint8_t only = *at_;
      ++at_;
      return only;
    }
    // Two bytes are common too. A second byte of 0 is padding, which the slow path reports.
    if (remaining() >= 2 && at_[1] < 0x80 && at_[1] != 0) {
      const T value = (at_[0] & 0x7fU) | at_[1] << 7;
      at_ += 2;
      return value;
    }
    return static_cast<T>(ReadLongVarint(8 * sizeof(T)));
  }

  // Starts a bit stream, or with kNoStream ends it. Either happens at the start of a byte.
  void SetBitOrder(BitOrder order) {
    Align();
    bit_order_ = order;
  }

  // The next 1 to 64 bits of a stream. A byte counts as taken from its first bit on.
  uint64_t ReadBits(int count);

  // Drops what is left of a stream's last byte, which is non-canonical unless it is zeros.
  void Align() {
    if (bits_left_ != 0) [[unlikely]] {
      DropPadding();
    }
  }

  // As Expect, for items that take at least a byte each, or in a stream a bit.
  bool ExpectItems(size_t count) {
    if (count <= remaining() || bit_order_ == BitOrder::kNoStream) return Expect(count);
    return count <= bits_left_ || Expect((count - bits_left_ - 1) / 8 + 1);
  }

  // False, and a failure, unless `size` more bytes are there.
  bool Expect(size_t size) {
    if (size > remaining()) RunOut(size);
    return !failed();
  }

  // Like running out of bytes, but with a cause that says what should have come.
  [[gnu::cold]] void RunOutBefore(std::string_view cause);

  // Hides all but the next `size` bytes, which must be there. Returns how many it hid, for Widen.
  size_t Narrow(size_t size) {
    const size_t hidden = remaining() - size;
    end_ -= hidden;
    return hidden;
  }
  void Widen(size_t hidden);

  // Each makes the outcome worse, and never better. The first two are failures, and end the
  // reading.
  void Reject(std::string_view cause) { Note(Outcome::kMalformed, cause); }
  void TreatRestAsOpaque(std::string_view cause) { Note(Outcome::kOpaque, cause); }
  void NoteNonCanonical(std::string_view cause) { Note(Outcome::kNonCanonical, cause); }

 private:
  struct Shortfall {
    size_t needed = 0;
    size_t remaining = 0;
  };

  uint64_t ReadLongVarint(int bits);
  void DropPadding();
  [[gnu::cold]] void RunOut(size_t needed);
  [[gnu::cold]] void Note(Outcome outcome, std::string_view cause);

  const uint8_t* begin_;
  const uint8_t* at_;
  const uint8_t* end_;
  Outcome outcome_ = Outcome::kOk;
  BitOrder bit_order_ = BitOrder::kNoStream;
  uint8_t bits_left_ = 0;    // Of the last byte that a stream has taken.
  uint8_t unread_bits_ = 0;  // Those bits, as a number.
  Shortfall shortfall_;
  std::string cause_;
};

}  // namespace wiretape
