// Bedrock's part in recording.
#pragma once

#include "recorder/flows/deframer.h"

namespace wiretape::bedrock {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);
std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys);
std::optional<Buffer> WithoutCredentials(const Record& record);
bool Advertise(ByteView datagram, uint16_t port, Buffer& rewritten);

inline Recorder GetRecorder() {
  return {"bedrock",
          Transport::kUdp,
          Recognize,
          MakeDeframer,
          WithoutCredentials,
          nullptr,
          "a Bedrock link is encrypted; pass its 32-byte session key with --key or --key-file",
          MakeDecryptor,
          Advertise};
}

}  // namespace wiretape::bedrock
