// Replays traffic, and tells each followed entity's timeline what concerns it.
#pragma once

#include <unordered_map>

#include "conformance/check/findings.h"
#include "conformance/report/timeline.h"
#include "replayer/replayer.h"

namespace wiretape {

class Timelines {
 public:
  explicit Timelines(const ProtocolList& protocols) : protocols_(protocols), replayer_(protocols) {}

  // Each returns the place of the timeline. The first allowance given for an entity holds.
  size_t Follow(EntityId entity, size_t allowance);
  // A finding about no entity has a timeline of the records around its own.
  size_t Follow(const Finding& finding, size_t allowance);

  // Returns the record's message if it is one. That lasts until the next call.
  const Message* Add(const Record& record);
  // Returns how many steps were left out.
  uint64_t Finish();

  bool HasSteps(EntityId followed) const {
    return !followed_[index_of_entity_.at(followed)].timeline.steps().empty();
  }

  // The records of the steps, each with its greatest weight.
  std::map<uint64_t, Step::Weight> Records() const;

  // Adds "timelines", and the "words" that their steps refer to. Times count from `origin_ns`.
  void AddTo(Value& page, int64_t origin_ns);

 private:
  struct Followed {
    Timeline timeline;
    std::optional<EntityId> entity;
    std::optional<EntityId> alias;
    const Codec* codec = nullptr;
    std::string title;
    int titles_tried = 0;
    bool ends_in_loss = false;
    bool has_ridden_or_carried = false;  // It has ridden or been ridden.
    uint64_t last_record = UINT64_MAX;
  };

  void AddLossStep(const Record& record);
  void AddDecisions(Followed& subject, Step step, std::span<const NodeDecision> decisions);
  void LearnAlias(EntityAlias ids);
  void AddStep(size_t index, const Record& record, std::span<const NodeDecision> decisions,
               bool even_if_unchanged = true);
  Value StepJson(const Followed& subject, const Step& step, std::span<const std::string> labels,
                 int64_t origin_ns);
  uint32_t Intern(const std::string& text);
  std::vector<std::string> TakeStrings();

  const ProtocolList& protocols_;
  Replayer replayer_;
  std::vector<Followed> followed_;
  std::unordered_map<EntityId, size_t> index_of_entity_;
  // By record: which timelines cite it, or have it as a neighbour.
  std::multimap<uint64_t, std::pair<size_t, Step::Weight>> wanted_records_;
  std::unordered_map<std::string, uint32_t> strings_;
};

}  // namespace wiretape
