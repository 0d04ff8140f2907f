// Where every live source puts its records. A thread of its own blanks, compresses and writes them.
#pragma once

#include <atomic>
#include <thread>

#include "core/protocol/protocol_list.h"
#include "recorder/live/mailbox.h"
#include "recorder/live/rolling_trace.h"

namespace wiretape {

struct SpoolOptions {
  std::string path;
  Rotation rotation;
  std::string captured_at;  // For links that do not say.
  bool keep_secrets = false;
};

struct SpoolCounts {
  uint64_t records = 0;  // These three count what reached the writing thread.
  uint64_t messages = 0;
  uint64_t wire_bytes = 0;
  uint64_t active_links = 0;  // Those with a record in the last second.
  uint64_t dropped = 0;       // Records, packets and lines that the recorder itself lost.
  uint64_t gaps = 0;          // Records that say that traffic is missing.
  uint64_t unreadable = 0;    // Raw and encrypted records.
  uint64_t file_bytes = 0;
  uint64_t files = 1;
};

// Thread-safe.
class Spool {
 public:
  // How far the disk may fall behind before records are dropped.
  static constexpr size_t kMaxWaitingRecords = 1 << 17;
  static constexpr size_t kMaxWaitingBytes = 20 * kMiB;

  static Result<std::unique_ptr<Spool>> Start(const ProtocolList& protocols, SpoolOptions options);
  ~Spool();

  // Copies the record, and never waits for the disk.
  void Add(const Record& record);

  // For a source that lost packets itself, and has added a gap for them.
  void CountDropped(uint64_t packets) { dropped_on_the_way_ += packets; }

  // Writes all that was added before, and the index. Later records are ignored.
  Status Close();

  SpoolCounts counts() const;
  Notices& notices() { return notices_; }

 private:
  struct QueuedRecord {
    Record record;
    std::shared_ptr<const Link> link;
  };

  Spool(const ProtocolList& protocols, SpoolOptions options)
      : protocols_(protocols), options_(std::move(options)) {}
  void Run();

  const ProtocolList& protocols_;
  const SpoolOptions options_;
  Notices notices_;
  Mailbox<QueuedRecord> mailbox_{kMaxWaitingRecords, kMaxWaitingBytes};
  std::unique_ptr<RollingTrace> trace_;
  std::atomic<bool> closing_ = false;
  std::atomic<uint64_t> dropped_on_the_way_ = 0;
  mutable std::mutex counts_mutex_;
  SpoolCounts counts_;
  Status closed_;
  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace wiretape
