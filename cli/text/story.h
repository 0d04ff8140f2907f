// The story of some entities: each record that concerns one, and what its receiver did.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/palette.h"
#include "core/names/directory.h"
#include "core/names/kinds.h"
#include "replayer/replayer.h"

namespace wiretape::cli {

// Give it every record in order, after the replayer and the directory, which must outlive it.
class Story {
 public:
  struct Options {
    std::set<EntityId> entities;
    std::shared_ptr<Kinds> kinds;  // It is about these too, unless it is null.
    bool names_each_entity = false;

    // It leaves out a step that only moves its entity, or repeats what a node has done since the
    // way that it holds the entity last changed.
    bool has_only_changes = false;
  };

  Story(const Replayer& replayer, Directory& directory, Options options)
      : replayer_(replayer), directory_(directory), options_(std::move(options)) {}

  // The steps that the record adds. docs/commands.md lists their members.
  std::vector<Value> StepsOf(const Record& record, std::span<const NodeDecision> decisions);

  // Whether the entity is one that the story is about, at that record.
  bool IsFollowed(const Record& record, EntityId entity) const;

  // How many steps were left out for changing nothing.
  uint64_t left_out() const { return left_out_; }

 private:
  static constexpr size_t kMostRemembered = 100'000;

  // An entity at a node, after its last step there.
  struct Seen {
    EntitySnapshot snapshot;
    std::map<std::string, uint64_t> hashes;  // Of its members and properties, by path.
    std::set<std::pair<std::string_view, std::string_view>> outcomes;  // Messages, with reasons.
  };

  // A node, an entity there, and a followed one that rides or carries it.
  using Tie = std::tuple<std::string, EntityId, EntityId>;

  // What a record did to an entity at a node.
  struct Change {
    bool is_any = false;
    std::vector<std::string> words;
  };

  // A step, before it is known whether it is told.
  struct Draft {
    std::string node;
    EntityId entity;
    Decision decision;
    bool is_decided = true;  // Else the node only heard of the entity, and has no effect to report.
  };

  std::vector<Draft> DraftsOf(const Record& record, std::span<const NodeDecision> decisions);
  std::set<EntityId> FollowedIn(const Record& record, const Message& message);
  void AddUnseated(const Record& record, const Message& message,
                   std::span<const NodeDecision> decisions, std::vector<Draft>& drafts);
  Seen& SeenAt(const std::string& node, EntityId entity);
  bool IsNews(const Draft& draft);
  Value StepOf(const Record& record, const Draft& draft, const Change& change);
  Change Observe(const Link& link, const std::string& node, EntityId entity);
  void AddRiding(const Link& link, const EntitySnapshot& before, const EntitySnapshot& after,
                 std::vector<std::string>& words);

  const Replayer& replayer_;
  Directory& directory_;
  Options options_;
  RecentMap<Roster::Key, Seen> seen_{kMostRemembered};  // Scoped by the hash of the node's label.
  std::set<EntityId> given_by_alias_;  // The own ids of those for which the options have the other.
  std::set<Tie> ties_;
  uint64_t left_out_ = 0;
};

// One line for a step, safe to print.
std::string StoryLine(const Record& record, const Value& step, Palette palette = {});

}  // namespace wiretape::cli
