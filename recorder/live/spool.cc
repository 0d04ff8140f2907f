#include "recorder/live/spool.h"

#include <chrono>
#include <csignal>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/record/link_editor.h"
#include "core/record/record.h"
#include "recorder/live/clock.h"
#include "recorder/redact/credentials.h"

namespace wiretape {
namespace {

// The writing thread's part.
class SpoolWriter {
 public:
  SpoolWriter(const ProtocolList& protocols, const SpoolOptions& options, RollingTrace& trace)
      : protocols_(protocols), options_(options), trace_(trace), links_([&options](Link& link) {
          if (link.captured_at.empty()) link.captured_at = options.captured_at;
        }) {}

  // `batch` is that of the spool's mailbox.
  void WriteBatch(const auto& batch, Notices& notices) {
    batch.ForEach([&](const auto& queued, ByteView payload) {
      Write(queued.record.With(queued.record.kind, payload));
    });
    if (batch.dropped() > 0) {
      WriteGap(batch.dropped());
      notices.PostUrgent("the disk is too slow; traffic is being lost from the recording");
    }
    Tick();
  }

  void Write(Record record) {
    ++counts_.records;
    if (HoldsWireBytes(record.kind)) counts_.wire_bytes += record.payload.size();
    if (record.is_message()) {
      ++counts_.messages;
    } else if (HoldsWireBytes(record.kind)) {
      ++counts_.unreadable;
    } else if (IsLoss(record.kind)) {
      ++counts_.gaps;
    }
    if (record.link->id != NoLink().id) active_.insert(record.link->id);
    if (!options_.captured_at.empty()) record = links_.Apply(record);
    last_time_ns_ = record.time_ns;
    trace_.Write(options_.keep_secrets ? record : WithoutCredentials(protocols_, record, blanked_));
  }

  void WriteGap(uint64_t dropped) {
    const std::string text = "the disk was too slow for " + Count(dropped, "record");
    Write({.time_ns = last_time_ns_, .kind = RecordKind::kGap, .payload = AsBytes(text)});
  }

  void Tick() {
    const int64_t now_ns = SteadyClockNs();
    if (now_ns - flushed_ns_ >= kFlushInterval) {
      flushed_ns_ = now_ns;
      trace_.Flush();
    }
    if (now_ns - counted_ns_ >= kSecond) {
      counted_ns_ = now_ns;
      counts_.active_links = active_.size();
      active_.clear();
    }
  }

  SpoolCounts counts() const {
    SpoolCounts counts = counts_;
    counts.dropped = trace_.lost();
    counts.gaps += trace_.gaps();
    counts.file_bytes = trace_.bytes_written();
    counts.files = trace_.files();
    return counts;
  }

 private:
  const ProtocolList& protocols_;
  const SpoolOptions& options_;
  RollingTrace& trace_;
  LinkEditor links_;
  Buffer blanked_;
  SpoolCounts counts_;
  std::unordered_set<uint32_t> active_;  // The links with a record since counted_ns_.
  int64_t last_time_ns_ = 0;
  int64_t flushed_ns_ = SteadyClockNs();
  int64_t counted_ns_ = SteadyClockNs();
};

// In a host program, a closed pipe or a file size limit must be a failed write and not its end.
void BlockSignals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace

Result<std::unique_ptr<Spool>> Spool::Start(const ProtocolList& protocols, SpoolOptions options) {
  std::unique_ptr<Spool> spool(new Spool(protocols, std::move(options)));
  auto trace =
      RollingTrace::Create(spool->options_.path, spool->options_.rotation, spool->notices_);
  if (!trace) return Forward(trace);
  spool->trace_ = std::move(*trace);
  spool->thread_ = std::thread(&Spool::Run, spool.get());
  return spool;
}

Spool::~Spool() { std::ignore = Close(); }

void Spool::Add(const Record& record) {
  if (record.payload.size() > kMaxRecordBytes) {
    CountDropped(1);
    Add(record.With(RecordKind::kGap, AsBytes("a message is over the limit of 16 MiB")));
    return;
  }
  if (closing_) return;
  const bool posted = mailbox_.Post({record, record.link->shared_from_this()}, record.payload);
  if (!posted) CountDropped(1);
}

Status Spool::Close() {
  closing_ = true;
  std::call_once(joined_, [&] {
    if (thread_.joinable()) thread_.join();
  });
  return closed_;
}

SpoolCounts Spool::counts() const {
  const std::lock_guard lock(counts_mutex_);
  SpoolCounts counts = counts_;
  counts.dropped += dropped_on_the_way_;
  return counts;
}

void Spool::Run() {
  BlockSignals();
  SpoolWriter writer(protocols_, options_, *trace_);
  bool last = false;
  bool failed = false;  // If so, the trace is left as a crash would leave it.
  while (!last) {
    const auto next_poll = std::chrono::steady_clock::now() + kPollInterval;
    // This is read before the batch is taken, so that the last batch has all that preceded Close.
    last = closing_;
    const auto& batch = mailbox_.Take();
    // Whatever goes wrong here must not end the program, which may be the game or its proxy.
    try {
      if (failed) CountDropped(batch.size());
      if (!failed) writer.WriteBatch(batch, notices_);
      if (last && !failed) closed_ = trace_->Close();
    } catch (const std::exception& error) {
      failed = true;
      closed_ = Fail("the recording has stopped, since writing failed: {}", error.what());
      notices_.PostUrgent(closed_.error().message);
    }
    {
      const std::lock_guard lock(counts_mutex_);
      counts_ = writer.counts();
    }
    if (!last) std::this_thread::sleep_until(next_poll);
  }
  trace_.reset();
}

}  // namespace wiretape
