// Sends a replay's steps to a testee many at a time, and judges its replies.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/record/record.h"
#include "replayer/state_model.h"
#include "replayer/testee/compare.h"
#include "replayer/testee/testee.h"

namespace wiretape {

// A place where a testee's state is not the reference's.
struct Divergence {
  OwnedRecord record;     // The one after which they differ.
  uint64_t compared = 0;  // How many messages had been compared by then.
  std::string node;
  std::string entity;             // Its id. Empty if the fault is not in an entity.
  std::string path;               // Of the field; empty if the testee gave no answer.
  std::optional<Value> expected;  // Each is nothing if that side lacks the field.
  std::optional<Value> actual;
  std::string message;           // All of that in words. Safe to print.
  bool is_at_limit = false;      // The reference had dropped something because of a limit.
  bool has_lost_testee = false;  // It crashed or hung.
};

// What one node of the testee is told, and what it must then report.
struct ReplayStep {
  std::shared_ptr<const OwnedRecord> record;
  uint64_t compared = 0;
  std::string node;
  std::vector<Value> requests;  // The reply to the last has the state.
  Value state;                  // The reference's.
  std::span<const ComparedKey> entity_keys;
  // The ids of the entities that are compared, sorted. Nothing means all.
  std::optional<std::vector<std::string>> only_entities;
  // What the reply to the request "receive" must say, if that is judged.
  std::optional<bool> dropped;
  bool is_at_limit = false;
};

// The testee works on one batch, which another thread feeds to it, while the caller makes the next.
// A state that is wrong stays so for many steps, so each key of each entity diverges only once.
class StepJudge {
 public:
  static constexpr size_t kMaxDivergences = 1000;
  static constexpr size_t kStepsInFlight = 512;  // The most of one batch.

  // The testee must outlive it.
  StepJudge(Testee& testee, double tolerance) : testee_(testee), tolerance_(tolerance) {}

  // The step is judged by the next Flush at the latest.
  void Add(ReplayStep step);
  void Flush();

  // Whether the testee has crashed or hung. It has then lost its state, and is asked no more.
  bool has_lost_testee() const { return has_lost_testee_; }

  std::vector<Divergence>& divergences() { return divergences_; }
  bool has_more() const { return has_more_; }

 private:
  // Waits for the batch in flight, sends the next, and then judges the former.
  void SendBatch();
  void JudgeBatch(std::span<const ReplayStep> steps, Testee::Answers answers);
  void Judge(const ReplayStep& step, std::span<Value> replies);
  void Diverge(const ReplayStep& step, const EntityDifference& found, std::string message);

  Testee& testee_;
  double tolerance_;
  std::vector<ReplayStep> steps_;
  std::vector<Value> requests_;  // Those of `steps_`.
  size_t entities_awaited_ = 0;
  std::vector<ReplayStep> steps_in_flight_;
  std::future<Testee::Answers> answers_;  // To those.
  bool has_lost_testee_ = false;
  std::set<std::tuple<std::string, std::string, std::string>> diverged_;  // Node, entity and key.
  std::vector<Divergence> divergences_;
  bool has_more_ = false;
};

}  // namespace wiretape
