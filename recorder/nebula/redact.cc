// Redacts a Nebula message. It keeps more than the marks would: the names of servers and
// containers, and the headers inside some blobs. Those say nothing about a person, and the rules
// need them.

#include "core/nebula/blobs.h"
#include "core/nebula/protocol.h"
#include "recorder/nebula/recorder.h"
#include "recorder/redact/scrubber.h"

namespace wiretape::nebula {
namespace {

// Whether the last part of the field's path is one of the names: "epoch" for "entries[3].epoch",
// and "removes" for "removes[2]".
bool IsNamed(const FieldSpan& span, std::initializer_list<std::string_view> names) {
  const std::string path = span.path.ToString();
  const std::string_view last = std::string_view(path).substr(path.rfind('.') + 1);
  return std::ranges::find(names, last.substr(0, last.find('['))) != names.end();
}

bool IsId(const Inspection& message, Id id) {
  return message.type != nullptr && message.type->id == static_cast<uint32_t>(id);
}

bool NamesAServer(const Inspection& message, const FieldSpan& span) {
  if (IsId(message, Id::kHello) && span.path.ToString() == "id") {
    const auto role = static_cast<Role>(message.fields["role"].integer());
    return role == Role::kWorker || role == Role::kGateway;
  }
  return IsNamed(span, {"worker_id", "ghost_workers", "interest_gateways", "session_gateway"});
}

bool DescribesAContainer(const Inspection& message, const FieldSpan& span) {
  if (IsNamed(span, {"container_id", "near_container_id", "far_entry_id"})) return true;
  return IsId(message, Id::kContainerOwnership) && IsNamed(span, {"state", "removes", "parent_id"});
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

void Redact(const Inspection& message, Scrubber& scrubber) {
  for (const FieldSpan& span : message.spans) {
    const bool is_blanked = IsNamed(span, {"token", "session", "session_token"});
    const bool says_nothing = span.content.empty() && span.mark != Mark::kPersonal;
    if (is_blanked || says_nothing || DescribesAContainer(message, span)) continue;
    if (NamesAServer(message, span)) {
      // A gateway's key is "ID#INCARNATION".
      const std::string_view name = AsText(span.content);
      scrubber.HideHost(name.substr(0, name.rfind('#')));
    } else if (IsNamed(span, {"state", "chunks"}) && !IsId(message, Id::kOwnerState)) {
      RedactEnvelope(span.content, scrubber);
    } else if (IsNamed(span, {"audience", "sets"})) {
      RedactAudienceSets(span.content, scrubber);
    } else if (IsNamed(span, {"vars"})) {
      // A rule compares the variables that a gateway gets with those that it passes on.
      scrubber.Disguise(span.content);
    } else {
      scrubber.Hide(span);
    }
  }
}

}  // namespace wiretape::nebula
