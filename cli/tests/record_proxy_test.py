"""`record` as a forwarding proxy."""

import gzip
import os
import pty
import random
import signal
import socket
import stat
import struct

from harness import CORPORA, events, json_lines, messages
from live import BETA, LiveCase, beta_text, chat, payloads_of, receive

MAGIC = bytes.fromhex("00ffff00fefefefefdfdfdfd12345678")


def pong(port):
    text = f"MCPE;A server;766;1.21.50;0;10;1;world;Survival;1;{port};{port};0;".encode()
    return b"\x1c" + bytes(16) + MAGIC + len(text).to_bytes(2) + text


class CapturesTest(LiveCase):
    def test_beta(self):
        listener = self.listener()
        recorder = self.proxy(listener)
        pairs = {}
        for source, target, payload in payloads_of(CORPORA / "beta/captures/betrock-lo.pcap"):
            if source not in pairs and target not in pairs:
                pairs[source] = self.connect(recorder.address, listener)
            self.pass_on(*(pairs[source] if source in pairs else pairs[target][::-1]), payload)
        self.assertEqual(recorder.stop(), 0, recorder.errors)

        path = CORPORA / "beta/captures/betrock-lo.packets.jsonl.gz"
        expected = json_lines(gzip.decompress(path.read_bytes()).decode())
        recorded = messages(self.records())
        self.assertEqual(len(recorded), len(expected))
        for link, port in enumerate(pairs):
            for way, role in ("c2s", "client"), ("s2c", "server"):
                self.assertEqual(
                    [r["hex"] for r in recorded if r["link"] == str(link) and role in r["from"]],
                    [e["hex"] for e in expected if (e["conn"], e["dir"]) == (port, way)],
                )

    def test_nebula_with_loss_and_reordering(self):
        server = self.socket(socket.SOCK_DGRAM)
        recorder = self.proxy(server, "--keep-secrets", "--captured-at", "worker:2")
        capture = CORPORA / "nebula/captures/litenetlib-lossy.pcap"
        self.play_datagrams(capture, recorder.address, server)
        self.assertEqual(recorder.stop(signal.SIGTERM), 0, recorder.errors)

        expected = json_lines(capture.with_suffix(".expected.jsonl").read_text())
        recorded = messages(self.records())
        self.assertEqual({r["captured_at"] for r in recorded}, {"worker:2"})
        for way, sender in ("to_listener", "worker:1"), ("to_dialer", "worker:2"):
            for delivery in "reliable", "sequenced":
                self.assertEqual(
                    [
                        r["hex"]
                        for r in recorded
                        if (r["from"], r["delivery"]) == (sender, delivery)
                    ],
                    [
                        e["hex"]
                        for e in expected
                        if (e["direction"], e["delivery"]) == (way, delivery)
                    ],
                )
        self.assertEqual(len(recorded), len(expected))

    def test_ciphertext_opens_later_with_a_key(self):
        server = self.socket(socket.SOCK_DGRAM)
        recorder = self.proxy(server, "--keep-secrets")
        capture = CORPORA / "bedrock/captures/2193-deflate-encrypted.pcap"
        self.play_datagrams(capture, recorder.address, server)
        self.assertEqual(recorder.stop(), 3)
        expected = json_lines(capture.with_suffix(".packets.jsonl").read_text())
        recorded = messages(self.records("live.wtape", "--key-file", CORPORA / "keys.txt"))
        self.assertCountEqual([r["hex"] for r in recorded], [e["hex"] for e in expected])


class TcpTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.server = self.listener()

    def test_a_bare_port_is_on_loopback_and_the_trace_is_private(self):
        recorder = self.proxy(self.server, umask=0)
        self.assertEqual(recorder.address[0], "127.0.0.1")
        self.assertEqual(stat.S_IMODE((self.folder / "live.wtape").stat().st_mode), 0o600)
        self.assertEqual(recorder.stop(), 3)
        self.assertIn("nothing was recorded", recorder.errors)

    def test_either_end_may_half_close_and_still_be_answered(self):
        recorder = self.proxy(self.server, *BETA)
        for step in 1, -1:
            closer, other = self.beta_pair(recorder.address, self.server)[::step]
            closer.shutdown(socket.SHUT_WR)
            self.assertEqual(other.recv(1), b"")
            self.pass_on(other, closer, chat("still here"))
            other.close()
            self.assertEqual(closer.recv(1), b"")
        self.wait_until(lambda: events(self.records(code=None)).count("close") == 2)
        self.assertEqual(recorder.stop(), 0)
        closes = [r["from"].split(":")[0] for r in self.records() if r.get("event") == "close"]
        self.assertEqual(closes, ["client", "server"])

    def test_a_reset_arrives_as_a_reset(self):
        client, server = self.beta_pair(self.proxy(self.server).address, self.server)
        server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        server.close()
        self.assertRaises(ConnectionResetError, client.recv, 1)

    def test_a_reader_that_stalls_holds_back_its_sender_and_no_one_else(self):
        recorder = self.proxy(self.server, *BETA)
        client, server = self.beta_pair(recorder.address, self.server)
        data = b"".join(chat(f"{n:0999}") for n in range(32_000))
        server.settimeout(1)
        sent = 0
        with self.assertRaises(TimeoutError):
            while sent < len(data):
                sent += server.send(data[sent : sent + 65536])
        self.beta_pair(recorder.address, self.server)
        self.assertEqual(receive(client, sent), data[:sent])

    def test_200_connections_lose_and_alter_nothing(self):
        recorder = self.proxy(self.server, *BETA)
        pairs = [self.beta_pair(recorder.address, self.server) for _ in range(200)]
        chance = random.Random(1)
        sent = [[beta_text(2, "Alex")] for _ in pairs]
        for turn in range(10):
            for number, (client, server) in enumerate(pairs):
                packets = [chat(f"{number} {turn} {chance.random()}") for _ in range(25)]
                sent[number] += packets
                data, cut = b"".join(packets), chance.randrange(500)
                self.pass_on(server, client, data[:cut])
                self.pass_on(server, client, data[cut:])
        self.assertEqual(recorder.stop(), 0, recorder.errors)
        recorded = [[] for _ in pairs]
        for record in messages(self.records()):
            recorded[int(record["link"])].append(bytes.fromhex(record["hex"]))
        self.assertEqual(recorded, sent)

    def test_other_traffic_passes_and_is_counted(self):
        recorder = self.proxy(self.server)
        self.pass_on(*self.connect(recorder.address, self.server), b"GET / HTTP/1.0\r\n\r\n")
        self.assertEqual(recorder.stop(), 3)
        self.assertIn("1 client showed no game traffic", recorder.errors)

    def test_a_server_that_is_down_ends_the_client_and_not_the_proxy(self):
        down = self.socket()
        recorder = self.proxy(down, *BETA)
        client = self.socket()
        client.connect(recorder.address)
        self.assertEqual(client.recv(1), b"")
        down.listen()
        self.beta_pair(recorder.address, down)
        self.assertEqual(recorder.stop(), 0)
        self.assertIn("cannot reach the server", recorder.errors)

    def test_a_terminal_gets_a_status_line(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        recorder = self.proxy(self.server, *BETA, stderr=theirs)
        os.close(theirs)
        self.beta_pair(recorder.address, self.server)
        self.assertRegex(os.read(ours, 1000), rb"\d links?, \d+ records/s, .* 0 dropped")

    def test_mistakes_are_named_and_leave_no_file(self):
        taken = self.server.getsockname()[1]
        for flags, words in [
            ((), "give one source"),
            (("--stdin", "--interface", "lo"), "give one source"),
            (("--listen", "0"), "needs both"),
            (("--listen", "::1:5", "--upstream", taken), "is not PORT, HOST:PORT"),
            (("--listen", "70000", "--upstream", taken), "is not PORT, HOST:PORT"),
            (("--listen", taken, "--upstream", taken), "own address"),
            (("--listen", taken, "--upstream", self.socket().getsockname()[1]), "cannot listen"),
            (("--stdin", "--filter", "udp"), "needs --interface"),
            (("--stdin", "--budget", "lots"), "is not a size"),
            (("--stdin", "--budget", "1M", "--rotate-size", "1M"), "at least two files"),
        ]:
            with self.subTest(flags):
                self.assertIn(words, self.run_tool("record", "-o", "x", *flags, code=2).stderr)
                self.assertEqual(os.listdir(self.folder), [])


class UdpTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.server = self.socket(socket.SOCK_DGRAM)

    def ask(self, client, recorder, answer=b"answer"):
        """Returns the address that the server sees, and what the client gets."""
        client.sendto(b"question", recorder.address)
        seen = self.server.recvfrom(100)[1]
        self.server.sendto(answer, seen)
        return seen, client.recv(65536)

    def test_each_client_keeps_its_own_address_and_gets_its_own_answers(self):
        recorder = self.proxy(self.server)
        clients = [self.socket(socket.SOCK_DGRAM) for _ in range(50)]
        answers = [b"", b"x" * 65507] + [bytes([n]) for n in range(48)]
        first = [self.ask(c, recorder, a) for c, a in zip(clients, answers, strict=True)]
        self.assertEqual([answer for _, answer in first], answers)
        self.assertEqual(len({seen for seen, _ in first}), 50)
        self.assertEqual([self.ask(c, recorder)[0] for c in clients], [seen for seen, _ in first])

    def test_an_idle_client_is_forgotten_and_may_come_back(self):
        recorder = self.proxy(self.server, "--idle-timeout", "2")
        client = self.socket(socket.SOCK_DGRAM)
        self.ask(client, recorder)
        descriptors = f"/proc/{recorder.process.pid}/fd"
        with_client = len(os.listdir(descriptors))
        self.wait_until(lambda: len(os.listdir(descriptors)) < with_client)
        self.assertEqual(self.ask(client, recorder)[1], b"answer")

    def test_a_pong_that_names_another_port_passes_with_a_warning(self):
        recorder = self.proxy(self.server)
        client = self.socket(socket.SOCK_DGRAM)
        self.assertEqual(self.ask(client, recorder, pong(1))[1], pong(1))
        recorder.stop()
        self.assertIn("will bypass the proxy", recorder.errors)

    def test_a_pong_is_rewritten_on_request(self):
        recorder = self.proxy(self.server, "--rewrite-pong")
        client = self.socket(socket.SOCK_DGRAM)
        self.assertEqual(self.ask(client, recorder, pong(1))[1], pong(recorder.address[1]))
        for size in range(len(pong(1))):
            self.assertEqual(self.ask(client, recorder, pong(1)[:size])[1], pong(1)[:size])
        recorder.stop()
        self.assertNotIn("bypass", recorder.errors)
