#include "conformance/minecraft/rules_per_link.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

namespace wiretape::minecraft {
namespace {

class PerLink : public Rules {
 public:
  PerLink(Findings& findings, const RuleLimits& limits, MakeLinkRules make)
      : findings_(findings), limits_(limits), make_(make) {}

  void OnMessage(const Record& record, const Message& message) override {
    RulesOf(record.link->id).OnMessage(record, message);
  }

  void OnEvent(const Record& record) override {
    if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose) {
      FinishLink(record.link->id);
    } else if (record.link->id == NoLink().id) {
      ++losses_on_all_links_;
    } else {
      RulesOf(record.link->id).OnLoss();
    }
  }

  void Finish() override {
    std::vector<uint32_t> ids;
    ids.reserve(links_.size());
    for (const OpenLink& link : links_) ids.push_back(link.id);
    std::ranges::sort(ids);
    for (const uint32_t id : ids) FinishLink(id);
  }

 private:
  struct OpenLink {
    uint32_t id;
    std::unique_ptr<LinkRules> rules;
    uint64_t losses_seen = 0;
  };

  LinkRules& RulesOf(uint32_t link_id) {
    if (links_.empty() || links_.front().id != link_id) MoveToFront(link_id);
    OpenLink& link = links_.front();
    // A link learns of a loss on all links when it is next used, so such an event takes no loop.
    if (link.losses_seen != losses_on_all_links_) link.rules->OnLoss();
    link.losses_seen = losses_on_all_links_;
    return *link.rules;
  }

  void MoveToFront(uint32_t link_id) {
    if (const auto known = by_id_.find(link_id); known != by_id_.end()) {
      links_.splice(links_.begin(), links_, known->second);
      return;
    }
    links_.push_front({link_id, make_(findings_, limits_)});
    by_id_[link_id] = links_.begin();
    // Inputs number their links as they appear, so a higher id is one that was never seen.
    if (highest_forgotten_id_ && link_id <= *highest_forgotten_id_) {
      NoteForgottenLink();
      links_.front().rules->OnLoss();
    }
    if (links_.size() > limits_.links) ForgetQuietestLink();
  }

  // Most such links have ended without a recorded close, and then nothing is lost.
  void ForgetQuietestLink() {
    const OpenLink& link = links_.back();
    if (link.rules->AwaitsMorePackets()) NoteForgottenLink();
    highest_forgotten_id_ = std::max(link.id, highest_forgotten_id_.value_or(0));
    by_id_.erase(link.id);
    links_.pop_back();
  }

  void NoteForgottenLink() {
    findings_.NoteForgotten(
        fmt::format("open Minecraft connections, over the limit of {}", limits_.links));
  }

  void FinishLink(uint32_t link_id) {
    if (!by_id_.contains(link_id)) return;
    RulesOf(link_id).Finish();
    by_id_.erase(link_id);
    links_.pop_front();
  }

  Findings& findings_;
  RuleLimits limits_;
  MakeLinkRules make_;
  std::list<OpenLink> links_;  // The one that was used last comes first.
  std::unordered_map<uint32_t, std::list<OpenLink>::iterator> by_id_;
  std::optional<uint32_t> highest_forgotten_id_;
  uint64_t losses_on_all_links_ = 0;
};

}  // namespace

std::unique_ptr<Rules> RulesPerLink(Findings& findings, const RuleLimits& limits,
                                    MakeLinkRules make) {
  return std::make_unique<PerLink>(findings, limits, make);
}

}  // namespace wiretape::minecraft
