#include "conformance/loaded/steering.h"

#include <algorithm>
#include <utility>

namespace wiretape::loaded {

Steering::FreeField* Steering::Find(const schema::Reference& reference,
                                    const schema::Scope* scope) {
  const auto found = free_.find(Resolve(reference, scope));
  return found != free_.end() ? &found->second : nullptr;
}

bool Steering::Steer(const schema::Reference& reference, const schema::Scope* scope,
                     std::span<const schema::Slot> values, FunctionRef<bool()> goal) {
  if (goal()) return true;
  const FreeField* field = Find(reference, scope);
  if (field == nullptr) return false;
  schema::Slot& slot = *field->slot;
  const schema::Slot before = slot;
  for (const schema::Slot& value : values) {
    if (reference.flag >= 0) {
      const uint64_t bit = uint64_t{1} << reference.flag;
      slot.number = static_cast<int64_t>((before.number & ~bit) | (value.number != 0 ? bit : 0));
    } else if (field->format.Holds(value.number)) {
      slot.number = value.number;
      slot.set_bytes(value.bytes());
    }
    const auto still_holds = [&](const Condition& condition) { return condition(slot); };
    if (goal() && std::ranges::all_of(field->conditions, still_holds)) return true;
  }
  slot = before;
  return false;
}

void Steering::Keep(const schema::Reference& reference, const schema::Scope* scope,
                    Condition condition) {
  if (FreeField* field = Find(reference, scope)) field->conditions.push_back(std::move(condition));
}

}  // namespace wiretape::loaded
