#include "recorder/merge/merge.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "core/base/hash.h"
#include "core/record/link_editor.h"

namespace wiretape {
namespace {

// How far each input is read ahead in search of a message's other copy.
constexpr int64_t kLookahead = 15 * kSecond;
constexpr size_t kMaxLookaheadBytes = 64 * kMiB;

struct Pending {
  OwnedRecord record;
  uint64_t hash = 0;
  bool done = false;
};

// One input's pending messages of one link, direction and delivery class: they have a true order.
struct Stream {
  std::deque<Pending*> messages;
  std::unordered_map<uint64_t, size_t> counts;

  Pending& Pop() {
    Pending& first = *messages.front();
    messages.pop_front();
    if (--counts[first.hash] == 0) counts.erase(first.hash);
    first.done = true;
    return first;
  }
};

uint64_t StreamOf(const Record& record) {
  return uint64_t{record.link->id} << 2 | record.sender << 1 | static_cast<int>(record.delivery);
}

bool IsSendersCopy(const Record& record) {
  return !record.link->captured_at.empty() && record.link->captured_at == record.from().Label();
}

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

  Status ReadAhead(int64_t until_ns) {
    for (; !pending_.empty() && pending_.front().done; pending_.pop_front())
      bytes_ -= SizeOf(pending_.front());
    while (!ended_ &&
           (pending_.empty() || (latest_ns_ <= until_ns && bytes_ < kMaxLookaheadBytes))) {
      const Result<const Record*> next = source_.Next();
      if (!next) return Forward(next);
      ended_ = *next == nullptr;
      if (ended_) break;
      if (Status added = Add(**next); !added) return added;
    }
    return {};
  }

  Pending* head() { return pending_.empty() ? nullptr : &pending_.front(); }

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
    return sizeof pending + pending.record.view().payload.size();
  }

  Status Add(Record record) {
    const auto copy = alignment_.links.find(record.link->id);
    const bool linked = record.link->id != NoLink().id;
    if (linked && copy == alignment_.links.end())
      return Fail("an input changed while it was being merged");
    record = editor_.Apply(record);
    if (linked && copy->second.ends_swapped) record.sender ^= 1;
    latest_ns_ = record.time_ns = Shifted(record.time_ns, alignment_.clock_shift_ns);
    Pending& pending = pending_.emplace_back(Pending{OwnedRecord(record)});
    bytes_ += SizeOf(pending);
    if (linked && HoldsWireBytes(record.kind) && survey_.links[record.link->id].inputs.size() > 1) {
      Stream& stream = streams_[StreamOf(record)];
      stream.messages.push_back(&pending);
      ++stream.counts[pending.hash = Hash(record.payload)];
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

  // Deals with the feed's head.
  void Step(MergeInput& feed) {
    const int64_t horizon_ns = Shifted(TimeOf(feed), kLookahead);
    KeepFirstError(feed.ReadAhead(horizon_ns));
    Pending& head = *feed.head();
    const Record record = head.record.view();
    if (record.link->id == NoLink().id || survey_.links[record.link->id].inputs.size() == 1) {
      head.done = true;
      return KeepFirstError(write_(record));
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
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](uint64_t kind) {
      return feed.Find(uint64_t{link} << 2 | kind) != nullptr;
    });
  }

  void CatchUp(MergeInput& feed, FunctionRef<bool()> is_there) {
    while (status_ && !feed.waiting && !is_there()) {
      KeepFirstError(feed.ReadAhead(INT64_MIN));
      if (feed.head() == nullptr) return;
      Step(feed);
    }
  }

  void DropOtherCopy(MergeInput& feed, Pending& head, MergeInput& other) {
    const Record record = head.record.view();
    const uint64_t key = StreamOf(record);
    Stream* theirs = other.Find(key);
    if (theirs == nullptr || !theirs->counts.contains(head.hash)) return;
    // If what precedes their copy is still to come here, it is a later message with the same bytes.
    const Stream& ours = *feed.Find(key);
    const auto copy = std::ranges::find_if(theirs->messages, [&](const Pending* message) {
      return ours.counts.contains(message->hash);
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
    const bool was_started = std::exchange(progress.started, true);
    if ((starts && was_started) ||
        (record.kind == RecordKind::kClose && std::exchange(progress.closed, true)))
      return;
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
