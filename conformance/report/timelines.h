// Replays traffic, and builds a timeline for each entity or finding that is followed.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/check/findings.h"
#include "conformance/report/timeline.h"
#include "replayer/replayer.h"

namespace wiretape {

// Call Follow for all that is wanted, then Add for each record in order, then Finish. After that
// the results can be read, with AddTo last.
class Timelines {
 public:
  explicit Timelines(const ProtocolList& protocols) : protocols_(protocols), replayer_(protocols) {}

  // Returns the index of the entity's timeline. `allowance` is as in Timeline, and the first that
  // is given for an entity holds.
  size_t Follow(EntityId entity, size_t allowance);

  // Follows the finding's entity, and marks its records as cited. A finding about no entity gets a
  // timeline of the records around its own.
  size_t Follow(const Finding& finding, size_t allowance);

  // Returns the record's message if it is one. That lasts until the next call.
  const Message* Add(const Record& record);

  // Returns how many steps were left out.
  uint64_t Finish();

  // The entity must be one that is followed.
  bool HasSteps(EntityId entity) const {
    return !followed_[index_of_entity_.at(entity)].timeline.steps().empty();
  }

  // The records of the steps, each with its greatest weight.
  std::map<uint64_t, Step::Weight> Records() const;

  // Adds "timelines", and "words", the table of strings that their steps refer to by index. Times
  // count from `origin_ns`.
  void AddTo(Value& page, int64_t origin_ns);

 private:
  // A timeline, and what it is about.
  struct Followed {
    Timeline timeline;
    std::optional<EntityId> entity;
    std::optional<EntityId> alias;  // Its other id, in a protocol that gives it two.
    const Codec* codec = nullptr;   // Null until it has a step.
    std::string title;              // What its spawn calls it.
    int titles_tried = 0;
    bool ends_in_loss = false;  // Several losses in a row make one step.
    bool has_ridden_or_carried = false;
    uint64_t last_record = UINT64_MAX;  // A record may name it twice, and is still added once.
  };

  struct WantedRecord {
    size_t timeline;
    Step::Weight weight;
  };

  enum class When { kAlways, kIfChanged };

  void AddLossStep(const Record& record);
  void AddStep(size_t index, const Record& record, std::span<const NodeDecision> decisions,
               When when);
  void AddDecisions(Followed& subject, Step step, std::span<const NodeDecision> decisions);
  void LearnAlias(EntityAlias ids);
  Value StepJson(const Followed& subject, const Step& step, std::span<const std::string> labels,
                 int64_t origin_ns);

  // The index of the text in the table of strings, to which it is added if it is new.
  uint32_t Intern(const std::string& text);
  // Empties the table, and returns it by index, safe to print.
  std::vector<std::string> TakeStrings();

  const ProtocolList& protocols_;
  Replayer replayer_;
  std::vector<Followed> followed_;
  std::unordered_map<EntityId, size_t> index_of_entity_;
  // By record number: the timelines that cite it, or have it as a neighbour.
  std::multimap<uint64_t, WantedRecord> wanted_records_;
  std::unordered_map<std::string, uint32_t> strings_;
};

}  // namespace wiretape
