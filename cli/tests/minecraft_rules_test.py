"""The commands that follow, cut and shrink Minecraft traffic. Each rule book has its own tests."""

from harness import CORPORA, Case
from minecraft_lines import speaker

bedrock, java = speaker("bedrock", 2208), speaker("java", 769)

START = bedrock("StartGame", unique_id=-1, runtime_id=1)


def actor(runtime_id, unique_id=None):
    return bedrock("AddActor", runtime_id=runtime_id, unique_id=unique_id or -runtime_id)


def data(runtime_id):
    return bedrock("SetActorData", runtime_id=runtime_id)


def mob(entity_id):
    return java("spawn_entity", entity_id=entity_id)


def metadata(entity_id, index, kind):
    return java("entity_metadata", entity_id=entity_id, metadata=[{"index": index, "type": kind}])


class MinecraftRulesTest(Case):
    def test_an_entity_is_followed_under_both_its_ids(self):
        lines = [START, actor(5, -77), actor(6), data(5), bedrock("RemoveActor", unique_id=-77)]
        self.assertEqual([r["record"] for r in self.dump(lines, "--entity", 5)], [1, 3, 4])
        self.assertEqual(
            [step["reason"] for step in self.replay(lines, "--entity", 5)["story"]],
            ["created", "", "removed"],
        )
        self.run_tool("slice", self.file(lines), "--entity", 5, "-o", "part")
        self.assertEqual(
            [m["message"] for m in self.dump(self.folder / "part")],
            ["StartGame", "AddActor", "SetActorData", "RemoveActor"],
        )

    def test_minimize_keeps_the_spawn_that_a_finding_needs(self):
        lines = [
            mob(4),
            mob(5),
            metadata(5, 8, "byte"),
            mob(6),
            metadata(5, 8, "int"),
        ]
        self.run_tool(
            "minimize", self.file(lines), "--rule", "entity/index-changed-type", "-o", "small"
        )
        self.assertEqual(
            [m["fields"]["entity_id"] for m in self.dump(self.folder / "small")], [5, 5, 5]
        )

    def test_the_minecart_ride(self):
        ride = CORPORA / "beta/scenarios/minecart.jsonl"
        attaches = [m["record"] for m in self.dump(ride, "--message", "attach_entity")]
        for until, vehicle in ((attaches[1] - 1, "100"), (attaches[1], None)):
            (state,) = self.replay(ride, "--until", until)["nodes"].values()
            self.assertEqual(state["entities"][0]["vehicle"], vehicle)
            self.assertGreater(min(state["entities"][0]["position"][:2]), 60)
