"""The reference states follow the accept and drop tables."""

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
    batch,
    despawn,
    event,
    hello,
    send,
    spawn,
    state,
    transfer,
    variables,
    welcome,
)

PAWN = {"owner_client_id": ME}


def redirect(sender, index):
    return send(sender, G, "EntityRedirect", net_id=SHIP, new_worker_index=index)


class NebulaReplayTest(Case):
    def entity(self, lines, node, *flags):
        held = self.replay(lines, *flags)["nodes"][node]["entities"]
        return next((entity for entity in held if entity["id"] == str(SHIP)), None)

    def last_effect(self, lines):
        return self.replay(lines, "--entity", SHIP)["story"][-1]["effect"]

    def sessions(self, lines):
        return [(s["generation"], s["orphan"]) for s in self.replay(lines)["nodes"][W2]["sessions"]]

    def test_each_message_at_a_lower_an_equal_and_a_higher_epoch(self):
        ghost, authority = [spawn(W1, W2, 5)], [transfer(W1, W2, 5)]
        cached, seen = [spawn(W1, G, 5)], [spawn(G, C, 5)]
        rows = [
            (ghost, transfer, W1, W2, "-++"),
            (authority, transfer, W3, W2, "--+"),
            (ghost, spawn, W3, W2, "-++"),
            (authority, spawn, W3, W2, "--+"),
            (ghost, state, W3, W2, "-++"),
            (authority, state, W3, W2, "---"),
            (ghost, variables, W3, W2, "-++"),
            (authority, variables, W3, W2, "---"),
            (ghost, despawn, W3, W2, "-++"),
            (authority, despawn, W3, W2, "---"),
            ([], state, W3, W2, "---"),
            ([], transfer, W3, W2, "+++"),
            (cached, spawn, W2, G, "-++"),
            (cached, state, W1, G, "-++"),
            (cached, state, W2, G, "---"),
            (cached, variables, W1, G, "-++"),
            (cached, despawn, W2, G, "---"),
            (cached + [redirect(W1, 2)], state, W2, G, "-++"),
            (cached + [redirect(W3, 2)], state, W2, G, "---"),
            (seen, spawn, G, C, "-++"),
            (seen, state, G, C, "-++"),
            (seen, despawn, G, C, "-++"),
        ]
        for before, make, sender, receiver, expected in rows:
            with self.subTest(before=before, message=make.__name__, sender=sender):
                effects = [
                    self.last_effect([*before, make(sender, receiver, e)]) for e in (4, 5, 6)
                ]
                self.assertEqual("".join("+" if e == "applied" else "-" for e in effects), expected)

    def test_a_handover_moves_authority_and_until_shows_the_moment_before(self):
        lines = [spawn(W1, W2, 1), transfer(W1, W2, 2, update_interval=4, dormancy=1)]
        self.assertEqual(
            [self.entity(lines, w, "--until", 0)["authority"] for w in (W1, W2)], [True, False]
        )
        self.assertEqual([self.entity(lines, w)["authority"] for w in (W1, W2)], [False, True])
        after = self.entity(lines, W2)
        self.assertEqual((after["epoch"], after["update_interval"], after["dormancy"]), (2, 4, 1))

    def test_only_state_and_spawns_raise_the_held_epoch(self):
        self.assertEqual(self.entity([spawn(W1, G, 5), variables(W1, G, 7)], G)["epoch"], 5)
        self.assertEqual(self.entity([spawn(W1, G, 5), state(W1, G, 7)], G)["epoch"], 7)

    def test_an_old_tick_is_dropped_and_a_missing_axis_is_kept(self):
        moved = state(G, C, 5, tick=9, fields=2, local_position=[0, 8, 0])
        lines = [spawn(G, C, 5, local_position=[1, 2, 3]), moved, state(G, C, 5, tick=9, fields=7)]
        self.assertEqual(self.entity(lines, C)["position"], [1, 8, 3])

    def test_a_client_ignores_the_pose_of_a_repeated_spawn(self):
        held = self.entity([spawn(G, C, 5, local_position=[1, 2, 3]), spawn(G, C, 6, vars="07")], C)
        self.assertEqual((held["position"], held["epoch"], held["vars"]), ([1, 2, 3], 6, "07"))

    def test_a_despawn_for_an_earlier_view_is_dropped(self):
        lines = [spawn(G, C, 5, view_seq=2), spawn(G, C, 5)]
        self.assertIsNotNone(self.entity([*lines, despawn(G, C, 5, view_seq=1)], C))
        self.assertIsNone(self.entity([*lines, despawn(G, C, 5, view_seq=2)], C))

    def test_a_client_loses_an_entity_with_its_scene_object_container_or_link(self):
        room = {"kind": "runtime", "id": 12}
        for last in (
            spawn(G, C, 1, net_id=CREW, scene_id=3),
            send(G, C, "ContainerOwnership", removes=["rt_12"]),
            batch(send(G, C, "GatewayDraining"), spawn(G, C, 5)),
            event(G, C, "close"),
        ):
            self.assertIsNone(self.entity([spawn(G, C, 5, scene_id=3, container=room), last], C))

    def test_the_end_of_a_workers_link_removes_what_it_owned(self):
        for end in (event(W1, G, "close"), hello(W1, G, 2)):
            self.assertIsNone(self.entity([hello(W1, G), spawn(W1, G, 5), end], G))
        self.assertIsNone(self.entity([spawn(W1, W2, 5), event(W1, W2, "close")], W2))

    def test_a_gateway_keeps_a_connected_pawn_and_checks_who_asks(self):
        lines = [welcome(), spawn(W1, G, 5, **PAWN)]
        rpc = send(C, G, "ServerRpc", net_id=SHIP)
        self.assertEqual(
            self.last_effect([*lines, send(W1, G, "EntityForget", net_id=SHIP, epoch=5)]), "dropped"
        )
        self.assertEqual(self.last_effect([*lines, rpc]), "forwarded")
        self.assertEqual(self.last_effect([welcome(OTHER), lines[1], rpc]), "dropped")

    def test_a_call_may_be_three_epochs_old_and_runs_once(self):
        def call(epoch):
            return send(W3, W2, "AuthorityRpc", call_id=1, net_id=SHIP, epoch=epoch)

        held = transfer(W1, W2, 9)
        self.assertEqual(
            [self.last_effect([held, call(e)]) for e in (5, 6, 9, 10)],
            ["dropped", "applied", "applied", "dropped"],
        )
        self.assertEqual(self.last_effect([held, call(9), call(9)]), "dropped")

    def test_a_worker_keeps_its_weight_and_the_larger_audience_generation(self):
        first = spawn(W1, W2, 1, cost_weight=2, audience_generation=7)
        held = self.entity(
            [first, transfer(W1, W2, 2, {"cost_weight": -1, "audience_generation": 3})], W2
        )
        self.assertEqual((held["cost_weight"], held["audience_generation"]), (2, 7))

    def test_a_release_survives_a_later_transfer_and_a_relink(self):
        join = [hello(G, W2), send(G, W2, "SpawnPlayer", client_id=ME, generation=4)]
        release = send(G, W2, "DespawnPlayer", client_id=ME, generation=4)
        arrives = transfer(W1, W2, 2, PAWN, session_generation=4, session_gateway="g#1")
        flap = [event(G, W2, "close"), hello(G, W2)]
        self.assertEqual(self.sessions([release, arrives]), [("4", 1)])
        self.assertEqual(self.sessions([*join, flap[0]]), [("4", 2)])
        self.assertEqual(self.sessions(join + flap), [("4", 0)])
        self.assertEqual(self.sessions([*join, release, *flap]), [("4", 1)])
