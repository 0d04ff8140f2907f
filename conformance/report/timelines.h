// Replays traffic, and builds a timeline for each entity or finding that is followed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/check/findings.h"
#include "conformance/report/loss_list.h"
#include "conformance/report/timeline.h"
#include "core/names/directory.h"
#include "replayer/replayer.h"

namespace wiretape {

// Call Follow for all that is wanted, then Add for each record in order, then FinishInto. After
// that the results can be read.
class Timelines {
 public:
  explicit Timelines(const ProtocolList& protocols)
      : protocols_(protocols), replayer_(protocols), directory_(protocols) {}

  // Returns the index of the entity's timeline. `allowance` is as in Timeline, and the first that
  // is given for an entity holds.
  size_t Follow(EntityId entity, size_t allowance);

  // Follows the finding's entity, and marks its records as cited. A finding about no entity gets a
  // timeline of the records around its own.
  size_t Follow(const Finding& finding, size_t allowance);

  // The same, for an entity that nobody asked for. Its timeline is dropped if room is short.
  void FollowIfRoom(EntityId entity, size_t allowance);

  // Returns the record's message if it is one. That lasts until the next call. `loss` is the one
  // that the record belongs to.
  const Message* Add(const Record& record, std::optional<LossList::Found> loss);

  // Adds "timelines", and "words", the table of strings that their steps refer to by index. Times
  // count from `origin_ns`. The timelines of FollowIfRoom get at most `spare_bytes` of the page.
  void FinishInto(Value& page, int64_t origin_ns, size_t spare_bytes);

  // How many steps the page's timelines leave out.
  uint64_t skipped() const;

  // Those that have a timeline on the page.
  std::vector<EntityId> Entities() const;

  // The entity must be one that is followed.
  bool HasSteps(EntityId entity) const {
    return !followed_[index_of_entity_.at(entity)].timeline.steps().empty();
  }

  // The records of the steps, each with its greatest rank for DetailRecords.
  std::map<uint64_t, int> Records() const;

 private:
  // A timeline, and what it is about.
  struct Followed {
    Timeline timeline;
    std::optional<EntityId> entity;
    std::optional<EntityId> alias;  // Its other id, in a protocol that gives it two.
    const Codec* codec = nullptr;   // Null until it has a step.
    bool is_optional = false;
    std::optional<uint64_t> last_loss_record;
    bool has_ridden_or_carried = false;
    uint64_t last_record = UINT64_MAX;  // A record may name it twice, and is still added once.
  };

  struct WantedRecord {
    size_t timeline;
    Step::Weight weight;
  };

  enum class When { kAlways, kIfChanged };

  void AddLossStep(const Record& record, size_t loss);
  void AddLossThatMayExplain(Followed& subject, uint32_t receiver);
  void AddStep(size_t index, const Record& record, std::span<const NodeDecision> decisions,
               When when);
  void AddDecisions(Followed& subject, Step step, std::span<const NodeDecision> decisions);
  void LearnAlias(EntityAlias ids);
  Value StepJson(const Followed& subject, const Step& step, std::span<const std::string> labels,
                 int64_t origin_ns);

  Value TimelineJson(const Followed& subject, std::span<const std::string> labels,
                     int64_t origin_ns);

  // The index of the text in the table of strings, to which it is added if it is new.
  uint32_t Intern(const std::string& text);
  // Empties the table, and returns it by index, safe to print.
  std::vector<std::string> TakeStrings();

  const ProtocolList& protocols_;
  Replayer replayer_;
  Directory directory_;
  std::unordered_map<uint32_t, Step> last_loss_to_;  // By the node that did not get the traffic.
  std::vector<Followed> followed_;
  std::unordered_map<EntityId, size_t> index_of_entity_;
  // By record number: the timelines that cite it, or have it as a neighbour.
  std::multimap<uint64_t, WantedRecord> wanted_records_;
  std::unordered_map<std::string, uint32_t> strings_;
  std::set<std::string> stateless_nodes_;  // Those that were seen to have no state.
};

}  // namespace wiretape
