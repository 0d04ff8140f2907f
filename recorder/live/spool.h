// Where every live source puts its records. A thread of its own blanks, compresses and writes them.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "core/base/result.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "recorder/live/mailbox.h"
#include "recorder/live/rolling_trace.h"

namespace wiretape {

// Where and how a live recording is written.
struct SpoolOptions {
  std::string path;
  Rotation rotation;
  std::string captured_at;    // For links that do not say.
  bool keep_secrets = false;  // Else credentials are blanked before they reach the disk.
};

// A recording's progress, for a status line.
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

// Thread-safe. Records are written in the order in which they were added. If the disk falls too far
// behind, records are dropped, and the trace gets a gap in their place.
class Spool {
 public:
  // How far the disk may fall behind before records are dropped.
  static constexpr size_t kMaxWaitingRecords = 1 << 17;
  static constexpr size_t kMaxWaitingBytes = 20 * kMiB;

  // Fails as RollingTrace::Create does. `protocols` must outlive the spool.
  static Result<std::unique_ptr<Spool>> Start(const ProtocolList& protocols, SpoolOptions options);

  // Closes the spool, and ignores any error in doing so.
  ~Spool();

  // Copies the record, and never waits for the disk. One over kMaxRecordBytes becomes a gap.
  void Add(const Record& record);

  // For a source that lost packets itself, and has added a gap for them.
  void CountDropped(uint64_t packets) { dropped_on_the_way_ += packets; }

  // Writes all that was added before, and the index. Later records are ignored, and later calls
  // give the same result.
  Status Close();

  // These lag by up to one poll of the writing thread, and are exact after Close.
  SpoolCounts counts() const;
  Notices& notices() { return notices_; }

 private:
  struct QueuedRecord {
    Record record;
    std::shared_ptr<const Link> link;  // Keeps record.link alive.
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
