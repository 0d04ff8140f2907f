#include "core/testing/script.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

Script ToyScript() { return Script(toy::Protocols(), {.protocol = "toy", .version = 1}); }

TEST(ScriptTest, RecordsAreNumberedInOrderAndShareTheLinkOfTheirEnds) {
  Script script = ToyScript();
  EXPECT_EQ(script.Send("server:s", "client:c", "Spawn", "{'id':7,'name':'ant'}"), 0);
  EXPECT_EQ(script.Event("client:c", "server:s", "gap"), 1);

  const Record spawn = script.records()[0].view();
  const Record gap = script.records()[1].view();
  EXPECT_EQ(spawn.from().Label(), "server:s");
  EXPECT_EQ(gap.kind, RecordKind::kGap);
  EXPECT_EQ(gap.link->id, spawn.link->id);
}

TEST(ScriptTest, WaitingDelaysTheRecordsThatFollow) {
  Script script = ToyScript();
  script.Event("server:s", "client:c", "open");
  script.Wait(500);
  script.Event("server:s", "client:c", "close");
  EXPECT_EQ(script.records()[1].view().time_ns - script.records()[0].view().time_ns, 500);
}

TEST(ScriptTest, ALineThatCannotBeReadFailsTheTest) {
  EXPECT_NONFATAL_FAILURE(ToyScript().Send("server:s", "client:c", "Spwan"), "Spwan");
}

}  // namespace
}  // namespace wiretape
