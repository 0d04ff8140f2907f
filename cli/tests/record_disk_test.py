"""What `record` does about kills, slow and full disks, and rotation; and `recover`."""

import itertools
import json
import os
import random
import resource
import signal
import time

from harness import events, messages
from live import BETA, LiveCase, chat


def lines(count, start=0):
    """Beta packets that do not compress, on one link."""
    texts = (f"{n} {random.Random(n).randbytes(30).hex()}" for n in range(start, start + count))
    return [{"protocol": "beta", "version": 14, "hex": chat(text).hex()} for text in texts]


def contents(records):
    return [record["hex"] for record in messages(records)]


class StandardInputTest(LiveCase):
    def test_a_signal_keeps_what_was_sent_and_closes_cleanly(self):
        for number in signal.SIGINT, signal.SIGTERM:
            recorder = self.start("--stdin", "-o", number.name)
            recorder.send(lines(1))
            self.wait_until(lambda n=number: messages(self.records(n.name, code=None)))
            recorder.send(lines(500, 1))
            self.assertEqual(recorder.stop(number), 0, recorder.errors)
            recorded = self.records(number.name)
            self.assertEqual(contents(recorded), contents(lines(501)))
            self.assertAlmostEqual(int(recorded[0]["time_ns"]) / 1e9, time.time(), delta=600)

    def test_a_bad_line_is_named_and_recorded_as_a_loss_without_its_text(self):
        recorder = self.start("--stdin", "-o", "live.wtape")
        recorder.send([*lines(1), {"protocol": "hunter2"}, *lines(1, 1)])
        self.assertEqual(recorder.stop(None), 3)
        self.assertRegex(recorder.errors, "line 2: .*hunter2")
        recorded = self.records(code=3)
        self.assertEqual((events(recorded), contents(recorded)), (["damage"], contents(lines(2))))
        self.assertNotIn("hunter2", json.dumps(recorded))

    def test_the_recording_goes_on_after_a_line_that_is_too_long(self):
        recorder = self.start("--stdin", "-o", "live.wtape")
        recorder.send([*lines(1), {"hex": "0" * (49 << 20)}, *lines(1, 1), {"protocol": "?"}])
        self.assertEqual(recorder.stop(None), 3)
        self.assertRegex(recorder.errors, "line 2: longer than the limit.*\n.*line 4: ")
        self.assertEqual(contents(self.records(code=3)), contents(lines(2)))

    def test_an_earlier_recording_is_never_replaced(self):
        path = self.file("the incident")
        self.assertIn("exists", self.run_tool("record", "--stdin", "-o", path, code=2).stderr)
        self.assertEqual(path.read_text(), "the incident")


class MishapTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.server = self.listener()

    def test_kill_9_costs_less_than_a_second(self):
        chance = random.Random(9)
        for attempt in range(4):
            trace = f"killed-{attempt}.wtape"
            recorder = self.proxy(self.server, *BETA, output=trace)
            pairs = [self.beta_pair(recorder.address, self.server) for _ in range(8)]
            forwarded, end = [], time.monotonic() + chance.uniform(1.2, 2.2)
            for n in itertools.takewhile(lambda _, end=end: time.monotonic() < end, range(10**6)):
                self.pass_on(*pairs[n % 8], chat(str(n)))
                forwarded.append(time.monotonic())
            killed = time.monotonic()
            recorder.stop(signal.SIGKILL)

            recorded = contents(self.records(trace, code=3))[8:]
            self.assertEqual(recorded, [chat(str(n)).hex() for n in range(len(recorded))])
            self.assertGreaterEqual(len(recorded), sum(at < killed - 1 for at in forwarded))
            self.run_tool("recover", trace, "-o", "whole.wtape", code=3)
            self.assertEqual(contents(self.records("whole.wtape", code=3))[8:], recorded)

    def test_a_full_disk_stops_no_traffic_and_leaves_a_gap(self):
        recorder = self.proxy(self.server, *BETA)
        client, server = self.beta_pair(recorder.address, self.server)
        limit = resource.prlimit(recorder.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(recorder.process.pid, resource.RLIMIT_FSIZE, (5000, limit[1]))
        sent = contents(lines(2000))
        self.pass_on(server, client, bytes.fromhex("".join(sent[:1000])))
        self.assertIn(b"File too large", recorder.process.stderr.readline())
        resource.prlimit(recorder.process.pid, resource.RLIMIT_FSIZE, limit)
        self.pass_on(server, client, bytes.fromhex("".join(sent[1000:])))
        self.assertEqual(recorder.stop(), 3)

        recorded = self.records(code=3)
        self.assertEqual(contents(recorded)[-1000:], sent[1000:])
        self.assertNotIn("damage", events(recorded))
        lost = sum(int(r["detail"].split()[0]) for r in recorded if r.get("event") == "gap")
        self.assertGreater(lost, 0)
        self.assertEqual(lost, recorder.counts["dropped"])
        self.assertEqual(len(recorded) - events(recorded).count("gap") + lost, 2002)

    def test_a_disk_that_hangs_stops_no_traffic_and_leaves_a_gap(self):
        os.mkfifo(self.folder / "disk")
        disk = self.enterContext(
            open(os.open(self.folder / "disk", os.O_RDONLY | os.O_NONBLOCK), "rb")
        )
        recorder = self.proxy(self.server, *BETA, output="disk")
        client, server = self.beta_pair(recorder.address, self.server)
        chance = random.Random(1)
        for _ in range(2000):
            self.pass_on(server, client, b"\x03\x40\x00" + chance.randbytes(0x8000))
        os.set_blocking(disk.fileno(), True)
        reader = self.in_background(lambda: self.file(disk.read(), "live.wtape"))
        self.assertEqual(recorder.stop(), 3)
        reader.join()

        self.assertIn("the disk is too slow", recorder.errors)
        info = json.loads(self.run_tool("info", "--json", "live.wtape", code=3).stdout)
        self.assertGreater(info["events"]["gap"], 0)
        self.assertGreater(recorder.counts["dropped"], 0)
        self.assertLess(info["messages"], 2001)
        self.assertEqual(info["events"]["damage"], 0)


class RotationTest(LiveCase):
    def rotate(self, sent, *flags):
        recorder = self.start("--stdin", "-o", "game.wtape", *flags)
        recorder.send(sent)
        self.assertEqual(recorder.stop(None), 0, recorder.errors)
        return sorted(self.folder.glob("game.*.wtape"))

    def test_the_files_open_alone_and_as_one_in_any_order(self):
        files = self.rotate(lines(1000), "--rotate-size", "8K")
        self.assertGreater(len(files), 4)
        self.assertEqual(files[1].name, "game.000001.wtape")
        self.assertLess(max(file.stat().st_size for file in files), 10_000)
        alone = [line for file in files for line in contents(self.records(file))]
        self.assertEqual(alone, contents(lines(1000)))
        together = self.records(*reversed(files))
        self.assertEqual([r["record"] for r in together], list(range(1000)))
        self.assertEqual(contents(together), alone)
        self.assertEqual([r["record"] for r in self.records(*files, "--records", "700")], [700])
        result = json.loads(self.run_tool("check", "--json", *files).stdout)
        self.assertEqual((len(result["inputs"]), result["coverage"]["ok"]), (1, 1000))

    def test_a_missing_or_repeated_file_is_noticed(self):
        files = self.rotate(lines(1000), "--rotate-size", "8K")
        done = self.run_tool("check", files[0], *files[2:], code=3)
        self.assertIn("part 1 of the recording is missing", done.stderr)
        self.assertIn("same part", self.run_tool("info", *files, files[0], code=2).stderr)

    def test_a_later_file_does_not_blame_entities_that_an_earlier_one_spawned(self):
        java = {"protocol": "java", "version": 763}
        spawn = java | {"message": "spawn_entity", "fields": {"entity_id": 5}}
        move = java | {"message": "entity_head_rotation", "fields": {"entity_id": 5}}
        files = self.rotate([spawn] + [move] * 20_000, "--rotate-size", "4K")
        self.assertNotEqual(self.findings([move]), [])
        self.assertEqual(self.findings([{"event": "gap"}, move]), [])
        self.assertEqual(self.findings(files[-1]), [])
        self.assertEqual(self.findings(self.records(files[-1])), [])

    def test_the_budget_keeps_the_newest_and_spares_an_earlier_recording(self):
        earlier = self.rotate(lines(10), "--rotate-size", "8K")
        files = self.rotate(lines(5000), "--budget", "64K")
        self.assertEqual(files[:1], earlier)
        self.assertTrue(50_000 < sum(file.stat().st_size for file in files[1:]) <= 65_536)
        kept = contents(self.records(*files[1:]))
        self.assertEqual(kept, contents(lines(5000))[-len(kept) :])

    def test_the_budget_holds_when_no_next_file_can_be_made(self):
        folder, moved = self.folder / "here", self.folder / "gone"
        folder.mkdir()
        recorder = self.start("--stdin", "-o", folder / "game.wtape", "--budget", "64K")
        self.wait_until(lambda: os.listdir(folder))
        folder.rename(moved)
        recorder.send([{"protocol": str(n)} for n in range(101)] + lines(5000))
        self.assertIn(recorder.stop(None), (2, 3))
        self.assertIn("traffic is being lost", recorder.errors)
        self.assertLessEqual(sum(file.stat().st_size for file in moved.iterdir()), 65_536)

    def test_by_time(self):
        recorder = self.start("--stdin", "-o", "game.wtape", "--rotate-time", "0.1")
        for n in range(3):
            recorder.send(lines(1, n))
            path = f"game.{n:06}.wtape"
            self.wait_until(lambda path=path: messages(self.records(path, code=None)))
        self.assertEqual((recorder.stop(), recorder.counts["files"]), (0, 3))


class RecoverTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.run_tool("import", self.file(lines(100)), "--chunk-size", 1000, "-o", "whole.wtape")
        self.whole = (self.folder / "whole.wtape").read_bytes()

    def recover(self, damaged, code):
        done = self.run_tool("recover", "--json", self.file(damaged), "-o", "live.wtape", code=code)
        return json.loads(done.stdout)["damage"]

    def test_lost_records_are_listed_and_become_a_gap(self):
        middle = len(self.whole) // 2
        (damage,) = self.recover(self.whole[:middle] + self.whole[middle + 1 :], 3)
        first, last = (int(word) for word in damage.split(";")[-1].split() if word.isdigit())
        recovered = self.records(code=3)
        sent = contents(lines(100))
        self.assertEqual(contents(recovered), sent[:first] + sent[last + 1 :])
        self.assertEqual((events(recovered), recovered[first]["detail"]), (["gap"], damage))

    def test_damage_that_cost_no_record_leaves_no_mark(self):
        for damaged in self.whole[:-3], b"junk" + self.whole[4:], self.whole + b"junk":
            (damage,) = self.recover(damaged, 0)
            self.assertIn("no record is lost", damage)
            self.assertEqual(self.records(), self.records("whole.wtape"))

    def test_an_empty_file_among_others_is_passed_over(self):
        done = self.run_tool("recover", "whole.wtape", self.file(b""), "-o", "live.wtape")
        self.assertIn("is empty", done.stderr)
        self.assertEqual(self.records(), self.records("whole.wtape"))

    def test_only_a_trace_is_taken(self):
        done = self.run_tool("recover", self.file(lines(1)), "-o", "x", code=2)
        self.assertIn("is not a trace", done.stderr)
