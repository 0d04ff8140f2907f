#include "core/protocol/endpoint_label.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/base/text.h"

namespace wiretape {

Result<Endpoint> ParseEndpoint(const Codec& codec, const std::string& label) {
  Endpoint end = Endpoint::Labelled(label);
  const std::vector<std::string_view>& roles = codec.traits().roles;
  if (label.size() > kMaxNameBytes || std::ranges::find(roles, end.role) == roles.end()) {
    return Fail("{} is not ROLE:NAME with one of the roles of {}: {}", Quoted(label), codec.name(),
                Join(roles));
  }
  return end;
}

}  // namespace wiretape
