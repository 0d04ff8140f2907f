#include "core/protocol/protocol_list.h"

#include <vector>

#include "core/base/text.h"

namespace wiretape {

Status ProtocolList::Add(const Protocol& protocol) {
  if (Find(protocol.name()) != nullptr) {
    return Fail("there is a protocol called {} already", Quoted(protocol.name()));
  }
  protocols_.push_back(protocol);
  return {};
}

const Protocol* ProtocolList::Find(std::string_view name) const {
  for (const Protocol& protocol : protocols_) {
    if (protocol.name() == name) return &protocol;
  }
  return nullptr;
}

const Codec* ProtocolList::FindCodec(std::string_view name) const {
  const Protocol* protocol = Find(name);
  return protocol != nullptr ? &protocol->codec : nullptr;
}

Result<const Protocol*> ProtocolList::Named(std::string_view name) const {
  if (const Protocol* protocol = Find(name)) return protocol;
  std::vector<std::string_view> names;
  names.reserve(protocols_.size());
  for (const Protocol& protocol : protocols_) names.push_back(protocol.name());
  return Fail("unknown protocol {}; use one of: {}", Quoted(name), Join(names));
}

}  // namespace wiretape
