// One protocol's part in recording.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

class Decryptor;      // recorder/keys/decryptor.h
struct PrivateField;  // recorder/redact/private_fields.h
class Scrubber;       // recorder/redact/scrubber.h

// How a protocol's messages are found in packets.
struct Framing {
  Transport transport;

  // Judges the first pieces of a flow. After kYes, the deframer receives those too.
  Recognition (*recognize)(std::span<const Piece> pieces, Flow& flow);

  // The flow outlives the deframer.
  std::unique_ptr<Deframer> (*make_deframer)(Flow& flow);
};

// How the user's keys open a protocol's encrypted links.
struct Decryption {
  size_t key_bytes;

  // It is given every key of the user's, and they outlive it.
  std::unique_ptr<Decryptor> (*make_decryptor)(std::span<const Buffer> keys);
};

// Learns a link's version, and the roles and names of its ends, from the messages on it.
class LinkNamer {
 public:
  virtual ~LinkNamer() = default;

  // Takes each message that `side` sends, in order. It takes any bytes.
  virtual void Observe(int side, ByteView payload) = 0;
};

// A kind of file in which some other program records the protocol.
struct FileFormat {
  // What to call such a file in a message, as in "a ReplayMod recording".
  std::string_view description;

  // Judges a file's first 12 bytes. kMaybe is for a format that has no signature.
  Recognition (*recognize)(ByteView start);

  // Gets the input at its first byte.
  Result<std::unique_ptr<RecordSource>> (*open)(Input input, const TrafficHints& hints);
};

// Every member may be left out. With none, the protocol comes only from JSON Lines, traces and the
// C++ API, and the marks of its layouts alone say what is secret and what is private.
struct Recorder {
  std::optional<Framing> framing;
  std::optional<Decryption> decryption;
  std::span<const FileFormat> file_formats;

  // For JSON Lines that name an end by a number, or state no version. Both arguments outlive the
  // result.
  std::unique_ptr<LinkNamer> (*make_namer)(LinkDraft& link, RecordQueue& queue) = nullptr;

  // For a line that states no delivery. Without it, such a message is reliable.
  Delivery (*usual_delivery)(ByteView message) = nullptr;

  // What to tell a user whose traffic stayed encrypted.
  std::string_view advice_if_encrypted = "some traffic is encrypted";

  // In place of the marks: the message's payload without its credentials, or nothing if it cannot
  // hold any.
  std::optional<Buffer> (*without_credentials)(const Record& record) = nullptr;

  // Whether some credentials can be found only in a version that has layouts.
  bool blanks_by_version = true;

  // In place of the marks: hides one field of a message, which is never a batch.
  void (*redact)(const Message& unit, const PrivateField& field, Scrubber& scrubber) = nullptr;

  // If a server's datagram tells clients of another port than `port`, writes it with that port to
  // `rewritten` and returns true.
  bool (*advertise)(ByteView datagram, uint16_t port, Buffer& rewritten) = nullptr;
};

// The default, for a protocol that has no Recorder or is unknown.
inline const Recorder& RecorderOf(const Protocol* protocol) {
  static constexpr Recorder kDefault;
  return protocol != nullptr && protocol->recorder != nullptr ? *protocol->recorder : kDefault;
}

}  // namespace wiretape
