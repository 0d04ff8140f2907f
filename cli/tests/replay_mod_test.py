"""ReplayMod's recordings are inputs like any other."""

import io
import json
import struct
import zipfile

from harness import Case, external, json_lines
from minecraft_lines import speaker

LOGIN_SUCCESS = bytes.fromhex("02" + "11" * 16 + "016100")
FINISH_CONFIGURATION = bytes.fromhex("03")
BUNDLE_DELIMITER = bytes.fromhex("00")
PACKETS = [LOGIN_SUCCESS, FINISH_CONFIGURATION, BUNDLE_DELIMITER, BUNDLE_DELIMITER]
METADATA = {"fileFormatVersion": 14, "protocol": 770, "date": 1000}


def tmcpr(packets, start=123):
    return b"".join(struct.pack(">ii", start + i, len(p)) + p for i, p in enumerate(packets))


TMCPR = tmcpr(PACKETS)


def mcpr():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr("recording.tmcpr", TMCPR)
        out.writestr("metaData.json", json.dumps(METADATA))
    return archive.getvalue()


class ReplayModTest(Case):
    def test_one_direction_is_no_loss(self):
        result = self.check(mcpr(), code=0)
        self.assertEqual((result["findings"], result["inputs"][0]["unchecked"]), ([], []))

    def test_a_zip_may_be_piped_and_may_be_imported(self):
        piped = self.run_tool("dump", "--json", "-", stdin=mcpr()).stdout
        self.run_tool("import", self.file(mcpr()), "-o", "out.wtape")
        self.assertEqual(self.dump(self.folder / "out.wtape"), json_lines(piped))

    def test_a_bare_recording_needs_its_version(self):
        lines = self.dump(TMCPR, "--protocol", "java", "--protocol-version", 770)
        self.assertEqual([line["hex"] for line in lines], [packet.hex() for packet in PACKETS])
        self.assertIn("--protocol-version", self.run_tool("dump", self.file(TMCPR), code=2).stderr)

    def test_two_recordings_are_two_connections(self):
        paths = [self.file(tmcpr(PACKETS, start)) for start in (1, 2)]
        self.run_tool("merge", *paths, "--protocol-version", 770, "-o", "both")
        self.assertEqual(len(self.dump(self.folder / "both")), 2 * len(PACKETS))

    def test_the_recording_player_is_spawned_by_the_mod(self):
        java = speaker("java", 769)
        sent = [
            java("login", entity_id=7),
            java("spawn_entity", entity_id=7, type=147, object_uuid="11" * 16),
        ]
        recording = tmcpr(bytes.fromhex(line["hex"]) for line in self.dump(sent))
        self.assertEqual(self.findings(recording, "--protocol-version", 769), [])
        self.assertIn(("entity/id-in-use", [0, 1]), self.findings(sent))

    def test_a_recording_of_the_vanilla_server_passes(self):
        result = self.check(external("java/vanilla-770.mcpr"), code=0)
        self.assertEqual((result["coverage"]["ok"], result["findings"]), (1359, []))
