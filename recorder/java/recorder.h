// Java Edition's part in recording.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"
#include "recorder/java/replay_mod.h"
#include "recorder/keys/decryptor.h"

namespace wiretape::java {

// Accepts a TCP stream that opens with a handshake, or that the hints say is Java's.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow);

// Yields each packet, inflated and with its phase. A lost segment leaves the rest of that direction
// raw.
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

// Finds the key by whether the server's first encrypted bytes become a login packet.
std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys);

// See Recorder::without_credentials.
std::optional<Buffer> WithoutCredentials(const Record& record);

// The shared secret, for AES-128.
constexpr size_t kKeySize = 16;

inline constexpr std::array kFileFormats = {
    FileFormat{"a ReplayMod recording", RecognizeMcpr, OpenMcpr},
    FileFormat{"a ReplayMod recording", RecognizeTmcpr, OpenTmcpr}};

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kTcp, Recognize, MakeDeframer},
    .decryption = Decryption{kKeySize, MakeDecryptor},
    .file_formats = kFileFormats,
    .advice_if_encrypted =
        "a Java link is encrypted; pass its 16-byte shared secret with --key or --key-file",
    .without_credentials = WithoutCredentials,
};

}  // namespace wiretape::java
