"""Planted values must not survive: credentials in any trace, and personal ones after `redact`."""

import json
import struct
import subprocess

import nebula as n
from harness import CORPORA, Case, messages
from minecraft_lines import speaker

KEYS = ("--key-file", CORPORA / "keys.txt")
BLOB = b"PLANTED".hex()
UUID = "c0ffee11d00d4bad8badf00dfeedface"


def line(protocol, version, **more):
    return {"protocol": protocol, "version": version, **more}


def packet(protocol, version, message, /, **fields):
    return line(protocol, version, message=message, fields=fields)


def opaque(protocol, version, start, text, **more):
    return line(protocol, version, hex=start + text.encode().hex(), **more)


def java_metadata(version, kind, value):
    entry = {"index": 20, "type": kind, "value": value}
    return packet("java", version, "entity_metadata", entity_id=1, metadata=[entry])


def java_secrets(version):
    def client(phase, message, /, **fields):
        return speaker("java", version, "client:", phase=phase)(message, **fields)

    def server(phase, message, /, **fields):
        return speaker("java", version, phase=phase)(message, **fields)

    yield client("handshaking", "set_protocol", server_host="host\0PLANTED")
    yield client("login", "encryption_begin", shared_secret=BLOB)
    yield client("play", "custom_payload", channel="c", data=BLOB)
    yield server("play", "custom_payload", channel="c", data=BLOB)
    yield server("play", "add_resource_pack", url="https://host/?PLANTED")
    if version < 759:
        yield client("play", "chat", message="/login PLANTED")
        return
    yield client("login", "login_plugin_response", data=BLOB)
    yield client("play", "chat_message", message="PLANTED")
    yield client("play", "chat_command", command="login PLANTED")
    if version == 760:
        yield client("login", "login_start", signature={"signature": BLOB})
        yield server("play", "player_info", data=[{"crypto": {"public_key": BLOB}}])
        return
    yield client("play", "chat_session_update", signature=BLOB)
    session = {"public_key": {"key_bytes": BLOB}}
    yield server("play", "player_info", action=2, data=[{"chat_session": session}])
    if version >= 766:
        yield client("play", "chat_command_signed", command="login PLANTED")
        yield client("login", "cookie_response", value=BLOB)
        for phase in "configuration", "play":
            yield client(phase, "cookie_response", value=BLOB)
            yield server(phase, "store_cookie", value=BLOB)
    if version >= 771:
        typed = {"value": {"type": "string", "value": "PLANTED"}}
        yield client("play", "custom_click_action", nbt=typed)


def bedrock_secrets(version):
    say = speaker("bedrock", version)
    yield say("Login", tokens={"identity": "PLANTED", "client": "PLANTED"})
    yield say("SubClientLogin", tokens={"identity": "PLANTED"})
    yield say("ServerToClientHandshake", token="PLANTED")
    yield say("ResourcePacksInfo", texture_packs=[{"content_key": "PLANTED"}])
    yield say("Text", type="chat", message="PLANTED")
    yield say("CommandRequest", command="/login PLANTED")
    yield say("ModalFormResponse", has_response_data=True, data="PLANTED")
    if version == 685:
        yield say("ResourcePacksInfo", behaviour_packs=[{"content_key": "PLANTED"}])
        yield say("ResourcePacksInfo", resource_pack_links=[{"url": "PLANTED"}])
    else:
        yield say("ResourcePacksInfo", texture_packs=[{"cdn_url": "PLANTED"}])
    if version == 2225:
        yield say("SendPartyDestinationCookie", cookie="PLANTED")
        yield say("PartyDestinationCookieResponse", cookie="PLANTED")


SECRETS = [
    n.hello(n.C, n.G, token="PLANTED-token", session="PLANTED-session"),
    n.hello(n.W1, n.G, token="PLANTED-hmac"),
    n.batch(n.send(n.G, n.C, "Welcome", token="PLANTED-new", session_token="PLANTED-jwt")),
    opaque("nebula", 99, "01630001010000000000000e00", "PLANTED-future"),
    opaque("bedrock", 2208, "01000008a0", "PLANTED-login", to="server:s"),
    opaque("bedrock", 9000, "03", "PLANTED-handshake"),
    *(secret for version in (47, 340, 760, 764, 767, 775) for secret in java_secrets(version)),
    *(secret for version in (685, 898, 2225) for secret in bedrock_secrets(version)),
]

# These do not fit their layouts, and are blanked whole.
GARBLED_SECRETS = [
    opaque("bedrock", 766, "01000002fe", "PLANTED-login", to="server:s"),
    opaque("bedrock", 766, "5e", "PLANTED-second-player", to="server:s"),
    opaque("bedrock", 766, "06", "PLANTED-pack-key"),
    opaque("java", 769, "01", "PLANTED-shared-secret", to="server:s", phase="login"),
    opaque("java", 769, "0081060b6100", "PLANTED-x", to="server:s", phase="handshaking"),
    opaque("java", 769, "0081067f6100", "PLANTED-x", to="server:s", phase="handshaking"),
    opaque("java", 769, "72", "PLANTED-cookie"),
]

NBT_UUID = {
    "type": "int_array",
    "name": "PLANTED",
    "value": struct.unpack(">4i", bytes.fromhex(UUID)),
}
PERSONAL = [
    {**n.hello("client:PLANTED", n.G), "from_address": "203.0.113.77:50000", "link": "PLANTED"},
    n.send("client:203.0.113.77:50001", n.G, "Goodbye") | {"captured_at": "client:PLANTED"},
    n.send(
        n.G, n.W1, "SpawnPlayer", name="PLANTED", identity="PLANTED-id", claims=[["PLANTED"] * 2]
    ),
    n.spawn(n.W1, n.W2, 1, owner_identity="PLANTED-id", vars=BLOB, state=n.chunk(0, data=BLOB)),
    n.transfer(n.W1, n.W2, 2, {"maps": BLOB}, handover_state=BLOB),
    n.batch(
        n.spawn(n.G, n.C, 1, owner_identity="PLANTED-id"),
        n.send(n.G, n.C, "Kicked", reason="PLANTED"),
    ),
    n.hello("gateway:PLANTED.example", n.W1),
    n.transfer(n.W1, n.W2, 2, session_gateway="PLANTED.example#7"),
    opaque("nebula", 25, "120100c9000a", "PLANTED, a batch cut short"),
    n.send(n.C, n.G, "Ping") | {"tail": BLOB},
    opaque("nebula", 25, "0900002000", "PLANTED, cut short"),
    opaque("nebula", 25, "1201000800f0", "PLANTED"),
    n.event(n.C, n.G, "close") | {"detail": "PLANTED left"},
    n.event(n.C, n.G, "raw") | {"data": BLOB},
    packet("bedrock", 766, "AddPlayer", uuid=UUID, name="PLANTED", device_id="PLANTED-phone"),
    packet("bedrock", 766, "SetActorData", data=[{"key": 4, "type": "string", "value": "PLANTED"}]),
    packet("bedrock", 766, "StartGame", seed=int.from_bytes(b"PLANTED!", "little"), rest=BLOB),
    opaque("bedrock", 2208, "58", "PLANTED title"),
    opaque("bedrock", 766, "58", "PLANTED, not a title"),
    packet("bedrock", 898, "Text", type="chat", source_name="PLANTED", xuid="PLANTED"),
    packet("bedrock", 898, "PlayerSkin", uuid=UUID, skin={"skin_data": {"data": BLOB}}),
    packet(
        "bedrock",
        685,
        "PlayerList",
        records={"records_count": 1, "records": [{"username": "PLANTED"}], "verified": [True]},
    ),
    opaque("java", 775, "48", "PLANTED text, which the layout of this id reads as numbers"),
    packet("java", 47, "chat", message='{"text":"PLANTED"}'),
    packet("java", 340, "player_info", data=[{"uuid": UUID, "name": "PLANTED"}]),
    packet(
        "java", 775, "player_info", action=1, data=[{"uuid": UUID, "player": {"name": "PLANTED"}}]
    ),
    packet("java", 775, "player_remove", players=[UUID]),
    packet("java", 775, "respawn", world_state={"hashed_seed": int.from_bytes(b"PLANTED!")}),
    speaker("java", 767, "client:")("edit_book", pages=["PLANTED"]),
    opaque("java", 763, "0007", "PLANTED", to="server:s", phase="login"),
    packet("java", 763, "named_entity_spawn", player_uuid=UUID),
    java_metadata(763, "optional_uuid", UUID),
    java_metadata(763, "component", '{"text":"PLANTED"}'),
    java_metadata(763, "compound_tag", {"type": "compound", "name": "", "value": [NBT_UUID]}),
    java_metadata(769, "component", {"type": "string", "value": "PLANTED"}),
    packet("beta", 14, "chat", text="PLANTED says hi"),
    packet("beta", 14, "login", seed=int.from_bytes(b"PLANTED!")),
    packet("beta", 14, "update_sign", line3="PLANTED was here"),
]
TELLTALES = [b"PLANTED", "PLANTED".encode("utf-16-be"), bytes.fromhex(UUID)[:8], b"203.0.113.77"]


def decompressed(path):
    """Every block of a trace, through the zstd program."""
    data, at, frames = path.read_bytes(), 32, b""
    while at < len(data) - 16:
        (size,) = struct.unpack_from("<I", data, at + 24)
        frames += data[at + 48 : at + 48 + size]
        at += 48 + size
    return subprocess.run(["zstd", "-d"], input=frames, capture_output=True, check=True).stdout


class PrivacyCase(Case):
    def survivors(self, *command, stdin=b""):
        output = self.folder / "out.wtape"
        output.unlink(missing_ok=True)
        done = self.run_tool(*command, "-o", output, stdin=stdin, code=None)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        plain = decompressed(output)
        return [telltale for telltale in TELLTALES if telltale in plain]

    def may_hold_secrets(self):
        done = self.run_tool("info", "--json", "out.wtape", code=None)
        return json.loads(done.stdout)["may_hold_secrets"]


class CredentialsTest(PrivacyCase):
    def test_none_reaches_the_disk_unless_asked_for(self):
        for secret in SECRETS + GARBLED_SECRETS:
            with self.subTest(secret):
                text = json.dumps(secret).encode()
                for command in ("record", "--stdin"), ("import", "-"):
                    self.assertEqual(self.survivors(*command, stdin=text), [])
                    self.assertFalse(self.may_hold_secrets())
                    self.assertNotEqual(self.survivors(*command, "--keep-secrets", stdin=text), [])
                    self.assertTrue(self.may_hold_secrets())

    def test_what_is_blanked_raises_no_finding(self):
        for secret in (s for s in SECRETS + GARBLED_SECRETS if s["protocol"] != "nebula"):
            with self.subTest(secret):
                self.run_tool("import", self.file([secret]), "-o", "out.wtape")
                self.assertEqual(self.findings(self.folder / "out.wtape"), [])

    def test_what_the_first_release_blanked_or_redacted_raises_no_new_finding(self):
        for trace in "blanked.wtape", "redacted.wtape":
            with self.subTest(trace):
                result = self.check(CORPORA / "golden" / trace, code=0)
                self.assertGreater(result["coverage"]["opaque"], 0)
                self.assertEqual(result["findings"], [])

    def test_an_entity_packet_that_the_first_release_redacted_to_its_id_is_a_loss(self):
        spawn = line("java", 767, hex="01", from_address="[2001:db8::0:1]:25565")
        self.assertEqual(
            self.check([packet("java", 767, "keep_alive"), spawn | {"to": "client:b"}], code=3)[
                "findings"
            ],
            [],
        )
        self.assertEqual(self.findings([spawn | {"version": 769}]), [("wire/malformed", [0])])
        self.assertEqual(self.findings([line("java", 767, hex="01")]), [("wire/malformed", [0])])

    def test_an_unknown_java_version_loses_what_can_be_found_and_says_so(self):
        cookie = opaque("java", 9000, "0a", "PLANTED-cookie", phase="configuration")
        answer = opaque("java", 9000, "08", "PLANTED", phase="configuration", to="server:s")
        self.assertEqual(self.survivors("import", self.file([cookie, answer])), [])
        self.assertTrue(self.may_hold_secrets())

    def test_a_key_is_never_stored(self):
        capture = CORPORA / "bedrock/captures/685-stored-encrypted.pcap"
        self.run_tool("import", capture, *KEYS, "--keep-secrets", "-o", "out.wtape")
        key = json.loads(capture.with_suffix(".json").read_text())["key"]
        for spelling in key.encode(), bytes.fromhex(key):
            self.assertNotIn(spelling, decompressed(self.folder / "out.wtape"))


class RedactTest(PrivacyCase):
    def redacted(self, content, *flags):
        self.run_tool("redact", self.file(content), "-o", "out.wtape", *flags, code=None)
        return self.dump(self.folder / "out.wtape", code=None)

    def assert_same_verdict(self, path, *flags):
        done = self.run_tool("redact", "--json", path, *flags, "-o", "out.wtape", code=None)
        self.assertTrue(json.loads(done.stdout)["same_findings"])
        before, after = self.check(path, *flags), self.check(self.folder / "out.wtape")
        for result in before, after:
            result["findings"] = [
                (f["rule"], f["entity"], f["records"]) for f in result["findings"]
            ]
            result["groups"] = [(group["rule"], group["count"]) for group in result["groups"]]
            del result["inputs"]
        self.assertEqual(after, before)

    def test_no_planted_value_survives(self):
        for planted in PERSONAL + SECRETS:
            with self.subTest(planted):
                path = self.file([planted])
                self.assertNotEqual(self.survivors("import", path, "--keep-secrets"), [])
                self.assertEqual(self.survivors("redact", path), [])
                self.assertFalse(self.may_hold_secrets())
                self.assert_same_verdict(path)

    def test_a_garbled_credential_does_not_survive(self):
        self.assertEqual(self.survivors("redact", self.file(GARBLED_SECRETS)), [])

    def test_pseudonyms_are_consistent_and_distinct(self):
        names = ["Alexandra", "Bo", "Alexandra", "Cy", "Bartholom", "Zoë🚀", "Bo"]
        sent = [n.send(n.G, n.W1, "SpawnPlayer", name=name) for name in names]
        sent.append(packet("beta", 14, "spawn_player", username="Alexandra"))
        *players, beta = self.redacted(sent)
        renamed = [player["fields"]["name"] for player in players]
        self.assertEqual([renamed.index(new) for new in renamed], [names.index(n) for n in names])
        self.assertFalse(set(names) & set(renamed))
        self.assertEqual(beta["fields"]["username"], renamed[0])

    def test_claims_stay_within_their_limits(self):
        self.assert_same_verdict(
            self.file([n.send(n.G, n.W1, "SpawnPlayer", claims=[["名" * 64, "🚀" * 128]])])
        )

    def test_opaque_bytes_are_kept_only_on_request(self):
        sent = [
            opaque("bedrock", 2208, "58", "hello"),
            packet("bedrock", 766, "AddPlayer", name="Alexa"),
        ]
        self.assertEqual(self.redacted(sent)[0]["hex"], "58")
        kept = messages(self.redacted(sent, "--keep-opaque"))
        self.assertEqual((kept[0]["hex"], kept[1]["fields"]["name"]), (sent[0]["hex"], "anon1"))

    def test_the_corpora_give_the_same_findings(self):
        patterns = "*/incidents/*.jsonl", "*/scenarios/*.jsonl", "*/captures/*.pcap*"
        paths = [path for pattern in patterns for path in CORPORA.glob(pattern)]
        self.assertGreater(len(paths), 25)
        for path in paths:
            with self.subTest(path):
                self.assert_same_verdict(path, *KEYS)

    def test_simulated_bugs_give_the_same_findings(self):
        text = self.run_tool("simulate", "--help").stdout
        for bug in text.split("misbehave: ")[1].split("\n")[0].split(", "):
            with self.subTest(bug):
                self.run_tool("simulate", "--bug", bug, "--duration", 8, "-o", "bug.wtape")
                self.assert_same_verdict(self.folder / "bug.wtape")
