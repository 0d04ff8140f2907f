"""`record` behind a real load balancer, and under what its clients and its terminal may do."""

import gzip
import shutil
import signal
import socket
import struct
import subprocess
import time
import zlib

from harness import CORPORA, json_lines, messages
from live import LiveCase, payloads_of

HAPROXY = """
defaults
  mode tcp
  timeout connect 60s
  timeout client 60s
  timeout server 60s
listen game
  bind fd@{descriptor}
  server recorder {recorder} {option}
"""


class LoadBalancerTest(LiveCase):
    def haproxy(self, recorder, option):
        """Starts one in front of the recorder, and returns its address."""
        front = self.listener()
        text = HAPROXY.format(descriptor=front.fileno(), recorder=recorder.place, option=option)
        program = shutil.which("haproxy") or "/usr/sbin/haproxy"
        process = subprocess.Popen(
            [program, "-db", "-f", self.file(text)], pass_fds=[front.fileno()]
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return front.getsockname()

    def test_a_whole_session_is_recorded_under_the_clients_own_address(self):
        capture = CORPORA / "java/captures/squid-1.8.8-lo.pcap"
        listed = capture.with_suffix(".packets.jsonl.gz").read_bytes()
        listed = json_lines(gzip.decompress(listed).decode())
        port = listed[0]["conn"]
        for option in "send-proxy-v2", "send-proxy":
            listener = self.listener()
            recorder = self.proxy(listener, "--keep-secrets", output=option)
            client, server = self.connect(self.haproxy(recorder, option), listener)
            # The header is forwarded like any other bytes.
            header = server.recv(1000)
            self.assertTrue(header.startswith((b"PROXY TCP4", b"\r\n\r\n\0\r\nQUIT\n")), header)
            for source, target, payload in payloads_of(capture):
                if port in (source, target):
                    self.pass_on(
                        *((client, server) if source == port else (server, client)), payload
                    )
            self.assertEqual(recorder.stop(), 0, recorder.errors)

            recorded = messages(self.records(option))
            name = "client:{}:{}".format(*client.getsockname())
            for way, key in ("c2s", "from"), ("s2c", "to"):
                expected = [e["hex"] for e in listed if (e["conn"], e["dir"]) == (port, way)]
                self.assertGreater(len(expected), 3)
                self.assertEqual([r["hex"] for r in recorded if r[key] == name], expected)


def frame(body, index):
    """A RakNet datagram with one reliable, ordered message."""
    number = index.to_bytes(3, "little")
    return b"\x84" + number + b"\x60" + struct.pack(">H", 8 * len(body)) + 2 * number + b"\0" + body


class HostileClientTest(LiveCase):
    def test_forwarding_goes_on_after_a_burst_that_expands_a_thousandfold(self):
        server, client = self.socket(socket.SOCK_DGRAM), self.socket(socket.SOCK_DGRAM)
        recorder = self.proxy(server)

        def send(body, index):
            client.sendto(frame(body, index), recorder.address)
            arrived, sender = server.recvfrom(65536)
            self.assertEqual(arrived, frame(body, index))
            return sender

        send(b"\x09" + bytes(17), 0)
        server.sendto(
            frame(b"\xfe\x0c\x8f\x01" + bytes(10), 0), send(b"\xfe\x06\xc1\x01\0\0\2\xad", 1)
        )
        client.recv(100)
        packer = zlib.compressobj(9, wbits=-15)
        batch = b"\xfe\0" + packer.compress(b"\x01\x7f" * 500_000) + packer.flush()
        for index in 3, 4, 5, 2:
            send(batch, index)
        time.sleep(0.5)
        send(b"\0" + bytes(8), 6)
        self.assertIn(recorder.stop(), (0, 3), recorder.errors)
        counts = recorder.counts
        self.assertEqual(counts["messages"] + counts["dropped"], 2_000_002)


class HangUpTest(LiveCase):
    LINE = {"protocol": "beta", "version": 14, "hex": "00"}

    def started(self, **options):
        recorder = self.start("--stdin", "-o", "live.wtape", **options)
        recorder.send([self.LINE])
        self.wait_until(lambda: messages(self.records(code=None)))
        return recorder

    def test_it_finishes_the_trace(self):
        recorder = self.started(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
        self.assertEqual(recorder.stop(signal.SIGHUP), 0, recorder.errors)
        self.assertEqual(len(self.records()), 1)

    def test_it_stays_ignored_under_nohup(self):
        recorder = self.started(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        recorder.process.send_signal(signal.SIGHUP)
        time.sleep(0.3)
        recorder.send([self.LINE])
        self.assertEqual(recorder.stop(None), 0, recorder.errors)
        self.assertEqual(len(self.records()), 2)
