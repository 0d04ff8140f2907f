// Java Edition's part in recording.
#pragma once

#include "recorder/flows/deframer.h"

namespace wiretape::java {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);
std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys);
std::optional<Buffer> WithoutCredentials(const Record& record);

inline Recorder GetRecorder() {
  return {"java",
          Transport::kTcp,
          Recognize,
          MakeDeframer,
          WithoutCredentials,
          nullptr,
          "a Java link is encrypted; pass its 16-byte shared secret with --key or --key-file",
          MakeDecryptor,
          nullptr,
          true};
}

}  // namespace wiretape::java
