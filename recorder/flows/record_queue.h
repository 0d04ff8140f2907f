// The records that deframers produce, in order. A link's ends keep one name for its whole life, but
// a handshake reveals them only after its first records, so the queue holds everything back until
// the link at its head is described.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/recent_map.h"
#include "core/record/record.h"
#include "recorder/flows/known_servers.h"

namespace wiretape {

// How long the records of a file wait for their link's handshake, by the file's own times. It is
// long enough for a poor network, and for a gateway to dial its first worker.
constexpr int64_t kNamingPatience = 10 * kSecond;

// A link while its deframer is learning about it.
class LinkDraft {
 public:
  const Link& link() const { return *link_; }

  // These two do nothing once a record has left the queue. An end that gets no name takes the one
  // that its address has on other links, or else the address.
  void SetRole(int side, std::string_view role);
  void SetName(int side, std::string_view name);

  // Applies to every record that has not yet left the queue.
  void SetVersion(int version);

  // Says that nothing more will be learnt, so that the link's records need not wait.
  void Settle() { settled_ = true; }
  bool settled() const { return settled_; }

  // Says which side's packets the capture seems to lack altogether, if any. The link waits for
  // them, and otherwise gets a gap right after its first record, so that no rule relies on them.
  void SetMissingSide(std::optional<int> side) { missing_side_ = side; }

 private:
  friend class RecordQueue;

  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  int64_t opened_ns_ = 0;
  bool settled_ = false;
  bool states_version_ = false;
  std::optional<int> missing_side_;
  bool has_gap_for_missing_side_ = false;
  bool is_overflowing_ = false;          // Whether its last record of wire bytes was dropped.
  std::vector<uint64_t> first_entries_;  // Their numbers, while it has no version and waits.
  bool published_ = false;               // Whether one of its records has left the queue.
};

// Records leave in the order in which they were pushed, numbered from 0. It is not thread-safe.
class RecordQueue {
 public:
  // Once this much waits behind a link that is not settled, that link leaves as it is.
  static constexpr size_t kMaxHeldBytes = 32 * kMiB;

  // Compression lets a few packets make more records than memory holds. Beyond this much, wire
  // bytes are dropped and their link gets a gap.
  static constexpr size_t kMaxBytes = 64 * kMiB;
  static constexpr std::string_view kOverflow = "a burst of messages was over the limit of 64 MiB";

  // Turns a payload into the messages that it holds, each behind its length as a varint.
  using Unpack = Buffer (*)(ByteView packed);

  // A link that is not settled after `patience_ns` leaves as it is. If it has no version by then,
  // it takes that of its server's other links, provided that this fits. `protocols` must outlive
  // it.
  RecordQueue(const ProtocolList& protocols, int64_t patience_ns)
      : protocols_(protocols), patience_ns_(patience_ns), servers_(protocols) {}

  const ProtocolList& protocols() const { return protocols_; }

  // The time of the records pushed from now on.
  void SetTime(int64_t time_ns) { now_ns_ = time_ns; }
  int64_t now_ns() const { return now_ns_; }

  // Makes a link with the next id. It pushes no record.
  std::shared_ptr<LinkDraft> OpenLink(std::string_view protocol, int version,
                                      const std::array<std::string, 2>& addresses);

  // Copies the record, giving it the link and the time. A null draft means every link.
  void Push(const std::shared_ptr<LinkDraft>& draft, const Record& record) {
    PushAt(now_ns_, draft, record);
  }
  void PushAt(int64_t time_ns, const std::shared_ptr<LinkDraft>& draft, const Record& record);

  // Pushes a record, with its own time, that stands for several messages. They are unpacked only
  // when it is their turn to leave, which costs time and saves memory.
  void PushPacked(const std::shared_ptr<LinkDraft>& draft, const Record& record, Unpack unpack);

  // Whether so many records, with so many bytes in all, had better be pushed packed.
  bool IsTooFullFor(size_t records, size_t bytes) const {
    return held_bytes() + records * sizeof(Entry) + bytes > kMaxHeldBytes;
  }

  // Pushes the gap for the link's missing side, if it has one and would get no gap otherwise.
  void PushMissingDirection(const std::shared_ptr<LinkDraft>& draft);

  // Null if the queue is empty or its head must wait. The record lasts until the next Push or Pop.
  const Record* Pop();

  // After the last Push: nothing waits any more. It adds a gap for each server of which a flow was
  // skipped before the server was known.
  void Close();

  KnownServers& servers() { return servers_; }
  const KnownServers& servers() const { return servers_; }

  // The node at this address, if a link that has left the queue, or Announce, has named it.
  const Endpoint* NodeAt(const std::string& address) { return nodes_.Find(address); }

  // Remembers a node by its address, so that other links to that address get its name.
  void Announce(const Endpoint& node) { nodes_[node.address] = node; }

  uint32_t links_opened() const { return links_opened_; }

  // For a queue that takes over from another, which has opened so many links.
  void SkipLinkIds(uint32_t count) { links_opened_ += count; }

 private:
  struct Entry {
    std::shared_ptr<LinkDraft> draft;
    Record record;
    uint64_t offset;  // Of its payload, among all the bytes ever pushed.
    Unpack unpack = nullptr;
  };

  size_t held_bytes() const;
  void Store(Entry entry);

  // Whether the head must wait for its link to be described. If not, that link is published.
  bool HeadMustWait();

  // Makes popped_ the next record that was derived from the last entry, if there is one.
  bool PopDerived();

  // Fixes the names of the link's ends, just before its first record leaves.
  void Publish(LinkDraft& draft);
  void TakeVersionOfNeighbours(LinkDraft& draft);

  // The entry's record, with its link and its payload.
  Record RecordOf(const Entry& entry) const;

  static constexpr size_t kRememberedNodes = 10'000;

  // So many of a link's first records show whether a version fits it.
  static constexpr size_t kSampledRecords = 1000;

  const ProtocolList& protocols_;
  int64_t patience_ns_;
  int64_t now_ns_ = 0;
  bool closed_ = false;
  std::deque<Entry> entries_;
  Buffer bytes_;                // The payloads, end to end.
  uint64_t bytes_dropped_ = 0;  // How many have been erased from its front.
  uint64_t entries_popped_ = 0;
  Entry popped_;
  Buffer derived_;     // The payloads of the records that come of popped_.
  ByteView unpacked_;  // The part of it whose messages have not left yet.
  uint64_t next_number_ = 0;
  uint32_t links_opened_ = 0;
  RecentMap<std::string, Endpoint> nodes_{kRememberedNodes};
  KnownServers servers_;
};

}  // namespace wiretape
