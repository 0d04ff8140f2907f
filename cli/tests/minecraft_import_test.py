"""Minecraft captures: to their final state, and when something is missing."""

import json
import zlib
from collections import defaultdict

from harness import CORPORA, Case, events, messages
from pcap import capture_of, frames_of, tcp

BEDROCK, JAVA = CORPORA / "bedrock/captures", CORPORA / "java/captures"
ENCRYPTED = [
    (BEDROCK / "2193-deflate-encrypted.pcap", ".json", "key"),
    (JAVA / "scripted-1.20.1-encrypted.pcap", ".info.json", "sharedSecret"),
]
CLIENT, SERVER = ("10.0.0.2", 40000), ("10.0.0.1", 50000)


def sibling(capture, ending):
    return capture.with_name(capture.name.rsplit(".", 1)[0] + ending)


def key_flags(key):
    return ["--key", key] if key else []


def streams(records):
    found = defaultdict(list)
    for m in messages(records):
        client = m["from"] if m["from"].startswith("client") else m["to"]
        found[int(client.rsplit(":", 1)[1]), "c2s" if client == m["from"] else "s2c"].append(m)
    return found


def conversation(*turns):
    """A TCP connection of (sender, bytes) turns. A number in place of bytes is a lost segment."""
    sent = {CLIENT: 1, SERVER: 1}
    packets = [tcp(CLIENT, SERVER, 0, flags=2), tcp(SERVER, CLIENT, 0, flags=0x12)]
    for sender, payload in turns:
        if isinstance(payload, bytes):
            packets.append(
                tcp(sender, SERVER if sender == CLIENT else CLIENT, sent[sender], payload)
            )
        sent[sender] += len(payload) if isinstance(payload, bytes) else payload
    return capture_of(packets)


def frame(packet):
    return bytes([len(packet)]) + packet


def java_login(version=b"\x2f", host=b"h"):
    return [
        (CLIENT, frame(b"\x00" + version + frame(host) + b"\x63\xdd\x02")),
        (SERVER, frame(b"\x03\x00") + frame(b"\x00\x02" + frame(b"u") + frame(b"n"))),
    ]


BETA_LOGIN = [(CLIENT, b"\x02\x00\x01\x00a"), (CLIENT, b"\x01\x00\x00\x00\x0e" + bytes(11))]


class MinecraftImportTest(Case):
    def test_bedrock_captures(self):
        for capture in BEDROCK.glob("*.pcap"):
            with self.subTest(capture.name):
                info = json.loads(sibling(capture, ".json").read_text())
                flags = key_flags(info["key"])
                self.check(capture, "--deny", "warnings", *flags, code=0)
                (state,) = self.replay(capture, *flags)["nodes"].values()
                self.assertEqual(
                    [e["id"] for e in state["entities"]], info["final_state"]["live_runtime_ids"]
                )
                self.assertCountEqual(
                    [{k: link[k] for k in ("vehicle_id", "rider_id")} for link in state["links"]],
                    info["final_state"]["links"],
                )

    def test_java_captures(self):
        for capture in JAVA.glob("*.pcap*"):
            with self.subTest(capture.name):
                info = json.loads(sibling(capture, ".info.json").read_text())
                flags, snapshot = key_flags(info.get("sharedSecret")), info["snapshot"]
                self.check(capture, *flags, code=0)
                to_client = streams(self.dump(capture, *flags))[snapshot["conn"], "s2c"]
                last = to_client[snapshot["afterS2cPackets"] - 1]
                state = self.replay(capture, "--until", last["record"], *flags)["nodes"][last["to"]]
                held = {int(e["id"]): e for e in state["entities"] if e["id"] != state["player"]}
                expected = {e["entityId"]: e for e in snapshot["entities"]}
                if flags:
                    # This recorder kept entities across a change of world, and invented one.
                    wrong = {0, *range(104, 110)}
                    expected = {i: e for i, e in expected.items() if i not in wrong}
                    for entity in expected.values():
                        if entity["vehicle"] in wrong:
                            entity["vehicle"] = None
                self.assertEqual(held.keys(), expected.keys())
                for entity_id, entity in expected.items():
                    self.assertEqual(
                        held[entity_id]["vehicle"], entity["vehicle"] and str(entity["vehicle"])
                    )
                    for axis, value in zip("xyz", held[entity_id]["position"], strict=True):
                        self.assertAlmostEqual(entity[axis], value, delta=1 / 8192)

    def test_beta_capture(self):
        self.check(CORPORA / "beta/captures/betrock-lo.pcap", code=0)

    def test_a_key_opens_a_trace_later_and_a_wrong_one_says_so(self):
        keys = [
            json.loads(sibling(capture, ending).read_text())[name]
            for capture, ending, name in ENCRYPTED
        ]
        key_file = self.file("# decoys first\r\n" + "\r\n".join(["11" * 16, "22" * 32, *keys]))
        for (capture, _, _), key in zip(ENCRYPTED, keys, strict=True):
            self.assertIn(
                "--key",
                self.run_tool("import", capture, "-o", "t", "--keep-secrets", code=3).stderr,
            )
            self.assertEqual(
                self.dump(self.folder / "t", "--key-file", key_file),
                self.dump(capture, "--key", key),
            )
            self.assertIn(
                "no key fits", self.run_tool("check", "t", "--key", key[::-1], code=3).stderr
            )

    def test_credentials_are_blanked(self):
        self.run_tool("import", BEDROCK / "2193-snappy-plain-lossy.pcap", "-o", "t")
        (login,) = self.dump(self.folder / "t", "--message", "Login")
        self.assertEqual(login["fields"]["protocol_version"], 2193)
        tokens = login["fields"]["tokens"]
        self.assertEqual((set(tokens["identity"]), set(tokens["client"])), ({"*"}, {"*"}))
        self.run_tool("import", self.file(conversation(*java_login(host=b"h\x00token"))), "-o", "t")
        self.assertIn(b"h\x00*****".hex(), messages(self.dump(self.folder / "t"))[0]["hex"])

    def test_a_lost_datagram_is_a_gap_and_no_fault(self):
        header, frames = frames_of((BEDROCK / "685-stored-encrypted.pcap").read_bytes())
        key = json.loads((BEDROCK / "685-stored-encrypted.json").read_text())["key"]
        lost = max(range(len(frames) // 2, len(frames)), key=lambda i: len(frames[i]))
        done = self.run_tool(
            "check",
            self.file(header + b"".join(frames[:lost] + frames[lost + 1 :])),
            "--key",
            key,
            code=3,
        )
        self.assertIn("supply a capture without gaps", done.stderr)

    def test_a_lost_segment_keeps_the_rest_raw(self):
        for start in (java_login(), BETA_LOGIN):
            capture = self.file(conversation(*start, (SERVER, 10), (SERVER, b"\x99rest")))
            self.assertEqual(events(self.dump(capture, code=3)), ["open", "gap", "raw"])
            self.assertIn("supply a capture", self.run_tool("check", capture, code=3).stderr)

    def test_a_capture_begun_in_mid_connection_says_what_to_supply(self):
        for protocol, version, packet in (
            ("java", 47, frame(b"\x00\x14\x07")),
            ("beta", 14, b"\x1e\x00\x00\x00\x07"),
        ):
            capture = self.file(capture_of([tcp(SERVER, CLIENT, 5, packet)]))
            self.assertIn("--protocol-version", self.run_tool("check", capture, code=3).stderr)
            flags = [
                "--protocol",
                protocol,
                "--protocol-version",
                version,
                "--server-port",
                SERVER[1],
            ]
            self.assertEqual(self.dump(capture, *flags)[1]["fields"], {"entity_id": 7})

    def test_an_unknown_version_is_recorded_whole_and_left_unchecked(self):
        capture = self.file(
            conversation(*java_login(version=b"\x6f"), (SERVER, frame(b"\x00\x14\x07")))
        )
        self.assertEqual(self.check(capture, code=3)["coverage"]["opaque"], 4)

    def test_broken_framing_is_an_error_that_says_where(self):
        wrong_size = conversation(
            *java_login(), (SERVER, frame(b"\x05" + zlib.compress(b"\x14\x07")))
        )
        unknown_id = conversation(*BETA_LOGIN, (SERVER, b"\x00\x00\x99rest"))
        for capture, where in (
            (wrong_size, "byte 10 of the stream"),
            (unknown_id, "byte 2 of the stream"),
        ):
            (finding,) = self.check(capture, code=1)["findings"]
            self.assertEqual(finding["rule"], "wire/bad-framing")
            self.assertIn(where, finding["message"])
        self.assertEqual(self.dump(unknown_id, code=3)[-1]["data"], b"\x99rest".hex())
