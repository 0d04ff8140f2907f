"""Files and streams as shells, rotation and other programs leave them."""

import fcntl
import os
import random
import re
import resource
import subprocess
import time

import pcap
from harness import CORPORA, WIRETAPE, Case, messages
from live import chat

JAVA = CORPORA / "java/captures/squid-1.8.8-lo.pcap"


class ShellCase(Case):
    def shell(self, line, shell="bash"):
        path = f"{os.path.dirname(WIRETAPE)}:{os.environ['PATH']}"
        return subprocess.run(
            [shell, "-c", line],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
            timeout=200,
        )

    def simulate(self, name, *flags, records=1500):
        self.run_tool("simulate", "--records", records, "--chunk-size", 8000, *flags, "-o", name)
        return self.folder / name


class JoinedTracesTest(ShellCase):
    def setUp(self):
        super().setUp()
        self.first, self.second = self.simulate("a"), self.simulate("b", "--seed", 9)

    def test_both_are_checked_apart_and_recovered_whole(self):
        joined = self.file(self.first.read_bytes() + self.second.read_bytes())
        self.assertEqual(self.check(joined)["verdict"], "pass")
        self.run_tool("recover", joined, "-o", "both")
        self.run_tool("import", joined, "-o", "both.jsonl")
        expected = [
            r["hex"] for path in (self.first, self.second) for r in messages(self.dump(path))
        ]
        for copy in self.folder / "both", self.folder / "both.jsonl":
            self.assertEqual([r["hex"] for r in messages(self.dump(copy))], expected)
            self.assertEqual(self.check(copy)["verdict"], "pass")

    def test_a_fault_in_either_is_found(self):
        faulty = self.simulate("c", "--bug", "split-brain", records=20000).read_bytes()
        for joined in faulty + self.first.read_bytes(), self.first.read_bytes() + faulty:
            self.assertEqual(self.check(joined)["verdict"], "fail")

    def test_merge_refuses_them_since_the_rules_would_forget_the_other_inputs(self):
        joined = self.file(self.first.read_bytes() + self.second.read_bytes())
        done = self.run_tool("merge", self.first, joined, "-o", "all", code=2)
        self.assertIn("input 2 holds several traces", done.stderr)

    def test_a_cut_one_is_not_spliced_to_the_next(self):
        joined = self.first.read_bytes()[:20000] + self.second.read_bytes()
        result = self.check(joined)
        self.assertEqual((result["verdict"], result["findings"]), ("inconclusive", []))


class ManyFilesTest(ShellCase):
    def record_parts(self):
        texts = (random.Random(n).randbytes(30).hex() for n in range(8000))
        lines = self.file(
            [{"protocol": "beta", "version": 14, "hex": chat(t).hex()} for t in texts]
        )
        flags = "--stdin", "--rotate-size", "8K", "-o", "g.wtape"
        self.run_tool("record", *flags, stdin=lines.read_bytes())
        return sorted(self.folder.glob("g.*.wtape"))

    def with_few_descriptors(self, *arguments):
        done = subprocess.run(
            [WIRETAPE, *map(str, arguments)],
            capture_output=True,
            cwd=self.folder,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)),
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_parts_are_opened_one_at_a_time(self):
        parts = self.record_parts()
        self.assertGreater(len(parts), 20)
        for command in (
            ["info"],
            ["check"],
            ["recover", "-o", "all"],
            ["dump", "--records", "7000.."],
        ):
            self.with_few_descriptors(command[0], *parts, *command[1:])

    def test_a_part_is_not_read_again_after_a_file_that_holds_it(self):
        parts = self.record_parts()
        joined = self.file(parts[0].read_bytes() + parts[1].read_bytes())
        self.assertIn("does not follow", self.run_tool("check", joined, *parts[1:], code=2).stderr)
        self.run_tool("check", joined, *parts[2:])

    def test_parts_with_damaged_headers_keep_their_places(self):
        parts = self.record_parts()
        before = self.run_tool("dump", *parts).stdout
        for part in parts[0], parts[2], parts[3], parts[-1]:
            part.write_bytes(bytes(32) + part.read_bytes()[32:])
        self.run_tool("recover", *reversed(parts), "-o", "all")
        self.assertEqual(self.run_tool("dump", "all").stdout, before)

    def test_a_wrapped_ring_of_captures_is_read_by_time(self):
        header, frames = pcap.frames_of(JAVA.read_bytes())
        size = len(frames) // 30 + 1
        ring = [
            self.file(header + b"".join(frames[i : i + size])) for i in range(0, len(frames), size)
        ]
        wrapped = self.with_few_descriptors("dump", *ring[7:], self.file(header), *ring[:7])
        self.assertEqual(wrapped.decode(), self.run_tool("dump", JAVA).stdout)


class OutputsTest(ShellCase):
    def test_no_output_replaces_a_file_of_keys_or_expectations(self):
        trace, keys, expected = self.simulate("a"), self.file("00" * 16), self.file("# none")
        for command in "import", "redact", "slice", "merge", "report":
            more = {"slice": ["--records", "1.."], "merge": [trace]}.get(command, [])
            done = self.run_tool(command, trace, *more, "--key-file", keys, "-o", keys, code=2)
            self.assertIn("is also an input", done.stderr)
        self.run_tool("check", trace, "--key-file", keys, "--junit", keys, code=2)
        self.run_tool("check", trace, "--expect", expected, "--junit", expected, code=2)
        self.assertEqual((keys.read_text(), expected.read_text()), ("00" * 16, "# none"))

    def test_a_report_to_an_open_stream_is_appended(self):
        self.simulate("a")
        for target in (
            "/dev/stdout >> log",
            "/dev/stderr 2>> log",
            "/dev/fd/5 5>> log",
            "log >> log",
        ):
            log = self.file("earlier\n", "log")
            self.assertEqual(self.shell(f"wiretape check a --junit {target}").returncode, 0)
            self.assertRegex(log.read_text(), r"(?s)^earlier\n.*</testsuites>\n?$")

    def test_a_trace_to_dev_stdout_has_nothing_after_it(self):
        trace = self.simulate("a")
        self.shell("wiretape import a --chunk-size 8000 -o /dev/stdout > b")
        self.assertEqual(self.dump(self.folder / "b"), self.dump(trace))
        self.shell("wiretape dump --json a | wiretape record --stdin -o /dev/stdout > c")
        self.assertEqual(len(self.dump(self.folder / "c")), len(self.dump(trace)))
        page = self.shell("wiretape report a -o /dev/stdout").stdout
        self.assertTrue(page.rstrip().endswith("</html>"))
        refused = self.shell("wiretape recover a -o /dev/stdout > d")
        self.assertEqual((refused.returncode, (self.folder / "d").read_bytes()), (2, b""))

    def test_two_reports_cannot_share_a_file(self):
        done = self.run_tool("certify", "--testee", "true", "--junit", "x", "--html", "x", code=2)
        self.assertIn("different files", done.stderr)

    def test_an_output_named_like_a_capture_is_refused(self):
        capture = self.file("precious", "x.pcap")
        for command in ["simulate"], ["record", "--stdin"]:
            for name in capture, "new.PCAPNG":
                done = self.run_tool(*command, "-o", name, code=2)
                self.assertIn("writes no packet captures", done.stderr)
        self.assertEqual((capture.read_text(), len(list(self.folder.iterdir()))), ("precious", 1))

    def test_the_printed_command_runs_for_any_file_name(self):
        trace = self.simulate("a", "--bug", "split-brain", records=20000).read_bytes()
        for name in b"-n", b"++", b"it's $x %s\\", b"-a\tb\nc\x1b", b"caf\xe9", b"end\n":
            self.file(trace, os.fsdecode(name))
            text = self.run_tool("check", "--", os.fsdecode(name), code=1).stdout
            command = re.search(r"wiretape dump .*", text)[0]
            done = self.shell(command, "bash" if name.endswith(b"\n") else "sh")
            self.assertEqual(done.returncode, 0, command + done.stderr)


class StreamsTest(ShellCase):
    def test_a_long_window_and_padding_are_no_damage(self):
        expected = self.dump(self.simulate("a"))
        self.shell("zstd --long=30 < a > long; cat a | zstd --long=30 > stream")
        self.shell("{ gzip < a; head -c 9000 /dev/zero; } > padded")
        for name in "long", "stream", "padded":
            self.assertEqual(self.dump(self.folder / name), expected)

    def test_non_blocking_pipes_work(self):
        trace = self.simulate("a")
        (their_input, our_input), (our_output, their_output) = os.pipe(), os.pipe()
        for end in their_input, their_output:
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_NONBLOCK)
        fcntl.fcntl(our_input, fcntl.F_SETPIPE_SZ, 1 << 20)
        with subprocess.Popen(
            [WIRETAPE, "dump", "-"], stdin=their_input, stdout=their_output
        ) as dump:
            os.close(their_input)
            os.close(their_output)
            # It must find its input empty, and then its output full.
            time.sleep(0.3)
            with open(our_input, "wb") as pipe:
                pipe.write(trace.read_bytes())
            time.sleep(0.3)
            with open(our_output) as pipe:
                self.assertEqual(pipe.read(), self.run_tool("dump", trace).stdout)
        self.assertEqual(dump.returncode, 0)


class ChildProcessesTest(ShellCase):
    CERTIFY = "wiretape certify --testee 'wiretape testee --protocol beta'"

    def test_a_process_substitution_survives(self):
        done = self.shell(f"( exec {self.CERTIFY} > >(sleep 1; cat) )")
        self.assertIn("certified", done.stdout.lower())

    def test_it_works_with_standard_input_closed(self):
        done = self.shell(f"{self.CERTIFY} <&-")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_hangup_stays_ignored_under_nohup(self):
        testee = "touch started; sleep 1; wiretape testee --protocol beta"
        done = self.shell(
            f"nohup wiretape certify --testee '{testee}' & "
            "for i in $(seq 600); do [ -e started ] && break; sleep 0.1; done; "
            "kill -HUP $!; wait $!"
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
