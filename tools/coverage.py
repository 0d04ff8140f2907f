"""Measures which lines the GoogleTest targets run, by directory.

Usage, from the repository's root: python3 tools/coverage.py [--files] [PATTERN...]

The patterns are Bazel's, and choose the tests; the default is all but the long ones. With --files
it lists each file. When it runs all tests, it fails if a layer is below LEAST_PERCENT.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

LAYERS = ["core", "recorder", "replayer", "conformance"]
LEAST_PERCENT = 80

# It links every layer, so that a file which no test links counts as not covered.
WHOLE_PROGRAM = "//cli:wiretape"

# The paths of tests, of what only tests use, and of generated code.
NOT_PRODUCT = [
    r"_test\.cc$",
    r"core/testing/",
    r"/(test|toy)_",
    r"_fixture\.h$",
    r"/(built_suite|rule_tester|scenario|scripted_replay)\.",
    r"bazel-out/",
]


def bazel(*args: str) -> str:
    return subprocess.check_output(["./bazelw", *args], text=True)


def program_of(label: str) -> str:
    return "bazel-bin/" + label.removeprefix("//").replace(":", "/")


def run_tests(tests: list[str], folder: Path) -> Path:
    """Returns the merged profile."""
    bazel(
        "test",
        "--config=coverage",
        f"--sandbox_writable_path={folder}",
        f"--test_env=LLVM_PROFILE_FILE={folder}/%m.profraw",
        *tests,
    )
    profile = folder / "all.profdata"
    raw_profiles = folder.glob("*.profraw")
    subprocess.check_call(["llvm-profdata-19", "merge", "-sparse", "-o", profile, *raw_profiles])
    return profile


def lines_by_file(profile: Path, labels: list[str]) -> dict[Path, dict[str, int]]:
    """Has `covered` and `count` for each file of the product."""
    command = ["llvm-cov-19", "export", "-summary-only", f"-instr-profile={profile}"]
    command += [f"-ignore-filename-regex={'|'.join(NOT_PRODUCT)}"]
    command += [f"-object={program_of(label)}" for label in labels]
    files = json.loads(subprocess.check_output(command))["data"][0]["files"]
    return {Path(file["filename"]): file["summary"]["lines"] for file in files}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", action="store_true")
    parser.add_argument("patterns", nargs="*")
    args = parser.parse_args()

    chosen = " + ".join(args.patterns or ["//..."])
    query = f"kind(cc_test, {chosen}) except attr(tags, 'manual|long', {chosen})"
    tests = bazel("query", query).split()
    programs = [] if args.patterns else [WHOLE_PROGRAM]
    if programs:
        bazel("build", "--config=coverage", *programs)
    with tempfile.TemporaryDirectory() as folder:
        lines = lines_by_file(run_tests(tests, Path(folder)), tests + programs)

    covered: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for file, counts in lines.items():
        name = str(file) if args.files else file.parts[0]
        covered[name] += counts["covered"]
        total[name] += counts["count"]
    for name in sorted(+total):
        print(f"{covered[name] / total[name]:7.1%} of {total[name]:5} lines  {name}")

    if args.patterns or args.files:
        return 0
    is_enough = all(100 * covered[layer] >= LEAST_PERCENT * total[layer] > 0 for layer in LAYERS)
    return 0 if is_enough else 1


if __name__ == "__main__":
    sys.exit(main())
