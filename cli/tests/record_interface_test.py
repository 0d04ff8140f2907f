"""`record --interface`, on loopback and on the test's own ports."""

import signal
import socket

from harness import CORPORA, events, json_lines, messages
from live import LiveCase, chat


class InterfaceTest(LiveCase):
    def capture(self, server, *flags):
        port = server.getsockname()[1]
        recorder = self.start(
            "--interface", "lo", "--filter", f"port {port}", "-o", "live.wtape", *flags
        )
        if recorder.place is None and recorder.stop(None) and "CAP_NET_RAW" in recorder.errors:
            self.skipTest("capturing needs root, or CAP_NET_RAW")
        return recorder

    def test_a_link_between_workers(self):
        server = self.socket(socket.SOCK_DGRAM)
        recorder = self.capture(server, "--keep-secrets")
        capture = CORPORA / "nebula/captures/litenetlib-clean.pcap"
        self.play_datagrams(capture, server.getsockname(), server)
        self.assertEqual(recorder.stop(), 0, recorder.errors)
        expected = json_lines(capture.with_suffix(".expected.jsonl").read_text())
        recorded = messages(self.records())
        self.assertCountEqual([r["hex"] for r in recorded], [e["hex"] for e in expected])
        self.assertEqual({r["from"] for r in recorded}, {"worker:1", "worker:2"})

    def test_a_stream_can_be_read_while_it_is_captured(self):
        listener = self.listener()
        self.capture(listener)
        self.pass_on(*self.beta_pair(listener.getsockname(), listener), chat("hi"))
        self.wait_until(lambda: len(messages(self.records(code=3))) == 2)

    def test_a_stop_keeps_what_the_kernel_still_holds(self):
        listener = self.listener()
        recorder = self.capture(listener)
        recorder.process.send_signal(signal.SIGSTOP)
        client, server = self.beta_pair(listener.getsockname(), listener)
        for _ in range(5000):
            self.pass_on(client, server, chat("hi") * 10)
        recorder.process.send_signal(signal.SIGTERM)
        self.assertEqual(recorder.stop(signal.SIGCONT), 0, recorder.errors)
        self.assertEqual(recorder.counts["messages"], 50_001)

    def test_kernel_drops_become_gaps(self):
        server = self.socket(socket.SOCK_DGRAM)
        recorder = self.capture(server)
        recorder.process.send_signal(signal.SIGSTOP)
        sender = self.socket(socket.SOCK_DGRAM)
        for _ in range(1500):
            sender.sendto(bytes(60_000), server.getsockname())
        recorder.process.send_signal(signal.SIGCONT)
        self.assertEqual(recorder.stop(), 3)
        self.assertGreater(recorder.counts["dropped"], 0)
        recorded = self.records(code=3)
        self.assertEqual(set(events(recorded)), {"gap"})
        self.assertRegex(recorded[0]["detail"], r"the kernel dropped \d+ packets")

    def test_a_wrong_filter_is_named(self):
        self.capture(self.listener())
        done = self.run_tool("record", "--interface", "lo", "--filter", "prot 1", "-o", "x", code=2)
        self.assertIn('the filter "prot 1"', done.stderr)
