"""Checks that each C++ target depends on exactly the targets whose headers it includes.

Usage, from the repository's root: build_deps.py [--fix]

With --fix it rewrites the `deps` lists, which buildifier should then format. A dependency that has
no header, such as embedded data, is left as it is. Every C++ file must be listed by some target.
"""

import ast
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

MACROS = {"wiretape_binary", "wiretape_library", "wiretape_test"}

# How the includes of each target in //third_party start. The macros add fmt and GoogleTest.
THIRD_PARTY = {
    "CLI/": "cli11",
    "asio/": "asio",
    "benchmark/": "benchmark",
    "minizip/": "minizip",
    "openssl/": "openssl",
    "pcap/": "pcap",
    "rapidjson/": "rapidjson",
    "snappy.h": "snappy",
    "tsl/": "robin_map",
    "xxhash.h": "xxhash",
    "zlib.h": "zlib",
    "zstd.h": "zstd",
}


@dataclass
class Target:
    """One call of a macro in a BUILD file."""

    package: Path
    call: ast.Call

    def attribute(self, name: str) -> ast.expr | None:
        return next((item.value for item in self.call.keywords if item.arg == name), None)

    def strings(self, name: str) -> list[str]:
        value = self.attribute(name)
        return [] if value is None else ast.literal_eval(value)

    def files(self) -> list[Path]:
        return [self.package / name for name in self.strings("srcs") + self.strings("hdrs")]

    def label_from(self, package: Path) -> str:
        name = ast.literal_eval(self.attribute("name") or "''")
        if package == self.package:
            return f":{name}"
        return f"//{self.package}" if name == self.package.name else f"//{self.package}:{name}"


def repository_files(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output(
        [*command, *patterns, ":!examples", ":!third_party"], text=True
    ).splitlines()
    return [Path(name) for name in names if Path(name).exists()]


def targets_in(build_file: Path) -> list[Target]:
    return [
        Target(build_file.parent, node)
        for node in ast.walk(ast.parse(build_file.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MACROS
    ]


def included_labels(target: Target, owners: dict[Path, Target]) -> set[str]:
    labels = set()
    for file in filter(Path.exists, target.files()):
        for header in re.findall(r'^#include ["<](.+)[">]', file.read_text(), re.MULTILINE):
            owner = owners.get(Path(header), target)
            if owner is not target:
                labels.add(owner.label_from(target.package))
            for start, library in THIRD_PARTY.items():
                if header.startswith(start):
                    labels.add(f"//third_party:{library}")
    return labels


def wanted_deps(target: Target, owners: dict[Path, Target]) -> set[str]:
    with_headers = {owner.label_from(target.package) for owner in owners.values()}
    with_headers |= {f"//third_party:{library}" for library in THIRD_PARTY.values()}
    return (set(target.strings("deps")) - with_headers) | included_labels(target, owners)


def replace_deps(target: Target, deps: set[str]) -> None:
    """Edits the BUILD file in place, which shifts the lines of the targets after this one."""
    build_file = target.package / "BUILD"
    lines = build_file.read_text().splitlines(keepends=True)
    new_lines = [f"    deps = {sorted(deps)},\n"] if deps else []
    old = target.attribute("deps")
    if old is not None:
        lines[old.lineno - 1 : old.end_lineno] = new_lines
    else:
        lines[target.call.lineno : target.call.lineno] = new_lines
    build_file.write_text("".join(lines))


def main() -> int:
    fix = sys.argv[1:] == ["--fix"]
    targets = [target for file in repository_files("*BUILD") for target in targets_in(file)]
    owners = {
        target.package / header: target for target in targets for header in target.strings("hdrs")
    }
    listed = {file for target in targets for file in target.files()}
    problems = [
        f"{file}: no target of {file.parent}/BUILD lists it"
        for file in repository_files("*.cc", "*.h")
        if file not in listed
    ]
    for target in sorted(targets, key=lambda target: -target.call.lineno):
        stated = set(target.strings("deps"))
        wanted = wanted_deps(target, owners)
        if fix and stated != wanted:
            replace_deps(target, wanted)
            continue
        place = f"{target.package}/BUILD:{target.call.lineno}"
        problems += [f"{place}: `deps` lacks {label}" for label in sorted(wanted - stated)]
        problems += [f"{place}: `deps` does not need {label}" for label in sorted(stated - wanted)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
