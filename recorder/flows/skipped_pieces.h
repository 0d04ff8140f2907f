// What no protocol has recognised of one flow, kept for a while in case its server becomes known.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/bytes.h"

namespace wiretape {

// A Piece that owns its bytes.
struct HeldPiece {
  int side;
  Buffer bytes;
  uint64_t missing;
  int64_t time_ns;
};

// It counts every piece, and keeps them until they outgrow a limit. Then it keeps none, since a
// stream cannot be read across a hole.
class SkippedPieces {
 public:
  static constexpr size_t kMaxBytesOfAFlow = 8 * kMiB;
  static constexpr size_t kMaxBytesOfAllFlows = 32 * kMiB;

  // `bytes_of_all_flows` is shared by all flows of an input, and must outlive them.
  explicit SkippedPieces(size_t& bytes_of_all_flows) : bytes_of_all_flows_(bytes_of_all_flows) {}
  SkippedPieces(const SkippedPieces&) = delete;
  ~SkippedPieces() { StopKeeping(); }

  // `may_hold_messages` is false for such things as pings, of which the loss hides nothing.
  void Add(HeldPiece piece, bool may_hold_messages) {
    const uint64_t unread = may_hold_messages ? piece.bytes.size() + piece.missing : 0;
    Count(unread);
    const size_t cost = sizeof piece + piece.bytes.size();
    if (kept_bytes_ + cost > kMaxBytesOfAFlow || bytes_of_all_flows_ + cost > kMaxBytesOfAllFlows)
      StopKeeping();
    if (!is_keeping_) return;
    kept_.push_back(std::move(piece));
    kept_bytes_ += cost;
    bytes_of_all_flows_ += cost;
    kept_unread_bytes_ += unread;
  }

  // Add, for a piece that is not to be kept.
  void Count(uint64_t unread_bytes) {
    ++count_;
    unread_bytes_ += unread_bytes;
  }

  // Hands over the pieces that it has kept, which then no longer count, and keeps no more.
  std::vector<HeldPiece> TakeBack() {
    count_ -= kept_.size();
    unread_bytes_ -= kept_unread_bytes_;
    std::vector<HeldPiece> pieces = std::move(kept_);
    StopKeeping();
    return pieces;
  }

  void StopKeeping() {
    is_keeping_ = false;
    kept_ = std::vector<HeldPiece>();
    bytes_of_all_flows_ -= kept_bytes_;
    kept_bytes_ = 0;
    kept_unread_bytes_ = 0;
  }

  bool is_keeping() const { return is_keeping_; }
  uint64_t count() const { return count_; }

  // The size of those that may hold messages.
  uint64_t unread_bytes() const { return unread_bytes_; }

 private:
  size_t& bytes_of_all_flows_;
  bool is_keeping_ = true;
  std::vector<HeldPiece> kept_;
  size_t kept_bytes_ = 0;
  uint64_t kept_unread_bytes_ = 0;
  uint64_t count_ = 0;
  uint64_t unread_bytes_ = 0;
};

}  // namespace wiretape
