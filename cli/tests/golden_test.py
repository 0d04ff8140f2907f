"""Today's output for the corpora still holds all that the last release printed."""

import golden
from harness import WIRETAPE, Case


class GoldenTest(Case):
    def expect_as_released(self, command):
        for path, pinned in golden.load(command).items():
            with self.subTest(path):
                actual = golden.output_of(WIRETAPE, command, path)
                self.assertEqual(list(golden.COMPARE[command](pinned, actual))[:10], [])

    def test_dump(self):
        self.expect_as_released("dump")

    def test_check(self):
        self.expect_as_released("check")

    def test_replay(self):
        self.expect_as_released("replay")

    def test_the_suite_keeps_its_cases_and_their_levels(self):
        gone = set(golden.load("cases")) - set(golden.suite_cases(WIRETAPE))
        self.assertEqual(sorted(gone)[:20], [])

    def test_an_addition_passes_and_a_change_fails(self):
        pinned = {"a": [1, {"b": True}]}
        self.assertEqual(list(golden.differences(pinned, {"a": [1, {"b": True, "c": 2}]})), [])
        for changed in ([1, {"b": 1}], [1, {}], [2, {"b": True}], [1], [1, {"b": True}, 3]):
            self.assertNotEqual(list(golden.differences(pinned, {"a": changed})), [])

    def test_a_finding_may_be_added_and_may_not_be_lost(self):
        self.assertEqual(list(golden.lost_items([1, 3], [1, 2, 3], "findings")), [])
        self.assertNotEqual(list(golden.lost_items([1, 3], [1, 2], "findings")), [])
