"""The three Minecraft codecs against vectors from other implementations."""

import re

from harness import CORPORA, Case, external, json_lines

GAME_MODES = ["survival", "creative", "adventure", "spectator"]


def snake(name):
    return re.sub(r"(?<=[a-z0-9])([A-Z])", r"_\1", name.replace("UUID", "Uuid")).lower()


def leaves(value):
    if isinstance(value, dict):
        return [
            leaf
            for key, item in value.items()
            if key not in ("type", "element")
            for leaf in leaves(item)
        ]
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return [] if value is None else [value.replace("-", "") if isinstance(value, str) else value]


def plain_nbt(tag):
    """Our NBT in the library's spelling, without its types."""
    kind, value = tag["type"], tag["value"]
    if kind == "compound":
        return {member["name"]: plain_nbt(member) for member in value}
    if kind == "list":
        return [plain_nbt({"type": value["element"], "value": item}) for item in value["items"]]
    return value


def library_nbt(tag):
    kind, value = tag["type"], tag["value"]
    if kind == "compound":
        return {name: library_nbt(member) for name, member in value.items()}
    if kind == "list":
        return [library_nbt({"type": value["type"], "value": item}) for item in value["value"]]
    return value


class MinecraftCodecTest(Case):
    def decode(self, protocol, vectors):
        """Decodes each vector, and requires that its fields encode to the same bytes."""
        lines = [
            {
                "protocol": protocol,
                "version": v["protocol"],
                "hex": v["hex"],
                "from": "client:" if v.get("dir") == "c2s" else "server:",
            }
            for v in vectors
        ]
        decoded = self.dump(lines)
        exact = [line for line in decoded if line["status"] == "ok"]
        from_fields = self.dump([{k: v for k, v in line.items() if k != "hex"} for line in exact])
        self.assertEqual([line["hex"] for line in from_fields], [line["hex"] for line in exact])
        self.assertNotIn("roundtrip/bytes-differ", self.check(lines)["counts"])
        self.assertGreater(len(exact), 0)
        return zip(vectors, decoded, strict=True)

    def expect_bedrock(self, vectors):
        vectors += [{**v, "protocol": 2208} for v in vectors if v["protocol"] == 2193]
        for vector, line in self.decode("bedrock", vectors):
            with self.subTest(vector["name"]):
                expected = {"exact": "ok", "noncanonical": "non_canonical", "reject": "malformed"}
                self.assertEqual(line["status"], expected[vector.get("expect", "exact")])
                if "fields" in vector:
                    line["fields"].pop("rest", None)
                    self.assertEqual(
                        (line["message"], line["fields"]), (vector["message"], vector["fields"])
                    )

    def test_bedrock(self):
        for name in ("packets", "edge", "bench"):
            self.expect_bedrock(json_lines((CORPORA / f"bedrock/vectors/{name}.jsonl").read_text()))

    def test_bedrock_from_real_servers(self):
        self.expect_bedrock(json_lines(external("bedrock/recorded.jsonl").read_text()))

    def expect_same(self, theirs, ours):
        """Compares a value in the library's spelling with one in ours."""
        if isinstance(ours, dict) and "steps" in ours and "scale" in ours:
            for axis, value in zip("xyz", ours["value"], strict=True):
                self.assertAlmostEqual(theirs[axis], value, 9)
        elif isinstance(theirs, dict) and "_value" in theirs:
            self.assertEqual(theirs["_value"], ours)
        elif isinstance(theirs, dict) and isinstance(ours, list):
            self.assertEqual([theirs[axis] for axis in "xyz"], ours)
        elif isinstance(ours, dict) and ours.keys() == {"type", "name", "value"}:
            self.assertEqual(
                theirs["nbt"] if "nbt" in theirs else library_nbt(theirs), plain_nbt(ours)
            )
        elif isinstance(ours, dict) and ours.keys() == {"id", "inline"}:
            self.expect_same(theirs["data"], ours["inline"])
        elif isinstance(theirs, dict) and "key" in theirs and "type" in theirs:
            self.assertEqual(theirs["key"], ours["index"])
            self.expect_entry(theirs, ours)
        elif isinstance(theirs, dict):
            for key, value in theirs.items():
                self.expect_same(value, ours[snake(key)])
        elif isinstance(theirs, list):
            for their_item, our_item in zip(theirs, ours, strict=True):
                self.expect_same(their_item, our_item)
        elif theirs in GAME_MODES:
            self.assertEqual(GAME_MODES.index(theirs), ours)
        elif isinstance(ours, str) and re.fullmatch("[0-9a-f]{32}", ours):
            self.assertEqual(theirs.replace("-", ""), ours)
        else:
            self.assertEqual(str(theirs) if isinstance(ours, str) else theirs, ours)

    def expect_entry(self, theirs, ours):
        if isinstance(theirs["type"], str):
            self.assertEqual(theirs["type"], ours["type"])
        value = theirs.get("value")
        if ours["type"] == "humanoid_arm":
            value = ["left", "right"].index(value)
        if not re.search(
            "item_stack|particle|wolf_v|painting_v|profile", ours["type"]
        ) or not isinstance(value, dict | list):
            return self.expect_same(value, ours["value"])
        # The library names the parts of these in its own way, so only the numbers are compared.
        held = leaves(ours["value"])
        for number in leaves(value):
            if not isinstance(number, str | bool) and (held or number not in (0, -1)):
                self.assertIn(number + 1 if "variantId" in value else number, held)

    def expect_library(self, protocol, vectors):
        known = [v for v in vectors if v["protocol"] in (14, 47, 763, 769, 775)]
        for vector, line in self.decode(protocol, known):
            with self.subTest(vector["name"]):
                if line["message"] is None:
                    self.assertEqual(line["status"], "opaque")
                    self.assertNotIn(
                        vector["message"],
                        self.run_tool(
                            "messages", "--protocol-version", vector["protocol"]
                        ).stdout.split(),
                    )
                    continue
                self.assertEqual((line["message"], line["status"]), (vector["message"], "ok"))
                self.expect_same(vector["fields"], line["fields"])

    def test_java(self):
        for name in ("library-encoded", "findings"):
            self.expect_library(
                "java", json_lines((CORPORA / f"java/vectors/{name}.jsonl").read_text())
            )

    def test_java_from_real_servers(self):
        for name in ("vanilla-47", "vanilla-763", "public-servers", "findings"):
            self.expect_library("java", json_lines(external(f"java/{name}.jsonl").read_text()))

    def test_beta(self):
        for name in ("mc173", "minecart"):
            self.expect_library(
                "beta", json_lines((CORPORA / f"beta/vectors/{name}.jsonl").read_text())
            )

    def test_an_unknown_item_component_is_opaque_and_an_unknown_type_is_malformed(self):
        lines = [{"hex": "5d01 0000 05 0807 01 05 01 00 42 abcd ff"}, {"hex": "5d01 0063 05 ff"}]
        item, unknown = self.dump(lines, "--protocol", "java", "--protocol-version", 769)
        self.assertEqual((item["status"], item["fields"]["metadata"][0]["value"]), ("opaque", 5))
        self.assertEqual(unknown["status"], "malformed")

    def test_nbt_nests_512_deep_and_no_deeper(self):
        def nested(depth):
            return {"hex": "2701 01 760505 0a00" + "0a00" * (depth - 1) + "00" * depth + "000000"}

        lines = self.run_tool(
            "dump",
            self.file([nested(512), nested(513)]),
            "--protocol",
            "bedrock",
            "--protocol-version",
            2208,
        ).stdout.splitlines()
        self.assertEqual(["malformed" in line for line in lines], [False, True])

    def test_dumps_name_keys_flags_and_poses(self):
        lines = [
            {"protocol": "bedrock", "version": 2208, "hex": "2701 02 0007070c 0701012b01 000000"},
            {"protocol": "java", "version": 769, "hex": "5d01 000042 061505 ff"},
        ]
        shown = self.run_tool("dump", self.file(lines)).stdout
        for label in (
            "flags:sneaking|riding",
            "air_supply",
            "flags:crouching|glowing",
            "pose:crouching",
        ):
            self.assertIn(label, shown)
