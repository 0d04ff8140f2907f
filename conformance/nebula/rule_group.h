// Nebula's rules come in groups, each with the state that it alone needs.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "conformance/nebula/mesh.h"
#include "conformance/nebula/rule_book.h"
#include "core/nebula/codec.h"

namespace wiretape::nebula {

// Judgements that must wait for what comes next, by the recording's own clock.
class DeferredChecks {
 public:
  // It is told whether its time has come, or the input has ended first.
  using DeferredCheck = std::function<void(bool due)>;

  static constexpr size_t kMaxPending = 100'000;

  void Add(int64_t due_ns, DeferredCheck check) {
    if (pending_.size() == kMaxPending) RunFirst(false);
    pending_.emplace(due_ns, std::move(check));
  }

  void RunDue(int64_t now_ns) {
    while (!pending_.empty() && pending_.begin()->first < now_ns) RunFirst(true);
  }

  void Finish() {
    while (!pending_.empty()) RunFirst(false);
  }

 private:
  void RunFirst(bool due) { pending_.extract(pending_.begin()).mapped()(due); }

  std::multimap<int64_t, DeferredCheck> pending_;
};

struct RuleContext {
  Mesh& mesh;
  DeferredChecks& deferred;
  Findings& findings;
};

class RuleGroup {
 public:
  explicit RuleGroup(RuleContext context)
      : mesh_(context.mesh), deferred_(context.deferred), findings_(context.findings) {}
  virtual ~RuleGroup() = default;

  virtual void On(const SentMessage& sent) = 0;

 protected:
  template <typename... Args>
  void Report(const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    findings_.Report(GetCodec(), rule, entity, records, format, std::forward<Args>(args)...);
  }

  // Runs the check once `delay_ns`, and the slack between links, have passed.
  void Defer(int64_t delay_ns, DeferredChecks::DeferredCheck check) {
    deferred_.Add(Shifted(mesh_.now_ns(), delay_ns + mesh_.slack_ns()), std::move(check));
  }

  Mesh& mesh_;

 private:
  DeferredChecks& deferred_;
  Findings& findings_;
};

// An entity as one end of one link has announced it.
struct ViewKey {
  EntityId entity;
  uint64_t channel;

  static ViewKey Of(const SentMessage& sent, EntityId entity) {
    return {entity, uint64_t{sent.record.link->id} << 1 | sent.record.sender};
  }
  bool operator==(const ViewKey&) const = default;
};

std::unique_ptr<RuleGroup> MakeMessageRules(RuleContext context);
std::unique_ptr<RuleGroup> MakeEpochOrderRules(RuleContext context);
std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context);
std::unique_ptr<RuleGroup> MakePrivacyRules(RuleContext context);
std::unique_ptr<RuleGroup> MakePlayerRules(RuleContext context);
std::unique_ptr<RuleGroup> MakePlacementRules(RuleContext context);
std::unique_ptr<RuleGroup> MakeClientViewRules(RuleContext context);

}  // namespace wiretape::nebula

template <>
struct std::hash<wiretape::nebula::ViewKey> {
  size_t operator()(const wiretape::nebula::ViewKey& key) const noexcept {
    return key.entity ^ (key.channel * 0x9e3779b97f4a7c15);
  }
};
