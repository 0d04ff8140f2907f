#include "recorder/loaded/link_namer.h"

#include <optional>
#include <ranges>
#include <utility>

#include "core/base/arena.h"

namespace wiretape::loaded {

MarkNamer::MarkNamer(const LoadedCodec& codec, LinkDraft& draft, RecordQueue& queue)
    : codec_(codec),
      draft_(draft),
      queue_(queue),
      awaits_version_(codec.facts().Says(schema::kSaysVersion)) {
  awaits_name_.fill(codec.facts().Says(schema::kSaysNode));
  SettleIfKnown();
}

void MarkNamer::Observe(int side, ByteView payload) {
  if (messages_ == kMostMessages || (!awaits_version_ && !awaits_name_[side])) return;
  ++messages_;
  const Announcement announced = AnnouncedBy(side, payload);
  if (awaits_version_ && announced.version > 0 && std::in_range<int>(*announced.version)) {
    awaits_version_ = false;
    const auto version = static_cast<int>(*announced.version);
    draft_.SetVersion(version);
    for (const Endpoint& end : draft_.link().ends) {
      const KnownServers::Server* server = queue_.servers().At(Transport::kTcp, end.address);
      if (server == nullptr) server = queue_.servers().At(Transport::kUdp, end.address);
      if (server != nullptr) queue_.servers().Add(codec_.name(), end.address, version);
    }
  }
  if (awaits_name_[side] && announced.node) {
    awaits_name_[side] = false;
    draft_.SetName(side, *announced.node);
  }
  SettleIfKnown();
}

Announcement MarkNamer::AnnouncedBy(int side, ByteView payload) {
  const Link& link = draft_.link();
  // In JSON Lines, the draft's address is the end's label.
  const Endpoint& sender = link.ends[side];
  const bool from_client =
      (sender.role.empty() ? Endpoint::Labelled(sender.address) : sender).role == kClientRole;
  std::optional<Announcement> first;
  for (const int version : std::views::reverse(codec_.traits().versions)) {
    if (!awaits_version_ && codec_.Knows(link.version) && version != link.version) continue;
    Arena arena;
    const Message message = codec_.Decode({version, from_client}, payload, arena);
    if (!message.decoded()) continue;
    Announcement announced = AnnouncementIn(message);
    if (announced.version == version) return announced;
    if (!first) first = std::move(announced);
  }
  return first.value_or(Announcement());
}

void MarkNamer::SettleIfKnown() {
  const bool knows_all = !awaits_version_ && !awaits_name_[0] && !awaits_name_[1];
  // Without a version, it waits for another link to its server to state one.
  if ((knows_all || messages_ == kMostMessages) && draft_.link().version != 0) draft_.Settle();
}

std::unique_ptr<LinkNamer> MakeNamer(LinkDraft& link, RecordQueue& queue) {
  const Codec& codec = *queue.protocols().FindCodec(link.link().protocol);
  return std::make_unique<MarkNamer>(static_cast<const LoadedCodec&>(codec), link, queue);
}

}  // namespace wiretape::loaded
