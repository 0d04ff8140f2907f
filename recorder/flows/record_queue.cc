#include "recorder/flows/record_queue.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/codec/codec.h"
#include "core/wire/byte_reader.h"

namespace wiretape {
namespace {

std::string MissingDirectionOf(const Link& link, int side) {
  const std::string& role = link.ends[side].role;
  return fmt::format(
      "the {}'s direction is missing: the capture has none of its packets, though they were "
      "answered; capture both directions",
      role.empty() ? "other end" : role);
}

}  // namespace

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
  if (const Protocol* known = protocols_.Find(protocol)) {
    link.schema = known->schema;
    if (version == 0) link.version = known->codec.traits().implied_version;
  }
  link.ends = {{{.address = addresses[0]}, {.address = addresses[1]}}};
  draft->opened_ns_ = now_ns_;
  return draft;
}

void RecordQueue::PushAt(int64_t time_ns, const std::shared_ptr<LinkDraft>& draft,
                         const Record& record) {
  Entry entry{draft, record};
  entry.record.time_ns = time_ns;
  Store(std::move(entry));
}

void RecordQueue::PushPacked(const std::shared_ptr<LinkDraft>& draft, const Record& record,
                             Unpack unpack) {
  Store({.draft = draft, .record = record, .unpack = unpack});
}

void RecordQueue::PushMissingDirection(const std::shared_ptr<LinkDraft>& draft) {
  if (!draft->missing_side_ || !draft->published_ || draft->has_gap_for_missing_side_) return;
  draft->has_gap_for_missing_side_ = true;
  const auto side = static_cast<uint8_t>(*draft->missing_side_);
  const std::string why = MissingDirectionOf(draft->link(), side);
  Push(draft, {.kind = RecordKind::kGap, .sender = side, .payload = AsBytes(why)});
}

size_t RecordQueue::held_bytes() const {
  if (entries_.empty()) return 0;
  return bytes_dropped_ + bytes_.size() - entries_.front().offset + entries_.size() * sizeof(Entry);
}

void RecordQueue::Store(Entry entry) {
  LinkDraft* draft = entry.draft.get();
  const RecordKind kind = entry.record.kind;
  if (draft != nullptr && (HoldsWireBytes(kind) || kind == RecordKind::kInvalid)) {
    const bool was_overflowing = std::exchange(draft->is_overflowing_, held_bytes() > kMaxBytes);
    if (draft->is_overflowing_ && was_overflowing) return;
    if (draft->is_overflowing_) {
      entry.record = entry.record.With(RecordKind::kGap, AsBytes(kOverflow));
      entry.unpack = nullptr;
    }
  }
  entry.offset = bytes_dropped_ + bytes_.size();
  // The payloads of popped records are erased only once they fill half of the buffer, which keeps
  // the cost of moving the others in proportion.
  const size_t unused = (entries_.empty() ? entry : entries_.front()).offset - bytes_dropped_;
  if (unused > bytes_.size() / 2) {
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(unused));
    bytes_dropped_ += unused;
  }
  const bool is_sampled = draft != nullptr && !draft->published_ && draft->link_->version == 0 &&
                          draft->first_entries_.size() < kSampledRecords && entry.unpack == nullptr;
  if (is_sampled) draft->first_entries_.push_back(entries_popped_ + entries_.size());
  Append(bytes_, entry.record.payload);
  entries_.push_back(std::move(entry));
}

const Record* RecordQueue::Pop() {
  while (!PopDerived()) {
    if (entries_.empty() || HeadMustWait()) return nullptr;
    popped_ = std::move(entries_.front());
    entries_.pop_front();
    ++entries_popped_;
    popped_.record = RecordOf(popped_);
    if (popped_.unpack == nullptr) break;
    derived_ = popped_.unpack(popped_.record.payload);
    unpacked_ = derived_;
  }
  popped_.record.number = next_number_++;
  return &popped_.record;
}

bool RecordQueue::HeadMustWait() {
  LinkDraft* draft = entries_.front().draft.get();
  if (draft == nullptr || draft->published_) return false;
  const bool is_described = draft->settled_ && !draft->missing_side_;
  const bool can_wait = !closed_ && held_bytes() < kMaxHeldBytes &&
                        Elapsed(draft->opened_ns_, now_ns_) < patience_ns_;
  if (!is_described && can_wait) return true;
  Publish(*draft);
  return false;
}

bool RecordQueue::PopDerived() {
  if (!unpacked_.empty()) {
    ByteReader in(unpacked_);
    popped_.record.payload = in.Take(in.ReadVarint<uint32_t>());
    unpacked_ = in.failed() ? ByteView() : in.rest();
    return true;
  }
  derived_ = Buffer();
  const std::shared_ptr<LinkDraft> draft = std::move(popped_.draft);
  const RecordKind kind = popped_.record.kind;
  const bool was_first = kind == RecordKind::kOpen || kind == RecordKind::kMidConnection;
  if (draft == nullptr || !was_first || !draft->missing_side_ || draft->has_gap_for_missing_side_)
    return false;
  draft->has_gap_for_missing_side_ = true;
  derived_ = ToBuffer(AsBytes(MissingDirectionOf(draft->link(), *draft->missing_side_)));
  popped_.draft = draft;
  popped_.record = popped_.record.With(RecordKind::kGap, derived_);
  popped_.record.link = &draft->link();
  popped_.record.sender = *draft->missing_side_;
  return true;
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
  records.reserve(draft.first_entries_.size());
  for (const uint64_t number : draft.first_entries_)
    records.push_back(RecordOf(entries_[number - entries_popped_]));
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
  draft.first_entries_ = std::vector<uint64_t>();
  draft.published_ = true;
  draft.settled_ = true;
}

}  // namespace wiretape
