// Bedrock's part in recording.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"
#include "recorder/keys/decryptor.h"

namespace wiretape::bedrock {

// Accepts a UDP flow of RakNet once it carries a batch after a handshake, or three without one.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow);

// Yields the packets of each batch. An encrypted batch is kept whole, for the decryptor.
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

// Finds the key by the checksum of a direction's first encrypted batch.
std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys);

// See Recorder::without_credentials.
std::optional<Buffer> WithoutCredentials(const Record& record);

// Rewrites the ports in a server's pong. See Recorder::advertise.
bool Advertise(ByteView datagram, uint16_t port, Buffer& rewritten);

// The session key, for AES-256.
constexpr size_t kKeySize = 32;

// The first byte of each RakNet message that is Bedrock's own.
constexpr uint8_t kBatch = 0xfe;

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
