// Learns a link's version and the roles and names of its ends from the messages on it.
#pragma once

#include "core/nebula/protocol.h"
#include "recorder/flows/deframer.h"

namespace wiretape::nebula {

// First bytes of the encryption layer, which sits between LiteNetLib and the messages.
constexpr uint8_t kClientKeyFrame = 0xe0;
constexpr uint8_t kSealedFrame = 0xe3;

constexpr bool IsEncrypted(ByteView payload) {
  return !payload.empty() && payload[0] >= kClientKeyFrame && payload[0] <= kSealedFrame;
}

class LinkNamer {
 public:
  explicit LinkNamer(Flow& flow) : flow_(flow) {}

  void Observe(int side, ByteView payload);

 private:
  void ObserveHello(int side, ByteView payload);

  // Without a Hello, each message rules out the pairs of roles between which it never travels.
  void InferRoles(int side, Id id);
  void InferWorkerIndex(int side, ByteView payload);
  void Name(int side, Role role, std::string_view name);

  Flow& flow_;
  std::array<bool, 2> greeted_{};
  bool version_stated_ = false;
  std::vector<std::array<Role, 2>> candidates_ = {{Role::kClient, Role::kGateway},
                                                  {Role::kGateway, Role::kClient},
                                                  {Role::kGateway, Role::kWorker},
                                                  {Role::kWorker, Role::kGateway},
                                                  {Role::kWorker, Role::kWorker}};
  Arena arena_;
};

}  // namespace wiretape::nebula
