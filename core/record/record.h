// What a trace holds: whole messages, and events that say what happened to their links.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/wire/describe.h"

namespace wiretape {

constexpr size_t kMaxRecordBytes = 16 * kMiB;
constexpr size_t kMaxNameBytes = 1024;  // For each string of a link.

// How an address starts in a trace that the first release redacted. That release kept only the id
// of a packet that it had no layout for, and left no other sign of having done so.
constexpr std::string_view kRedactedAddressPrefix = "[2001:db8::";

// The same in any later release. Both lie in the range that is reserved for documentation.
constexpr std::string_view kPseudonymAddressPrefix = "[2001:db8:1::";

// How the detail starts of the record that announces another trace in the same file.
constexpr std::string_view kAnotherTrace = "another trace starts";

constexpr size_t kMaxSchemaBytes = kMiB;

// The text of a user's schema.
struct SchemaFile {
  SchemaFile(std::string file_name, std::string content);

  std::string name;  // Without its folder.
  std::string text;
  uint64_t hash;  // Of both.
};

// One end of a link.
struct Endpoint {
  std::string role;  // Empty if unknown.
  std::string name;
  std::string address;  // "host:port", if it was captured from a network.

  // "role:name", or empty for an end of which nothing is known.
  std::string Label() const { return role.empty() && name.empty() ? "" : role + ":" + name; }

  // Whether its address shows that `redact` has written the trace.
  bool is_pseudonymous() const {
    return address.starts_with(kRedactedAddressPrefix) ||
           address.starts_with(kPseudonymAddressPrefix);
  }

  // The reverse of Label. Without a colon, all of it is the role. Nothing is checked.
  static Endpoint Labelled(const std::string& label) {
    const size_t colon = std::min(label.find(':'), label.size());
    return {label.substr(0, colon), label.substr(std::min(colon + 1, label.size()))};
  }

  bool operator==(const Endpoint&) const = default;
};

// Describes one connection. It never changes once a record points to it; if the version or the
// place of capture changes, later records point to another Link with the same id. Make it with
// std::make_shared, since whoever keeps a record takes a share in its link.
struct Link : std::enable_shared_from_this<Link> {
  uint32_t id = 0;  // The same for all records of a connection, and never reused within an input.
  std::string protocol;
  int version = 0;  // 0 if unknown.
  std::array<Endpoint, 2> ends;
  std::string key;          // Tells apart connections between the same ends. May be empty.
  std::string captured_at;  // The Label of the node where it was captured. Empty if unknown.

  // It comes from a slice, so messages between those that are here may have been left out.
  bool is_sliced = false;

  std::shared_ptr<const SchemaFile> schema;  // The user's, that it was recorded or read with.

  // The version whose layouts the user has lent it, since it has none of its own; else 0. It holds
  // for one command, and is never stored.
  int read_as = 0;

  // The version to decode its messages with.
  int layout_version() const { return read_as != 0 ? read_as : version; }

  // "worker:1 <-> gateway:g0 (link 3)", safe to print.
  std::string ToString() const;
};

// The link of an event that concerns every link.
const Link& NoLink();

// A record is a message or one of these events. The numbers are stored in traces.
enum class RecordKind : uint8_t {
  kMessage,
  kOpen,           // The connection starts here.
  kMidConnection,  // It started before the recording did. That alone is no loss.
  kClose,
  kGap,        // The recording misses messages from this sender.
  kCut,        // The same, because a packet was captured only in part.
  kRaw,        // Bytes that could not be split into messages.
  kEncrypted,  // Bytes that could not be decrypted.
  kInvalid,    // The sender broke the framing. The bytes follow as kRaw.
  kDamage,     // Part of the input could not be read. It has NoLink.
};

constexpr size_t kRecordKinds = 10;

// Whether the transport promises to deliver the message, or only never to deliver it late.
enum class Delivery : uint8_t { kReliable, kSequenced };

// The names that JSON Lines and dumps use.
std::string_view Name(RecordKind kind);
std::string_view Name(Delivery delivery);
std::string_view Name(Phase phase);

// The reverse of Name, though "message" is no event. Each error lists the names.
Result<RecordKind> EventNamed(std::string_view name);
Result<Delivery> DeliveryNamed(std::string_view name);
Result<Phase> PhaseNamed(std::string_view name);

// Whether such a record means that some traffic cannot be checked.
constexpr bool IsLoss(RecordKind kind) { return kind >= RecordKind::kGap; }

// Whether its payload came from the wire. Otherwise it is a sentence for people.
constexpr bool HoldsWireBytes(RecordKind kind) {
  return kind == RecordKind::kMessage || kind == RecordKind::kRaw || kind == RecordKind::kEncrypted;
}

// One message or event. It is a view: the link and the payload belong to whatever produced it.
struct Record {
  uint64_t number = 0;  // From 0. This is the order; time is data, and may tie or step back.
  int64_t time_ns = 0;
  const Link* link = &NoLink();
  RecordKind kind = RecordKind::kMessage;
  uint8_t sender = 0;  // Which of the link's ends.
  Delivery delivery = Delivery::kReliable;
  Phase phase = Phase::kPlay;

  // Of a kDamage record: the reader knows that only an index, a header or the like was lost. It is
  // never stored, so damage that was copied into another file may have cost records again.
  bool lost_no_records = false;

  ByteView payload;  // See HoldsWireBytes.

  // A record of the same place and time, with other content.
  Record With(RecordKind other_kind, ByteView other_payload) const {
    Record record = *this;
    record.kind = other_kind;
    record.payload = other_payload;
    return record;
  }

  bool is_message() const { return kind == RecordKind::kMessage; }
  // Whether it takes the place of records that are gone, and so has no number of its own.
  bool is_stand_in() const {
    return kind == RecordKind::kDamage ||
           (kind == RecordKind::kMidConnection && link->id == NoLink().id);
  }
  // Whether it says that all before it and all after it are unrelated recordings.
  bool starts_another_trace() const { return kind == RecordKind::kOpen && link->id == NoLink().id; }
  const Endpoint& from() const { return link->ends[sender]; }
  const Endpoint& to() const { return link->ends[1 - sender]; }

  // What a codec needs to read its payload.
  Context context() const {
    return {.version = link->layout_version(),
            .from_client = from().role == std::string_view("client"),
            .phase = phase,
            .is_borrowed = link->read_as != 0,
            .is_redacted = from().address.starts_with(kRedactedAddressPrefix)};
  }
};

// A record that keeps its link and payload alive.
class OwnedRecord {
 public:
  explicit OwnedRecord(const Record& record)
      : record_(record),
        link_(record.link->shared_from_this()),
        payload_(ToBuffer(record.payload)) {}

  // The view lasts as long as this object.
  Record view() const {
    Record record = record_;
    record.payload = payload_;
    return record;
  }

 private:
  Record record_;
  std::shared_ptr<const Link> link_;
  Buffer payload_;
};

// `later - earlier`, without overflow whatever an input claims.
constexpr int64_t Elapsed(int64_t earlier_ns, int64_t later_ns) {
  return static_cast<int64_t>(static_cast<uint64_t>(later_ns) - static_cast<uint64_t>(earlier_ns));
}

// `time + by`, which wraps in the same way.
constexpr int64_t Shifted(int64_t time_ns, int64_t by_ns) {
  return static_cast<int64_t>(static_cast<uint64_t>(time_ns) + static_cast<uint64_t>(by_ns));
}

// In nanoseconds, as all times are.
constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1000 * kMillisecond;

}  // namespace wiretape
