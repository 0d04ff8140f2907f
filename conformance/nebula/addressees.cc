// Messages that are meant for one client: an OwnerState, a reply, and an EntityRpc that names a
// client.
//
// A link's Welcome says which client it serves. A late recording lacks that, but still shows when
// one link serves two clients, or two links serve one.

#include <utility>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// The client that the latest such message on a link named.
struct Addressee {
  uint64_t connection = 0;
  uint64_t client_id = 0;
  uint64_t record = 0;
};

// The order in which OwnerStates were made, whenever they were delivered.
using EpochAndTick = std::pair<uint32_t, uint32_t>;

// The client's end that a gateway keeps sending an entity's OwnerStates to.
struct Stream {
  uint64_t client_id = 0;
  uint64_t receiver = 0;
  uint64_t length = 0;
  EpochAndTick oldest;

  // One that was made since and has gone to another end: the player has reconnected, or it is a
  // leak.
  struct Stray {
    EpochAndTick made;
    uint64_t receiver;
    uint64_t record;
  };
  std::optional<Stray> stray;
};

// One connection that is captured under two addresses gives two streams that start together.
constexpr uint64_t kEstablishedLength = 3;

class AddresseeRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (sent.to.role != Role::kClient) return;
    if (sent.id == Id::kEntityRpc) CheckAddressee(sent, sent.message.As<Rpc>().client_id);
    if (sent.id == Id::kClientRequestReply)
      CheckAddressee(sent, sent.message.As<RequestReply>().client_id);
    if (sent.id != Id::kOwnerState) return;
    const auto& state = sent.message.As<OwnerState>();
    const bool was_reported = CheckAddressee(sent, state.owner_client_id);
    if (!was_reported && state.owner_client_id != 0) CheckSingleStream(sent, state);
  }

 private:
  // Returns whether it has reported the message.
  bool CheckAddressee(const SentMessage& sent, uint64_t named) {
    const bool is_for_everyone = named == 0;
    if (is_for_everyone || sent.link.client_id == named) return false;
    if (!sent.link.client_id) return CheckSameAddressee(sent, named);
    Report(kOtherClient, sent.message.subject(), {sent.link.welcome_record, sent.number()},
           "{} sends {} {} with client id {}, but this is client {}", sent.sender(),
           sent.receiver(), sent.message.name(), named, *sent.link.client_id);
    return true;
  }

  bool CheckSameAddressee(const SentMessage& sent, uint64_t named) {
    Addressee& known = addressees_[sent.record.link->id];
    const Addressee before = known;
    known = {.connection = sent.link.connection, .client_id = named, .record = sent.number()};
    const bool may_be_welcomed_anew =
        before.connection != known.connection || before.record < sent.from.gapless_since;
    if (may_be_welcomed_anew || before.client_id == named) return false;
    Report(kOtherClient, sent.message.subject(), {before.record, sent.number()},
           "{} sends {} {} with client id {}, after client id {} on the same link", sent.sender(),
           sent.receiver(), sent.message.name(), named, before.client_id);
    known = {};
    return true;
  }

  // A player who reconnects is served on the new link from then on. So if the stream goes on to its
  // old end, the stray went to another player.
  void CheckSingleStream(const SentMessage& sent, const OwnerState& state) {
    Stream& stream = streams_[ViewKey::AtNode(sent.from, state.net_id)];
    const EpochAndTick made{state.epoch, state.tick};
    const bool has_moved = stream.stray && stream.stray->receiver == sent.to.node;
    const bool is_elsewhere = stream.receiver != sent.to.node;
    if (stream.client_id != state.owner_client_id || has_moved ||
        (is_elsewhere && stream.length < kEstablishedLength)) {
      stream = {.client_id = state.owner_client_id, .receiver = sent.to.node};
    } else if (is_elsewhere) {
      if (made > stream.oldest) stream.stray = {made, sent.to.node, sent.number()};
      return;
    }
    if (stream.length == 0) stream.oldest = made;
    ++stream.length;
    if (!stream.stray || made <= stream.stray->made) return;
    if (stream.stray->record >= sent.from.gapless_since) {
      Report(kOtherClient, state.net_id, {stream.stray->record, sent.number()},
             "{} sends the OwnerState of client id {} to another client as well as to {}",
             sent.sender(), state.owner_client_id, sent.receiver());
    }
    stream.stray.reset();
  }

  RuleMemory<uint32_t, Addressee> addressees_{
      findings_, "open Nebula links", Mesh::kRememberedLinks,
      [this](uint32_t link, const Addressee& known) {
        return mesh_.FindConnection(link, known.connection) == nullptr;
      }};
  RuleMemory<ViewKey, Stream> streams_{
      findings_, "pairs of entity and gateway", kRememberedViews,
      [this](const ViewKey& key, const Stream& /*stream*/) { return lives_.IsOver(key.entity); }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeAddresseeRules(RuleContext context) {
  return std::make_unique<AddresseeRules>(context);
}

}  // namespace wiretape::nebula
