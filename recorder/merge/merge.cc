#include "recorder/merge/merge.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/hash.h"
#include "core/base/result.h"
#include "core/record/link_editor.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

// How far each input is read ahead in search of a message's other copy.
constexpr int64_t kLookahead = 15 * kSecond;
constexpr size_t kMaxLookaheadBytes = 96 * kMiB;  // For all inputs together.

// About what the containers and the links take, beyond the records themselves.
constexpr size_t kOverheadOfARecord = 96;
constexpr size_t kOverheadOfAStream = 1536;

// A record that has been read ahead.
struct Pending {
  OwnedRecord record;
  uint64_t hash = 0;  // Of its payload, if it is in a Stream.
  bool done = false;  // Written, or dropped as a copy.
};

// One input's pending messages of one link, direction and delivery class: they have a true order.
struct Stream {
  std::deque<Pending*> messages;
  std::unordered_map<uint64_t, size_t> counts;  // How many of them have each hash.

  Pending& Pop() {
    Pending& first = *messages.front();
    messages.pop_front();
    size_t& count = counts[first.hash];
    --count;
    if (count == 0) counts.erase(first.hash);
    first.done = true;
    return first;
  }
};

// How far in time the stream's first message with the same bytes is from this one. It must have
// one.
int64_t DistanceToCopy(const Pending& message, const Stream& stream) {
  const Pending* copy = *std::ranges::find(stream.messages, message.hash, &Pending::hash);
  const auto [earlier, later] =
      std::minmax({message.record.view().time_ns, copy->record.view().time_ns});
  return Elapsed(earlier, later);
}

// Whether our stream has a copy of a message that precedes, in theirs, the bytes of our first. It
// may instead have lost that message, and hold a later one with the same bytes.
bool IsStillToCome(const Pending& message, const Stream& theirs, const Stream& ours) {
  const auto held = ours.counts.find(message.hash);
  if (held == ours.counts.end()) return false;
  const bool lacks_one = held->second < theirs.counts.at(message.hash);
  return !lacks_one ||
         DistanceToCopy(message, ours) <= DistanceToCopy(*ours.messages.front(), theirs);
}

uint64_t StreamKey(uint32_t link, int sender, Delivery delivery) {
  return uint64_t{link} << 2 | sender << 1 | static_cast<int>(delivery);
}

uint64_t StreamOf(const Record& record) {
  return StreamKey(record.link->id, record.sender, record.delivery);
}

bool IsSendersCopy(const Record& record) {
  return !record.link->captured_at.empty() && record.link->captured_at == record.from().Label();
}

// One input, with its links and times translated to those of the merged trace.
class MergeInput {
 public:
  MergeInput(RecordSource& source, const Survey& survey, const Alignment& alignment)
      : source_(source), survey_(survey), alignment_(alignment), editor_([&](Link& link) {
          const Link& merged = *survey.links[alignment.links.at(link.id).merged_link].link;
          const auto renamed = survey.renamed.find(link.captured_at);
          std::string captured_at =
              renamed != survey.renamed.end() ? renamed->second : link.captured_at;
          const int version = link.version != 0 ? link.version : merged.version;
          link = merged;
          link.version = version;
          link.captured_at = std::move(captured_at);
        }) {}

  // Forgets the records at the front that are done. Then reads until there is a head, and on to the
  // first record after `until_ns`.
  Status ReadAhead(int64_t until_ns) {
    while (!pending_.empty() && pending_.front().done) {
      bytes_ -= SizeOf(pending_.front());
      Find(StreamOf(pending_.front().record.view()));  // This erases the stream if it is empty.
      pending_.pop_front();
    }
    while (!ended_ && (pending_.empty() || (latest_ns_ <= until_ns && has_room()))) {
      const Result<const Record*> next = source_.Next();
      if (!next) return Forward(next);
      ended_ = *next == nullptr;
      if (ended_) break;
      if (Status added = Add(**next); !added) return added;
    }
    return {};
  }

  Pending* head() { return pending_.empty() ? nullptr : &pending_.front(); }

  // Null if the stream has no pending message.
  Stream* Find(uint64_t stream) {
    const auto found = streams_.find(stream);
    if (found == streams_.end()) return nullptr;
    if (!found->second.messages.empty()) return &found->second;
    streams_.erase(found);
    return nullptr;
  }

  bool waiting = false;  // For another input to catch up with it.

 private:
  static size_t SizeOf(const Pending& pending) {
    return sizeof pending + kOverheadOfARecord + pending.record.view().payload.size();
  }

  bool has_room() const {
    const size_t share = kMaxLookaheadBytes / survey_.inputs.size();
    return bytes_ + streams_.size() * kOverheadOfAStream < share;
  }

  Status Add(Record record) {
    const auto copy = alignment_.links.find(record.link->id);
    const bool linked = record.link->id != NoLink().id;
    if (linked && copy == alignment_.links.end())
      return Fail("an input changed while it was being merged");
    record = editor_.Apply(record);
    if (linked && copy->second.ends_swapped) record.sender ^= 1;
    record.time_ns = Shifted(record.time_ns, alignment_.clock_shift_ns);
    latest_ns_ = record.time_ns;
    Pending& pending = pending_.emplace_back(Pending{OwnedRecord(record)});
    bytes_ += SizeOf(pending);
    if (linked && HoldsWireBytes(record.kind) && survey_.links[record.link->id].inputs.size() > 1) {
      Stream& stream = streams_[StreamOf(record)];
      stream.messages.push_back(&pending);
      pending.hash = Hash(record.payload);
      ++stream.counts[pending.hash];
    }
    return {};
  }

  RecordSource& source_;
  const Survey& survey_;
  const Alignment& alignment_;
  LinkEditor editor_;
  std::deque<Pending> pending_;
  std::map<uint64_t, Stream> streams_;
  size_t bytes_ = 0;
  int64_t latest_ns_ = INT64_MIN;
  bool ended_ = false;
};

// Takes the earliest head of all inputs, again and again. Before a message of a shared link is
// written, the other inputs are brought up to their copies of it.
class Merger {
 public:
  Merger(std::span<const std::unique_ptr<RecordSource>> inputs, const Survey& survey,
         FunctionRef<Status(const Record&)> write)
      : survey_(survey), write_(write), progress_(survey.links.size()) {
    for (size_t i = 0; i < inputs.size(); ++i)
      inputs_.emplace_back(*inputs[i], survey, survey.inputs[i]);
  }

  Result<uint64_t> Run() {
    while (status_) {
      MergeInput* earliest = nullptr;
      for (MergeInput& feed : inputs_) {
        KeepFirstError(feed.ReadAhead(INT64_MIN));
        if (feed.head() != nullptr && (earliest == nullptr || TimeOf(feed) < TimeOf(*earliest)))
          earliest = &feed;
      }
      if (earliest == nullptr) break;
      Step(*earliest);
    }
    if (!status_) return Forward(status_);
    return dropped_;
  }

 private:
  struct LinkProgress {
    bool started = false;
    bool closed = false;
  };

  static int64_t TimeOf(MergeInput& feed) { return feed.head()->record.view().time_ns; }

  void KeepFirstError(Status status) {
    if (status_) status_ = std::move(status);
  }

  // Writes the input's head, unless another input's copy of it is written in its place.
  void Step(MergeInput& feed) {
    const int64_t horizon_ns = Shifted(TimeOf(feed), kLookahead);
    KeepFirstError(feed.ReadAhead(horizon_ns));
    Pending& head = *feed.head();
    const Record record = head.record.view();
    if (record.link->id == NoLink().id || survey_.links[record.link->id].inputs.size() == 1) {
      head.done = true;
      KeepFirstError(write_(record));
      return;
    }
    feed.waiting = true;
    for (const size_t input : survey_.links[record.link->id].inputs) {
      MergeInput& other = inputs_[input];
      if (&other == &feed || head.done) continue;
      if (!other.waiting) KeepFirstError(other.ReadAhead(horizon_ns));
      if (HoldsWireBytes(record.kind)) DropOtherCopy(feed, head, other);
      if (record.kind == RecordKind::kClose)
        CatchUp(other, [&] { return !HasPending(other, record.link->id); });
    }
    feed.waiting = false;
    if (head.done) return;
    head.done = true;
    if (HoldsWireBytes(record.kind)) feed.Find(StreamOf(record))->Pop();
    Write(record);
  }

  static bool HasPending(MergeInput& feed, uint32_t link) {
    for (const int sender : {0, 1}) {
      for (const Delivery delivery : {Delivery::kReliable, Delivery::kSequenced}) {
        if (feed.Find(StreamKey(link, sender, delivery)) != nullptr) return true;
      }
    }
    return false;
  }

  // Steps another input out of turn. One that is itself waiting is left alone, since two inputs
  // could otherwise wait for each other for ever.
  void CatchUp(MergeInput& feed, FunctionRef<bool()> is_there) {
    while (status_ && !feed.waiting && !is_there()) {
      KeepFirstError(feed.ReadAhead(INT64_MIN));
      if (feed.head() == nullptr) return;
      Step(feed);
    }
  }

  // If `other` holds a copy of `head`, writes what must precede it there, and drops the copy. If
  // that copy is the sender's, catching up writes it and drops `head` instead.
  void DropOtherCopy(MergeInput& feed, Pending& head, MergeInput& other) {
    const Record record = head.record.view();
    const uint64_t key = StreamOf(record);
    Stream* theirs = other.Find(key);
    if (theirs == nullptr || !theirs->counts.contains(head.hash)) return;
    // If what precedes their copy is still to come here, it is a later message with the same bytes.
    const Stream& ours = *feed.Find(key);
    const auto copy = std::ranges::find_if(theirs->messages, [&](const Pending* message) {
      return message->hash == head.hash || IsStillToCome(*message, *theirs, ours);
    });
    if ((*copy)->hash != head.hash) return;

    const bool lacks_earlier = copy != theirs->messages.begin();
    if (lacks_earlier || (IsSendersCopy((*copy)->record.view()) && !IsSendersCopy(record))) {
      const Pending* awaited = IsSendersCopy((*copy)->record.view()) ? *copy : *(copy - 1);
      const uint64_t number = awaited->record.view().number;
      CatchUp(other, [&] {
        const Stream* rest = other.Find(key);
        return head.done || rest == nullptr ||
               rest->messages.front()->record.view().number > number;
      });
    }
    theirs = other.Find(key);
    if (head.done || theirs == nullptr || !theirs->counts.contains(head.hash)) return;
    while (theirs->messages.front()->hash != head.hash) Write(theirs->Pop().record.view());
    theirs->Pop();
    ++dropped_;
  }

  // For a link that several inputs hold, whose start and end are written once.
  void Write(const Record& record) {
    LinkProgress& progress = progress_[record.link->id];
    const bool starts =
        record.kind == RecordKind::kOpen || record.kind == RecordKind::kMidConnection;
    const bool closes = record.kind == RecordKind::kClose;
    const bool is_repeat = (starts && progress.started) || (closes && progress.closed);
    progress.started = true;
    if (closes) progress.closed = true;
    if (is_repeat) return;
    KeepFirstError(write_(record));
  }

  const Survey& survey_;
  FunctionRef<Status(const Record&)> write_;
  std::deque<MergeInput> inputs_;
  std::vector<LinkProgress> progress_;
  uint64_t dropped_ = 0;
  Status status_;
};

}  // namespace

Result<uint64_t> Merge(std::span<const std::unique_ptr<RecordSource>> inputs, const Survey& survey,
                       FunctionRef<Status(const Record&)> write) {
  return Merger(inputs, survey, write).Run();
}

}  // namespace wiretape
