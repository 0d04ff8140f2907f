"""What a release printed for the corpora, and how today's output is compared with it.

An addition passes, and a change fails. Keys may be added to any object, and cases to the suite.
What the release could not decode may now be decoded, so counts of decoded messages may rise.

Usage: golden.py WIRETAPE, from the repository's root, pins the output of that program.
"""

import hashlib
import json
import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

GOLDEN = Path("corpora/golden")
COMMANDS = ("dump", "check", "replay")
LONGEST_PINNED_TEXT = 48


def vector_lines(path):
    """The messages of a file of vectors, as JSON Lines."""
    protocol = path.parts[-3]
    lines = []
    for vector in map(json.loads, path.read_text().splitlines()):
        if not isinstance(vector.get("message"), str):
            continue
        line = {"protocol": protocol, "version": vector["protocol"], "hex": vector["hex"]}
        # The release assumed this. Today it would be inferred from a Nebula message.
        line["delivery"] = "reliable"
        if vector.get("dir") == "c2s":
            line["from"] = "client:"
        lines.append(json.dumps(line) + "\n")
    return "".join(lines)


def inputs():
    patterns = [
        "*/captures/*.pcap*",
        "*/incidents/*.jsonl",
        "*/scenarios/*.jsonl",
        "*/vectors/*.jsonl",
        "formats/*.wtape",
    ]
    return sorted(str(path) for pattern in patterns for path in Path("corpora").glob(pattern))


def output_of(wiretape, command, path):
    """The exit code and the JSON of one command, with long strings replaced by their digests."""
    arguments = [wiretape, command, "--json", "--key-file", "corpora/keys.txt"]
    with tempfile.TemporaryFile("w+") as stdin:
        if "/vectors/" in path:
            stdin.write(vector_lines(Path(path)))
            stdin.seek(0)
            path = "-"
        done = subprocess.run([*arguments, path], stdin=stdin, capture_output=True, timeout=200)
    lines = [shortened(json.loads(line)) for line in done.stdout.splitlines()]
    return {"exit": done.returncode, "lines": lines}


def shortened(value):
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shortened(item) for item in value]
    if isinstance(value, str) and len(value) > LONGEST_PINNED_TEXT:
        return "sha256:" + hashlib.sha256(value.encode()).hexdigest()[:12]
    return value


def suite_cases(wiretape):
    listed = json.loads(subprocess.check_output([wiretape, "certify", "--list", "--json"]))
    return sorted(f"{case['case']} {case['level']}" for case in listed["cases"])


def differences(pinned, actual, place=""):
    """Yields each place where `actual` lacks or changes a part of `pinned`."""
    if isinstance(pinned, dict) and isinstance(actual, dict):
        for key, item in pinned.items():
            if key in actual:
                yield from differences(item, actual[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(pinned, list) and isinstance(actual, list) and len(pinned) == len(actual):
        for index, (before, now) in enumerate(zip(pinned, actual, strict=True)):
            yield from differences(before, now, f"{place}[{index}]")
    elif pinned != actual or type(pinned) is not type(actual):
        yield f"{place} was {pinned!r:.300}, and is {actual!r:.300}"


def dump_differences(pinned, actual):
    for line in pinned["lines"]:
        if line.get("status") == "opaque":
            for key in ("status", "reason", "fields"):
                line.pop(key, None)
            if line["message"] is None:
                del line["message"]
    yield from differences(pinned, actual)


def lost_items(pinned, actual, place):
    """Yields each item of a list that is no longer in it. Others may have come between."""
    rest = iter(actual)
    for item in pinned:
        if not any(not any(differences(item, candidate)) for candidate in rest):
            yield f"{place} no longer has {item!r}"
            return


def check_differences(pinned, actual):
    (before,), (now,) = pinned["lines"], actual["lines"]
    counts, counts_now = before.pop("coverage"), now["coverage"]
    if sum(counts.values()) != sum(counts_now.values()) or any(
        counts_now[outcome] < count for outcome, count in counts.items() if outcome != "opaque"
    ):
        yield f"coverage was {counts}, and is {counts_now}"
    yield from lost_items(before.pop("findings"), now["findings"], "findings")
    for summary, summary_now in zip(before["inputs"], now["inputs"], strict=True):
        # It is prose about what was opaque.
        del summary["unchecked"]
        # A row is about the next known version, and a version may have been added in between.
        pairs = {(row["writer"], row["reader"]) for row in summary_now["compat"]}
        sides = {(writer, reader > writer) for writer, reader in pairs}
        rows = [
            row
            for row in summary.pop("compat")
            if (row["writer"], row["reader"]) in pairs
            or (row["writer"], row["reader"] > row["writer"]) not in sides
        ]
        yield from lost_items(rows, summary_now["compat"], "compat")
    yield from differences(pinned, actual)


COMPARE = {"dump": dump_differences, "check": check_differences, "replay": differences}


def load(name):
    return json.loads(lzma.decompress((GOLDEN / f"{name}.json.xz").read_bytes()))


def pin(wiretape):
    pinned = {
        command: {path: output_of(wiretape, command, path) for path in inputs()}
        for command in COMMANDS
    }
    pinned["cases"] = suite_cases(wiretape)
    for name, content in pinned.items():
        text = json.dumps(content, separators=(",", ":"))
        (GOLDEN / f"{name}.json.xz").write_bytes(lzma.compress(text.encode(), preset=9))


if __name__ == "__main__":
    pin(sys.argv[1])
