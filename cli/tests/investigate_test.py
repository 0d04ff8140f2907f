"""merge, slice, minimize and simulate."""

from harness import Case, messages
from nebula import (
    CREW,
    SHIP,
    W1,
    W2,
    C,
    G,
    at,
    batch,
    captured_at,
    despawn,
    hello,
    spawn,
    state,
    transfer,
    variables,
)


def content(records):
    return [(m["from"], m["to"], m["message"], m["hex"]) for m in messages(records)]


def skewed(seconds, node, timeline):
    return captured_at(node, [at(seconds + n, line) for n, line in timeline])


class InvestigateTest(Case):
    def write(self, command, *arguments, code=0):
        self.run_tool(command, *arguments, "-o", f"{command}.wtape", code=code)
        return self.folder / f"{command}.wtape"

    def test_merge_drops_copies_keeps_repeats_and_undoes_skew(self):
        shared = [spawn(W1, W2, 1), variables(W1, W2, 1), variables(W1, W2, 1), transfer(W1, W2, 2)]
        first = [(0, spawn(W1, G, 1)), *enumerate(shared, 1)]
        second = [*enumerate(shared, 1), (5, spawn(W2, G, 2))]
        merged = self.write(
            "merge", self.file(skewed(100, W2, second)), self.file(skewed(105, W1, first))
        )
        records = self.dump(merged)
        self.assertEqual(
            content(records), content(self.dump([first[0][1], *shared, second[-1][1]]))
        )
        self.assertEqual([r["captured_at"] for r in records], [r["from"] for r in records])

    def test_merge_keeps_what_only_one_copy_has_in_the_links_order(self):
        link = list(enumerate(variables(W1, G, e) for e in range(1, 7)))
        copies = [
            self.file(skewed(0, W1, link[:2] + link[3:5])),
            self.file(skewed(-5, G, link[1:])),
        ]
        self.assertEqual(
            [m["fields"]["epoch"] for m in self.dump(self.write("merge", *copies))],
            [1, 2, 3, 4, 5, 6],
        )

    def test_a_slice_carries_greetings_and_spawns(self):
        lines = [
            hello(W1, G),
            spawn(W1, G, 3),
            spawn(W1, G, 1, net_id=CREW),
            variables(W1, G, 3),
            state(W1, G, 3),
            despawn(W1, G, 3),
        ]
        part = self.write("slice", self.file(lines), "--records", 4)
        self.assertEqual(
            [m["message"] for m in self.dump(part)], ["Hello", "EntitySpawn", "WorldState"]
        )

    def test_a_slice_adds_the_context_that_would_else_raise_a_finding(self):
        lines = [
            batch(spawn(G, C, 1), spawn(G, C, 5, net_id=CREW)),
            despawn(G, C, 5, net_id=CREW),
            batch(variables(G, C, 1), spawn(G, C, 1, net_id=CREW)),
        ]
        self.assertEqual(self.findings(self.write("slice", self.file(lines), "--entity", SHIP)), [])

    def test_slices_of_a_mesh_raise_no_finding_of_their_own(self):
        whole = self.write("simulate", "--seed", 3, "--duration", 40)
        known = {(f["rule"], f["entity"]) for f in self.check(whole)["findings"]}
        for flags in (["--time", "+20..+35"], ["--link", "worker:2"], ["--entity", (2 << 48) + 1]):
            found = {
                (f["rule"], f["entity"])
                for f in self.check(self.write("slice", whole, *flags))["findings"]
            }
            self.assertLessEqual(found, known)

    def test_minimize_leaves_what_proves_the_finding(self):
        whole = self.write("simulate", "--bug", "split-brain")
        entity = self.check(whole, code=1)["findings"][0]["entity"]
        self.run_tool(
            "minimize",
            "-",
            "--rule",
            "epoch/split-brain",
            "-o",
            "small.jsonl",
            stdin=whole.read_bytes(),
        )
        (finding,) = self.check(self.folder / "small.jsonl", code=1)["findings"]
        self.assertEqual(
            (finding["rule"], finding["entity"], finding["records"]),
            ("epoch/split-brain", entity, [0, 1]),
        )
        self.run_tool("minimize", whole, "--rule", "epoch/too-low", "-o", "none", code=2)

    def test_the_digest_depends_on_the_traffic_alone(self):
        def digest(*flags):
            return self.replay(self.write("simulate", "--duration", 3, *flags))["digest"]

        self.assertEqual(
            {digest(), digest("--chunk-size", 1), digest("--chunk-size", 5000)}, {digest()}
        )
        self.assertNotEqual(digest("--seed", 2), digest())
