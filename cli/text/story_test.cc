#include "cli/text/story.h"

#include <gmock/gmock.h>

#include "cli/text/node_states.h"
#include "core/testing/script.h"
#include "protocols/built_in.h"

namespace wiretape::cli {
namespace {

using testing::ElementsAre;

class StoryTest : public testing::Test {
 protected:
  // The lines of the entity's story, without their headings.
  std::vector<std::string> Tell(const Script& script, EntityId entity, bool has_only_changes) {
    Story story(replayer_, directory_,
                {.entities = {entity}, .has_only_changes = has_only_changes});
    std::vector<std::string> lines;
    for (const OwnedRecord& owned : script.records()) {
      const Record record = owned.view();
      const std::span<const NodeDecision> decisions = replayer_.Apply(record);
      directory_.Note(record, replayer_.message());
      for (const Value& step : story.StepsOf(record, decisions)) {
        const std::string line = StoryLine(record, step);
        const size_t start = line.find(step["message"].text());
        lines.push_back(line.substr(start, line.size() - start - 1));
      }
    }
    return lines;
  }

  static Script Ride() {
    Script script(BuiltInProtocols(), {.protocol = "java", .version = 775});
    const auto send = [&](std::string_view message, std::string_view fields) {
      script.Send("server:s", "client:c", message, fields);
    };
    send("spawn_entity", "{'entity_id':11,'type':150}");
    send("spawn_entity", "{'entity_id':12,'type':66}");
    for (const int health : {20, 20, 15}) {
      send("entity_metadata", fmt::format(R"({{'entity_id':11,'metadata':[
          {{'index':9,'type':'float','value':{}}}, {{'index':16,'type':'boolean','value':true}}]}})",
                                          health));
    }
    send("set_passengers", "{'entity_id':12,'passengers':[11]}");
    send("rel_entity_move", "{'entity_id':11,'d_x':4096}");
    send("entity_equipment", "{'entity_id':11,'equipments':[{}]}");
    send("set_passengers", "{'entity_id':12,'passengers':[]}");
    return script;
  }

  Replayer replayer_{BuiltInProtocols()};
  Directory directory_{BuiltInProtocols()};
};

TEST_F(StoryTest, EachStepSaysWhatItChanged) {
  EXPECT_THAT(Tell(Ride(), 11, /*has_only_changes=*/false),
              ElementsAre("spawn_entity of zombie 11: applied (created)",
                          "entity_metadata of zombie 11: applied; health 20, baby",
                          "entity_metadata of zombie 11: applied",
                          "entity_metadata of zombie 11: applied; health 15",
                          "set_passengers of zombie 11: applied; rides horse 12",
                          "rel_entity_move of zombie 11: applied",
                          "entity_equipment of zombie 11: it changes no state that is kept",
                          "set_passengers of zombie 11: applied; leaves horse 12"));
  std::string states;
  PrintStatesAsText(replayer_, directory_, std::nullopt,
                    [&](std::string_view text) { states += text; });
  EXPECT_EQ(states,
            "client:c holds 2 entities\n"
            "  zombie 11, health 15, baby, position=[1, 0, 0]\n"
            "  horse 12\n");
}

TEST_F(StoryTest, ChangesLeaveOutMovesAndRepeats) {
  EXPECT_THAT(Tell(Ride(), 11, /*has_only_changes=*/true),
              ElementsAre(testing::EndsWith("(created)"), testing::EndsWith("health 20, baby"),
                          testing::EndsWith("health 15"), testing::EndsWith("rides horse 12"),
                          testing::EndsWith("leaves horse 12")));
}

TEST_F(StoryTest, ChangesKeepNewVariablesAndTheFirstOfEachDrop) {
  Script script(BuiltInProtocols(), {.protocol = "nebula", .version = 25});
  script.Send("worker:1", "gateway:g", "EntitySpawn",
              "{'net_id':7,'epoch':2,'owner_worker_index':1}");
  for (int i = 0; i < 3; ++i) {
    script.Send("worker:1", "gateway:g", "EntityVars", "{'net_id':7,'epoch':2,'vars':'01'}");
    script.Send("worker:1", "gateway:g", "EntityVars", "{'net_id':7,'epoch':1,'vars':'02'}");
  }
  EXPECT_THAT(Tell(script, 7, /*has_only_changes=*/true),
              ElementsAre("EntitySpawn epoch 2: applied (created)",
                          "EntityVars epoch 2: applied; vars=<1 byte>",
                          testing::StartsWith("EntityVars epoch 1: dropped")));
}

TEST_F(StoryTest, AnEntityWithTwoIdsHasOneStoryByEither) {
  Script script(BuiltInProtocols(), {.protocol = "bedrock", .version = 2193});
  script.Send("server:s", "client:c", "AddActor",
              "{'unique_id':90,'runtime_id':5,'actor_type':'pig'}");
  script.Send("server:s", "client:c", "SetActorMotion", "{'runtime_id':5}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':90}");
  EXPECT_THAT(
      Tell(script, 90, /*has_only_changes=*/false),
      ElementsAre("AddActor of pig 5: applied (created)", "SetActorMotion of pig 5: applied",
                  "RemoveActor of pig 5: applied (removed)"));
}

TEST_F(StoryTest, AnAliasThatIsAlsoAnotherEntitysIdSelectsOnlyThatOne) {
  Script script(BuiltInProtocols(), {.protocol = "bedrock", .version = 2193});
  for (int id = 2; id <= 5; ++id) {
    script.Send("server:s", "client:c", "AddActor",
                fmt::format("{{'unique_id':{},'runtime_id':{},'actor_type':'pig'}}", id - 1, id));
  }
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':2}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':1}");
  EXPECT_THAT(Tell(script, 2, /*has_only_changes=*/false),
              ElementsAre("AddActor of pig 2: applied (created)",
                          "RemoveActor of pig 2: applied (removed)"));
}

TEST_F(StoryTest, AnUnknownAliasIsNotTakenForTheEntityWithThatId) {
  Script script(BuiltInProtocols(), {.protocol = "bedrock", .version = 2193});
  script.Send("server:s", "client:c", "AddActor",
              "{'unique_id':-7,'runtime_id':5,'actor_type':'pig'}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':5}");
  script.Send("server:s", "client:c", "SetActorData",
              "{'runtime_id':5,'data':[{'key':4,'type':'string','value':'Bo'}]}");
  EXPECT_THAT(Tell(script, 5, /*has_only_changes=*/true),
              ElementsAre("AddActor of pig 5: applied (created)",
                          "SetActorData of pig 5 (Bo): applied; name \"Bo\""));
}

}  // namespace
}  // namespace wiretape::cli
