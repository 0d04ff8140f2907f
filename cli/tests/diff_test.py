"""`diff` as a command, and as a part of wiretape_trace_test."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import CORPORA, WIRETAPE, Case

JAVA = {"protocol": "java", "version": 775}


def ride(first_id, swapped=False, flags=0):
    zombie, chicken = first_id, first_id + 1
    vehicle, rider = (zombie, chicken) if swapped else (chicken, zombie)
    metadata = [{"index": 0, "type": "byte", "value": flags}]
    messages = [
        ("spawn_entity", {"entity_id": zombie, "type": 150}),
        ("spawn_entity", {"entity_id": chicken, "type": 26}),
        ("entity_metadata", {"entity_id": zombie, "metadata": metadata}),
        ("set_passengers", {"entity_id": vehicle, "passengers": [rider]}),
    ]
    return [JAVA | {"message": message, "fields": fields} for message, fields in messages]


class DiffTest(Case):
    def diff(self, first, second, *flags, code):
        done = self.run_tool(
            "diff", "--json", self.file(first), self.file(second), *flags, code=code
        )
        return [group["title"] for group in json.loads(done.stdout)["differences"]]

    def test_a_swapped_rider_and_a_stray_flag_are_found_under_other_ids(self):
        self.assertEqual(self.diff(ride(10), ride(50), code=0), [])
        self.assertCountEqual(
            self.diff(ride(10), ride(50, swapped=True), code=1),
            ["missing message: set_passengers", "extra message: set_passengers"],
        )
        self.assertEqual(
            self.diff(ride(10), ride(50, swapped=True, flags=0x20), "--final", code=1),
            [
                f"field differs: state.{field}"
                for field in ("metadata[0]", "seat", "seat_type", "vehicle")
            ],
        )
        self.diff(ride(10), ride(50, flags=0x20), "--ignore", "metadata[0]", code=0)

    def test_a_capture_is_the_same_as_its_trace_in_every_protocol(self):
        keys = ("--key-file", CORPORA / "keys.txt")
        for capture in sorted(CORPORA.glob("*/captures/*.pcap*")):
            with self.subTest(capture.name):
                self.run_tool("import", capture, *keys, "-o", "copy.wtape", code=None)
                self.assertEqual(self.diff(capture, self.folder / "copy.wtape", *keys, code=0), [])

    def test_two_machines_views_of_a_mesh_differ_only_in_their_clocks(self):
        for name, offset, seed in ("a", 0, 1), ("b", 500, 1), ("c", 0, 2):
            flags = ("--records", 3000, "--clock-offset", offset, "--seed", seed)
            self.run_tool("simulate", *flags, "-o", f"{name}.wtape")
        for mode in (), ("--final",):
            self.run_tool("diff", "a.wtape", "b.wtape", *mode)
            self.run_tool("diff", "a.wtape", "c.wtape", *mode, code=1)

    def test_a_loss_is_exit_3_and_bad_usage_exit_2(self):
        self.diff(ride(10), [*ride(10), JAVA | {"event": "gap"}], code=3)
        one = self.file(ride(10))
        for arguments, cause in [
            ((one,), "give two recordings, not 1"),
            ((one, "missing"), "missing"),
            (("-", "-"), "standard input"),
            ((one, one, "--ignore", "a..b"), "not the name of a message or a field"),
            ((one, one, "--from", "srever"), "not a role"),
            ((one, one, "--junit", one), "input"),
        ]:
            self.assertIn(cause, self.run_tool("diff", *arguments, code=2).stderr)
        self.assertIn("matches nothing", self.run_tool("diff", one, one, "--ignore", "yaww").stderr)

    def test_the_macros_script_fails_a_legal_trace_that_does_not_match(self):
        script = Path("tools/run_trace_test.sh").resolve()
        report = self.folder / "test.xml"
        files = {"XML_OUTPUT_FILE": str(report), "TEST_TMPDIR": str(self.folder)}

        def failures(trace):
            words = [script, WIRETAPE, "0", "--", self.file(ride(10)), "--", self.file(trace)]
            done = subprocess.run(words, env=os.environ | files, capture_output=True)
            cases = ElementTree.parse(report).iterfind(".//testcase[failure]")
            return done.returncode, [case.get("name") for case in cases]

        self.assertEqual(failures(ride(50)), (0, []))
        title = "field differs: entity_metadata.metadata[0].value"
        self.assertEqual(failures(ride(50, flags=0x20)), (1, [title, "verdict"]))
