"""Every Nebula rule fires where it should, and on none of the traffic that only looks wrong."""

import json

from harness import Case
from nebula import (
    CREW,
    ME,
    OTHER,
    SHIP,
    W1,
    W2,
    W3,
    C,
    G,
    at,
    batch,
    captured_at,
    chunk,
    despawn,
    event,
    hello,
    inside,
    members,
    send,
    sequenced,
    spawn,
    state,
    sync,
    transfer,
    variables,
    welcome,
)

PAWN = {"owner_client_id": ME, "owner_identity": "ab"}
GROUP = {"cohesion_group": 9}


def raw(hex_digits, **more):
    return {"protocol": "nebula", "version": 25, "from": W1, "to": G, "hex": hex_digits, **more}


def orphan(seconds):
    return {"session_generation": 4, "session_orphan": 1, "session_reclaim_remaining": seconds}


def left(worker=W1):
    return send(G, worker, "DespawnPlayer", client_id=ME, generation=4)


# Each scenario raises exactly one finding: the rule, citing these records.
BROKEN = [
    ("wire/malformed", [0], [raw("2401")]),
    ("wire/bad-framing", [0], [event(W1, G, "invalid")]),
    ("wire/wrong-direction", [0], [send(G, W1, "EntityForget", net_id=SHIP, epoch=1)]),
    ("wire/before-hello", [0, 1], [event(G, W1, "open"), spawn(W1, G, 1)]),
    ("wire/unknown-message", [0], [raw("63")]),
    ("wire/unknown-message", [0], [raw("27", version=22)]),
    ("roundtrip/non-canonical", [0], [raw("0b" + "01" * 12 + "0000" + "00")]),
    ("compat/surplus-bytes", [0], [raw("2201000000ff")]),
    ("compat/version-mismatch", [0, 1], [hello(W1, W2), hello(W2, W1, version=24)]),
    ("epoch/backwards", [0, 1], [spawn(W1, G, 5), variables(W1, G, 4)]),
    ("epoch/backwards", [0, 1], [state(W1, W2, 5), state(W1, W2, 4)]),
    ("epoch/backwards", [0, 1], [transfer(W1, W2, 5), variables(W1, W2, 4)]),
    ("epoch/backwards", [0, 1], [spawn(W1, G, 2**32 - 1), spawn(W1, G, 1)]),
    ("epoch/backwards", [1, 2], [event(W1, G, "gap"), spawn(W1, G, 5), spawn(W1, G, 4)]),
    (
        "epoch/backwards",
        [3, 4],
        [hello(W1, G), spawn(W1, G, 9), hello(W1, G, 2), spawn(W1, G, 3), spawn(W1, G, 2)],
    ),
    ("epoch/stale-relayed", [0, 1], [batch(spawn(G, C, 5, view_seq=1)), batch(variables(G, C, 4))]),
    ("epoch/split-brain", [0, 1], [spawn(W1, G, 3), state(W2, G, 3), state(W2, G, 3, tick=2)]),
    ("epoch/split-brain", [0, 1], [transfer(W1, W2, 4), state(W1, G, 4)]),
    (
        "epoch/split-brain",
        [1, 2],
        [hello(W1, G), spawn(W1, G, 3), spawn(W2, G, 3), hello(W1, G, 2)],
    ),
    (
        "epoch/split-brain",
        [2, 3],
        [hello(W3, G), hello(W3, G, 2), spawn(W1, G, 3), spawn(W2, G, 3)],
    ),
    (
        "epoch/split-brain",
        [0, 4],
        [
            transfer(W1, W2, 4),
            despawn(W2, W1, 4),
            state(W1, G, 4),
            spawn(W2, G, 4),
            state(W1, G, 4),
        ],
    ),
    ("epoch/duplicate-transfer", [0, 1], [transfer(W1, W2, 4), transfer(W1, W3, 4)]),
    ("epoch/duplicate-transfer", [0, 1], [transfer(W1, W3, 4), transfer(W2, W3, 4)]),
    ("epoch/transfer-without-authority", [0, 1], [transfer(W1, W2, 4), transfer(W1, W3, 5)]),
    ("epoch/sent-after-transfer", [0, 1], captured_at(W1, [transfer(W1, W2, 4), state(W1, G, 3)])),
    ("epoch/transfer-mismatch", [0], [transfer(W1, W2, 4, {"epoch": 3})]),
    ("epoch/too-low", [0], [transfer(W1, W2, 1)]),
    ("epoch/too-low", [0], [spawn(W1, G, 0)]),
    ("epoch/possible-reuse", [1, 2], [spawn(W1, G, 5), despawn(W1, G, 5), spawn(W1, G, 1)]),
    ("epoch/possible-reuse", [0, 2], [spawn(W2, G, 5), event(W2, G, "gap"), spawn(W2, G, 2)]),
    (
        "epoch/possible-reuse",
        [1, 3],
        [hello(W1, G), spawn(W2, G, 2), hello(W1, G, 2), spawn(W1, G, 2)],
    ),
    # The restarted creator is handed the old entity, and then makes a new one with its id.
    (
        "epoch/possible-reuse",
        [2, 3],
        [hello(W1, G), hello(W1, G, 2), spawn(W1, G, 5), spawn(W1, G, 1)],
    ),
    ("epoch/late-spawn", [1, 2], [spawn(W2, G, 2), despawn(W2, G, 2), spawn(W1, G, 1)]),
    ("epoch/despawn-at-zero", [1], [spawn(G, C, 3), despawn(G, C, 0)]),
    ("authority/lost-to-ghost-spawn", [0, 1], [spawn(W1, G, 3), spawn(W2, W1, 4)]),
    ("authority/zero-net-id", [0], [spawn(W1, G, 1, net_id=0)]),
    ("authority/wrong-receiver", [0], [transfer(W1, W2, 4, {"owner_worker_index": 3})]),
    (
        "authority/sender-not-ghost",
        [0, 1],
        [hello(W1, W2), transfer(W1, W2, 4, ghost_workers=["w2"])],
    ),
    ("authority/view-from-worker", [0], [spawn(W1, G, 1, view_seq=1)]),
    ("authority/view-from-worker", [0], [despawn(W1, G, 1, view_seq=1)]),
    ("authority/owner-and-driver", [0], [spawn(W1, G, 1, driver_client_id=OTHER, **PAWN)]),
    ("authority/session-without-owner", [0], [transfer(W1, W2, 4, session_generation=3)]),
    ("authority/session-without-owner", [0], [spawn(W1, W2, 4, owner_claims=[["a", "b"]])]),
    (
        "authority/cohesion-split",
        [0, 1],
        [spawn(W1, G, 1, net_id=CREW, **GROUP), transfer(W1, W2, 2, GROUP)],
    ),
    (
        "authority/unannounced-transfer",
        [0, 1],
        [transfer(W1, W2, 2), at(12, spawn(W2, G, 1, net_id=CREW))],
    ),
    (
        "authority/audience-generation-fell",
        [0, 1],
        [spawn(W1, G, 1, audience_generation=3), spawn(W1, G, 1, audience_generation=2)],
    ),
    (
        "authority/orphan-forgotten",
        [0, 1, 2],
        [left(), transfer(W1, W2, 2, PAWN, session_generation=4), at(40, state(W2, G, 2))],
    ),
    (
        "authority/reclaim-time-grew",
        [0, 1],
        [transfer(W1, W2, 2, PAWN, **orphan(9)), transfer(W2, W3, 3, PAWN, **orphan(30))],
    ),
    ("privacy/audience", [0], [batch(spawn(G, C, 1, audience_generation=1))]),
    ("privacy/audience", [0], [batch(spawn(G, C, 1, audience=members(ME)))]),
    ("privacy/audience", [0], [sync(G, C, 1, audience_generation=1)]),
    ("privacy/claims", [0], [batch(spawn(G, C, 1, owner_claims=[["a", "b"]], **PAWN))]),
    ("privacy/claims", [0], [spawn(W1, G, 1, owner_claims=[["a", "b"]], **PAWN)]),
    ("privacy/restricted-chunk", [0], [sync(W1, G, 1, chunks=chunk(2))]),
    ("privacy/restricted-chunk", [0], [batch(spawn(G, C, 1, state=chunk(2)))]),
    (
        "privacy/restricted-chunk",
        [0, 1, 2],
        [welcome(OTHER), spawn(G, C, 1, **PAWN), sync(G, C, 1, chunks=chunk(1))],
    ),
    (
        "privacy/restricted-chunk",
        [0, 1, 2],
        [welcome(OTHER), spawn(G, C, 1, **PAWN), sequenced(sync(G, C, 1, chunks=chunk(1)))],
    ),
    (
        "privacy/restricted-chunk",
        [0, 1, 2],
        [welcome(), spawn(W1, G, 1, audience=members(OTHER)), spawn(G, C, 1, state=chunk(3))],
    ),
    (
        "privacy/other-client",
        [0, 1],
        [welcome(), send(G, C, "OwnerState", net_id=SHIP, owner_client_id=OTHER)],
    ),
    (
        "privacy/other-client",
        [0, 1],
        [welcome(), batch(send(G, C, "EntityRpc", net_id=SHIP, client_id=OTHER))],
    ),
    ("privacy/server-only", [0], [despawn(G, C, 1, takes_riders=True)]),
    ("privacy/server-only", [0], [batch(send(G, C, "SyncAudience", net_id=SHIP, epoch=1))]),
    (
        "entity/scene-object-twice",
        [0, 1, 2],
        [
            spawn(W1, G, 1, scene_id=5),
            spawn(W2, G, 2, net_id=CREW, scene_id=5),
            at(3, state(W1, G, 1)),
        ],
    ),
    (
        "entity/variables-lost",
        [0, 1, 2],
        [variables(W1, G, 1, vars="02"), spawn(G, C, 1, vars="01"), at(12, send(G, C, "Pong"))],
    ),
    (
        "entity/riders-outlive-carrier",
        [0, 1],
        [
            despawn(W1, W2, 1, takes_riders=True),
            at(3, state(W2, G, 1, net_id=CREW, container=inside(SHIP))),
        ],
    ),
    (
        "entity/identity-missing",
        [0, 1],
        [spawn(W1, G, 1, **PAWN), spawn(W2, G, 1, net_id=CREW, owner_client_id=ME)],
    ),
    (
        "entity/rider-flicker",
        [0, 1, 2, 3],
        [
            spawn(G, C, 1),
            spawn(G, C, 1, net_id=CREW, container=inside(SHIP)),
            despawn(G, C, 1, net_id=CREW),
            spawn(G, C, 1, net_id=CREW, container=inside(SHIP)),
        ],
    ),
]

BENIGN = {
    "a whole handover": [
        hello(W1, W2),
        hello(W2, W1),
        spawn(W1, G, 1),
        spawn(W1, W2, 1),
        transfer(W1, W2, 2),
        send(W1, G, "EntityRedirect", net_id=SHIP, new_worker_index=2),
        spawn(W2, W1, 2),
        spawn(W2, G, 2),
        transfer(W2, W1, 3),
        at(60, state(W1, G, 3)),
    ],
    "the old owner's traffic arrives late": [
        transfer(W1, W2, 4),
        spawn(W2, G, 4),
        variables(W1, G, 3),
        state(W1, G, 3),
    ],
    "a sequenced message trails the transfer": [transfer(W1, W2, 4), state(W1, W2, 3)],
    "a reliable message trails a sequenced one": [state(W1, G, 4), variables(W1, G, 3)],
    "state for an unknown or removed entity": [
        state(W1, G, 3),
        despawn(W1, G, 3),
        state(W1, G, 3, tick=2),
    ],
    "sequenced traffic ahead of Hello and Welcome": [
        event(G, W1, "open"),
        state(W1, G, 1),
        hello(W1, G),
        event(C, G, "open"),
        hello(C, G),
        state(G, C, 1),
        welcome(),
    ],
    "a despawn for an unknown id": [despawn(W1, G, 3), despawn(G, C, 3)],
    "repeated spawns": [
        spawn(W1, G, 3),
        spawn(W1, G, 3),
        spawn(G, C, 3, view_seq=1),
        spawn(G, C, 3),
    ],
    "a transfer with no ghost before it": [transfer(W1, W2, 2)],
    "high, skipped and risen epochs": [
        spawn(W1, G, 7),
        state(W1, G, 12),
        variables(W1, G, 40),
        transfer(W1, W2, 41),
        transfer(W1, W3, 45),
    ],
    "back in view at the same or a higher epoch": [
        spawn(W1, G, 3),
        send(W1, G, "EntityForget", net_id=SHIP, epoch=3),
        spawn(W1, G, 3),
        despawn(W1, G, 3),
        spawn(W1, G, 4),
    ],
    "a new life after the creator restarts": [
        hello(W1, G),
        spawn(W1, G, 5),
        hello(W1, G, 2),
        spawn(W1, G, 1),
    ],
    "a new life on another worker's link": [
        hello(W1, G),
        spawn(W2, G, 5),
        despawn(W2, G, 5),
        hello(W1, G, 2),
        spawn(W2, G, 2),
        state(W2, G, 5),
        state(W2, G, 2),
    ],
    "requests to the former owner": [
        transfer(W1, W2, 4),
        send(G, W1, "ServerRpc", net_id=SHIP, epoch=3),
        send(W1, W2, "ServerRpc", net_id=SHIP, epoch=3),
        send(W1, W2, "AuthorityRpc", net_id=SHIP, epoch=2),
        send(G, W1, "DriveInput", net_id=SHIP, client_id=OTHER),
        send(W1, W2, "ForwardInput", client_id=ME),
    ],
    "a lower session generation": [send(G, W1, "SpawnPlayer", client_id=ME, generation=9), left()],
    "missing and repeated ticks": [state(W1, G, 1, tick=t) for t in (5, 5, 90, 7)],
    "a start in mid-connection": [
        event(G, W1, "mid_connection"),
        variables(W1, G, 3),
        hello(W1, G),
    ],
    "filler sections for a client": [batch(spawn(G, C, 1, driver_client_id=ME))],
    "a newer gateway's tail": [{**spawn(G, C, 1), "version": 24, "tail": "07" + "00" * 7}],
    "chunks for their own audiences": [
        welcome(),
        spawn(W1, G, 1, audience=members(ME), state=chunk(1), **PAWN),
        spawn(G, C, 1, state=chunk(1), **PAWN),
        sync(G, C, 1, chunks=chunk(3)),
    ],
    "the empty chunk that ends a membership": [
        welcome(),
        spawn(W1, G, 1, audience=members(OTHER)),
        spawn(G, C, 1),
        sync(G, C, 1, chunks=chunk(7, data="")),
    ],
    "a gateway relays a higher epoch that it does not keep": [
        spawn(G, C, 3),
        variables(G, C, 4),
        spawn(G, C, 3),
    ],
    "a cohesion group moves together": [
        transfer(W1, W2, 2, GROUP),
        transfer(W1, W2, 5, {"net_id": CREW, **GROUP}),
    ],
    "a departure that is passed on": [
        left(),
        transfer(W1, W2, 2, PAWN, session_generation=4),
        left(W2),
        at(40, state(W2, G, 2)),
    ],
    "a queued message leaves after the transfer": [
        {**line, "from_address": "10.0.0.1:7101"}
        for line in captured_at(W1, [transfer(W1, W2, 4), at(1, variables(W1, G, 3))])
    ],
    "lines without ends": [
        {
            "protocol": "nebula",
            "version": 25,
            "message": "EntitySpawn",
            "fields": {"net_id": 5, "epoch": e},
        }
        for e in (3, 2)
    ],
}


class NebulaRulesTest(Case):
    def test_each_fault_raises_its_rule_alone(self):
        for rule, records, lines in BROKEN:
            with self.subTest(rule=rule, lines=lines):
                self.assertEqual(self.findings(lines), [(rule, records)])

    def test_benign_traffic_passes_without_a_warning(self):
        for name, lines in BENIGN.items():
            with self.subTest(name):
                result = self.check(lines)
                self.assertEqual((result["verdict"], result["findings"]), ("pass", []))

    def test_every_rule_has_a_scenario(self):
        rules = json.loads(self.run_tool("rules", "--json").stdout)["rules"]
        names = {rule["rule"] for rule in rules if "nebula" in rule["protocols"]}
        # Only a faulty codec breaks these two; codec_rules_test.cc has one.
        names -= {"roundtrip/bytes-differ", "compat/reader-disagrees"}
        # No layout of Nebula's is taken on trust.
        names -= {"wire/layout-mismatch"}
        self.assertEqual(names, {rule for rule, _, _ in BROKEN})

    def test_a_transfer_across_versions_is_a_property_and_no_fault(self):
        (summary,) = self.check([transfer(W1, W2, 2)], code=0)["inputs"]
        row = next(row for row in summary["compat"] if row["reader"] == 24)
        self.assertEqual(
            (row["promised"], row["agrees"], row["misreads"] + row["fails"]), (False, 0, 1)
        )
