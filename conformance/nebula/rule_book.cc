#include "conformance/nebula/rule_book.h"

#include <memory>
#include <vector>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// Gives each message to the mesh, and then to every group.
class NebulaRules : public Rules {
 public:
  explicit NebulaRules(Findings& findings) : findings_(findings) {
    for (const auto make :
         {MakeMessageRules, MakeEpochOrderRules, MakeRelayRules, MakeAuthorityRules,
          MakeSuccessionRules, MakePrivacyRules, MakeAddresseeRules, MakePlayerRules,
          MakePlacementRules, MakeClientViewRules, MakeMarkerRules, MakePawnRules}) {
      groups_.push_back(make({mesh_, lives_, deferred_, findings}));
    }
  }

  void OnMessage(const Record& record, const Message& message) override {
    const LinkState& link = mesh_.OnMessage(record, message);
    const LinkEnd& from = link.ends[record.sender];
    const LinkEnd& to = link.ends[1 - record.sender];
    if (message.type == nullptr && !message.bytes.empty())
      CheckUnknownId(record, IdOf(message), to);
    if (!message.decoded()) {
      if (message.type == nullptr || !message.type->is_unconfirmed) return;
      const SentMessage misfit{record, message, IdOf(message), link, from, to, std::nullopt};
      for (const auto& group : groups_) group->OnMisfit(misfit);
      return;
    }
    const SentMessage sent{record, message, IdOf(message), link, from, to, EntityEpochOf(message)};
    for (const auto& group : groups_) group->On(sent);
    deferred_.RunDue(mesh_.now_ns());
  }

  void OnEvent(const Record& record) override { mesh_.OnEvent(record); }

  void Finish() override {
    deferred_.Finish();
    if (!deferred_.HasMissedACheck(mesh_.now_ns())) return;
    findings_.NoteForgotten(fmt::format("checks that wait for later traffic, over the limit of {}",
                                        DeferredChecks::kMaxPending));
  }

 private:
  void CheckUnknownId(const Record& record, Id id, const LinkEnd& to) {
    const int version = record.link->version;
    const std::optional<int> since = FirstVersionWith(id);
    // A gateway may be one version ahead of its client.
    const bool is_of_the_gateway =
        to.role == Role::kClient && since == version + 1 && GatewayAccepts(version + 1, version);
    if (is_of_the_gateway && !MayTravel(id, Role::kGateway, Role::kClient)) {
      findings_.Report(GetCodec(), kServerOnly, std::nullopt, {record.number},
                       "{} sends {} {} of version {}, which is only for servers",
                       record.from().Label(), record.to().Label(),
                       GetCodec().CatalogFor({*since})->Find(static_cast<uint8_t>(id))->name,
                       *since);
      return;
    }
    // Only since it has markers is a gateway known to hold back what a client's version lacks.
    if (since && (*since <= version || (is_of_the_gateway && *since < kWithMarkers))) return;
    findings_.Report(GetCodec(), kUnknownMessage, std::nullopt, {record.number},
                     "version {} has no message with id {}", version, static_cast<int>(id));
  }

  Findings& findings_;
  Mesh mesh_{findings_};
  Lives lives_{mesh_, findings_};
  DeferredChecks deferred_;
  std::vector<std::unique_ptr<RuleGroup>> groups_;
};

std::unique_ptr<Rules> MakeRules(Findings& findings) {
  return std::make_unique<NebulaRules>(findings);
}

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules, .make = MakeRules};

}  // namespace wiretape::nebula
