#include "replayer/testee/step_judge.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

// A batch is also sent at this size. Its replies then take a few megabytes.
constexpr size_t kEntitiesInFlight = 2000;

// A testee may list more entities than it was asked for.
void KeepOnly(const std::vector<std::string>& sorted_ids, Value& state) {
  Value* entities = state.Find("entities");
  if (entities == nullptr || !entities->is_array()) return;
  Value kept = Value::Array();
  for (Value& entity : entities->items()) {
    if (std::ranges::binary_search(sorted_ids, IdOf(entity))) kept.Push(std::move(entity));
  }
  *entities = std::move(kept);
}

}  // namespace

void StepJudge::Add(ReplayStep step) {
  if (has_lost_testee_) return;
  std::ranges::move(step.requests, std::back_inserter(requests_));
  entities_awaited_ += step.state["entities"].size();
  steps_.push_back(std::move(step));
  if (steps_.size() >= kStepsInFlight || entities_awaited_ >= kEntitiesInFlight) SendBatch();
}

void StepJudge::Flush() {
  while (!steps_.empty() || answers_.valid()) SendBatch();
}

void StepJudge::SendBatch() {
  Testee::Answers answers = answers_.valid() ? answers_.get() : Testee::Answers();
  const std::vector<ReplayStep> answered = std::exchange(steps_in_flight_, {});
  if (!steps_.empty() && answers.trouble.empty()) {
    steps_in_flight_.swap(steps_);
    answers_ = std::async(std::launch::async, [this, requests = std::move(requests_)] {
      return testee_.Ask(requests);
    });
  }
  steps_.clear();
  requests_.clear();
  entities_awaited_ = 0;
  JudgeBatch(answered, std::move(answers));
}

void StepJudge::JudgeBatch(std::span<const ReplayStep> steps, Testee::Answers answers) {
  std::span<Value> replies = answers.replies;
  for (const ReplayStep& step : steps) {
    // Trouble after the last reply is put down to the last step.
    const bool is_last_in_trouble = !answers.trouble.empty() && &step == &steps.back();
    if (replies.size() < step.requests.size() || is_last_in_trouble) {
      has_lost_testee_ = true;
      Diverge(step, {.key = "trouble"}, answers.trouble);
      return;
    }
    Judge(step, replies.first(step.requests.size()));
    replies = replies.subspan(step.requests.size());
  }
}

void StepJudge::Judge(const ReplayStep& step, std::span<Value> replies) {
  for (const Value& reply : replies) {
    const bool refuses = !reply["error"].is_null();
    if (!refuses && reply["skip"].is_null()) continue;
    const std::string message =
        refuses ? "it refused: " + Brief(reply["error"]) : "it skipped: " + Brief(reply["skip"]);
    Diverge(step, {.key = message}, message);
    return;
  }
  Value* given = replies.back().Find("state");
  Value state = given != nullptr ? std::move(*given) : Value();
  if (step.only_entities) KeepOnly(*step.only_entities, state);
  std::vector<EntityDifference> differences =
      EntityDifferences(step.state, state, step.entity_keys, tolerance_);

  if (step.dropped) {
    // A whole state comes in a reply of its own, after that to the message.
    const Value& reply = step.only_entities ? replies.back() : replies[replies.size() - 2];
    if (reply["dropped"] != Value(*step.dropped)) {
      differences.push_back({.key = *step.dropped ? "dropped" : "not dropped",
                             .difference = {"dropped", *step.dropped, reply["dropped"]}});
    }
  }
  for (const EntityDifference& found : differences)
    Diverge(step, found, Printable(found.difference.ToString()));
}

void StepJudge::Diverge(const ReplayStep& step, const EntityDifference& found,
                        std::string message) {
  std::tuple key(step.node, found.id, std::string(found.key));
  if (diverged_.contains(key)) return;
  if (divergences_.size() == kMaxDivergences) {
    has_more_ = true;
    return;
  }
  diverged_.insert(std::move(key));
  divergences_.push_back({.record = *step.record,
                          .compared = step.compared,
                          .node = step.node,
                          .entity = found.id,
                          .path = found.difference.path,
                          .expected = found.difference.expected,
                          .actual = found.difference.actual,
                          .message = std::move(message),
                          .is_at_limit = step.is_at_limit,
                          .has_lost_testee = has_lost_testee_});
}

}  // namespace wiretape
