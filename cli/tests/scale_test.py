"""Input that is large enough for a second thread, or too large."""

import json
import os
import subprocess

from harness import WIRETAPE, Case

START = b'{"protocol":"nebula","version":25,'


class ThreadsTest(Case):
    def setUp(self):
        super().setUp()
        self.simulate = (
            "simulate",
            "--records",
            60_000,
            "--bug",
            "split-brain",
            "--gap-every",
            9000,
        )
        self.run_tool(*self.simulate, "-o", "mesh.wtape")

    def on_one_core(self, *arguments):
        core = {min(os.sched_getaffinity(0))}
        return subprocess.run(
            [WIRETAPE, *map(str, arguments)],
            capture_output=True,
            cwd=self.folder,
            preexec_fn=lambda: os.sched_setaffinity(0, core),
        ).stdout

    def test_output_does_not_depend_on_the_cores(self):
        trace = (self.folder / "mesh.wtape").read_bytes()
        self.assertEqual(self.on_one_core(*self.simulate, "-o", "-"), trace)
        result = self.run_tool("check", "--json", "mesh.wtape", code=1).stdout
        self.assertEqual(self.on_one_core("check", "--json", "mesh.wtape").decode(), result)

    def test_two_threads_find_what_one_does(self):
        # `report` runs the rules on the thread that reads.
        page = self.run_tool("report", "mesh.wtape", "-o", "-", code=3).stdout
        data = json.loads(page.split('id="data">')[1].split("</script>")[0])
        groups = [(rule["name"], group) for rule in data["rules"] for group in rule["groups"]]
        alone = [(name, f["records"]) for name, group in groups for f in group["findings"]]
        result = self.check(self.folder / "mesh.wtape")
        self.assertNotEqual(alone, [])
        self.assertCountEqual([(f["rule"], f["records"]) for f in result["findings"]], alone)
        self.assertEqual(result["coverage"], data["coverage"])

    def test_huge_messages_among_small_ones_are_all_checked(self):
        small, huge = (START + b'"hex":"30' + b"00" * size + b'"}\n' for size in (2, 1 << 20))
        self.assertEqual(self.check((small * 1500 + huge * 2) * 3)["coverage"]["ok"], 4506)

    def test_an_error_on_either_thread_ends_the_command(self):
        good = START + b'"hex":"22ab000000"}\n'
        done = self.run_tool("check", self.file(good * 20_000 + b"{"), code=2)
        self.assertIn("line 20001", done.stderr)
        done = self.run_tool("import", "mesh.wtape", "-o", "/dev/full", code=2)
        self.assertIn("No space left", done.stderr)


class LimitsTest(Case):
    def test_each_limit_is_named(self):
        members = b",".join(b'"%d":0' % key for key in range(5000))
        for line, limit in [
            (b'"x":"' + b" " * (49 << 20), "48 MiB"),
            (b'"hex":"' + b"00" * ((16 << 20) + 1) + b'"}', "16 MiB"),
            (b'"x":[' + b"0," * 1_000_000 + b"0]}", "1000000 values"),
            (b'"x":' + b"[" * 3000, "2048 levels"),
            (members + b"}", "4096 keys"),
            (b'"from":"worker:' + b"1" * 2000 + b'"}', "1024 bytes"),
        ]:
            with self.subTest(limit):
                done = self.run_tool("check", self.file(START + line, "big.jsonl"), code=2)
                self.assertRegex(done.stderr, f"big.jsonl: line 1: .*limit of {limit}")
