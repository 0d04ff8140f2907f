// The types that the keys of actor data are known to have.
#pragma once

#include <cstdint>
#include <optional>

#include "core/bedrock/actor_data.h"

namespace wiretape::bedrock {

// Nothing unless two sources agree on it: CloudburstMC/Protocol (Apache-2.0), and recorded packets
// of real servers.
std::optional<DataEntry::Type> TypeOfKey(uint32_t key);

}  // namespace wiretape::bedrock
