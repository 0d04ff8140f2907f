// Bedrock's part in recording.
#pragma once

#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"
#include "recorder/keys/decryptor.h"

namespace wiretape::bedrock {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);
std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys);
std::optional<Buffer> WithoutCredentials(const Record& record);
bool Advertise(ByteView datagram, uint16_t port, Buffer& rewritten);

// The session key, for AES-256.
constexpr size_t kKeySize = 32;

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kUdp, Recognize, MakeDeframer},
    .decryption = Decryption{kKeySize, MakeDecryptor},
    .advice_if_encrypted =
        "a Bedrock link is encrypted; pass its 32-byte session key with --key or --key-file",
    .without_credentials = WithoutCredentials,
    .blanks_by_version = false,
    .advertise = Advertise,
};

}  // namespace wiretape::bedrock
