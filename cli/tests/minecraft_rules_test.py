"""Every Minecraft rule fires where it should, and nothing is asserted that real servers break."""

import json

from harness import CORPORA, Case
from minecraft_lines import speaker

bedrock, java, old_java = speaker("bedrock", 2208), speaker("java", 769), speaker("java", 47)
beta, beta_client = speaker("beta", 14), speaker("beta", 14, "client:")

START = bedrock("StartGame", unique_id=-1, runtime_id=1)
BETA_LOGIN = beta("login", entity_id=1)


def actor(runtime_id, unique_id=None, **more):
    return bedrock("AddActor", runtime_id=runtime_id, unique_id=unique_id or -runtime_id, **more)


def data(runtime_id, *entries, **more):
    return bedrock(
        "SetActorData",
        runtime_id=runtime_id,
        data=[{"key": k, "type": t} for k, t in entries],
        **more,
    )


def link(vehicle, rider, kind=1):
    return {"vehicle_id": -vehicle, "rider_id": -rider, "type": kind}


def mob(entity_id, **more):
    return java("spawn_entity", entity_id=entity_id, **more)


def metadata(say, entity_id, *entries):
    return say(
        "entity_metadata",
        entity_id=entity_id,
        metadata=[{"index": i, "type": t} for i, t in entries],
    )


def heights(feet, eyes, message="player_position"):
    return beta_client(message, feet_y=feet, eye_y=eyes)


def attach(vehicle):
    return beta("attach_entity", entity_id=1, vehicle_id=vehicle)


def uuid(number):
    return f"{number:032x}"


def after(seconds, line):
    return line | {"time_ns": seconds * 10**9}


# The entity types of 769.
ITEM, PIG, ZOMBIE, PLAYER = 68, 94, 143, 147

LOGIN = java("login", entity_id=1)
DELIMITER = java("bundle_delimiter")
BUNDLE = [DELIMITER] + [java("keep_alive")] * 4096
STEP = java("rel_entity_move", entity_id=5)
RIDE = java("set_passengers", entity_id=5, passengers=[6])
GREETING = java("player_info", action=1, data=[{"uuid": uuid(7)}])
NEWCOMER = mob(5, type=PLAYER, object_uuid=uuid(7))
CART = beta("spawn_object", entity_id=2)
ECHO = [beta("player_position_look"), heights(64, 65.62, "player_position_look")]
GAP = {"protocol": "bedrock", "version": 2208, "event": "gap"}

BROKEN = [
    ("entity/unknown-id", [1], [START, data(5)]),
    ("entity/unknown-id", [1], [START, bedrock("RemoveActor", unique_id=9)]),
    ("entity/id-in-use", [0, 1], [actor(5), actor(5, -6)]),
    ("entity/id-in-use", [0, 1], [actor(5), actor(6, -5)]),
    ("entity/riding-cycle", [0], [actor(5, links=[link(5, 5)])]),
    (
        "entity/riding-cycle",
        [2],
        [actor(5, links=[link(6, 5)]), actor(6), bedrock("SetActorLink", link=link(5, 6))],
    ),
    ("entity/unknown-link-type", [0], [actor(5, links=[link(6, 5, 3)])]),
    ("entity/repeated-key", [0], [data(5, (7, "short"), (7, "short"))]),
    ("entity/key-changed-type", [1, 2], [actor(5), data(5, (16, "byte")), data(5, (16, "int"))]),
    ("entity/wrong-key-type", [0], [actor(5, data=[{"key": 38, "type": "int"}])]),
    ("wire/unlisted-packet", [0], [{"protocol": "bedrock", "version": 898, "hex": "e807"}]),
    ("wire/unlisted-packet", [0], [{"protocol": "java", "version": 775, "hex": "f403010203"}]),
    ("wire/layout-mismatch", [0], [{"protocol": "java", "version": 775, "hex": "6841a0"}]),
    ("entity/wrong-index-type", [1], [mob(5, type=ZOMBIE), metadata(java, 5, (16, "int"))]),
    ("entity/wrong-index-type", [1], [mob(5, type=ZOMBIE), metadata(java, 5, (9, "int"))]),
    *[
        (
            "entity/wrong-index-type",
            [1],
            [say(spawn, entity_id=5, type=kind), metadata(say, 5, (health, "int"))],
        )
        for say, spawn, kind, health in [
            (speaker("java", 340), "spawn_entity_living", 54, 7),
            (speaker("java", 754), "spawn_entity_living", 102, 8),
            (speaker("java", 759), "spawn_entity", 112, 9),
        ]
    ],
    ("entity/unknown-index", [1], [mob(5, type=ZOMBIE), metadata(java, 5, (19, "int"))]),
    ("entity/unknown-type", [0], [mob(5, type=9999)]),
    ("entity/uuid-in-use", [0, 1], [mob(5, object_uuid=uuid(7)), mob(6, object_uuid=uuid(7))]),
    ("entity/player-without-info", [1], [LOGIN, NEWCOMER]),
    (
        "entity/player-without-info",
        [3],
        [LOGIN, GREETING, java("player_remove", players=[uuid(7)]), NEWCOMER],
    ),
    ("wire/bundle-not-closed", [2, 4], [LOGIN, mob(5), DELIMITER, STEP, STEP]),
    ("wire/bundle-not-closed", [2, 4], [LOGIN, mob(5), DELIMITER, STEP, after(5, STEP), DELIMITER]),
    ("wire/bundle-not-closed", [1, 2], [LOGIN, DELIMITER, after(5, java("keep_alive"))]),
    ("wire/bundle-not-closed", [1, 2], [LOGIN, DELIMITER, java("start_configuration")]),
    ("entity/unknown-id", [1], [mob(5), RIDE]),
    ("entity/unknown-id", [1], [mob(5), RIDE, after(6, mob(6))]),
    ("entity/position-not-finite", [0], [actor(5, position=[0, "NaN", 0])]),
    ("wire/malformed", [0], [{"protocol": "bedrock", "version": 2208, "hex": "0e0100"}]),
    ("entity/unknown-id", [0], [java("entity_look", entity_id=5)]),
    ("entity/repeated-index", [1], [mob(5), metadata(java, 5, (0, "byte"), (0, "byte"))]),
    ("entity/wrong-index-type", [1], [mob(5), metadata(java, 5, (1, "byte"))]),
    ("entity/wrong-index-type", [1], [mob(5, type=147), metadata(java, 5, (9, "int"))]),
    (
        "entity/bad-passengers",
        [2],
        [mob(5), mob(6), java("set_passengers", entity_id=5, passengers=[6, 6])],
    ),
    (
        "entity/index-changed-type",
        [1, 2],
        [
            old_java("spawn_entity", entity_id=5),
            metadata(old_java, 5, (8, "byte")),
            metadata(old_java, 5, (8, "int")),
        ],
    ),
    ("entity/velocity-out-of-range", [0], [mob(5, velocity=[0, -31201, 0])]),
    ("wire/bundle-too-long", [0, 4097], [*BUNDLE, BUNDLE[-1]]),
    (
        "wire/unknown-packet",
        [0],
        [{"protocol": "beta", "version": 14, "from": "client:", "hex": "1d00000001"}],
    ),
    ("entity/half-sentinel", [0], [heights(-999, 65)]),
    ("entity/sentinel-before-riding", [0, 1], [BETA_LOGIN, heights(-999, -999)]),
    (
        "entity/index-changed-type",
        [1, 2],
        [CART, metadata(beta, 2, (0, "byte")), metadata(beta, 2, (0, "int"))],
    ),
    (
        "entity/sentinel-out-of-step",
        [2, 5],
        [BETA_LOGIN, CART, attach(2), *ECHO, heights(64, 65.62)],
    ),
    (
        "entity/sentinel-out-of-step",
        [3, 6],
        [BETA_LOGIN, CART, attach(2), attach(-1), *ECHO, heights(-999, -999)],
    ),
    ("entity/stance-out-of-range", [0], [heights(65.62, 64)]),
    ("entity/unknown-id", [1], [BETA_LOGIN, beta("entity_move", entity_id=5)]),
]

BENIGN = {
    "ticks that fall, repeat or are 0": [
        START,
        data(1, tick=9),
        data(1, tick=9),
        data(1, tick=3),
        data(1),
    ],
    "unique ids that are negative, unrelated, and come back": [
        START,
        actor(5, -77),
        bedrock("RemoveActor", unique_id=-77),
        actor(6, -77),
    ],
    "a link to an entity that comes later": [START, actor(5, links=[link(6, 5)]), actor(6)],
    "an entity removed before its link": [
        START,
        actor(5),
        actor(6, links=[link(6, 5)]),
        bedrock("RemoveActor", unique_id=-6),
    ],
    "keys unsorted and unknown": [START, data(1, (900, "int"), (3, "byte"))],
    "a rider that spawns after its mount names it": [mob(5), RIDE, after(5, mob(6))],
    "a mount that spawns after its rider names it": [mob(6), RIDE, mob(5)],
    "a player whom the list has": [LOGIN, GREETING, NEWCOMER],
    "a player in a recording without the login": [NEWCOMER],
    "a UUID that returns with its entity": [
        mob(5, object_uuid=uuid(7)),
        java("entity_destroy", entity_ids=[5]),
        mob(6, object_uuid=uuid(7)),
    ],
    "the last index of a kind": [mob(5, type=ZOMBIE), metadata(java, 5, (18, "boolean"))],
    "a recording that ends inside a bundle": [LOGIN, DELIMITER, mob(5), STEP],
    "a bundle that a stalled connection delays": [LOGIN, DELIMITER, after(9, mob(5)), DELIMITER],
    "a preview's packets that have no layout": [
        START,
        {"protocol": "bedrock", "version": 2208, "hex": "0a00"},
    ],
    "spare flag bits": [START, bedrock("MoveActorAbsolute", runtime_id=1, flags=0xF8)],
    "an attribute outside its range": [
        START,
        bedrock("UpdateAttributes", runtime_id=1, attributes=[{"min": 1, "max": 2, "value": 3}]),
    ],
    "updates just after a removal or a change of dimension": [
        START,
        actor(5),
        bedrock("RemoveActor", unique_id=-5),
        data(5),
        actor(6),
        bedrock("ChangeDimension"),
        data(6),
        actor(6),
    ],
    "a recording that starts late": [
        data(5),
        beta("entity_move", entity_id=5),
        heights(-999, -999),
    ],
    "indices that descend, and a list that is incomplete": [
        mob(5),
        mob(6),
        metadata(java, 5, (9, "int"), (0, "byte")),
    ],
    "ids that fall and are reused with other types": [
        mob(9),
        mob(5, type=PIG),
        metadata(java, 5, (8, "byte")),
        java("entity_destroy", entity_ids=[5]),
        mob(5, type=ITEM),
        metadata(java, 5, (8, "item_stack")),
    ],
    "values and positions that do not change": [
        mob(5),
        java("rel_entity_move", entity_id=5),
        *[metadata(java, 5, (0, "byte"))] * 2,
    ],
    "a full bundle that is still open at the end": [mob(5), *BUNDLE],
    "1.8 objects that reuse low indices": [
        old_java("spawn_entity", entity_id=5),
        metadata(old_java, 5, (2, "int")),
    ],
    "a sentinel that starts and stops late": [
        BETA_LOGIN,
        CART,
        attach(2),
        heights(64, 65.62),
        *ECHO,
        heights(-999, -999),
        attach(-1),
        ECHO[0],
        heights(-999, -999),
        ECHO[1],
    ],
    "a riding flag that disagrees, and a use that is not answered": [
        BETA_LOGIN,
        CART,
        beta_client("use_entity", player_id=1, target_id=2),
        attach(2),
        metadata(beta, 1, (0, "byte")),
    ],
    "moves of zero, a teleport elsewhere, and an id that returns": [
        BETA_LOGIN,
        CART,
        beta("entity_move", entity_id=2),
        beta("entity_teleport", entity_id=2, x=99),
        beta("destroy_entity", entity_id=2),
        CART,
    ],
}


class MinecraftRulesTest(Case):
    def test_each_fault_raises_its_rule_alone(self):
        for rule, records, lines in BROKEN:
            with self.subTest(rule=rule, last=lines[-1]):
                self.assertEqual(self.findings(lines), [(rule, records)])

    def test_benign_traffic_passes_without_a_warning(self):
        for name, lines in BENIGN.items():
            with self.subTest(name):
                self.assertEqual(self.check(lines, code=0)["findings"], [])

    def test_a_gap_silences_what_it_could_explain(self):
        self.assertEqual(
            self.check([START, actor(6), GAP, data(5), actor(6)], code=3)["findings"], []
        )

    def test_a_wrong_type_names_the_kind_the_field_and_both_types(self):
        sent = [mob(5, type=ZOMBIE), metadata(java, 5, (16, "int"))]
        (finding,) = self.check(sent, code=1)["findings"]
        self.assertIn("(baby) of the zombie as int, and it must be boolean", finding["message"])

    def test_every_rule_has_a_scenario(self):
        rules = json.loads(self.run_tool("rules", "--json").stdout)["rules"]
        names = {rule["rule"] for rule in rules if "nebula" not in rule["protocols"]}
        self.assertEqual(names - {rule for rule, _, _ in BROKEN}, set())

    def test_a_neighbouring_reader_is_reported_and_never_a_fault(self):
        (summary,) = self.check([actor(5)], code=0)["inputs"]
        self.assertEqual(
            [(r["reader"], r["agrees"], r["fails"]) for r in summary["compat"]],
            [(2193, 1, 0), (2225, 0, 1)],
        )

    def test_an_entity_is_followed_under_both_its_ids(self):
        lines = [START, actor(5, -77), actor(6), data(5), bedrock("RemoveActor", unique_id=-77)]
        self.assertEqual([r["record"] for r in self.dump(lines, "--entity", 5)], [1, 3, 4])
        self.assertEqual(
            [step["reason"] for step in self.replay(lines, "--entity", 5)["story"]],
            ["created", "", "removed"],
        )
        self.run_tool("slice", self.file(lines), "--entity", 5, "-o", "part")
        self.assertEqual(
            [m["message"] for m in self.dump(self.folder / "part")],
            ["StartGame", "AddActor", "SetActorData", "RemoveActor"],
        )

    def test_minimize_keeps_the_spawn_that_a_finding_needs(self):
        lines = [
            mob(4),
            mob(5),
            metadata(java, 5, (8, "byte")),
            mob(6),
            metadata(java, 5, (8, "int")),
        ]
        self.run_tool(
            "minimize", self.file(lines), "--rule", "entity/index-changed-type", "-o", "small"
        )
        self.assertEqual(
            [m["fields"]["entity_id"] for m in self.dump(self.folder / "small")], [5, 5, 5]
        )

    def test_the_minecart_ride(self):
        ride = CORPORA / "beta/scenarios/minecart.jsonl"
        attaches = [m["record"] for m in self.dump(ride, "--message", "attach_entity")]
        for until, vehicle in ((attaches[1] - 1, "100"), (attaches[1], None)):
            (state,) = self.replay(ride, "--until", until)["nodes"].values()
            self.assertEqual(state["entities"][0]["vehicle"], vehicle)
            self.assertGreater(min(state["entities"][0]["position"][:2]), 60)
