"""Recorders, servers and clients on loopback."""

import contextlib
import json
import signal
import socket
import struct
import subprocess
import threading
import time

import pcap
from harness import WIRETAPE, Case, json_lines

PATIENCE = 60
BETA = ("--protocol", "beta", "--protocol-version", "14")


def beta_text(packet_id, text):
    return struct.pack(">BH", packet_id, len(text)) + text.encode("utf-16-be")


def chat(text):
    return beta_text(3, text)


def receive(connection, size):
    data = bytearray()
    while len(data) < size:
        more = connection.recv(size - len(data))
        if not more:
            raise EOFError(f"closed after {len(data)} of {size} bytes")
        data += more
    return bytes(data)


def payloads_of(capture):
    """The source port, target port and payload of each packet of an IPv4 Ethernet capture."""
    seen = set()
    for frame in pcap.frames_of(capture.read_bytes())[1]:
        ip = frame[16 + 14 :]
        body = ip[(ip[0] & 15) * 4 : int.from_bytes(ip[2:4])]
        payload = body[8:] if ip[9] == 17 else body[(body[12] >> 4) * 4 :]
        is_resent = ip[9] == 6 and body[:8] in seen
        if payload and not is_resent:
            seen.add(body[:8])
            yield *struct.unpack(">HH", body[:4]), payload


class Recorder:
    def __init__(self, arguments, folder, **options):
        self.process = subprocess.Popen(
            [WIRETAPE, "record", "--json", *map(str, arguments)],
            cwd=folder,
            **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            | options,
        )
        self.place = None
        if "--stdin" not in arguments and (line := self.process.stdout.readline()):
            self.place = json.loads(line)["listening"]

    @property
    def address(self):
        host, port = self.place.rsplit(":", 1)
        return host, int(port)

    def send(self, lines):
        self.process.stdin.write("".join(json.dumps(line) + "\n" for line in lines).encode())
        self.process.stdin.flush()

    def status(self, name):
        with open(f"/proc/{self.process.pid}/status") as lines:
            return next(int(line.split()[1]) for line in lines if line.startswith(name))

    def stop(self, number=signal.SIGINT):
        """Returns the exit code, and keeps `counts` and `errors`. No signal ends its input."""
        if number is not None:
            self.process.send_signal(number)
            self.process.wait(PATIENCE)
        output, errors = self.process.communicate(timeout=PATIENCE)
        self.counts = (json_lines(output.decode()) or [None])[-1]
        self.errors = (errors or b"").decode()
        return self.process.returncode

    def kill(self):
        with self.process:
            self.process.kill()


class LiveCase(Case):
    def start(self, *arguments, **options):
        recorder = Recorder(arguments, self.folder, **options)
        self.addCleanup(recorder.kill)
        return recorder

    def recorded_server(self, *arguments):
        """A running `replay --listen`, whose `port` is set."""
        words = [WIRETAPE, "replay", "--json", *map(str, arguments), "--listen", "0"]
        server = self.enterContext(subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        server.port = int(json.loads(server.stdout.readline())["listening"].split(":")[1])
        return server

    def proxy(self, server, *arguments, output="live.wtape", **options):
        port = server.getsockname()[1]
        return self.start("--listen", 0, "--upstream", port, "-o", output, *arguments, **options)

    def socket(self, kind=socket.SOCK_STREAM):
        made = self.enterContext(socket.socket(type=kind))
        made.settimeout(PATIENCE)
        made.bind(("127.0.0.1", 0))
        return made

    def listener(self):
        made = self.socket()
        made.listen(256)
        return made

    def connect(self, address, listener):
        """Both ends of a new connection."""
        client = self.socket()
        client.connect(address)
        server = self.enterContext(listener.accept()[0])
        server.settimeout(PATIENCE)
        return client, server

    def beta_pair(self, address, listener):
        client, server = self.connect(address, listener)
        self.pass_on(client, server, beta_text(2, "Alex"))
        return client, server

    def pass_on(self, sender, receiver, data):
        sender.sendall(data)
        self.assertEqual(receive(receiver, len(data)), data)

    def in_background(self, work):
        """Runs `work`, which may end by a closed socket."""

        def run():
            with contextlib.suppress(OSError, EOFError):
                work()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.05)

    def records(self, *traces, code=0):
        traces = traces or ["live.wtape"]
        return json_lines(self.run_tool("dump", "--json", *traces, code=code).stdout)

    def play_datagrams(self, capture, address, server):
        """Sends a capture's datagrams in turn, as a client of `address` and as its server."""
        client, server_port, client_as_seen = self.socket(socket.SOCK_DGRAM), None, None
        for source, target, payload in payloads_of(capture):
            if source == target:  # What a socket sends to itself passes no proxy.
                continue
            server_port = server_port or target
            if target == server_port:
                client.sendto(payload, address)
                arrived, client_as_seen = server.recvfrom(65536)
            else:
                server.sendto(payload, client_as_seen)
                arrived = client.recv(65536)
            self.assertEqual(arrived, payload)
