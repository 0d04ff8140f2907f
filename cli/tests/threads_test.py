"""No output depends on --threads."""

import unittest
from pathlib import Path

from harness import CORPORA, Case

NAMED_ENTITIES = """
protocol named
versions 1
byte_order little
roles client server

type One { id: text(u8) @entity }
message spawn id 1 from server @spawn { id: text(u8) @entity }
message move id 2 from server @update { id: text(u8) @entity }
message seen id 3 from client @hello { all: [One; u8] }
"""


class ThreadsTest(Case):
    def outcome(self, threads, *arguments, output=None):
        done = self.run_tool(*arguments, "--threads", threads, code=None)
        written = (self.folder / output).read_bytes() if output else None
        return done.returncode, done.stdout, done.stderr, written

    def assert_same_on_any_threads(self, *arguments, output=None):
        alone = self.outcome(1, *arguments, output=output)
        for threads in 2, 7:
            self.assertEqual(self.outcome(threads, *arguments, output=output), alone, threads)
        return alone

    def simulate(self, name, *flags):
        self.run_tool("simulate", "--records", 40_000, "--chunk-size", 100_000, *flags, "-o", name)
        return self.folder / name

    def test_a_trace_with_findings_and_damage(self):
        self.simulate("healthy.wtape")
        trace = self.simulate("mesh.wtape", "--bug", "split-brain")
        content = bytearray(trace.read_bytes())
        content[-len(content) // 5] ^= 0xFF
        trace.write_bytes(content)

        code, _, warnings, _ = self.assert_same_on_any_threads("check", "--json", trace)
        self.assertEqual(code, 1)
        self.assertIn("a block is damaged", warnings)
        self.assert_same_on_any_threads("dump", "--json", "--records", "9000..12000", trace)
        self.assert_same_on_any_threads("diff", "healthy.wtape", trace)
        for command in "import", "redact", "recover":
            self.assert_same_on_any_threads(command, trace, "-o", "out", output="out")

    def test_many_inputs_are_reported_in_the_order_given(self):
        inputs = sorted(CORPORA.glob("*/captures/*.pcap")) + sorted(CORPORA.glob("*/incidents/*l"))
        code, text, warnings, _ = self.assert_same_on_any_threads(
            "check", *inputs, "--junit", "out.xml", output="out.xml"
        )
        self.assertEqual(code, 1)
        self.assertNotEqual(warnings, "")
        places = [text.index(f"{path}: ") for path in inputs]
        self.assertEqual(places, sorted(places))

    def test_an_input_that_cannot_be_read_ends_the_run_in_its_turn(self):
        good = CORPORA / "beta/captures/betrock-lo.pcap"
        for bad in self.file('{"hex": 5}\n'), self.file(b"\x00\x01 no traffic"), "missing":
            code, text, _, _ = self.assert_same_on_any_threads("check", good, bad, good, good)
            self.assertEqual((code, text.count(f"{good}: ")), (2, 1))

    def test_the_limit_on_carried_schemas_goes_to_the_earliest_inputs(self):
        schema = Path("examples/outpost/v1.wire").read_text()
        line = self.file([{"hex": "ff", "version": 1, "from": "zone:z", "to": "client:c"}])
        traces = [f"{number}.wtape" for number in range(36)]
        for trace in traces:
            own = self.file(f"{schema}\n# {trace}\n", "game.wire")
            self.run_tool("import", "--schema", own, line, "-o", trace)
        warnings = self.assert_same_on_any_threads("check", *traces)[2]
        refused = [line.split(": ")[1] for line in warnings.splitlines() if "limit of 32" in line]
        self.assertEqual(refused, traces[32:])

    def test_a_finding_names_its_entity_however_many_names_follow(self):
        def line(sender, kind, *names):
            count = f"{len(names):02x}" if len(names) > 1 else ""
            texts = "".join(f"{len(name):02x}{name.encode().hex()}" for name in names)
            return {"from": sender, "hex": kind + count + texts}

        lines = [{"from": "client", "event": "open"}, line("server", "01", "first")]
        for turn in range(2000):
            if turn % 100 == 0:
                lines.append(line("server", "02", f"ghost{turn}"))
            lines.append(line("client", "03", *(f"n{100 * turn + i:x}" for i in range(100))))
        flags = ("--schema", self.file(NAMED_ENTITIES, "named.wire"), "--max-findings", 100)
        text = self.assert_same_on_any_threads("check", *flags, self.file(lines))[1]
        for turn in range(0, 2000, 100):
            self.assertRegex(text, rf"entity ghost{turn}\b")

    def test_a_count_out_of_range_is_refused(self):
        for count in "0", "257", "many":
            done = self.run_tool("check", "--threads", count, "-", code=2)
            self.assertIn(f'--threads: "{count}" is not a number from 1 to 256', done.stderr)


if __name__ == "__main__":
    unittest.main()
