"""A shard of `certify` that has no case passes only if another has one."""

import shlex
import sys
import unittest
from pathlib import Path

from harness import Case

OUTPOST = Path("examples/outpost").resolve()
TESTEE = shlex.join([sys.executable, "-B", str(OUTPOST / "outpost_testee.py")])
CERTIFY = ("certify", "--schema", OUTPOST / "v2.wire", "--testee", TESTEE)


class ShardsTest(Case):
    def shard(self, number, pattern, code):
        flags = ("--shards", 3, "--shard", number, "--filter", pattern)
        return self.run_tool(*CERTIFY, *flags, code=code).stdout

    def test_an_empty_shard_passes_when_the_filter_matched_elsewhere(self):
        names = self.run_tool(*CERTIFY, "--list").stdout.split()
        only = next(name for name in names if sum(name in other for other in names) == 1)
        self.assertIn("passed the selected cases", self.shard(0, only, code=0))
        self.assertIn("the selected cases are all in other shards", self.shard(2, only, code=0))

    def test_a_filter_that_matches_nothing_fails_in_every_shard(self):
        for number in 0, 2:
            self.assertIn("no case passed", self.shard(number, "no such case", code=1))


if __name__ == "__main__":
    unittest.main()
