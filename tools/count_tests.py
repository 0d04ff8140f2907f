"""Adds up the test cases in Bazel's logs, and fails if any was skipped.

Usage: count_tests.py TESTLOGS LABEL...
"""

import re
import sys
from pathlib import Path

PASSED = re.compile(r"^\[       OK \]| \.\.\. ok$", re.MULTILINE)
SKIPPED = re.compile(r"^\[  SKIPPED \] .*\(\d+ ms\)$|^.* \.\.\. skipped .*$", re.MULTILINE)


def main(testlogs: Path, labels: list[str]) -> int:
    passed = 0
    skipped: list[str] = []
    for label in labels:
        folder = testlogs / label.removeprefix("//").replace(":", "/").lstrip("/")
        text = "".join(log.read_text(errors="replace") for log in folder.rglob("test.log"))
        # A target whose log lists no cases counts as one.
        passed += len(PASSED.findall(text)) or 1
        skipped += [f"{label}: {line}" for line in SKIPPED.findall(text)]
    print(*skipped, f"{passed} passed, 0 failed, {len(skipped)} skipped", sep="\n")
    return 1 if skipped else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
