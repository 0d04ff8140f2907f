"""What holds for the commands whatever the protocol."""

import json
import subprocess
from xml.etree import ElementTree

from harness import CORPORA, WIRETAPE, Case, messages
from nebula import CREW, SHIP, W1, W2, C, G, at, batch, despawn, hello, spawn, variables

BACKWARDS = [spawn(W1, G, 5), variables(W1, G, 4)]
WARNS = [despawn(G, C, 0)]


class CommandsTest(Case):
    def test_a_failure_names_rule_entity_and_a_command_that_shows_its_records(self):
        (finding,) = self.check([hello(W1, G), *BACKWARDS], code=1)["findings"]
        self.assertEqual(
            (finding["severity"], finding["entity"], finding["records"]),
            ("error", str(SHIP), [1, 2]),
        )
        shown = self.run_tool(*finding["command"].split()[1:]).stdout
        self.assertEqual([line.split()[0] for line in shown.splitlines()], ["#1", "#2"])

    def test_deny_and_allow(self):
        self.check(WARNS, code=0)
        self.check(WARNS, "--deny", "warnings", code=1)
        self.check(WARNS, "--deny", "warnings", "--allow", "epoch/despawn-at-zero", code=0)
        self.check(BACKWARDS, "--allow", "epoch/", code=0)
        self.assertIn(
            "no rule",
            self.run_tool("check", self.file(WARNS), "--allow", "epoch/typo", code=2).stderr,
        )

    def test_expected_findings_must_match_exactly(self):
        self.check(BACKWARDS, "--expect", self.file(f"# known\nepoch/backwards {SHIP}\n"), code=0)
        self.check(BACKWARDS, "--expect", self.file(f"epoch/backwards {CREW}\n"), code=1)
        self.check([spawn(W1, G, 5)], "--expect", self.file("epoch/backwards\n"), code=1)

    def test_findings_are_capped_and_counted(self):
        result = self.check(WARNS * 150)
        self.assertEqual(
            (len(result["findings"]), result["counts"]), (100, {"epoch/despawn-at-zero": 150})
        )

    def test_nothing_checked_is_no_pass(self):
        self.check(b"", code=3)
        self.check([{"protocol": "nebula", "version": 99, "hex": "0a"}], code=3)

    def test_two_protocols_may_use_one_label(self):
        beta = {"protocol": "beta", "version": 14, "to": C, "message": "spawn_mob"}
        nodes = self.replay([spawn(G, C, 1), {**beta, "fields": {"entity_id": 5}}])["nodes"]
        held = {label: [e["id"] for e in node["entities"]] for label, node in nodes.items()}
        self.assertEqual((held[C], held[f"{C} (beta)"]), ([str(SHIP)], ["5"]))

    def test_inputs_are_checked_apart(self):
        self.check([spawn(W1, G, 5)], self.file([spawn(W2, G, 5)]), code=0)

    def test_wire_text_cannot_steer_a_terminal_or_break_xml(self):
        lines = [{**line, "to": "gateway:<\x1b[2J&\uffff"} for line in BACKWARDS]
        lines.append(hello(C, G, id="\x1b]0;x\x07\x9b"))
        path = self.file(lines)
        for command in (
            ["dump"],
            ["dump", "--hex"],
            ["dump", "--json"],
            ["info"],
            ["replay"],
            ["check", "--junit", "r.xml"],
        ):
            self.assertNotRegex(self.run_tool(*command, path, code=None).stdout, "[\x1b\x07\x9b]")
        failed = ElementTree.parse(self.folder / "r.xml").findall(".//testcase[failure]")
        self.assertEqual([case.get("name") for case in failed], ["epoch/backwards"])

    def test_dump_filters(self):
        lines = [
            at(1, spawn(W1, G, 1)),
            at(2, batch(spawn(G, C, 1, net_id=CREW))),
            at(3, variables(W2, G, 2)),
        ]
        for flags, expected in (
            (["--message", "EntitySpawn"], [0, 1]),
            (["--entity", CREW], [1]),
            (["--link", W2], [2]),
            (["--records", "0,2.."], [0, 2]),
            (["--time", "1.5..2"], [1]),
            (["--time", "+1.."], [1, 2]),
            (["--entity", SHIP, "--message", "EntityVars"], [2]),
        ):
            self.assertEqual([r["record"] for r in self.dump(lines, *flags)], expected, flags)

    def test_hex_shows_the_fields_inside_a_batch(self):
        shown = self.run_tool("dump", "--hex", self.file([batch(despawn(G, C, 258))])).stdout
        self.assertRegex(shown, r"14  02 01 00 00 +items\[0\]\.epoch = 258")

    def test_json_lines_as_people_save_them(self):
        line = {"protocol": "nebula", "version": 25, "time_ns": "7", "hex": "22ab000000"}
        text, expected = json.dumps(line), self.dump([line, line])
        for content in (
            f"\ufeff{text}\r\n\r\n{text}",
            f"{text}\r{text}\r",
            f"{text}\r\n{text}\r\n".encode("utf-16"),
            f"\ufeff{text}\n{text}".encode("utf-16-be"),
            [{**line, "version": "25", "time_ns": 7, "hex": "22 AB 00 00 00", "note": 1}] * 2,
        ):
            self.assertEqual(self.dump(content), expected)

    def test_utf16_without_a_byte_order_mark_is_refused_with_advice(self):
        text = json.dumps(spawn(W1, G, 1))
        for encoding in ("utf-16-be", "utf-16-le"):
            wide = self.file(text.encode(encoding), "wide.jsonl")
            error = self.run_tool("dump", wide, code=2).stderr
            self.assertIn("wide.jsonl: seems to be UTF-16 without a byte-order mark", error)
            self.assertIn("save it as UTF-8", error)

    def test_a_bad_line_is_named_with_its_cause(self):
        good = json.dumps(spawn(W1, G, 1))
        for line, cause in (
            ('{"protocol":25,"hex":"00"}', '"protocol" must be a name'),
            ('{"hex":"00"}', "--protocol"),
            ('{"protocol":"nebula","hex":"0"}', "two hex digits"),
            ('{"protocol":"nebula","from":"boss:1","hex":""}', "worker, gateway"),
            ('{"protocol":', "not valid JSON"),
        ):
            error = self.run_tool(
                "dump", self.file(f"{good}\n\n{line}\n", "bad.jsonl"), code=2
            ).stderr
            self.assertIn("bad.jsonl: line 3: ", error)
            self.assertIn(cause, error)

    def test_an_input_or_a_good_output_is_never_overwritten(self):
        source, kept = self.file(BACKWARDS), self.file(b"precious", "out")
        (self.folder / "alias").symlink_to(source)
        self.run_tool("import", source, "-o", "alias", code=2)
        self.run_tool("check", source, "--junit", source, code=2)
        self.run_tool("import", self.file(source.read_bytes() + b"{oops\n"), "-o", kept, code=2)
        self.assertEqual((len(self.dump(source)), kept.read_bytes()), (2, b"precious"))
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_damaged_trace_names_what_is_lost_and_exits_3(self):
        self.run_tool(
            "import", self.file([spawn(W1, G, e) for e in (1, 2, 3)]), "--chunk-size", 1, "-o", "t"
        )
        trace = bytearray((self.folder / "t").read_bytes())
        trace[100] ^= 1
        damaged = self.file(bytes(trace))
        self.assertIn("records 0 to 0 are lost", self.run_tool("check", damaged, code=3).stderr)
        self.assertEqual([m["record"] for m in messages(self.dump(damaged, code=3))], [1, 2])

    def test_a_trace_of_each_format_version_opens_whole(self):
        traces = list(CORPORA.glob("formats/*.wtape"))
        self.assertNotEqual(traces, [])
        for trace in traces:
            expected = self.dump(trace.with_suffix(".jsonl"), code=3)
            self.assertEqual(self.dump(trace, code=3), expected)
            self.assertEqual(self.dump(trace, "--records", "9..", code=3), expected[9:])

    def test_a_full_disk_or_a_closed_pipe_ends_a_command_cleanly(self):
        source = self.file([spawn(W1, G, 1)] * 3000)
        self.assertIn(
            "No space left", self.run_tool("import", source, "-o", "/dev/full", code=2).stderr
        )
        with subprocess.Popen(
            [WIRETAPE, "dump", "--json", source], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as tool:
            tool.stdout.close()
            self.assertEqual((tool.wait(timeout=60), tool.stderr.read()), (2, b""))
