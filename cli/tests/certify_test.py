"""A certificate is earned by right implementations alone."""

import json
import os
import shlex
import time
import xml.etree.ElementTree as xml
from fnmatch import fnmatchcase
from pathlib import Path

from harness import CORPORA, WIRETAPE, Case, json_lines
from nebula import W1, W2, G, spawn, state
from wrong_testees import MISTAKES

BUILT_IN = shlex.join([WIRETAPE, "testee"])

# A filter for a testee's replies.
DRIFTING_TESTEE = """
import json, sys
for reply in map(json.loads, sys.stdin):
    for entity in reply.get("state", {}).get("entities", []):
        entity["position"][1] += 0.00008
    print(json.dumps(reply))
"""
ONE_CASE = "generated/beta/14/destroy_entity/varied-2/decode"


def script(name, *arguments):
    return shlex.join(
        ["python3", str(Path(__file__).absolute().parent / name), WIRETAPE, *arguments]
    )


def wrong(name):
    return script("wrong_testees.py", name)


class Certifying(Case):
    def certify(self, testee, *flags, code):
        return json.loads(
            self.run_tool("certify", "--json", "--testee", testee, *flags, code=code).stdout
        )


class Verdicts(Certifying):
    def test_each_mistake_fails_for_its_own_reason(self):
        self.assertGreaterEqual(len(MISTAKES), 25)
        for name, mistake in MISTAKES.items():
            with self.subTest(name):
                result = self.certify(wrong(name), code=1)
                self.assertFalse(result["certified"])
                failures = [
                    (f["case"], f["reason"]) for f in result["failures"] if f["level"] == "required"
                ]
                intended = [
                    case
                    for case, reason in failures
                    if fnmatchcase(case, mistake.case) and fnmatchcase(reason, mistake.reason)
                ]
                self.assertTrue(intended, failures[:5])

    def test_a_claim_to_report_named_entities_is_checked(self):
        deaf = f"""sed -u 's/,"entities":[[][^]]*[]]//' | {BUILT_IN}"""
        done = self.run_tool("certify", "--testee", deaf, "--filter", "state/beta/*", code=1)
        self.assertIn('entities: expected "a list", got null', done.stdout)

    def test_the_scope_is_part_of_the_verdict(self):
        result = self.certify(script("broken_testee.py", "nothing", ""), "--seed", 9, code=0)
        self.assertEqual((result["certified"], result["seed"]), (True, "9"))
        self.assertEqual(result["verdict"], "certified for beta 14: decode only, of destroy_entity")

    def test_a_filtered_run_is_no_certificate(self):
        result = self.certify(BUILT_IN, "--filter", ONE_CASE, code=0)
        self.assertEqual((result["certified"], result["counts"]["cases"]), (False, 1))

    def test_a_nan_may_be_given_with_its_bits(self):
        with_bits = BUILT_IN + """ | sed -u 's/"NaN"/"NaN:ffc00000"/g'"""
        self.certify(with_bits, "--filter", "nebula/25/*f16-nan/decode", code=0)

    def test_no_cases_or_only_skips_is_no_pass(self):
        self.certify(BUILT_IN, "--filter", "no such case", code=1)
        self.certify(script("broken_testee.py", "skips", ""), code=1)

    def test_case_names_are_unique_and_do_not_depend_on_the_seed(self):
        names = self.run_tool("certify", "--list").stdout.splitlines()
        self.assertEqual(len(names), len(set(names)))
        other = self.run_tool("certify", "--list", "--seed", 2).stdout.splitlines()
        fixed = [
            {name for name in each if name.startswith(("vector/", "state/"))}
            for each in (names, other)
        ]
        self.assertEqual(*fixed)

    def test_the_rerun_command_fails_the_same_case(self):
        failure = self.certify(wrong("big_endian_epoch"), "--seed", 5, code=1)["failures"][-1]
        again = json.loads(
            self.run_tool(*shlex.split(failure["rerun"])[1:], "--json", code=1).stdout
        )
        self.assertEqual(again["failures"][0]["reason"], failure["reason"])

    def test_known_failures_pass_without_a_certificate_until_they_are_stale(self):
        known = self.file("# It echoes.\nrefuse/*\ncompat/*/cut-at-*\n")
        self.assertFalse(
            self.certify(wrong("echo"), "--known-failures", known, code=0)["certified"]
        )
        stale = self.file("refuse/*\ncompat/*/cut-at-*\nvector/*\n")
        self.assertEqual(
            self.certify(wrong("echo"), "--known-failures", stale, code=1)["stale_waivers"],
            ["vector/*"],
        )

    def test_junit_has_each_failure_and_the_verdict(self):
        result = self.certify(wrong("echo"), "--junit", "out.xml", code=1)
        failures = list(xml.parse(self.folder / "out.xml").iter("failure"))
        self.assertEqual(len(failures), result["counts"]["failed"] + 1)


class BrokenTestees(Certifying):
    def setUp(self):
        super().setUp()
        skipping = script("broken_testee.py", "crashes", "")
        self.trigger = self.certify(skipping, "--filter", ONE_CASE, code=1)["failures"][0]["input"][
            0
        ]["hex"]

    def costs_one_case(self, how, words):
        result = self.certify(script("broken_testee.py", how, self.trigger), "--timeout", 3, code=1)
        [failure] = result["failures"]
        self.assertIn(words, failure["reason"])
        self.assertEqual(result["counts"]["passed"], result["counts"]["cases"] - 1)
        return failure

    def test_a_crash(self):
        self.assertEqual(self.costs_one_case("crashes", "last words")["case"], ONE_CASE)

    def test_a_hang(self):
        self.assertEqual(self.costs_one_case("hangs", "did not send")["case"], ONE_CASE)

    def test_a_second_answer(self):
        self.costs_one_case("answers-twice", "twice")

    def test_stray_output_is_quoted_as_text(self):
        self.assertNotIn("\x1b", self.costs_one_case("babbles", "debug output")["reason"])

    def test_a_child_that_holds_the_pipe_is_ended(self):
        self.costs_one_case("leaves-child", "last words")
        status = Path("/proc") / (self.folder / "child.pid").read_text() / "cmdline"
        for _ in range(100):
            if not status.exists() or not status.read_bytes():
                return
            time.sleep(0.05)
        self.fail("the child outlived the run")

    def test_a_flood_of_logs_costs_nothing(self):
        self.certify(script("broken_testee.py", "floods", self.trigger), code=0)

    def test_a_testee_that_keeps_dying_ends_the_run(self):
        self.assertIn(
            "ended early",
            self.certify(script("broken_testee.py", "crashes", ""), code=1)["verdict"],
        )

    def test_no_greeting_is_one_clear_message(self):
        os.environ.pop("PYTHONUNBUFFERED", None)
        for how, words in [("banner", "Welcome to my codec"), ("never-flushes", "flush")]:
            testee = script("broken_testee.py", how, "")
            self.assertIn(
                words, self.run_tool("certify", "--testee", testee, "--timeout", 3, code=2).stderr
            )

    def test_a_testee_that_cannot_start_shows_its_error_line_by_line(self):
        testee = r"printf 'no module \033[1mx\r\n' >&2; printf '\tat %s\n' $(seq 200) >&2; exit 1"
        lines = self.run_tool("certify", "--testee", testee, code=2).stderr.splitlines()
        self.assertRegex(lines[0], r"before its greeting\. Its standard error ends:$")
        self.assertEqual(lines[1], r"  no module \x1b[1mx")
        self.assertEqual(lines[-1], "   at 200")


class LockStep(Case):
    def test_a_right_testee_agrees_under_faults(self):
        self.run_tool("simulate", "--seed", 3, "--records", 600, "-o", "mesh.wtr")
        self.run_tool("replay", "mesh.wtr", "--testee", BUILT_IN, "--seeds", 3)

    def test_the_first_divergence_is_shown(self):
        trace = self.file([spawn(W1, G, 5), spawn(W2, G, 5), spawn(W1, G, 6)])
        testee = wrong("less_or_equal_for_less")
        text = self.run_tool("replay", trace, "--testee", testee, code=1).stdout
        self.assertRegex(text, r"record 1\b")
        self.assertRegex(text, r"owner_worker_index.*2.*1")

    def test_faults_find_a_bug_that_the_recording_hides_and_minimize_keeps_it(self):
        # A reliable state can arrive after a later sequenced one.
        moves = [
            state(W1, G, 5, tick, fields=1, local_position=[tick, 0, 0]) for tick in range(1, 40)
        ]
        trace = self.file(
            [spawn(W1, G, 5)]
            + [m if i % 2 else {**m, "delivery": "reliable"} for i, m in enumerate(moves)]
        )
        testee = ["--testee", wrong("no_tick_check")]
        self.run_tool("replay", trace, *testee)
        self.run_tool("replay", trace, *testee, "--seeds", 20, code=1)
        self.run_tool("minimize", trace, *testee, "--seeds", 20, "-o", "small.jsonl")
        self.assertLessEqual(len(json_lines((self.folder / "small.jsonl").read_text())), 4)
        self.run_tool("replay", "small.jsonl", *testee, code=1)

    def test_a_small_drift_is_tolerated_on_request_and_keeping_going_lists_each_entity(self):
        drifting = self.file(DRIFTING_TESTEE, "drifting.py")
        testee = ("--testee", f"{BUILT_IN} | python3 -u {drifting}")
        trace = CORPORA / "beta/captures/betrock-lo.pcap"
        first = self.replay(trace, *testee, code=1)
        self.assertIn("position", first["divergence"]["field"])
        self.assertNotIn("divergences", first)
        every = self.replay(trace, *testee, "--keep-going", code=1)
        self.assertEqual(every["divergences"][0], first["divergence"])
        self.assertGreater(len(every["divergences"]), 1)
        tolerant = self.replay(trace, *testee, "--tolerance", 0.0001)
        self.assertEqual(tolerant["compared"], every["compared"])
        self.assertIn(
            "needs --testee", self.run_tool("replay", trace, "--keep-going", code=2).stderr
        )
