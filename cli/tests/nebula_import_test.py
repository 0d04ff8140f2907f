"""Nebula links in packet captures."""

import gzip
import struct
import subprocess

from harness import CORPORA, Case, events, external, json_lines, messages
from pcap import capture_of, frames_of, udp

CLEAN = CORPORA / "nebula/captures/litenetlib-clean.pcap"
A, B = ("10.0.0.2", 50000), ("10.0.0.1", 9999)


def connect(key=b"nebula-v1"):
    time = 1000
    request = struct.pack("<BiqiB16xH", 5, 13, time, 0, 16, len(key) + 1) + key
    return [udp(A, B, request), udp(B, A, struct.pack("<BqBBi", 6, time, 0, 0, 0))]


def data(sequence, payload):
    return udp(A, B, struct.pack("<BHB", 1, sequence, 6) + payload)


def hello(role=2, token=b""):
    strings = b"\x03\x00g0" + bytes(5) + struct.pack("<H", len(token) + 1) + token + b"\x01\x00"
    return struct.pack("<BHB", 1, 25, role) + strings + bytes(4) + b"\x01\x00" + bytes(4)


class NebulaImportTest(Case):
    def test_a_capture_survives_the_trip_through_a_trace_and_json(self):
        for name in ("first", "again"):
            self.run_tool("import", CLEAN, "--captured-at", "worker:1", "-o", name)
        self.assertEqual((self.folder / "first").read_bytes(), (self.folder / "again").read_bytes())
        text = self.run_tool("dump", "--json", "first").stdout
        self.run_tool("import", "-", "-o", "from-json", stdin=text.encode())
        self.assertEqual(self.run_tool("dump", "--json", "from-json").stdout, text)

    def test_compressed_captures_give_the_same_records(self):
        whole, capture = self.dump(CLEAN), CLEAN.read_bytes()
        self.assertEqual(self.dump(gzip.compress(capture)), whole)
        self.assertEqual(self.dump(subprocess.check_output(["zstd", "-c"], input=capture)), whole)

    def test_a_cut_capture_gives_its_start_and_exits_3(self):
        capture = CLEAN.read_bytes()
        for cut in (capture[:50001], gzip.compress(capture)[:30000]):
            records = self.dump(cut, code=3)
            self.assertIn("damage", events(records))
            self.assertGreater(len(messages(records)), 50)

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
        for version in (18, 25, 28, 30, 33):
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

    def test_upstreams_recordings_pass_as_a_hook_writes_them(self):
        for version in (28, 33):
            text = external(f"nebula/upstream-recording-{version}.jsonl").read_text()
            lines = [
                {
                    "protocol": "nebula",
                    "from" if line["dir"] == "c2g" else "to": 3,
                    "hex": line["hex"],
                }
                for line in json_lines(text)
            ]
            result = self.check(lines, "--deny", "warnings", code=0)
            self.assertEqual(result["coverage"]["ok"], len(lines))
