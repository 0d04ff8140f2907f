#include "recorder/lines/line_completer.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

// A name for the node that records. Two recordings get different ones, so that `merge` never takes
// their nodes for one, and the parts of one recording get the same.
std::string LocalName(std::optional<uint64_t> recording, int64_t first_time_ns) {
  if (!recording && first_time_ns == 0) return "local";
  constexpr uint64_t kSixDigits = 0xffffff;
  return fmt::format("local-{:06x}", Random(recording.value_or(first_time_ns)).Next() & kSixDigits);
}

// Whether this end is the node that records: it is left out, and the other is a peer's number.
bool IsLocal(const Link& link, int side) {
  return link.ends[side].Label().empty() && IsNumberedPeer(link.ends[1 - side]);
}

bool HasNumberedPeer(const Link& link) {
  return IsNumberedPeer(link.ends[0]) || IsNumberedPeer(link.ends[1]);
}

bool HasAnEnd(const Link& link) {
  return !link.ends[0].Label().empty() || !link.ends[1].Label().empty();
}

// Waits for the records that need it, and gives an error only after the records before it.
class CompletedLines : public RecordSource {
 public:
  CompletedLines(const ProtocolList& protocols, std::vector<Input> parts, LineDefaults defaults)
      : lines_(protocols, std::move(parts), std::move(defaults)),
        completer_(protocols, kNamingPatience) {}

  Result<const Record*> Next() override {
    while (true) {
      if (const Record* record = completer_.Pop()) return record;
      if (end_) return *end_;
      Result<const Record*> next = lines_.Next();
      if (next && *next != nullptr) {
        completer_.Add(**next, lines_.parser());
      } else {
        end_ = std::move(next);
        completer_.StopWaiting();
      }
    }
  }

  std::optional<double> Progress() const override { return lines_.Progress(); }
  std::vector<std::string> Notes() const override {
    return {completer_.notes().begin(), completer_.notes().end()};
  }

 private:
  JsonLinesReader lines_;
  LineCompleter completer_;
  std::optional<Result<const Record*>> end_;  // Null, or the error.
};

}  // namespace

void LineCompleter::Add(Record record, LineParser& parser) {
  const LineFacts facts = parser.facts();
  const Link& link = *record.link;
  const Recorder& recorder = RecorderOf(protocols_.Find(link.protocol));
  if (record.starts_another_trace()) local_name_.clear();
  if (record.is_message() && !facts.states_delivery && recorder.usual_delivery != nullptr)
    record.delivery = recorder.usual_delivery(record.payload);
  queue_.SetTime(record.time_ns);

  std::shared_ptr<Learning> learning;
  const bool lacks_something = HasNumberedPeer(link) || (HasAnEnd(link) && !facts.states_version);
  if (recorder.make_namer != nullptr && lacks_something) {
    if (local_name_.empty()) local_name_ = LocalName(parser.recording(), record.time_ns);
    std::shared_ptr<Learning>& known = learning_[link.id];
    if (known == nullptr) known = StartLearning(record, recorder);
    learning = known;
    if (record.is_message()) learning->namer->Observe(record.sender, record.payload);
    if (record.kind == RecordKind::kClose) learning->draft->Settle();
    parser.SetVersionOfLastLink(learning->draft->link().version);
  }
  // What a part repeats is no traffic. It matters only to a reader that starts there.
  if (facts.is_repeated && (record.is_message() || !facts.starts_link)) return;
  queue_.Push(learning != nullptr ? learning->draft : nullptr, record);
  waiting_.push_back({link.shared_from_this(), std::move(learning), facts.states_version});
}

void LineCompleter::AddDamage(int64_t time_ns, std::string_view detail) {
  queue_.PushAt(time_ns, nullptr, {.kind = RecordKind::kDamage, .payload = AsBytes(detail)});
  waiting_.push_back({.stated = NoLink().shared_from_this()});
}

std::shared_ptr<LineCompleter::Learning> LineCompleter::StartLearning(const Record& first,
                                                                      const Recorder& recorder) {
  const Link& link = *first.link;
  auto learning = std::make_shared<Learning>();
  learning->draft =
      queue_.OpenLink(link.protocol, link.version, {AddressFor(link, 0), AddressFor(link, 1)});
  learning->namer = recorder.make_namer(*learning->draft, queue_);
  for (const int side : {0, 1}) {
    Endpoint end = link.ends[side];
    end.address = AddressFor(link, side);
    if (!end.role.empty()) queue_.Announce(end);
  }
  // With its ends named and a version given, a link that is under way has nothing to wait for.
  const bool is_described = !HasNumberedPeer(link) && link.version != 0;
  if (is_described && first.kind != RecordKind::kOpen) learning->draft->Settle();
  return learning;
}

std::string LineCompleter::AddressFor(const Link& link, int side) const {
  if (IsLocal(link, side)) return local_name_;
  // A transport gives a peer's number to another peer once it is free.
  if (IsNumberedPeer(link.ends[side])) return fmt::format("{} of link {}", side, link.id);
  return link.ends[side].Label();
}

const Record* LineCompleter::Pop() {
  const Record* next = queue_.Pop();
  if (next == nullptr) return nullptr;
  popped_ = std::move(waiting_.front());
  waiting_.pop_front();
  record_ = *next;
  record_.link =
      popped_.learning != nullptr ? &Complete(popped_, *next->link) : popped_.stated.get();
  return &record_;
}

void LineCompleter::StopWaiting() {
  for (const Waiting& waiting : waiting_) {
    if (waiting.learning != nullptr) waiting.learning->draft->Settle();
  }
}

const Link& LineCompleter::Complete(const Waiting& waiting, const Link& learnt) {
  Learning& learning = *waiting.learning;
  const Link& stated = *waiting.stated;
  const int version = waiting.states_version ? stated.version : learnt.version;
  if (learning.stated == waiting.stated && learning.complete->version == version)
    return *learning.complete;

  auto link = std::make_shared<Link>(stated);
  link->version = version;
  for (const int side : {0, 1}) {
    if (!IsLocal(stated, side)) continue;
    link->ends[side] = {.role = learnt.ends[side].role, .name = learnt.ends[side].name};
    if (link->captured_at.empty()) link->captured_at = link->ends[side].Label();
  }
  for (const int side : {0, 1}) {
    if (!IsNumberedPeer(stated.ends[side])) continue;
    const Endpoint& found = learnt.ends[side];
    // Every node has a peer 3, and a number alone would also pass for a worker's index.
    const std::string by_number =
        fmt::format("{}@{}", stated.ends[side].name, link->ends[1 - side].name);
    link->ends[side].role = found.role;
    link->ends[side].name = found.name != found.address ? found.name : by_number;
  }
  learning.stated = waiting.stated;
  learning.complete = std::move(link);
  return *learning.complete;
}

std::unique_ptr<RecordSource> OpenJsonLines(const ProtocolList& protocols, std::vector<Input> parts,
                                            LineDefaults defaults) {
  return std::make_unique<CompletedLines>(protocols, std::move(parts), std::move(defaults));
}

}  // namespace wiretape
