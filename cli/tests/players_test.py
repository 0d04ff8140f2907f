"""--player, in each command that takes it."""

import json

from harness import Case, json_lines
from nebula import CREW, SHIP, W1, W2, G, send, spawn


def pawn(worker, entity, client):
    return spawn(worker, G, 1, net_id=entity, owner_client_id=client, owner_identity="a1")


JOIN = send(G, W1, "SpawnPlayer", client_id=501, name="Ann", identity="a1")
STRANGER = spawn(W1, G, 1, net_id=99)

# Ann comes back under another client id, and two workers then claim her second pawn.
SESSION = [pawn(W1, SHIP, 501), JOIN, STRANGER, pawn(W1, CREW, 502), pawn(W2, CREW, 502)]


class PlayersTest(Case):
    def setUp(self):
        super().setUp()
        self.session = self.file(SESSION)

    def test_dump_finds_what_came_before_the_name_even_in_a_pipe(self):
        done = self.run_tool(
            "dump", "-", "--player", "ann", "--json", stdin=self.session.read_bytes()
        )
        self.assertEqual([line["record"] for line in json_lines(done.stdout)], [0, 1, 3, 4])

    def test_slice_leaves_out_the_others(self):
        part = self.folder / "part.jsonl"
        self.run_tool("slice", self.session, "--player", "502", "-o", part)
        self.assertEqual(len(json_lines(part.read_text())), 4)

    def test_replay_tells_the_story_of_each_pawn(self):
        done = self.run_tool("replay", self.session, "--player", "a1", "--json")
        story = json.loads(done.stdout)["story"]
        self.assertEqual({step["entity"] for step in story}, {str(SHIP), str(CREW)})

    def test_minimize_finds_the_pawn_that_breaks_the_rule(self):
        flags = ["--rule", "epoch/split-brain", "--player", "Ann", "--json"]
        done = self.run_tool("minimize", self.session, *flags, "-o", self.folder / "small.jsonl")
        self.assertEqual(json.loads(done.stdout)["entity"], str(CREW))

    def test_an_unknown_player_is_an_error(self):
        page = self.folder / "page.html"
        done = self.run_tool("report", self.session, "--player", "Bo", "-o", page, code=2)
        self.assertIn('no message names a player "Bo"', done.stderr)
        self.assertFalse(page.exists())
