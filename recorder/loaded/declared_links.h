// Finds which of a schema's "link" lines a flow is, and emits its records.
#pragma once

#include <optional>

#include "core/base/function_ref.h"
#include "core/loaded/codec.h"
#include "recorder/flows/deframer.h"
#include "recorder/loaded/link_namer.h"

namespace wiretape::loaded {

// That of a flow which a loaded protocol is being asked about, or has recognised.
inline const LoadedCodec& CodecOf(const Flow& flow) {
  return static_cast<const LoadedCodec&>(*flow.codec);
}

// Whether the flow's traffic so far has these magic bytes.
using MagicTest = FunctionRef<Recognition(ByteView magic)>;

// A flow is the protocol's if it fits a line in all that the line states, or if the user, the proxy
// or the server's other links say so. Without `shows_start`, a port is enough.
Recognition RecognizeByLines(Flow& flow, bool shows_start, MagicTest has_magic);

// Whether `start` begins with the magic bytes, or may once more has come.
Recognition StartsWith(ByteView start, ByteView magic);

// One connection of a flow that was recognised. The flow must outlive it.
class DeclaredLink {
 public:
  // Opens the link. `dialer` is a side, if the traffic shows which.
  DeclaredLink(Flow& flow, RecordKind how, std::optional<int> dialer);

  // The side that listens, where the traffic does not show it.
  static int GuessListener(const Flow& flow);

  // Emits a record at its own time, and learns from it.
  void Emit(const Record& record);

  // What that side's messages are read in. Its version is 0 while none is known.
  Context ContextOf(int side) const;

 private:
  Flow& flow_;
  MarkNamer namer_;
};

}  // namespace wiretape::loaded
