// What one message, with the Hellos of its link, is enough to prove. These rules keep no state.

#include <algorithm>
#include <string>

#include "conformance/nebula/rule_group.h"
#include "core/base/text.h"

namespace wiretape::nebula {
namespace {

class MessageRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    CheckPath(sent);
    if (sent.id == Id::kHello) CheckVersions(sent);
    if (const Spawn* spawn = SpawnIn(sent.message)) CheckSpawn(sent, *spawn);
    if (sent.id == Id::kAuthorityTransfer) CheckTransfer(sent, sent.message.As<Transfer>());
    if (sent.id == Id::kEntitySpawn || sent.id == Id::kGhostSpawn)
      CheckNamedSender(sent, "owner_worker_index", sent.message.As<Spawn>().owner_worker_index);
    if (IsStateBatch(sent.id))
      CheckNamedSender(sent, "worker_index", sent.message.As<StateBatch>().worker_index);
    if (sent.is_despawn()) {
      const auto& despawn = sent.message.As<Despawn>();
      CheckView(sent, despawn.view_seq);
      if (despawn.epoch == 0)
        Report(kDespawnAtZero, despawn.net_id, {sent.number()}, "{} has epoch 0", Subject(sent));
    }
  }

  void OnMisfit(const SentMessage& sent) override { CheckPath(sent); }

 private:
  static std::string Subject(const SentMessage& sent) {
    return fmt::format("{}{}{}", sent.message.name(), sent.sender().empty() ? "" : " from ",
                       sent.sender());
  }

  void CheckPath(const SentMessage& sent) {
    if (sent.from.role == Role::kUnknown || sent.to.role == Role::kUnknown) return;
    const bool to_client = sent.to.role == Role::kClient;
    if (sent.id == Id::kFarPoses && sent.from.role == Role::kClient &&
        sent.record.link->version == kWithFarClasses) {
      Report(kUnknownMessage, std::nullopt, {sent.number()},
             "{} sends id 53, which only early builds of version 32 used for a client's request",
             sent.sender());
      return;
    }
    if (!MayTravel(sent.id, sent.from.role, sent.to.role)) [[unlikely]] {
      // A message that no client should ever get is a leak, and not only misrouted.
      const bool leaks = to_client && !MayTravel(sent.id, Role::kGateway, Role::kClient);
      Report(leaks ? kServerOnly : kWrongDirection, sent.message.subject(), {sent.number()},
             "{} sends {} to {}, and a {} never sends that to a {}", sent.sender(),
             sent.message.name(), sent.receiver(), Name(sent.from.role), Name(sent.to.role));
    }
    // A sequenced message can overtake the Hello, and a gateway sends none to a client.
    const bool saw_all_of_link = sent.link.opening && *sent.link.opening >= sent.from.gapless_since;
    if (saw_all_of_link && !sent.from.hello && sent.is_reliable() && !to_client) {
      Report(kBeforeHello, std::nullopt, {*sent.link.opening, sent.number()},
             "{} sends {} to {} before its Hello", sent.sender(), sent.message.name(),
             sent.receiver());
    }
  }

  void CheckVersions(const SentMessage& sent) {
    if (!sent.to.hello || sent.to.hello->version == sent.from.hello->version) return;
    Report(kVersionMismatch, std::nullopt, {sent.to.hello->record, sent.number()},
           "{} speaks version {} and {} speaks {}", sent.receiver(), sent.to.hello->version,
           sent.sender(), sent.from.hello->version);
  }

  void CheckNamedSender(const SentMessage& sent, std::string_view field, uint16_t named) {
    // Workers are counted from 1, and a line of JSON that leaves the field out has 0.
    if (!sent.from.worker || named == 0 || named == sent.from.worker) return;
    Report(kWrongSender, sent.message.subject(), {sent.number()}, "{} has {} {}", Subject(sent),
           field, named);
  }

  void CheckView(const SentMessage& sent, uint16_t view_seq) {
    if (sent.from.role != Role::kWorker || view_seq == 0) return;
    Report(kViewFromWorker, sent.entity->net_id, {sent.number()},
           "{} has view_seq {}, which only a gateway sets", Subject(sent), view_seq);
  }

  void CheckSpawn(const SentMessage& sent, const Spawn& spawn) {
    CheckView(sent, spawn.view_seq);
    if (sent.from.role == Role::kWorker && spawn.net_id == 0) {
      Report(kZeroNetId, spawn.net_id, {sent.number()}, "{} has net id 0, which means none",
             Subject(sent));
    }
    // A transfer's epoch has its own, higher bound.
    if (sent.from.role == Role::kWorker && spawn.epoch == 0 && sent.id != Id::kAuthorityTransfer) {
      Report(kEpochTooLow, spawn.net_id, {sent.number()}, "{} has epoch 0, and the first is 1",
             Subject(sent));
    }
    if (spawn.owner_client_id != 0 && spawn.driver_client_id != 0) {
      Report(kOwnerAndDriver, spawn.net_id, {sent.number()}, "{} has owner {} and driver {}",
             Subject(sent), spawn.owner_client_id, spawn.driver_client_id);
    }
    if (spawn.owner_client_id == 0 && !spawn.owner_claims.empty()) {
      Report(kSessionWithoutOwner, spawn.net_id, {sent.number()}, "{} has claims but no owner",
             Subject(sent));
    }
  }

  void CheckTransfer(const SentMessage& sent, const Transfer& transfer) {
    const Spawn& entity = transfer.entity;
    if (transfer.new_epoch != entity.epoch) {
      Report(kTransferMismatch, entity.net_id, {sent.number()},
             "{} has new_epoch {} but entity.epoch {}", Subject(sent), transfer.new_epoch,
             entity.epoch);
    }
    if (transfer.new_epoch <= kFirstEpoch) {
      Report(kEpochTooLow, entity.net_id, {sent.number()},
             "{} has new_epoch {}, and the first handover gives 2", Subject(sent),
             transfer.new_epoch);
    }
    const bool has_session = transfer.session_generation != 0 ||
                             !transfer.session_gateway.empty() ||
                             transfer.session_orphan != kConnected;
    if (entity.owner_client_id == 0 && has_session) {
      Report(kSessionWithoutOwner, entity.net_id, {sent.number()},
             "{} has session fields but no owner", Subject(sent));
    }
    if (sent.to.worker && sent.to.worker != entity.owner_worker_index) {
      Report(kWrongReceiver, entity.net_id, {sent.number()},
             "{} names worker {} as the owner, but goes to {}", Subject(sent),
             entity.owner_worker_index, sent.receiver());
    }
    const std::optional<RecordedHello>& hello = sent.from.hello;
    if (hello && std::ranges::count(transfer.ghost_workers, std::string_view(hello->id)) == 0) {
      Report(kSenderNotGhost, entity.net_id, {hello->record, sent.number()},
             "{} does not list {} in ghost_workers, though the sender keeps a ghost", Subject(sent),
             Quoted(hello->id));
    }
  }
};

}  // namespace

std::unique_ptr<RuleGroup> MakeMessageRules(RuleContext context) {
  return std::make_unique<MessageRules>(context);
}

}  // namespace wiretape::nebula
