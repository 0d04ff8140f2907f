"""What people read: names in place of numbers, grouped findings, and colour."""

import json
import os
import pty
import re
import subprocess

from harness import CORPORA, WIRETAPE, Case, json_lines
from minecraft_lines import speaker
from nebula import G, send

ZOMBIE, PIG = 150, 100  # In 775.
SQUID = CORPORA / "java/captures/squid-1.8.8-lo.pcap"

say = speaker("java", 775)


def metadata(entity, *entries):
    items = [{"index": index, "type": kind, "value": value} for index, kind, value in entries]
    return say("entity_metadata", entity_id=entity, metadata=items)


DAISY = [
    say("login", entity_id=1),
    say("spawn_entity", entity_id=11, type=ZOMBIE),
    say("spawn_entity", entity_id=12, type=PIG),
    metadata(11, (2, "optional_component", {"type": "string", "value": "Daisy"})),
    metadata(11, (9, "float", 20), (16, "boolean", True)),
    say("rel_entity_move", entity_id=12),
]


class NamesTest(Case):
    def test_dump_replay_and_findings_name_the_mob(self):
        path = self.file(DAISY + [metadata(11, (9, "int", 1))])
        for command in ["dump", path], ["replay", path, "--until", 5]:
            shown = self.run_tool(*command).stdout
            self.assertIn("zombie 11 (Daisy), health 20, baby", shown)
            self.assertNotIn("type=", shown)
        found = self.run_tool("check", path, code=1).stdout
        self.assertIn("error entity/wrong-index-type, zombie 11 (Daisy)\n", found)

    def test_json_has_names_beside_its_numbers_and_still_imports(self):
        lines = self.dump(DAISY)
        self.assertEqual(lines[1]["fields"]["type"], ZOMBIE)
        self.assertEqual(
            lines[4]["names"],
            {
                "entities": [{"id": "11", "kind": "zombie", "name": "Daisy"}],
                "metadata": {"health": 20, "baby": True},
            },
        )
        self.assertEqual(self.dump(lines), lines)
        (node,) = self.replay(DAISY)["nodes"].values()
        zombie = node["entities"][1]
        self.assertEqual(
            (zombie["type"], zombie["kind"], zombie["name"]), (ZOMBIE, "zombie", "Daisy")
        )
        self.assertEqual((zombie["metadata"]["9"], zombie["named_metadata"]["health"]), (20, 20))

    def test_a_window_of_a_trace_has_the_names_from_the_chunks_before_it(self):
        moves = [say("rel_entity_move", entity_id=11)] * 200
        self.run_tool("import", self.file(DAISY + moves), "--chunk-size", 64, "-o", "long.wtape")
        self.assertIn(
            "zombie 11 (Daisy)", self.run_tool("dump", "long.wtape", "--records", 200).stdout
        )

    def test_players_of_a_real_capture_have_their_names(self):
        shown = self.run_tool("replay", SQUID, "--kind", "player").stdout.split("\n\n")[-1]
        self.assertEqual(
            re.findall(r"player \d \(\w+\)", shown),
            ["player 1 (Alpha)", "player 1 (Alpha)", "player 2 (Bravo)"],
        )

    def test_kind_selects_in_every_command_that_takes_an_entity(self):
        reused = [
            say("entity_destroy", entity_ids=[11]),
            say("spawn_entity", entity_id=11, type=PIG),
        ]
        path = self.file(DAISY + reused + [metadata(12, (9, "int", 1))])
        done = self.run_tool("dump", "-", "--kind", "Zombie", "--json", stdin=path.read_bytes())
        self.assertEqual([line["record"] for line in json_lines(done.stdout)], [1, 3, 4, 6])

        story = self.replay(path, "--kind", "minecraft:zombie")
        self.assertEqual([step["record"] for step in story["story"]], [1, 3, 4, 6])
        self.assertEqual([node["entities"] for node in story["nodes"].values()], [[]])

        done = self.run_tool("slice", path, "--kind", "zombie", "--json", "-o", "part.wtape")
        self.assertEqual(json.loads(done.stdout)["selected"], 4)
        self.run_tool("report", path, "--kind", "zombie", "-o", "page.html")

        minimize = ["minimize", path, "--rule", "entity/wrong-index-type", "-o", "small.jsonl"]
        self.assertIn("wrong-index-type 12", self.run_tool(*minimize, "--kind", "pig").stdout)
        self.assertIn("for that kind", self.run_tool(*minimize, "--kind", "zombie", code=2).stderr)

        done = self.run_tool("dump", path, "--kind", "zombi", code=2)
        self.assertIn("the kinds here are: pig, player, zombie", done.stderr)

    def test_a_story_of_changes_is_short_and_keeps_the_handovers_and_the_drops(self):
        self.run_tool("simulate", "--seed", 7, "--bug", "split-brain", "-o", "mesh.wtape")
        mesh = self.folder / "mesh.wtape"
        ship = self.check(mesh)["findings"][0]["entity"]
        whole = self.replay(mesh, "--entity", ship)["story"]
        changes = self.replay(mesh, "--entity", ship, "--changes")["story"]
        self.assertLess(len(changes), len(whole) / 20)
        for key in "reason", "effect":
            self.assertEqual({step[key] for step in changes}, {step[key] for step in whole})
        self.assertIn("--changes needs", self.run_tool("replay", mesh, "--changes", code=2).stderr)


class SummaryTest(Case):
    def on_terminal(self, *arguments, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([WIRETAPE, *arguments], stdout=theirs, env=environment, timeout=60)
        return os.read(ours, 4096).decode()

    def test_a_clean_pass_is_one_line_and_the_neighbours_come_on_request(self):
        path = self.file(DAISY)
        self.assertEqual(len(self.run_tool("check", path).stdout.splitlines()), 1)
        asked = self.run_tool("check", path, "--neighbours").stdout
        self.assertIn("java 774 does not promise to read 775", asked)
        self.assertTrue(self.check(path)["inputs"][0]["compat"])

    def test_findings_of_one_cause_are_one_group(self):
        wrong = [metadata(11, (9, "int", 1))] * 300 + [metadata(11, (16, "int", 1))] * 2
        result = self.check(DAISY[:3] + wrong)
        groups = [(group["count"], len(group["examples"])) for group in result["groups"]]
        self.assertEqual(groups, [(300, 3), (2, 2)])
        self.assertEqual(result["counts"], {"entity/wrong-index-type": 302})

    def test_the_items_of_a_batch_are_not_counted_as_messages(self):
        batch = send(G, "client:c", "Batch", items=["fe"] * 3)
        shown = self.run_tool("check", self.file([batch]), code=3).stdout
        self.assertIn("in 1 message (1 opaque)\n  not checked: 3 batch items without", shown)

    def test_colour_is_only_for_a_terminal_that_wants_it(self):
        path = self.file(DAISY)
        for command in (
            ["check", path],
            ["diff", path, path],
            ["dump", path],
            ["replay", path, "--entity", "11"],
        ):
            with self.subTest(command[0]):
                coloured = self.on_terminal(*command, NO_COLOR="")
                self.assertIn("\x1b[", coloured)
                self.assertNotIn("\x1b", self.on_terminal(*command, NO_COLOR="1"))
                self.assertNotIn("\x1b", self.on_terminal(*command, TERM="dumb"))
                self.assertNotIn("\x1b", self.run_tool(*command).stdout)

    def test_report_suggests_merge_only_for_inputs_that_overlap(self):
        def between(*seconds):
            return self.file(
                [say("keep_alive") | {"time_ns": second * 10**9} for second in seconds]
            )

        first = between(1, 5)
        self.assertIn(
            "wiretape merge", self.run_tool("report", first, between(4, 9), "-o", "a").stderr
        )
        self.assertEqual(self.run_tool("report", first, between(5, 9), "-o", "b").stderr, "")

    def test_the_page_of_a_diff_replaces_no_input(self):
        path = self.file(DAISY)
        self.run_tool("diff", path, self.file(DAISY), "--html", path, code=2)
        self.run_tool("diff", path, "-", "--html", "page.html", stdin=path.read_bytes())
        self.assertIn('"verdict":"same"', (self.folder / "page.html").read_text())
