#include "core/value/json.h"
#include "tools/mutate/mutations.h"

namespace wiretape::mutate {
namespace {

using enum Caught;

constexpr SiteKind kTransfer{"AuthorityTransfer", "worker", "worker"};
constexpr SiteKind kSpawn{"EntitySpawn", "worker", "gateway"};
constexpr SiteKind kVars{"EntityVars", "worker", "gateway"};
constexpr SiteKind kState{"WorldState", "worker", "gateway"};
constexpr SiteKind kDespawn{"EntityDespawn", "worker", "gateway"};
constexpr SiteKind kRedirect{"EntityRedirect", "worker", "gateway"};
constexpr SiteKind kRelayedVars{"EntityVars", "gateway", "client"};
constexpr SiteKind kRelayedSync{"EntityState", "gateway", "client"};
constexpr SiteKind kRelayedSpawn{"EntitySpawn", "gateway", "client"};
constexpr SiteKind kRelayedOwnerState{"OwnerState", "gateway", "client"};

constexpr int kAbsentWorker = 9;

void Add(Value& fields, std::string_view key, int amount) {
  fields.Set(key, fields[key].integer() + amount);
}

// No worker uses epoch 0, so that would be a plainer fault than an old epoch.
bool LowerEpoch(Value& fields) {
  if (fields["epoch"].integer() < 2) return false;
  Add(fields, "epoch", -1);
  return true;
}

bool SendsOldEpoch(RecordingEditor& edit) { return LowerEpoch(edit.fields) && edit.Replace(); }

bool SendsOldEpochInState(RecordingEditor& edit) {
  return edit.record().delivery == Delivery::kSequenced &&
         LowerEpoch(edit.fields.Find("entries")->items()[0]) && edit.Replace();
}

Value About(const Value& entity, int epoch_step = 0) {
  return Value::Object(
      {{"net_id", entity["net_id"]}, {"epoch", entity["epoch"].integer() + epoch_step}});
}

// The giver of a transfer sends variables, at the transfer's epoch plus the step.
auto GiverPublishes(int64_t delay_ns, int epoch_step) {
  return [=](RecordingEditor& edit) {
    return edit.Insert(delay_ns, edit.sender(), "gateway:", "EntityVars",
                       About(edit.fields["entity"], epoch_step));
  };
}

auto AnotherWorkerSends(std::string_view message) {
  return [=](RecordingEditor& edit) {
    return edit.Insert(0, "worker:", edit.receiver(), message, About(edit.fields), edit.sender());
  };
}

bool TransfersToTwo(RecordingEditor& edit) {
  for (int index = 1; index < kAbsentWorker; ++index) {
    const std::string other = fmt::format("worker:{}", index);
    edit.fields.Find("entity")->Set("owner_worker_index", index);
    if (other != edit.receiver() &&
        edit.Insert(0, edit.sender(), other, kTransfer.message, edit.fields))
      return true;
  }
  return false;
}

bool KeepsEpochInTransfer(RecordingEditor& edit) {
  Add(edit.fields, "new_epoch", -1);
  Add(*edit.fields.Find("entity"), "epoch", -1);
  return edit.Replace();
}

auto ChangesTransferredEntity(std::string_view key, int amount) {
  return [=](RecordingEditor& edit) {
    Add(*edit.fields.Find("entity"), key, amount);
    return edit.Replace();
  };
}

bool InventsEpoch(RecordingEditor& edit) {
  Add(edit.fields, "epoch", 100);
  return edit.Replace();
}

bool LeaksClaims(RecordingEditor& edit) {
  if (edit.fields["owner_client_id"].text() == "0") return false;
  return Sets("owner_claims", ParseJson(R"([["role", "admin"]])").value())(edit);
}

bool LeaksOwnersChunk(RecordingEditor& edit) {
  constexpr std::string_view kOneChunkForTheOwner = "0101030100aa";
  return edit.fields["owner_client_id"].text() == "0" && Sets("state", kOneChunkForTheOwner)(edit);
}

bool LeaksAudience(RecordingEditor& edit) {
  return edit.Insert(0, edit.sender(), edit.receiver(), "SyncAudience", About(edit.fields));
}

}  // namespace

std::vector<Mutation> NebulaMutations() {
  return {
      {"a worker's variables have an old epoch", kVars, kNot, SendsOldEpoch},
      {"a worker's state entry has an old epoch", kState, kNot, SendsOldEpochInState},
      {"a second worker publishes the entity", kVars, kAsWarning, AnotherWorkerSends("EntityVars")},
      {"a worker despawns another's entity", kVars, kAsWarning,
       AnotherWorkerSends("EntityDespawn")},
      {"a transfer is sent twice", kTransfer, kAsError, Repeat},
      {"a transfer goes to two workers", kTransfer, kAsError, TransfersToTwo},
      {"a transfer does not raise the epoch", kTransfer, kAsError, KeepsEpochInTransfer},
      {"a transfer's two epochs differ", kTransfer, kAsError,
       ChangesTransferredEntity("epoch", -1)},
      {"a transfer names another owner", kTransfer, kAsError,
       ChangesTransferredEntity("owner_worker_index", 1)},
      {"a transfer leaves out the giver's ghost", kTransfer, kAsError,
       Sets("ghost_workers", Value::Array())},
      {"a transfer is never sent", kTransfer, kAsWarning, Drop},
      {"the giver publishes at the new epoch", kTransfer, kAsError,
       GiverPublishes(50 * kMillisecond, 0)},
      {"the giver publishes 0.3 s later", kTransfer, kNot, GiverPublishes(300 * kMillisecond, -1)},
      {"the giver publishes 12 s later", kTransfer, kNot, GiverPublishes(12 * kSecond, -1)},
      {"a redirect names the wrong worker", kRedirect, kAsError,
       Sets("new_worker_index", kAbsentWorker)},
      {"a spawn names another worker", kSpawn, kAsError, Sets("owner_worker_index", kAbsentWorker)},
      {"a state batch names another worker", kState, kAsError, Sets("worker_index", kAbsentWorker)},
      {"a spawn is cut short", kSpawn, kAsError, CutShort},
      {"variables have a byte too many", kVars, kAsWarning, AppendByte},
      {"a gateway is sent claims", kSpawn, kAsError, LeaksClaims},
      {"a gateway relays an old epoch", kRelayedVars, kAsError, SendsOldEpoch},
      {"a gateway invents an epoch", kRelayedVars, kAsError, InventsEpoch},
      {"a client is sent an audience", kRelayedVars, kAsError, LeaksAudience},
      {"a client is sent an audience generation", kRelayedSync, kAsError,
       Sets("audience_generation", 1)},
      {"a client is sent another's OwnerState", kRelayedOwnerState, kAsError,
       Sets("owner_client_id", 1)},
      {"a client is sent a chunk for the owner", kRelayedSpawn, kAsError, LeaksOwnersChunk},
      {"a gateway does not relay variables", kRelayedVars, kNot, Drop},
      {"a despawn is never sent", kDespawn, kNot, Drop},
      {"a spawn has another position", kSpawn, kNot,
       Sets("local_position", Value::Array({1, 2, 3}))},
  };
}

}  // namespace wiretape::mutate
