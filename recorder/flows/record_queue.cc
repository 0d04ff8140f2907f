#include "recorder/flows/record_queue.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/codec/codec.h"

namespace wiretape {

void LinkDraft::SetRole(int side, std::string_view role) {
  if (!published_) link_->ends[side].role = role;
}

void LinkDraft::SetName(int side, std::string_view name) {
  // It comes from the wire, and ends up in JSON and in command lines.
  constexpr size_t kMaxWireName = 128;
  if (!published_) link_->ends[side].name = Printable(name.substr(0, kMaxWireName));
}

void LinkDraft::SetVersion(int version) {
  // A Link must not change once a record points to it.
  if (published_) link_ = std::make_shared<Link>(*link_);
  link_->version = version;
  states_version_ = true;
}

std::shared_ptr<LinkDraft> RecordQueue::OpenLink(std::string_view protocol, int version,
                                                 const std::array<std::string, 2>& addresses) {
  auto draft = std::make_shared<LinkDraft>();
  Link& link = *draft->link_;
  link.id = links_opened_++;
  link.key = std::to_string(link.id);
  link.protocol = protocol;
  link.version = version;
  link.ends = {{{.address = addresses[0]}, {.address = addresses[1]}}};
  draft->opened_ns_ = now_ns_;
  return draft;
}

void RecordQueue::Push(const std::shared_ptr<LinkDraft>& draft, const Record& record) {
  const uint64_t end = bytes_dropped_ + bytes_.size();
  // The payloads of popped records are erased only once they fill half of the buffer, which keeps
  // the cost of moving the others in proportion.
  const size_t unused = (entries_.empty() ? end : entries_.front().offset) - bytes_dropped_;
  if (unused > bytes_.size() / 2) {
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(unused));
    bytes_dropped_ += unused;
  }
  const bool is_sampled = draft != nullptr && !draft->published_ && draft->link_->version == 0 &&
                          draft->first_records_.size() < kSampledRecords;
  if (is_sampled) draft->first_records_.push_back(next_number_ + entries_.size());
  Append(bytes_, record.payload);
  entries_.push_back({draft, record, end});
  entries_.back().record.time_ns = now_ns_;
}

const Record* RecordQueue::Pop() {
  if (entries_.empty()) return nullptr;
  LinkDraft* draft = entries_.front().draft.get();
  if (draft != nullptr && !draft->published_) {
    const size_t held =
        bytes_dropped_ + bytes_.size() - entries_.front().offset + entries_.size() * sizeof(Entry);
    const bool waiting = !draft->settled_ && !closed_ && held < kMaxHeldBytes &&
                         Elapsed(draft->opened_ns_, now_ns_) < patience_ns_;
    if (waiting) return nullptr;
    Publish(*draft);
  }
  popped_ = std::move(entries_.front());
  entries_.pop_front();
  popped_.record = RecordOf(popped_);
  popped_.record.number = next_number_++;
  return &popped_.record;
}

Record RecordQueue::RecordOf(const Entry& entry) const {
  Record record = entry.record;
  record.link = entry.draft != nullptr ? &entry.draft->link() : &NoLink();
  record.payload = ByteView(bytes_).subspan(entry.offset - bytes_dropped_, record.payload.size());
  return record;
}

void RecordQueue::Close() {
  for (const std::string& sentence : servers_.FlowsSkippedTooEarly())
    Push(nullptr, {.kind = RecordKind::kGap, .payload = AsBytes(sentence)});
  closed_ = true;
}

void RecordQueue::TakeVersionOfNeighbours(LinkDraft& draft) {
  std::vector<Record> records;
  records.reserve(draft.first_records_.size());
  for (const uint64_t number : draft.first_records_)
    records.push_back(RecordOf(entries_[number - next_number_]));
  draft.link_->version = servers_.VersionThatFits(records);
}

void RecordQueue::Publish(LinkDraft& draft) {
  for (Endpoint& end : draft.link_->ends) {
    const Endpoint* known = NodeAt(end.address);
    if (end.name.empty() && known != nullptr && (end.role.empty() || end.role == known->role))
      end = *known;
    if (end.name.empty()) end.name = end.address;
    if (!end.role.empty() && end.role != kClientRole) Announce(end);
  }
  if (draft.link_->version == 0 && !draft.states_version_) TakeVersionOfNeighbours(draft);
  draft.first_records_ = std::vector<uint64_t>();
  draft.published_ = true;
  draft.settled_ = true;
}

}  // namespace wiretape
