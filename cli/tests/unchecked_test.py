"""What was not checked or not applied reaches the user, through every output."""

import itertools
import os
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

from harness import CORPORA, Case
from nebula import OTHER, SHIP, W1, W2, W3, C, G, despawn, event, send, spawn, transfer, variables

MANY = 110_000  # More entities than a rule remembers.


def others(*steps):
    for number in range(1, MANY + 1):
        for step in steps:
            yield step(W3, G, 1, net_id=(3 << 48) + number)


class Forgetting(Case):
    def test_a_live_entity_that_was_forgotten_and_comes_back_prevents_a_pass(self):
        lines = [transfer(W1, W2, 2), *others(spawn)]
        self.check(lines, code=0)
        result = self.check([*lines, variables(W1, G, 2)], code=3)
        self.assertIn("had to forget", result["inputs"][0]["unchecked"][0])

    def test_entities_that_have_ended_make_room_first(self):
        lines = [transfer(W1, W2, 2), *others(spawn, despawn), variables(W1, G, 2)]
        self.assertEqual(self.check(lines)["counts"], {"epoch/split-brain": 1})

    def test_links_that_have_ended_make_room_first(self):
        links = itertools.product(range(45_000), ["open", "close"])
        lines = [
            send(G, C, "Welcome", client_id=1),
            *(event(f"client:x{number}", G, kind) for number, kind in links),
            send(G, C, "OwnerState", net_id=SHIP, epoch=1, owner_client_id=OTHER),
        ]
        self.assertEqual(self.check(lines)["counts"], {"privacy/other-client": 1})


class Outputs(Case):
    def test_a_loss_is_in_the_text_the_json_the_junit_and_the_page(self):
        opaque = {**spawn(W1, G, 1), "version": 34, "hex": "0e00"}
        trace = self.file([{**spawn(W1, G, 1), "version": 33}, opaque])
        (line,) = self.check(trace, code=3)["inputs"][0]["unchecked"]
        self.assertIn(line, self.run_tool("check", trace, "--junit", "out.xml", code=3).stdout)
        self.assertEqual([e.text for e in xml.parse(self.folder / "out.xml").iter("error")], [line])
        self.run_tool("report", trace, "-o", "page.html", code=3)
        self.assertIn(line, (self.folder / "page.html").read_text())

        self.check(trace, "--min-decoded", "50%", code=3)
        self.check(trace, "--min-decoded", "51%", code=1)

    def test_the_replay_of_a_slice_is_partial_in_both_formats(self):
        whole = self.file([spawn(W1, G, 1), variables(W1, G, 1, vars="01"), spawn(W1, W2, 1)])
        self.assertFalse(self.replay(whole)["partial"])
        for name in "part.wtape", "part.jsonl":
            self.run_tool("slice", whole, "--records", 0, "-o", name)
            self.assertTrue(self.replay(self.folder / name)["partial"])
            self.assertIn("the state is partial", self.run_tool("replay", name).stdout)

    def test_a_version_flag_that_contradicts_the_handshake_is_reported_once(self):
        capture = CORPORA / "java/captures/squid-1.8.8-lo.pcap"
        said = self.run_tool("info", capture, "--protocol-version", 763).stderr
        self.assertEqual(said.count("says 763, but a java link states 47"), 1)
        self.assertNotIn("says", self.run_tool("info", capture, "--protocol-version", 47).stderr)

    def test_an_unknown_metadata_type_is_named_with_the_version(self):
        result = self.check([{"protocol": "java", "version": 769, "hex": "5d01086e00ff"}], code=1)
        self.assertIn("110 in version 769", result["findings"][0]["message"])


class BazelWrapper(Case):
    def run_wrapper(self, runner_body):
        self.file(f"#!/bin/sh\n{runner_body}\n", "runner").chmod(0o700)
        files = {"XML_OUTPUT_FILE": "test.xml", "TEST_PREMATURE_EXIT_FILE": "running"}
        wrapper = Path("tools/run_conformance_test.sh").resolve()
        done = subprocess.run(
            [wrapper, "runner", "--end-of-testee"],
            cwd=self.folder,
            env=os.environ | files,
            capture_output=True,
        )
        return done.returncode, (self.folder / "running").exists()

    def test_a_runner_that_exits_with_0_before_its_verdict_fails(self):
        self.assertEqual(self.run_wrapper("exit 0"), (1, True))
        self.assertEqual(self.run_wrapper("echo verdict >test.xml"), (0, False))
