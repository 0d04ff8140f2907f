// Redacts a Nebula message. It keeps more than the marks would: the names of servers and
// containers, and the headers inside some blobs. Those say nothing about a person, and the rules
// need them.

#include "core/nebula/blobs.h"
#include "core/nebula/protocol.h"
#include "core/nebula/session_messages.h"
#include "recorder/nebula/recorder.h"
#include "recorder/redact/scrubber.h"

namespace wiretape::nebula {
namespace {

bool IsNamed(const PrivateField& field, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, field.name) != names.end();
}

bool NamesAServer(const Message& unit, const PrivateField& field) {
  if (IdOf(unit) == Id::kHello && field.name == "id") {
    if (!unit.decoded()) return false;
    const auto role = static_cast<Role>(unit.As<Hello>().role);
    return role == Role::kWorker || role == Role::kGateway;
  }
  return IsNamed(field, {"worker_id", "ghost_workers", "interest_gateways", "session_gateway"});
}

bool DescribesAContainer(const Message& unit, const PrivateField& field) {
  if (IsNamed(field, {"container_id", "near_container_id", "far_entry_id"})) return true;
  return IdOf(unit) == Id::kContainerOwnership && IsNamed(field, {"state", "removes", "parent_id"});
}

// Keeps each chunk's header, which says who may see it.
void RedactEnvelope(ByteView envelope, Scrubber& scrubber) {
  Arena arena;
  const uint8_t* read = envelope.data();
  for (const Chunk& chunk : ReadEnvelope(envelope, arena)) {
    scrubber.Drop(chunk.data);
    read = chunk.data.data() + chunk.data.size();
  }
  scrubber.Drop({read, envelope.data() + envelope.size()});
}

// They hold client ids, which count connections and name no one.
void RedactAudienceSets(ByteView blob, Scrubber& scrubber) {
  Arena arena;
  const List<MemberSet> sets = ReadAudienceSets(blob, arena);
  scrubber.Drop(blob.subspan(sets.empty() ? 0 : WriteAudienceSets(sets).size()));
}

}  // namespace

void Redact(const Message& unit, const PrivateField& field, Scrubber& scrubber) {
  const bool is_blanked = IsNamed(field, {"token", "session", "session_token"});
  if (is_blanked || DescribesAContainer(unit, field)) return;
  if (NamesAServer(unit, field)) {
    // A gateway's key is "ID#INCARNATION".
    const std::string_view name = AsText(field.bytes);
    scrubber.HideHost(name.substr(0, name.rfind('#')));
  } else if (IsNamed(field, {"state", "chunks"}) && IdOf(unit) != Id::kOwnerState) {
    RedactEnvelope(field.bytes, scrubber);
  } else if (IsNamed(field, {"audience", "sets"})) {
    RedactAudienceSets(field.bytes, scrubber);
  } else if (field.name == "vars") {
    // A rule compares the variables that a gateway gets with those that it passes on.
    scrubber.Disguise(field.bytes);
  } else {
    scrubber.Hide(field);
  }
}

}  // namespace wiretape::nebula
