// One limit on all that the flows of an input hold while they wait for missing packets.
#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "core/base/bytes.h"

namespace wiretape {

// Whatever holds bytes keeps an Account up to date. When the sum is over the limit, the largest
// holders are told to stop waiting, so that one client cannot crowd out the others.
class MemoryBudget {
 public:
  static constexpr size_t kMaxBytes = 48 * kMiB;

  // The budget must outlive it.
  class Account {
   public:
    // `release` frees what the holder holds, and calls Set. It must not close any account.
    Account(MemoryBudget& budget, std::function<void()> release);
    Account(const Account&) = delete;
    ~Account();

    void Set(size_t bytes) {
      budget_.total_ += bytes - bytes_;
      bytes_ = bytes;
    }

   private:
    friend class MemoryBudget;

    MemoryBudget& budget_;
    std::function<void()> release_;
    uint64_t id_;
    size_t bytes_ = 0;
  };

  // Call it between packets, when no holder is at work.
  void Enforce();

  // The count that all SkippedPieces share. Their limit stands apart, so that traffic which is kept
  // only on the chance that it is the game's never costs the game a packet.
  size_t& skipped_bytes() { return skipped_bytes_; }

 private:
  std::map<uint64_t, Account*> accounts_;  // By id, which is the order of opening.
  uint64_t next_id_ = 0;
  size_t total_ = 0;
  size_t skipped_bytes_ = 0;
};

}  // namespace wiretape
