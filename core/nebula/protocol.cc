#include "core/nebula/protocol.h"

#include <array>

#include "core/base/text.h"

namespace wiretape::nebula {
namespace {

constexpr std::array<std::string_view, 4> kRoleNames = {"", "client", "gateway", "worker"};

}  // namespace

std::string_view Name(Role role) {
  const auto index = static_cast<size_t>(role);
  return index < kRoleNames.size() ? kRoleNames[index] : "";
}

Role RoleNamed(std::string_view name) {
  for (const Role role : {Role::kClient, Role::kGateway, Role::kWorker}) {
    if (Name(role) == name) return role;
  }
  return Role::kUnknown;
}

bool GatewayAccepts(int gateway, int client) {
  // These versions broke with the clients before them.
  const bool stands_alone = gateway <= 19 || gateway == 23 || gateway == 28;
  return client == gateway || (client == gateway - 1 && !stands_alone);
}

std::optional<uint16_t> WorkerIndex(std::string_view name) { return ParseNumber<uint16_t>(name); }

}  // namespace wiretape::nebula
