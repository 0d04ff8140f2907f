#include "recorder/nebula/link_namer.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/nebula/codec.h"
#include "core/nebula/entity_epoch.h"
#include "core/nebula/messages.h"
#include "recorder/nebula/recorder.h"

namespace wiretape::nebula {

void HelloNamer::Observe(int side, ByteView payload) {
  if (payload.empty()) return;
  const auto id = static_cast<Id>(payload[0]);
  if (id == Id::kHello) {
    ObserveHello(side, payload);
    return;
  }
  if (draft_.settled()) return;
  if (payload[0] == kClientKeyFrame) {
    Name(side, Role::kClient, "");
    Name(1 - side, Role::kGateway, "");
  } else if (!greeted_[side]) {
    InferRoles(side, id);
    InferWorkerIndex(side, payload);
  }
}

void HelloNamer::ObserveHello(int side, ByteView payload) {
  constexpr size_t kVersionEnd = 3;  // A Hello starts with its id and a u16 version.
  if (payload.size() < kVersionEnd || greeted_[side]) return;
  greeted_[side] = true;
  // The dialer speaks first, and its version is the link's.
  const int version = Load<uint16_t>(&payload[1]);
  if (!version_stated_ && version != 0) {
    draft_.SetVersion(version);
    version_stated_ = true;
  }

  // Every known version has this layout. For another, a wrong guess costs only a name.
  const Message message = GetCodec().Decode({kReferenceVersion}, payload, arena_);
  if (!message.decoded()) return;
  const auto& hello = message.As<Hello>();
  const auto role = static_cast<Role>(hello.role);
  NoteServer(role == Role::kClient ? 1 - side : side, version);
  if (role == Role::kClient) {
    Name(side, role, "");
    Name(1 - side, Role::kGateway, "");
    // A gateway sends its clients no Hello, so its name can come only from another link.
    if (queue_.NodeAt(draft_.link().ends[1 - side].address) != nullptr) draft_.Settle();
    return;
  }
  if (role == Role::kWorker) Name(side, role, std::to_string(hello.index));
  if (role == Role::kGateway) {
    // If its clients already know it by its address, a second name would make two nodes of it.
    const Endpoint* known = queue_.NodeAt(draft_.link().ends[side].address);
    const bool known_by_address = known != nullptr && known->name == known->address;
    Name(side, role, known_by_address ? std::string_view(known->name) : hello.id.value_or(""));
  }
  if (greeted_[1 - side]) draft_.Settle();
}

void HelloNamer::InferRoles(int side, Id id) {
  const auto fits = [&](const std::array<Role, 2>& roles) {
    return MayTravel(id, roles[side], roles[1 - side]);
  };
  if (std::ranges::none_of(candidates_, fits)) return;
  std::erase_if(candidates_, std::not_fn(fits));
  for (int end = 0; end < 2; ++end) {
    const Role role = candidates_.front()[end];
    const bool certain =
        std::ranges::all_of(candidates_, [&](const auto& roles) { return roles[end] == role; });
    if (certain && draft_.link().ends[end].role.empty()) Name(end, role, "");
  }
}

void HelloNamer::InferWorkerIndex(int side, ByteView payload) {
  const Endpoint& sender = draft_.link().ends[side];
  if (RoleNamed(sender.role) != Role::kWorker || !sender.name.empty()) return;
  // In every version, a state batch starts with its id, a u32 tick and the sender's index.
  constexpr size_t kIndexAt = 5;
  if (!IsStateBatch(static_cast<Id>(payload[0])) || payload.size() < kIndexAt + sizeof(uint16_t))
    return;
  Name(side, Role::kWorker, std::to_string(Load<uint16_t>(&payload[kIndexAt])));
}

void HelloNamer::Name(int side, Role role, std::string_view name) {
  draft_.SetRole(side, nebula::Name(role));
  if (role != Role::kClient) NoteServer(side, /*version=*/0);
  if (name.empty()) return;
  draft_.SetName(side, name);
  queue_.Announce(draft_.link().ends[side]);
}

void HelloNamer::NoteServer(int side, int version) {
  queue_.servers().Add(kProtocol, draft_.link().ends[side].address, version);
}

std::unique_ptr<LinkNamer> MakeNamer(LinkDraft& link, RecordQueue& queue) {
  return std::make_unique<HelloNamer>(link, queue);
}

}  // namespace wiretape::nebula
