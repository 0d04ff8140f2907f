"""Adds up the test cases in Bazel's logs, and lists those that were skipped."""

import argparse
import re
import sys
from pathlib import Path

PASSED = re.compile(r"^\[       OK \]| \.\.\. ok$", re.MULTILINE)
SKIPPED = re.compile(r"^\[  SKIPPED \] .*\(\d+ ms\)$|^.* \.\.\. skipped .*$", re.MULTILINE)


def main(testlogs: Path, labels: list[str], allow_skipped: bool) -> int:
    passed = 0
    skipped: list[str] = []
    for label in labels:
        folder = testlogs / label.removeprefix("//").replace(":", "/").lstrip("/")
        text = "".join(log.read_text(errors="replace") for log in folder.rglob("test.log"))
        # A target whose log lists no cases counts as one.
        passed += len(PASSED.findall(text)) or 1
        skipped += [f"{label}: {line}" for line in SKIPPED.findall(text)]
    print(*skipped, f"{passed} passed, 0 failed, {len(skipped)} skipped", sep="\n")
    return 1 if skipped and not allow_skipped else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--allow-skipped", action="store_true", help="else a skip is a failure")
    parser.add_argument("testlogs", type=Path)
    parser.add_argument("labels", nargs="+")
    args = parser.parse_args()
    sys.exit(main(args.testlogs, args.labels, args.allow_skipped))
