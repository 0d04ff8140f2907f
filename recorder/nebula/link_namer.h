// Learns a link's version and the roles and names of its ends from the messages on it.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/protocol.h"
#include "recorder/flows/recorder.h"

namespace wiretape::nebula {

// First bytes of the encryption layer, which sits between LiteNetLib and the messages.
constexpr uint8_t kClientKeyFrame = 0xe0;
constexpr uint8_t kSealedFrame = 0xe3;

// Whether the payload is a frame of that layer. No message has an id in its range.
constexpr bool IsEncrypted(ByteView payload) {
  return !payload.empty() && payload[0] >= kClientKeyFrame && payload[0] <= kSealedFrame;
}

// Describes one connection, whose link and queue must outlive it. A worker is named by its index
// and a gateway by its id. The link is settled once every Hello that it will carry is seen.
class HelloNamer final : public LinkNamer {
 public:
  HelloNamer(LinkDraft& draft, RecordQueue& queue) : draft_(draft), queue_(queue) {}

  void Observe(int side, ByteView payload) override;

 private:
  void ObserveHello(int side, ByteView payload);

  // Without a Hello, each message rules out the pairs of roles between which it never travels.
  void InferRoles(int side, Id id);

  // A worker's state batches carry its index.
  void InferWorkerIndex(int side, ByteView payload);

  // As Flow::NoteServer.
  void NoteServer(int side, int version);

  // An empty name sets only the role.
  void Name(int side, Role role, std::string_view name);

  LinkDraft& draft_;
  RecordQueue& queue_;
  std::array<bool, 2> greeted_{};
  bool version_stated_ = false;

  // The roles that sides 0 and 1 may still have.
  std::vector<std::array<Role, 2>> candidates_ = {{Role::kClient, Role::kGateway},
                                                  {Role::kGateway, Role::kClient},
                                                  {Role::kGateway, Role::kWorker},
                                                  {Role::kWorker, Role::kGateway},
                                                  {Role::kWorker, Role::kWorker}};
  Arena arena_;
};

}  // namespace wiretape::nebula
