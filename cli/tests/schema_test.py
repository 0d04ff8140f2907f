"""Every command, on a protocol that a user's schema defines."""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pcap
from harness import WIRETAPE, json_lines, messages
from live import LiveCase, receive

OUTPOST = Path("examples/outpost").resolve()
V1, V2, DRAFT = (OUTPOST / f"{name}.wire" for name in ("v1", "v2", "v2-draft"))
TESTEE = f"{sys.executable} -B {OUTPOST / 'outpost_testee.py'}"

SHIPS = """
protocol ships
message launch id 1 from server @spawn { ship: text(u8) @entity, epoch: u64 @epoch, crew: u8 }
message sail id 2 from server { ship: text(u8) @entity, epoch: u64 @epoch, at: u32 @incidental }
"""

SECRETS = """
protocol secrets
versions 1..2
compatible 1..2
header { magic: const "SK", type: u8 @id }
message login id 1 from client { token: text(u8) @secret }
message resume id 2 { body: sized(u8, { token since 2: text(u8) @secret, more: rest @reserved }) }
"""

GAME = """
extends nebula
byte_order little
prefab Tank id 3 { health: u16, turret: f32 }
method Fire { power: u8 }
"""


def session(*flags):
    command = [sys.executable, "-B", OUTPOST / "outpost_game.py", *flags]
    return json_lines(subprocess.check_output(command, text=True))


def framed(line):
    payload = bytes.fromhex(line["hex"])
    return struct.pack("<H", len(payload)) + payload


def voyage(ship, epochs, crew=4, at=0):
    ends = {"from": "server:s", "to": "client:c"}
    first, *others = map(str, epochs)
    lines = [ends | {"message": "launch", "fields": {"ship": ship, "epoch": first, "crew": crew}}]
    for epoch in others:
        lines.append(ends | {"message": "sail", "fields": {"ship": ship, "epoch": epoch, "at": at}})
    return lines


class SchemaTest(LiveCase):
    def trace_of(self, lines, schema, name="t.wtape"):
        self.run_tool("import", "--schema", schema, self.file(lines), "-o", name)
        return self.folder / name

    def test_a_capture_needs_only_the_schema(self):
        client, zone = ("10.0.0.2", 50000), ("10.0.0.1", 7777)
        lines = [
            line for line in session() if {line["from"], line["to"]} == {"client:ada", "zone:west"}
        ]
        packets = [pcap.tcp(client, zone, 0, flags=0x02), pcap.tcp(zone, client, 0, flags=0x12)]
        numbers = {client: 1, zone: 1}
        for line in lines:
            source, target = (client, zone) if line["from"] == "client:ada" else (zone, client)
            packets.append(pcap.tcp(source, target, numbers[source], framed(line)))
            numbers[source] += len(framed(line))
        found = messages(self.dump(pcap.capture_of(packets), "--schema", V2))
        keys = "from", "to", "hex"
        self.assertEqual([{key: line[key] for key in keys} for line in found], lines)
        self.assertEqual({line["version"] for line in found}, {1})

    def test_the_proxy_records_it_on_any_port_and_blanks_its_secrets(self):
        listener = self.listener()
        port = listener.getsockname()[1]
        recorder = self.start("--schema", V1, "--listen", 0, "--upstream", port, "-o", "live.wtape")
        client = self.socket()
        client.connect(recorder.address)
        hello = framed(session()[2])
        client.sendall(hello)
        with listener.accept()[0] as server:
            self.assertEqual(receive(server, len(hello)), hello)
        self.assertEqual(recorder.stop(), 0, recorder.errors)
        [recorded] = messages(self.records())
        self.assertEqual(recorded["from"], "client:ada")
        self.assertEqual(recorded["fields"], {"version": 1, "name": "ada", "token": "000000"})

    def test_a_trace_carries_its_schema_through_every_command(self):
        trace = self.trace_of(session("--bug"), V1)
        broken = [("epoch/split-brain", [6, 9])]
        self.assertEqual(self.findings(trace), broken)
        summary = json.loads(self.run_tool("info", "--json", trace).stdout)
        self.assertEqual(summary["schemas"], [{"name": "v1.wire", "text": V1.read_text()}])
        self.assertEqual(len(self.dump(trace, "--message", "move", "--entity", 7)), 2)
        self.run_tool("report", trace, "-o", "page.html")
        self.assertIn("handover", (self.folder / "page.html").read_text())
        for command in (
            ["slice", "--entity", 7],
            ["redact"],
            ["merge"],
            ["recover"],
            ["minimize", "--rule", "epoch/split-brain"],
        ):
            with self.subTest(command):
                self.run_tool(*command, trace, "-o", f"{command[0]}.wtape")
                rules = [rule for rule, _ in self.findings(self.folder / f"{command[0]}.wtape")]
                self.assertEqual(rules, ["epoch/split-brain"])
        redacted = json.dumps(self.dump(self.folder / "redact.wtape"))
        for word in "west", "ada", "go east":
            self.assertNotIn(word, redacted)
            self.assertNotIn(word.encode().hex(), redacted)

    def test_a_given_schema_takes_the_place_of_the_carried_one(self):
        trace = self.trace_of(session(), V1)
        renamed = self.file(V1.read_text().replace("message move", "message step"), "new.wire")
        self.assertEqual(self.dump(trace, "--schema", renamed)[-1]["message"], "step")

    def test_an_id_may_be_text_and_an_epoch_have_64_bits(self):
        schema = self.file(SHIPS, "ships.wire")
        lines = voyage("Argo", [2**63 + 1, 2**63]) + voyage("Beagle", [1, 2])
        trace = self.trace_of(lines, schema)
        [finding] = self.check(trace, code=1)["findings"]
        self.assertEqual((finding["rule"], finding["entity"]), ("epoch/backwards", "Argo"))
        self.check(trace, "--expect", self.file("epoch/backwards Argo\n"), code=0)
        self.assertEqual(
            [line["record"] for line in self.dump(trace, "--entity", "Beagle")], [2, 3]
        )
        story = self.replay(trace, "--entity", "Argo")["story"]
        self.assertEqual(
            [(step["epoch"], step["effect"]) for step in story],
            [(str(2**63 + 1), "applied"), (str(2**63), "dropped")],
        )
        done = self.run_tool("redact", "--json", trace, "-o", "r.wtape")
        self.assertTrue(json.loads(done.stdout)["same_findings"])

    def test_diff_pairs_entities_and_leaves_out_what_is_incidental(self):
        schema = self.file(SHIPS, "ships.wire")
        first = self.trace_of(voyage("Argo", [1, 1], at=5), schema, "a.wtape")
        alike = self.trace_of(voyage("Beagle", [1, 1], at=9), schema, "b.wtape")
        other = self.trace_of(voyage("Argo", [1, 1], crew=5), schema, "c.wtape")
        for flags in [], ["--final"]:
            self.run_tool("diff", first, alike, *flags)
            self.assertIn("crew", self.run_tool("diff", first, other, *flags, code=1).stdout)

    def test_a_secret_goes_wherever_its_sender_may_have_put_it(self):
        schema = self.file(SECRETS, "secrets.wire")
        token = b"\x07hunter2".hex()
        client = {"from": "client:c", "to": "server:s", "version": 1}
        for case, line in {
            "plain": client | {"hex": "534b01" + token},
            "in what an older version reserves": client | {"hex": "534b0208" + token},
            "in an unknown version": client | {"hex": "534b01" + token, "version": 9},
            "in the wrong direction": client | {"hex": "534b01" + token, "from": "server:t"},
            "behind a wrong header": client | {"hex": "535801" + token},
            "in a message that is cut short": client | {"hex": "534b0109" + token[2:]},
        }.items():
            with self.subTest(case):
                self.run_tool(
                    "import", "--schema", schema, self.file([line]), "-o", "t.wtape", code=None
                )
                [stored] = self.dump(self.folder / "t.wtape", code=None)
                self.assertNotIn(b"hunter".hex(), stored["hex"])
                self.assertEqual(len(stored["hex"]), len(line["hex"]))

    def test_redact_takes_the_names_of_every_role(self):
        schema = self.file("protocol p\nroles player server\nmessage m id 1 {}\n", "p.wire")
        trace = self.trace_of([{"from": "player:alice", "to": "server:1", "hex": "01"}], schema)
        self.run_tool("redact", trace, "-o", "r.wtape")
        [line] = self.dump(self.folder / "r.wtape")
        self.assertNotIn("alice", line["from"])
        self.assertEqual(line["to"], "server:1")

    def test_dump_names_an_entity_whose_id_is_a_uuid(self):
        schema = self.file("protocol p\nmessage m id 1 { id: uuid @entity }\n", "p.wire")
        done = self.run_tool("dump", "--schema", schema, self.file([{"hex": "01" + "ab" * 16}]))
        self.assertIn(f"id={'ab' * 16}", done.stdout)

    def test_a_schema_as_people_save_it_gives_the_same_trace(self):
        text = V1.read_text()
        clean = self.trace_of(session(), V1).read_bytes()
        for name, content in {
            "windows": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
            "utf-16": text.encode("utf-16"),
        }.items():
            with self.subTest(name):
                trace = self.trace_of(session(), self.file(content, "v1.wire"), f"{name}.wtape")
                self.assertEqual(trace.read_bytes(), clean)

    def test_a_mistake_names_its_place_and_the_near_miss(self):
        schema = self.file(V1.read_text().replace("id: u32 @entity", "id: u32 @entiy"), "a.wire")
        done = self.run_tool("messages", "--schema", schema, code=2)
        self.assertIn('a.wire:18:12: there is no mark "entiy"; did you mean "entity"?', done.stderr)

    def test_no_output_replaces_a_schema(self):
        schema = self.file(V1.read_text(), "a.wire")
        lines = self.file(session())
        self.run_tool("import", "--schema", schema, lines, "-o", schema, code=2)
        self.run_tool("check", "--schema", schema, lines, "--junit", schema, code=2)
        self.run_tool("compat", schema, V2, "--junit", schema, code=2)
        self.assertEqual(schema.read_text(), V1.read_text())

    def test_certify_fails_each_planted_fault_in_its_own_family(self):
        self.run_tool("certify", "--schema", V2, "--testee", TESTEE)
        for family, file, right, wrong in [
            ("generated", "outpost_codec.py", '"epoch": "<I"', '"epoch": "<i"'),
            ("compat", "outpost_codec.py", "FULL_SHIELD = 100", "FULL_SHIELD = 0"),
            ("refuse", "outpost_codec.py", 'f"{size}s"', 'f"{min(size, len(self.rest))}s"'),
            ("state", "outpost_testee.py", "epoch < self.epochs", "epoch <= self.epochs"),
        ]:
            with self.subTest(family):
                for source in OUTPOST.glob("*.py"):
                    text = source.read_text()
                    self.file(
                        text.replace(right, wrong) if source.name == file else text, source.name
                    )
                testee = f"{sys.executable} -B outpost_testee.py"
                done = self.run_tool(
                    "certify", "--schema", V2, "--testee", testee, "--filter", f"{family}/", code=1
                )
                self.assertIn(f"--schema {V2}", done.stdout)

    def test_a_testee_can_follow_a_recording(self):
        trace = self.trace_of(session(), V2)
        lines = [line for line in self.dump(trace) if line["message"] != "hello"]
        done = self.run_tool("replay", self.trace_of(lines, V2, "plain.wtape"), "--testee", TESTEE)
        self.assertIn("agrees with the reference", done.stdout)

    def test_compat_gives_a_witness(self):
        result = json.loads(self.run_tool("compat", "--json", V1, DRAFT, code=1).stdout)
        self.assertEqual(
            [(p["old_version"], p["new_version"]) for p in result["pairs"]], [(1, 1), (1, 2)]
        )
        rows = {row["message"]: row for row in result["pairs"][1]["messages"]}
        self.assertEqual(rows["spawn"]["old_reads_new"], {"result": "agrees"})
        witness = rows["handover"]["old_reads_new"]["witness"]
        line = {"from": "zone:a", "to": "zone:b", "hex": witness["hex"]}
        for version, reading in (2, "written"), (1, "read"):
            [decoded] = self.dump([line | {"version": version}], "--schema", DRAFT)
            self.assertEqual(decoded["fields"], witness[reading]["fields"])

    def test_the_compat_macro_fails_with_the_break_in_its_xml(self):
        xml = self.folder / "test.xml"
        for new, code, failures in (V2, 0, 0), (DRAFT, 1, 2):
            done = subprocess.run(
                ["tools/run_compat_test.sh", WIRETAPE, "--", V1, new],
                env=os.environ | {"XML_OUTPUT_FILE": str(xml)},
                capture_output=True,
            )
            self.assertEqual(done.returncode, code)
            self.assertEqual(len(ElementTree.parse(xml).findall(".//failure")), failures)

    def test_compat_finds_the_known_breaks_of_nebulas_transfer_and_none_in_its_spawn(self):
        broken = {"AuthorityTransfer": [], "EntitySpawn": [], "GhostSpawn": []}
        for version in range(20, 27):
            done = self.run_tool(
                "compat", "--json", f"nebula:{version - 1}", f"nebula:{version}", code=None
            )
            for row in json.loads(done.stdout)["pairs"][0]["messages"]:
                results = {row[reader]["result"] for reader in ("old_reads_new", "new_reads_old")}
                if row["message"] in broken and results != {"agrees"}:
                    broken[row["message"]].append(version)
        # Four are tails of the embedded spawn. At 24, an older reader takes filler for an extent.
        self.assertEqual(
            broken, {"AuthorityTransfer": [20, 21, 22, 24, 25], "EntitySpawn": [], "GhostSpawn": []}
        )

    def test_compat_says_what_it_cannot_compare(self):
        for sides, cause in [
            (["nebula", "nebula:25"], "give a version of nebula"),
            (["nebula:25", "java:767"], "two protocols"),
            ([f"{V1}:3", V2], "has no version 3; it has: 1"),
            (["missing.wire", V2], "missing.wire"),
        ]:
            self.assertIn(cause, self.run_tool("compat", *sides, code=2).stderr)

    def nebula_lines(self, health):
        ends = {"protocol": "nebula", "version": 25, "from": "worker:1", "to": "gateway:g0"}
        entity = {"net_id": "9", "epoch": 1}
        spawn = entity | {"prefab_id": 3, "vars": struct.pack("<Hf", 100, 0.5).hex()}
        # FNV-1a of "Fire".
        call = entity | {"method_hash": 0xED762F9, "args": "07"}
        change = entity | {"vars": struct.pack("<Hf", health, 0.5).hex()}
        return [
            ends | {"message": message, "fields": fields}
            for message, fields in [
                ("EntitySpawn", spawn),
                ("EntityRpc", call),
                ("EntityVars", change),
            ]
        ]

    def test_a_schema_lays_out_nebulas_variables_and_calls(self):
        schema = self.file(GAME, "game.wire")
        trace = self.trace_of(self.nebula_lines(80), schema)
        self.assertEqual(
            [line["game"] for line in self.dump(trace, "--records", "1..")],
            [
                {"method": "Fire", "args": {"power": 7}},
                {"prefab": "Tank", "vars": {"health": 80, "turret": 0.5}},
            ],
        )
        self.assertIn("health=80", self.run_tool("dump", trace).stdout)
        other = self.trace_of(self.nebula_lines(79), schema, "other.wtape")
        self.assertIn("vars.health", self.run_tool("diff", trace, other, code=1).stdout)
