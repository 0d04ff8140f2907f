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
class Timers {
 public:
  // It is told whether its time has come, or the input has ended first.
  using Judgement = std::function<void(bool due)>;

  static constexpr size_t kMaxPending = 100'000;

  void Add(int64_t due_ns, Judgement judgement) {
    if (pending_.size() == kMaxPending) RunFirst(false);
    pending_.emplace(due_ns, std::move(judgement));
  }

  void RunDue(int64_t now_ns) {
    while (!pending_.empty() && pending_.begin()->first < now_ns) RunFirst(true);
  }

  void Finish() {
    while (!pending_.empty()) RunFirst(false);
  }

 private:
  void RunFirst(bool due) { pending_.extract(pending_.begin()).mapped()(due); }

  std::multimap<int64_t, Judgement> pending_;
};

struct Court {
  Mesh& mesh;
  Timers& timers;
  Findings& findings;
};

class Watcher {
 public:
  explicit Watcher(Court court)
      : mesh_(court.mesh), timers_(court.timers), findings_(court.findings) {}
  virtual ~Watcher() = default;

  virtual void On(const Sent& sent) = 0;

 protected:
  template <typename... Args>
  void Report(const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    findings_.Report(GetCodec(), rule, entity, records, format, std::forward<Args>(args)...);
  }

  // Runs the judgement once `delay_ns`, and the slack between links, have passed.
  void After(int64_t delay_ns, Timers::Judgement judgement) {
    timers_.Add(Shifted(mesh_.now_ns(), delay_ns + mesh_.slack_ns()), std::move(judgement));
  }

  Mesh& mesh_;

 private:
  Timers& timers_;
  Findings& findings_;
};

// An entity as one end of one link has announced it.
struct ViewKey {
  EntityId entity;
  uint64_t channel;

  static ViewKey Of(const Sent& sent, EntityId entity) {
    return {entity, uint64_t{sent.record.link->id} << 1 | sent.record.sender};
  }
  bool operator==(const ViewKey&) const = default;
};

std::unique_ptr<Watcher> WatchMessages(Court court);
std::unique_ptr<Watcher> WatchEpochOrder(Court court);
std::unique_ptr<Watcher> WatchClaims(Court court);
std::unique_ptr<Watcher> WatchPrivacy(Court court);
std::unique_ptr<Watcher> WatchPlayers(Court court);
std::unique_ptr<Watcher> WatchPlacement(Court court);
std::unique_ptr<Watcher> WatchClientViews(Court court);

}  // namespace wiretape::nebula

template <>
struct std::hash<wiretape::nebula::ViewKey> {
  size_t operator()(const wiretape::nebula::ViewKey& key) const noexcept {
    return key.entity ^ (key.channel * 0x9e3779b97f4a7c15);
  }
};
