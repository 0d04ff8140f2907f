"""What is checked, taken on trust or left alone, in the versions that people run."""

import json

from harness import CORPORA, WIRETAPE, Case
from minecraft_lines import speaker

java = speaker("java", 775)
HEALTH_CUT_SHORT = {"protocol": "java", "version": 775, "hex": "6841a0000014"}
METADATA_WITHOUT_ITS_END = {"protocol": "java", "version": 775, "hex": "630b090341a00000"}
MOVE = {"protocol": "java", "hex": "350d10000000000001"}


class LayoutsTest(Case):
    def test_a_misfit_on_trust_is_a_warning_with_the_fields_read_so_far(self):
        result = self.check([HEALTH_CUT_SHORT, java("bundle_delimiter")], code=0)
        (finding,) = result["findings"]
        self.assertEqual(
            (finding["rule"], finding["severity"]), ("wire/layout-mismatch", "warning")
        )
        self.assertRegex(finding["message"], "update_health .* field food_saturation at byte 6")
        self.assertEqual(self.dump([HEALTH_CUT_SHORT])[0]["fields"], {"health": 20, "food": 20})

    def test_more_misfits_than_fits_make_the_verdict_inconclusive(self):
        unlisted = HEALTH_CUT_SHORT | {"hex": "f403"}
        self.check([java("bundle_delimiter"), HEALTH_CUT_SHORT, unlisted], code=3)

    def test_a_slice_has_the_list_entries_of_its_players_and_little_else(self):
        capture = CORPORA / "java/captures/squid-1.8.8-lo.pcap"
        self.run_tool("slice", capture, "--records", 74, "-o", "part")
        self.assertEqual(
            [line["message"] for line in self.dump(self.folder / "part") if "hex" in line],
            ["login", "player_info", "named_entity_spawn"],
        )

    def test_a_misfit_with_bytes_to_spare_comes_back_from_its_fields_and_tail(self):
        (line,) = self.dump([HEALTH_CUT_SHORT | {"hex": "6841a000001440a00000abcd"}])
        sent = line.pop("hex")
        self.assertEqual((line["tail"], self.dump([line])[0]["hex"]), ("abcd", sent))

    def test_a_missing_terminator_is_named_where_it_should_be(self):
        (finding,) = self.check([METADATA_WITHOUT_ITS_END], code=1)["findings"]
        self.assertIn("at byte 8: the list lacks the 0xff that ends it", finding["message"])

    def test_a_wrong_item_component_is_no_error_unless_its_layout_is_checked(self):
        def item_with(component):
            return [{"protocol": "java", "version": 769, "hex": f"5d01 0807 01050100 {component}"}]

        damage, food = "03", "15"
        self.assertIn(("wire/malformed", [0]), self.findings(item_with(damage)))
        self.assertEqual(self.findings(item_with(food)), [("wire/layout-mismatch", [0])])

    def test_an_enum_value_without_a_name_is_no_finding(self):
        sent = [speaker("bedrock", 898)("ContainerOpen", window_id=77, window_type=-100)]
        self.assertEqual(self.check(sent, code=0)["findings"], [])
        self.assertEqual(self.dump(sent)[0]["fields"]["window_type"], -100)

    def test_a_kick_shows_its_words(self):
        words = {"type": "string", "name": "text", "value": "Server closed\x1b"}
        kicks = [
            java("kick_disconnect", reason={"type": "compound", "value": [words]}),
            speaker("java", 340)("kick_disconnect", reason='{"text":"Server closed\\u001b"}'),
        ]
        shown = self.run_tool("dump", self.file(kicks)).stdout
        self.assertEqual(shown.count('reason="Server closed\\x1b"'), 2)

    def test_a_packet_that_is_not_about_entities_is_found_by_the_one_it_names(self):
        sent = [java("entity_effect", entity_id=5), java("entity_effect", entity_id=6)]
        self.assertEqual([line["record"] for line in self.dump(sent, "--entity", 6)], [1])

    def test_the_state_is_kept_alike_in_every_java_version(self):
        listed = json.loads(self.run_tool("messages", "--json", "--protocol", "java").stdout)
        for version in listed["versions"]["java"]:
            with self.subTest(version):
                say = speaker("java", version)
                block, step = (32, 32) if version == 47 else (1, 4096)
                sent = [
                    say("login", entity_id=1),
                    say("spawn_entity", entity_id=5, x=3 * block),
                    say("spawn_entity", entity_id=6),
                    say("rel_entity_move", entity_id=5, d_x=step // 2),
                    say("entity_destroy", entity_ids=[6]),
                ]
                (state,) = self.replay(sent)["nodes"].values()
                self.assertEqual(
                    [(entity["id"], entity["position"][0]) for entity in state["entities"]],
                    [("1", 0), ("5", 3.5)],
                )
                self.assertEqual(self.findings(sent), [])

    def test_messages_takes_a_protocol_a_version_and_a_name(self):
        flags = ("messages", "--protocol", "java", "--protocol-version", 767)
        shown = self.run_tool(*flags, "update_health").stdout
        self.assertEqual(
            shown,
            "java 767 update_health (id 93, play, from the server, on trust)\n"
            "  health, food, food_saturation\n",
        )
        self.assertIn('"nonesuch"', self.run_tool(*flags, "nonesuch", code=2).stderr)
        self.assertIn("java 404 bed", self.run_tool("messages", "bed").stdout)


class UnknownVersionTest(Case):
    def test_one_client_of_an_unknown_version_makes_the_verdict_inconclusive(self):
        sent = [java("bundle_delimiter"), MOVE | {"version": 9000, "to": "client:other"}]
        self.check(sent, code=3)

    def test_a_ping_of_an_unknown_version_does_not(self):
        ping = {"protocol": "java", "version": 9000, "phase": "status", "to": "client:other"}
        self.check([java("bundle_delimiter"), ping | {"hex": "01" + "00" * 8}], code=0)

    def test_it_is_read_as_another_only_on_request_and_on_trust(self):
        sent = [MOVE | {"version": 9000}, METADATA_WITHOUT_ITS_END | {"version": 9000}]
        self.assertEqual(self.dump(sent)[0]["status"], "opaque")
        line = self.dump(sent, "--read-as", 775)[0]
        self.assertEqual((line["version"], line["message"]), (9000, "rel_entity_move"))
        self.check(sent[:1], "--read-as", 775, code=0)
        result = self.check(sent, "--read-as", 775, code=3)
        self.assertEqual(result["counts"], {"entity/unknown-id": 1, "wire/layout-mismatch": 1})
        self.assertIn("read as version 775", result["inputs"][0]["unchecked"][-1])

    def test_a_trace_keeps_the_true_version(self):
        self.run_tool("import", self.file([MOVE | {"version": 9000}]), "--read-as", 775, "-o", "t")
        (line,) = self.dump(self.folder / "t")
        self.assertEqual((line["version"], line["status"]), (9000, "opaque"))

    def test_a_known_version_keeps_its_own_layouts(self):
        (line,) = self.dump([MOVE | {"version": 775}], "--read-as", 47)
        self.assertEqual(line["message"], "rel_entity_move")

    def test_the_version_to_read_as_must_have_layouts(self):
        done = self.run_tool("dump", self.file([MOVE]), "--read-as", 9000, code=2)
        self.assertIn("not a version with layouts", done.stderr)


class SuiteScopeTest(Case):
    def cases(self, **claim):
        scope = {"protocol": "java", "versions": [769], "operations": ["decode"], **claim}
        greeting = json.dumps({"wiretape": 1, "name": "t", "protocols": [scope]})
        done = self.run_tool("certify", "--list", "--json", "--testee", f"echo '{greeting}'; cat")
        return {case["case"]: case["level"] for case in json.loads(done.stdout)["cases"]}

    def test_leaving_out_the_messages_claims_the_entity_packets(self):
        messages = {name.split("/")[3] for name in self.cases() if name.startswith("generated")}
        self.assertEqual(len(messages), 19)
        self.assertNotIn("keep_alive", messages)

    def test_a_star_claims_everything_and_requires_nothing_more(self):
        before = self.cases()
        added = {
            name: level for name, level in self.cases(messages=["*"]).items() if name not in before
        }
        self.assertIn("generated/java/769/keep_alive/configuration-client-branch-0/decode", added)
        self.assertEqual(set(added.values()), {"recommended"})

    def test_the_built_in_testee_passes_every_case_of_every_message(self):
        for protocol, version in ("java", 775), ("bedrock", 2225):
            scope = f"--protocol {protocol} --protocol-version {version}"
            testee = f"{WIRETAPE} testee --every-message {scope}"
            result = json.loads(self.run_tool("certify", "--json", "--testee", testee).stdout)
            self.assertEqual((result["certified"], result["failures"]), (True, []))
