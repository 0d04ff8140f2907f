#include "core/nebula/delivery.h"

#include "core/nebula/codings.h"
#include "core/nebula/state_batch.h"
#include "core/wire/byte_reader.h"

namespace wiretape::nebula {
namespace {

// These three read only the start of a body, which is the same in every version.

bool IsSequencedBatch(ByteReader& in) {
  in.Take(6);   // tick, worker_index
  in.Take(2);   // The count. The first entry stands for all.
  in.Take(12);  // net_id, epoch
  kContainer.Read(in);
  return (in.Read<uint16_t>() & StateEntry::kReliable) == 0;
}

bool IsSequencedSync(ByteReader& in) {
  in.Take(16);  // net_id, epoch, tick
  kContainer.Read(in);
  return in.Read<uint8_t>() == 0;
}

bool IsSequencedHint(ByteReader& in) {
  in.Take(1);  // generation
  const bool clears = (in.Read<uint8_t>() & 1) != 0;
  return !clears;
}

bool IsSequenced(ByteReader& in) {
  switch (static_cast<Id>(in.Read<uint8_t>())) {
    case Id::kPing:
    case Id::kPong:
    case Id::kOwnerState:
    case Id::kClientInput:
    case Id::kDriveInput:
    case Id::kForwardInput:
      return true;
    case Id::kWorldState:
    case Id::kGhostState:
      return IsSequencedBatch(in);
    case Id::kEntityState:
    case Id::kGhostSyncState:
      return IsSequencedSync(in);
    case Id::kClientFocusHint:
      return IsSequencedHint(in);
    default:
      return false;
  }
}

}  // namespace

bool MayTravelInEitherClass(Id id, int version) {
  // A gateway may be one version ahead of its client's link.
  if (id == Id::kEntityRpc) return version >= kWithEvents - 1;
  return id == Id::kWorkerMessage || id == Id::kFarEntities || id == Id::kPortalAdjacency;
}

Delivery UsualDeliveryOf(ByteView message) {
  ByteReader in(message);
  return IsSequenced(in) ? Delivery::kSequenced : Delivery::kReliable;
}

}  // namespace wiretape::nebula
