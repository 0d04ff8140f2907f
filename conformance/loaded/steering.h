// Changes the earlier fields of a message that is being made up, so that it takes a chosen branch.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/function_ref.h"
#include "core/schema/node.h"

namespace wiretape::loaded {

// It serves for one message. A field is changed only so that every decision that has already been
// taken by it stays as it was.
class Steering {
 public:
  using Condition = std::function<bool(const schema::Slot&)>;

  // From now on the slot may be changed, within that format if it holds a number. The slot must
  // outlive this.
  void Allow(schema::Slot& slot, schema::IntegerFormat format) { free_[&slot] = {&slot, format}; }

  // Gives the field the first of the values with which `goal` holds, unless it holds already.
  // Returns whether it then does. A reference to a flag takes 0 and 1.
  bool Steer(const schema::Reference& reference, const schema::Scope* scope,
             std::span<const schema::Slot> values, FunctionRef<bool()> goal);

  // A decision has been taken, which needs the condition to go on holding of the field.
  void Keep(const schema::Reference& reference, const schema::Scope* scope, Condition condition);

 private:
  struct FreeField {
    schema::Slot* slot = nullptr;
    schema::IntegerFormat format;
    std::vector<Condition> conditions;
  };

  FreeField* Find(const schema::Reference& reference, const schema::Scope* scope);

  std::unordered_map<const schema::Slot*, FreeField> free_;
};

}  // namespace wiretape::loaded
