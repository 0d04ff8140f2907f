#include "core/codec/message.h"

#include <fmt/core.h>

#include <cstdlib>

namespace wiretape {

void DieOfWrongBody(const MessageType* type, const std::type_info& wanted) {
  fmt::print(stderr, "wiretape: internal error: {} was not decoded as the struct {}\n",
             type != nullptr ? type->name : "an unknown message", wanted.name());
  std::abort();
}

}  // namespace wiretape
