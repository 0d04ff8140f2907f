"""Runs `wiretape certify` on each mutant of the Python testee, and prints a table of their fates.

Usage, from the repository's root: certify_mutants.py WIRETAPE [--every N] [--match TEXT]

It fails unless the mutants that are certified are exactly those of harmless_mutants.txt.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mutants import Mutant, mutants_of

TESTEE = Path("testees/python")
HARMLESS = Path(__file__).with_name("harmless_mutants.txt")


def certificate_of(wiretape: str, folder: Path, *flags: str) -> dict[str, Any]:
    """Empty if the testee could not even start."""
    testee = shlex.join([sys.executable, "-B", "-E", "-S", str(folder / "testee.py")])
    command = [wiretape, "certify", "--json", "--timeout", "10", "--testee", testee, *flags]
    done = subprocess.run(command, capture_output=True, check=False)
    certificate: dict[str, Any] = json.loads(done.stdout or "{}")
    return certificate


def is_certified(wiretape: str, scope: object, mutant: Mutant) -> bool:
    """A mutant that claims less than the testee earns another certificate, and not that one."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in TESTEE.glob("*.py"):
            shutil.copyfile(file, folder / file.name)
        (folder / mutant.file).write_text(mutant.source)
        certificate = certificate_of(wiretape, folder)
    return bool(certificate.get("certified")) and certificate["scope"] == scope


def harmless_names() -> set[str]:
    lines = HARMLESS.read_text().splitlines()
    return {line for line in lines if line and not line.startswith("#")}


def print_table(mutants: list[Mutant], certified: set[str], harmless: set[str]) -> None:
    made = Counter(mutant.kind for mutant in mutants)
    survived = Counter(mutant.kind for mutant in mutants if mutant.name in certified)
    excused = Counter(mutant.kind for mutant in mutants if mutant.name in certified & harmless)
    print("| Changed | Mutants | Refused | Certified, and harmless | Certified, and wrong |")
    print("| --- | --- | --- | --- | --- |")
    for kind, count in sorted(made.items()):
        wrong = survived[kind] - excused[kind]
        print(f"| {kind} | {count} | {count - survived[kind]} | {excused[kind]} | {wrong} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiretape")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth mutant")
    parser.add_argument("--match", default="", help="try only mutants with this in their name")
    args = parser.parse_args()

    original = certificate_of(args.wiretape, TESTEE)
    if not original.get("certified"):
        sys.exit("the testee itself is not certified")
    mutants = [mutant for file in sorted(TESTEE.glob("*.py")) for mutant in mutants_of(file)]
    harmless = harmless_names()
    gone = harmless - {mutant.name for mutant in mutants}
    mutants = [mutant for mutant in mutants if args.match in mutant.name][:: args.every]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        fates = pool.map(lambda one: is_certified(args.wiretape, original["scope"], one), mutants)
        certified = {mutant.name for mutant, fate in zip(mutants, fates, strict=True) if fate}

    print_table(mutants, certified, harmless)
    stale = gone | (harmless & {mutant.name for mutant in mutants}) - certified
    for name in sorted(certified - harmless):
        print(f"certified: {name}", file=sys.stderr)
    for name in sorted(stale):
        print(f"listed as harmless, but refused or gone: {name}", file=sys.stderr)
    return 1 if certified - harmless or stale else 0


if __name__ == "__main__":
    sys.exit(main())
