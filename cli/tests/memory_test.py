"""The peak memory of commands on large or awkward input. It holds only without sanitizers."""

import json
import os
import struct
import subprocess
import zlib

import pcap
from harness import WIRETAPE, Case
from nebula import G, event, send

LIMIT_MB = 256


def java(message, **fields):
    return {"protocol": "java", "version": 769, "message": message, "fields": fields}


class MemoryTest(Case):
    def peak_mb(self, *arguments, codes=(0,)):
        # A child starts with its parent's peak, so a small process must stand in between.
        script = (
            "import resource, subprocess, sys; "
            "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL); "
            "print(code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = ["python3", "-c", script, WIRETAPE, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=200)
        code, kilobytes = map(int, done.stdout.split())
        self.assertIn(code, codes, done.stderr)
        return kilobytes // 1024

    def trace_of(self, lines):
        path = self.folder / f"trace-{len(os.listdir(self.folder))}"
        text = "".join(json.dumps(line) + "\n" for line in lines)
        self.run_tool("import", "-", "-o", path, stdin=text.encode())
        return path

    def test_deep_nbt(self):
        items = 250_000
        nbt = (
            b"\x0a" + b"\x0a\0\0" * 500 + b"\x09\0\0\x01" + struct.pack(">i", items) + bytes(items)
        )
        packet = b"\x5d\x01\x09\x10" + nbt + bytes(501) + b"\xff"
        trace = self.trace_of([{"protocol": "java", "version": 769, "hex": packet.hex()}])
        self.assertLess(self.peak_mb("dump", "--hex", trace), LIMIT_MB)
        self.assertLess(self.peak_mb("redact", trace, "-o", "out"), LIMIT_MB)

    def test_replay_of_many_entities(self):
        trace = self.trace_of(java("spawn_entity", entity_id=i + 1) for i in range(90_000))
        for flags in [], ["--json"]:
            self.assertLess(self.peak_mb("replay", trace, *flags), LIMIT_MB)

    def test_merge_of_many_links(self):
        def lines():
            for i in range(50_000):
                client = f"client:c{i}"
                yield event(client, G, "open")
                yield send(G, client, "Welcome", client_id=i + 1)
                yield event(client, G, "close")

        trace = self.trace_of(lines())
        self.assertLess(self.peak_mb("merge", trace, trace, "-o", "out"), LIMIT_MB)

    def test_check_keeps_little_of_entities_that_have_ended(self):
        def lines(count):
            for i in range(count):
                for sender, receiver in ("worker:1", G), (G, "client:c"):
                    for message in "EntitySpawn", "EntityDespawn":
                        yield send(
                            sender, receiver, message, net_id=str((1 << 48) + i + 1), epoch=1
                        )

        few, many = (self.peak_mb("check", self.trace_of(lines(n))) for n in (12_000, 120_000))
        self.assertLess(many - few, 24)

    def test_batches_that_wait_behind_a_hole_and_expand_a_thousandfold(self):
        client, server = ("10.0.0.2", 50000), ("10.0.0.1", 19132)

        def datagram(source, target, body, index):
            number = index.to_bytes(3, "little")
            header = b"\x84" + number + b"\x60" + struct.pack(">H", 8 * len(body)) + 2 * number
            return pcap.udp(source, target, header + b"\0" + body)

        packer = zlib.compressobj(9, wbits=-15)
        batch = b"\xfe\0" + packer.compress(b"\x01\x7f" * (1 << 20)) + packer.flush()
        packets = [
            datagram(client, server, b"\x09" + bytes(17), 0),
            datagram(client, server, b"\xfe\x06\xc1\x01\0\0\2\xad", 1),
            datagram(server, client, b"\xfe\x0c\x8f\x01" + bytes(10), 0),
            *(datagram(client, server, batch, index) for index in (*range(3, 12), 2)),
        ]
        capture = self.file(pcap.capture_of(packets))
        self.assertLess(self.peak_mb("import", capture, "-o", "out"), LIMIT_MB)
        totals = json.loads(self.run_tool("import", "--json", capture, "-o", "out").stdout)
        self.assertEqual(totals["messages"], 10 * (1 << 20) + 2)
