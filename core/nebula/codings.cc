#include "core/nebula/codings.h"

#include <string>

#include "core/value/spelling.h"

namespace wiretape::nebula {

Value ContainerCoding::Show(Container container) const {
  if (container.index == Container::kNone) return Value::Object({{"kind", "none"}});
  if (!container.has_id()) return Value::Object({{"kind", "static"}, {"index", container.index}});
  return Value::Object({{"kind", container.index == Container::kDynamic ? "dynamic" : "runtime"},
                        {"id", Value::Wide(container.id)}});
}

Status ContainerCoding::Load(const Value& value, Container& container, Arena& arena) const {
  const std::string& kind = value["kind"].text();
  if (kind == "none") return {};
  if (kind == "static") {
    const Result<uint64_t> index = IntegerFromValue(value["index"], 0, Container::kRuntime - 1);
    if (!index) return Forward(index, "index");
    container.index = *index;
    return {};
  }
  if (kind != "dynamic" && kind != "runtime") {
    return Expected("a container whose \"kind\" is none, static, dynamic or runtime", value);
  }
  container.index = kind == "dynamic" ? Container::kDynamic : Container::kRuntime;
  if (Status id = FromValue(value["id"], container.id, arena); !id) return Forward(id, "id");
  return {};
}

}  // namespace wiretape::nebula
