// The protocols that the tests of this package blank and redact.
#pragma once

#include "core/bedrock/codec.h"
#include "core/java/codec.h"
#include "core/nebula/codec.h"
#include "core/testing/toy_protocol.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/java/recorder.h"
#include "recorder/nebula/recorder.h"

namespace wiretape {

inline const ProtocolList& TestProtocols() {
  static const ProtocolList kProtocols = {
      {.codec = toy::GetCodec()},
      {.codec = nebula::GetCodec(), .recorder = &nebula::kRecorder},
      {.codec = bedrock::GetCodec(), .recorder = &bedrock::kRecorder},
      {.codec = java::GetCodec(), .recorder = &java::kRecorder},
  };
  return kProtocols;
}

}  // namespace wiretape
