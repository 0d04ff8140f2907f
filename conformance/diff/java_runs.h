// For tests: two runs of a Java server, and what a comparison makes of them.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "conformance/diff/diff.h"
#include "core/bedrock/codec.h"
#include "core/java/codec.h"
#include "core/nebula/codec.h"
#include "core/testing/script.h"
#include "replayer/java/state.h"
#include "replayer/nebula/states.h"

namespace wiretape::diff {

inline const ProtocolList& TestedProtocols() {
  static const ProtocolList kProtocols = {
      {.codec = java::GetCodec(), .states = &java::kStateModel},
      {.codec = bedrock::GetCodec()},
      {.codec = nebula::GetCodec(), .states = &nebula::kStateModel}};
  return kProtocols;
}

// What a server sends to one client.
class JavaRun : public Script {
 public:
  static constexpr int kPig = 100;
  static constexpr int kZombie = 150;

  explicit JavaRun(std::string protocol = "java", int version = 775)
      : Script(TestedProtocols(), {.protocol = std::move(protocol), .version = version}) {}

  uint64_t Add(std::string_view message, std::string_view fields = "{}") {
    return Send("server:s", client, message, fields);
  }
  uint64_t Spawn(int id, int type = kZombie, double x = 0) {
    return Add("spawn_entity",
               fmt::format("{{'entity_id':{0},'object_uuid':'{0:032x}','type':{1},'x':{2}}}", id,
                           type, x));
  }
  uint64_t Move(int id, int by) {
    return Add("rel_entity_move", fmt::format("{{'entity_id':{},'d_x':{}}}", id, by));
  }
  uint64_t Set(int id, std::string_view entries) {
    return Add("entity_metadata", fmt::format("{{'entity_id':{},'metadata':[{}]}}", id, entries));
  }
  uint64_t Seat(int vehicle, int rider) {
    return Add("set_passengers",
               fmt::format("{{'entity_id':{},'passengers':[{}]}}", vehicle, rider));
  }
  uint64_t Remove(std::string_view ids) {
    return Add("entity_destroy", fmt::format("{{'entity_ids':[{}]}}", ids));
  }
  void Lose() { Event("server:s", client, "gap"); }

  std::string client = "client:c";
};

// Each group as "CHANGE MESSAGE[.FIELD] xCOUNT at A/B", with the records of its first example.
inline std::vector<std::string> GroupsOf(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const Group& group : comparison.differences.Groups()) {
    const auto place = [&](int side) {
      const Sighting& sighting = group.examples.begin()->second.sides[side];
      return sighting.is_present && sighting.record ? std::to_string(*sighting.record) : "-";
    };
    const Cause& cause = group.cause;
    lines.push_back(fmt::format("{}{} {}{} x{} at {}/{}", cause.is_doubtful ? "doubtful " : "",
                                Name(cause.change), cause.message,
                                cause.change == Change::kField ? "." + cause.detail : "",
                                group.count, place(0), place(1)));
  }
  return lines;
}

class TwoRunsTest : public testing::Test {
 protected:
  Comparison Result() {
    return Compare(TestedProtocols(), *a_.Open(), *b_.Open(), options_).value();
  }
  std::vector<std::string> Found() { return GroupsOf(Result()); }
  void Ignore(std::string_view pattern) {
    options_.ignored.push_back(PathPattern::Parse(pattern).value());
  }

  JavaRun a_;
  JavaRun b_;
  Options options_;
};

}  // namespace wiretape::diff
