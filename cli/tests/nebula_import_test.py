"""Nebula links in packet captures."""

import gzip
import struct
import subprocess

from harness import CORPORA, Case, events, external, json_lines, messages
from pcap import capture_of, frames_of, udp

CAPTURES = CORPORA / "nebula/captures"
CLEAN = CAPTURES / "litenetlib-clean.pcap"
A, B = ("10.0.0.2", 50000), ("10.0.0.1", 9999)


def connect(time=1000, number=0, key=b"nebula-v1"):
    request = struct.pack("<BiqiB16xH", 5, 13, time, 0, 16, len(key) + 1) + key
    return [udp(A, B, request), udp(B, A, struct.pack("<BqBBi", 6, time, number, 0, 0))]


def data(sequence, payload, channel=6, number=0):
    return udp(A, B, struct.pack("<BHB", 1 | number << 5, sequence % 32768, channel) + payload)


def hello(role=2, token=b""):
    strings = b"\x03\x00g0" + bytes(5) + struct.pack("<H", len(token) + 1) + token + b"\x01\x00"
    return struct.pack("<BHB", 1, 25, role) + strings + bytes(4) + b"\x01\x00" + bytes(4)


def ping(number):
    return struct.pack("<Bd", 3, number)


def pings(records):
    return [r["fields"]["client_time"] for r in messages(records) if r["message"] == "Ping"]


class NebulaImportTest(Case):
    def test_both_bundled_captures_give_what_their_receivers_got(self):
        for name in ("litenetlib-clean", "litenetlib-lossy"):
            found = messages(self.dump(CAPTURES / f"{name}.pcap"))
            expected = json_lines((CAPTURES / f"{name}.expected.jsonl").read_text())
            for direction, address in (
                ("to_listener", "192.0.2.1:7000"),
                ("to_dialer", "192.0.2.2:50000"),
            ):
                self.assertEqual(
                    [(m["delivery"], m["hex"]) for m in found if m["to_address"] == address],
                    [(m["delivery"], m["hex"]) for m in expected if m["direction"] == direction],
                )
            self.assertEqual(
                {(m["from"], m["version"]) for m in found},
                {("worker:1", 25), ("worker:2", 25)},
            )

    def test_a_capture_survives_the_trip_through_a_trace_and_json(self):
        for name in ("first", "again"):
            self.run_tool("import", CLEAN, "--captured-at", "worker:1", "-o", name)
        self.assertEqual((self.folder / "first").read_bytes(), (self.folder / "again").read_bytes())
        text = self.run_tool("dump", "--json", "first").stdout
        self.run_tool("import", "-", "-o", "from-json", stdin=text.encode())
        self.assertEqual(self.run_tool("dump", "--json", "from-json").stdout, text)

    def test_compressed_and_rotated_captures_give_the_same_records(self):
        whole, capture = self.dump(CLEAN), CLEAN.read_bytes()
        self.assertEqual(self.dump(gzip.compress(capture)), whole)
        self.assertEqual(self.dump(subprocess.check_output(["zstd", "-c"], input=capture)), whole)
        header, frames = frames_of(capture)
        second = self.file(header + b"".join(frames[100:]))
        self.assertEqual(self.dump(header + b"".join(frames[:100]), second), whole)

    def test_a_cut_capture_gives_its_start_and_exits_3(self):
        capture = CLEAN.read_bytes()
        for cut in (capture[:50001], gzip.compress(capture)[:30000]):
            records = self.dump(cut, code=3)
            self.assertIn("damage", events(records))
            self.assertGreater(len(messages(records)), 50)

    def test_sequence_numbers_wrap_through_reordering_and_repeats(self):
        order = [*range(1, 32767), 32769, 32767, 32767, 32768, 32766, 32770]
        records = self.dump(
            capture_of([*connect(), data(0, hello()), *(data(n, ping(n)) for n in order)]),
            "--records",
            "32760..",
        )
        self.assertEqual(pings(records), list(range(32759, 32771)))

    def test_a_late_sequenced_packet_is_dropped_as_its_receiver_would(self):
        packets = [
            *connect(),
            data(0, hello()),
            *(data(n, ping(n), channel=1) for n in (1, 3, 2, 4)),
        ]
        self.assertEqual(pings(self.dump(capture_of(packets))), [1, 3, 4])

    def test_a_reconnect_is_a_new_link_that_ignores_the_old_ones_packets(self):
        first = [*connect(), data(0, hello()), data(1, ping(1))]
        second = [
            *connect(2000, 1),
            data(0, hello(), number=1),
            data(1, ping(9)),
            data(1, ping(2), number=1),
        ]
        records = self.dump(capture_of(first + second))
        self.assertEqual((pings(records), events(records)), ([1, 2], ["open", "close", "open"]))
        self.assertEqual([m["link"] for m in messages(records)], ["0", "0", "1", "1"])

    def test_an_acknowledged_packet_that_the_capture_lacks_is_a_gap(self):
        ack = udp(B, A, struct.pack("<BHB", 2, 0, 6) + b"\x07" + bytes(8))
        later = [data(n, ping(n), channel=1) for n in range(10, 20)]
        records = self.dump(
            capture_of([*connect(), data(0, hello()), data(2, ping(2)), ack, *later]), code=3
        )
        self.assertEqual(events(records), ["open", "gap"])
        self.assertLess(pings(records).index(2), 10)

    def test_a_snap_length_is_reported(self):
        packets = [*connect(), data(0, hello()), data(1, b"\x30" + bytes(300)), data(2, ping(2))]
        records = self.dump(capture_of(packets, snap_length=96), code=3)
        self.assertEqual((events(records), pings(records)), (["open", "cut"], [2]))

    def test_a_start_in_mid_connection_needs_the_version_and_is_no_loss(self):
        header, frames = frames_of(CLEAN.read_bytes())
        late = self.file(header + b"".join(frames[60:]))
        self.assertIn("--protocol-version", self.run_tool("check", late, code=3).stderr)
        records = self.dump(late, "--protocol-version", 25)
        self.assertEqual(events(records)[0], "mid_connection")
        self.assertEqual(
            {(m["status"], m["from"][:7]) for m in messages(records)}, {("ok", "worker:")}
        )

    def test_an_encrypted_client_link_is_reported_as_such(self):
        capture = self.file(
            capture_of([*connect(), data(0, b"\xe0\x01" + bytes(64)), data(1, b"\xe3" + bytes(30))])
        )
        self.assertIn("encrypted", self.run_tool("check", capture, code=3).stderr)
        self.assertEqual(self.dump(capture, code=3)[-1]["from"], "client:10.0.0.2:50000")

    def test_tokens_are_blanked_unless_kept(self):
        capture = self.file(capture_of([*connect(), data(0, hello(1, b"s3cret"))]))
        for flags, token in (([], "******"), (["--keep-secrets"], "s3cret")):
            self.run_tool("import", capture, "-o", "t", *flags)
            self.assertEqual(self.dump(self.folder / "t")[-1]["fields"]["token"], token)

    def test_a_capture_with_nothing_usable_says_why(self):
        other_game = capture_of([*connect(key=b"other"), data(0, hello())])
        self.assertIn(
            "skipped 3 UDP datagrams", self.run_tool("info", self.file(other_game), code=3).stderr
        )

    def test_public_captures_of_other_traffic_yield_no_link(self):
        for path in external("pcap").glob("*.pcap*"):
            self.assertIn("found no game traffic", self.run_tool("info", path, code=3).stderr)
        self.assertIn(
            "link type 160",
            self.run_tool("info", external("pcap/unsupported-link-type.pcap"), code=3).stderr,
        )

    def test_upstreams_recordings_pass(self):
        for version in (18, 25):
            lines = []
            for line in json_lines(
                external(f"nebula/upstream-recording-{version}.jsonl").read_text()
            ):
                ends = ["client:c", "gateway:g"][:: 1 if line["dir"] == "c2g" else -1]
                lines.append(
                    {
                        "protocol": "nebula",
                        "version": version,
                        "from": ends[0],
                        "to": ends[1],
                        "hex": line["hex"],
                    }
                )
            result = self.check(lines, "--deny", "warnings", code=0)
            self.assertEqual(result["coverage"]["ok"], len(lines))
