// What a protocol supplies to decrypt its links.
#pragma once

#include <string>

#include "core/base/function_ref.h"
#include "core/record/record.h"

namespace wiretape {

// Turns one link's kEncrypted records into messages. It sees all of the link's records from the
// first of those on, and passes on the others.
class Decryptor {
 public:
  using Emit = FunctionRef<void(const Record&)>;

  virtual ~Decryptor() = default;

  // May hold the record back, or emit several. What it emits lasts only for that call of `emit`.
  virtual void Receive(const Record& record, Emit emit) = 0;

  // Emits what is held, timed as `last` is. Returns why something stayed encrypted, or empty.
  virtual std::string Finish(const Record& last, Emit emit) = 0;
};

}  // namespace wiretape
