// For tests: replays messages one at a time, and gives the decisions in words.
//
//   ScriptedReplay replay({.codec = toy::GetCodec()}, 1);
//   EXPECT_EQ(replay.Send("server:s", "client:c", "Spawn", "{'id':7}"), "7 applied: created");
//   EXPECT_EQ(replay.Ids("client:c"), "7");
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "core/protocol/protocol_list.h"
#include "core/testing/script.h"
#include "core/value/json.h"
#include "replayer/replayer.h"

namespace wiretape {

// The arguments of Send, Event and Line are those of Script. Each of the three returns the record's
// decisions as "[ENTITY ]EFFECT[: REASON]", with "; " between them.
class ScriptedReplay {
 public:
  ScriptedReplay(const Protocol& protocol, int version,
                 Replayer::StateFactory make_state = MakeReferenceState);
  ScriptedReplay(const ScriptedReplay&) = delete;

  std::string Send(std::string_view from, std::string_view to, std::string_view message,
                   std::string_view fields = "{}", std::string_view more = "{}");
  std::string Event(std::string_view from, std::string_view to, std::string_view event);
  std::string Line(std::string_view line);
  void Wait(int64_t duration_ns) { script_.Wait(duration_ns); }

  // Each is null if the node has no state, or does not hold the entity.
  Value Report(std::string_view node) const;
  Value Entity(std::string_view node, int64_t id) const;

  // The ids of the node's entities, with spaces between them.
  std::string Ids(std::string_view node) const;

  const Replayer& replayer() const { return replayer_; }

 private:
  std::string ApplyNewRecords();

  ProtocolList protocols_;
  Script script_;
  Replayer replayer_;
  size_t applied_ = 0;
};

// Whether `actual` has at least the members of `expected`, which is for QuotedJson.
testing::AssertionResult Holds(const Value& actual, std::string_view expected);

}  // namespace wiretape
