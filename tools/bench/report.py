"""Prints the tables of docs/performance.md. Usage: report.py [GROUP...]"""

import json
import os
import shlex
import struct
import sys
import tempfile
from pathlib import Path

from measure import WIRETAPE, Word, compare, cost_of, cpu_seconds_in_turns, heading, output_of, row
from proxy import measure_proxy

COMPARISON = ("Work", "wiretape", "Baseline", "Ratio")
PARSE_ONLY = "tools/bench/parse_only.js"
MESH = ("--workers", 4, "--clients", 50, "--entities", 400)
LARGE_MESH = ("--workers", 8, "--clients", 100, "--entities", 10_000)


def in_memory(pattern: str) -> dict[str, dict[str, float]]:
    """Each benchmark's median of five, taken in random turns so that drift hits all alike."""
    results = output_of(
        "bazel-bin/tools/bench/in_memory",
        f"--benchmark_filter={pattern}",
        "--benchmark_format=json",
        "--benchmark_repetitions=5",
        "--benchmark_enable_random_interleaving",
    )
    return {
        result["run_name"].removesuffix("/real_time").split("/")[-1]: result
        for result in json.loads(results)["benchmarks"]
        if result.get("aggregate_name") == "median"
    }


def measure_traces(_: Path) -> None:
    results = in_memory("Trace|RowLog")
    heading(*COMPARISON)
    ours, rows = (results[name]["bytes"] / 1e6 for name in ("TraceWrite", "RowLogWrite"))
    compare("trace size", f"{ours:.2f} MB", f"row log: {rows:.2f} MB", ours / rows)
    for work in "Write", "Scan":
        ours, rows = (results[kind + work]["cpu_time"] for kind in ("Trace", "RowLog"))
        compare(f"trace {work.lower()}", f"{ours:.0f} ms", f"row log: {rows:.0f} ms", rows / ours)
    ours, scan = (results[name]["real_time"] for name in ("TraceCheck", "TraceScan"))
    compare("`check`", f"{ours:.0f} ms", f"our scan: {scan:.0f} ms", ours / scan)


def vanilla_recording() -> Path | None:
    folder = os.environ.get("WIRETAPE_EXTERNAL_VECTORS")
    return Path(folder, "java/vanilla-770.mcpr") if folder else None


def measure_codecs(folder: Path) -> None:
    if recording := vanilla_recording():
        lines = folder / "recording.jsonl"
        cost_of(WIRETAPE, "import", "--keep-secrets", recording, "-o", lines)
        os.environ["WIRETAPE_BENCH_RECORDING"] = str(lines)
    results = in_memory("DecodeAndEncode")
    heading(*COMPARISON)
    # One thread, like ours, so that the figure does not depend on whether a second core is free.
    rates = json.loads(output_of("node", "--single-threaded", "tools/bench/codecs.js"))
    for name, theirs in rates.items():
        ours = results[name]["items_per_second"]
        library = "minecraft" if "java" in name else "bedrock"
        baseline = f"{library}-protocol: {theirs / 1000:.0f} k/s"
        compare(f"`{name}`", f"{ours / 1000:,.0f} k/s", baseline, ours / theirs)


def write_hook_lines(dump: Path, lines: Path) -> None:
    """The lines without what `dump` has decoded, as a hook would write them."""
    decoded = {"record", "message", "status", "fields", "parts", "names"}
    with dump.open() as source, lines.open("w") as output:
        for line in map(json.loads, source):
            plain = {key: value for key, value in line.items() if key not in decoded}
            print(json.dumps(plain, separators=(",", ":")), file=output)


def measure_text(folder: Path) -> None:
    trace, short = folder / "mesh.wtape", folder / "short.jsonl"
    lines, out = folder / "hook.jsonl", ("-o", folder / "output")
    cost_of(WIRETAPE, "simulate", *MESH, "--records", 2_000_000, "-o", trace)
    cost_of(WIRETAPE, "simulate", *MESH, "--records", 500_000, "-o", short)
    write_hook_lines(short, lines)
    heading(*COMPARISON)
    ours, node = cpu_seconds_in_turns(
        (WIRETAPE, "import", lines, *out), ("node", PARSE_ONLY, "lines", lines)
    )
    compare("`import` of JSON Lines", f"{ours:.2f} s", f"Node: {node:.2f} s", node / ours)
    check, dump, redact = cpu_seconds_in_turns(
        (WIRETAPE, "check", trace),
        (WIRETAPE, "dump", "--json", trace),
        (WIRETAPE, "redact", trace, *out),
    )
    for work, ours in ("`dump --json`", dump), ("`redact`", redact):
        compare(work, f"{ours:.2f} s", f"our `check`: {check:.2f} s", ours / check)


def measure_java(folder: Path) -> None:
    """Many players who each get the same real session."""
    recording = vanilla_recording()
    if not recording:
        print("\nThe group `java` needs WIRETAPE_EXTERNAL_VECTORS.")
        return
    copies = 400
    lines, trace = folder / "recording.jsonl", folder / "players.wtape"
    cost_of(WIRETAPE, "import", recording, "-o", lines)
    cost_of(WIRETAPE, "import", *[lines] * copies, "-o", trace)
    (ours,) = cpu_seconds_in_turns((WIRETAPE, "check", "--min-decoded", "100%", trace))
    theirs = float(output_of("node", "--single-threaded", PARSE_ONLY, "java", lines, copies))
    heading(*COMPARISON)
    baseline = f"minecraft-protocol: {theirs:.2f} s"
    compare("`check` of real Java traffic", f"{ours:.2f} s", baseline, theirs / ours)


def measure_layouts(_: Path) -> None:
    """Each figure is of a whole run of the program, which parses a schema and loads one version."""
    versions = json.loads(output_of(WIRETAPE, "messages", "--json"))["versions"]
    heading("Work", "Time", "Memory")
    start = cost_of(WIRETAPE, "--version", runs=9)
    row("starting the program", f"{start.seconds * 1000:.0f} ms", f"{start.megabytes:.0f} MB")
    for protocol, name in ("java", "keep_alive"), ("bedrock", "SetTime"):
        flags = ("messages", name, "--protocol", protocol, "--protocol-version")
        cost = cost_of(WIRETAPE, *flags, versions[protocol][-1], runs=9)
        work = f"that, and loading {protocol} {versions[protocol][-1]}"
        row(work, f"{cost.seconds * 1000:.0f} ms", f"{cost.megabytes:.0f} MB")
    if recording := vanilla_recording():
        cost = cost_of(WIRETAPE, "check", recording, runs=9)
        work = "`check` of the vanilla recording at 770"
        row(work, f"{cost.seconds * 1000:.0f} ms", f"{cost.megabytes:.0f} MB")


def write_long_capture(path: Path) -> None:
    """Copies of a real session, each from another address and ten seconds later."""
    capture = Path("corpora/bedrock/captures/2193-snappy-plain-lossy.pcap").read_bytes()
    with path.open("wb") as file:
        file.write(capture[:24])
        for copy in range(3000):
            addresses, at = bytes([10, *copy.to_bytes(2), 1]) * 2, 24
            while at < len(capture):
                seconds, _, size = struct.unpack_from("<III", capture, at)
                file.write(struct.pack("<I", seconds + 10 * copy) + capture[at + 4 : at + 42])
                file.write(addresses + capture[at + 50 : at + 16 + size])
                at += 16 + size


def measure_import(folder: Path) -> None:
    capture = folder / "raknet.pcap"
    write_long_capture(capture)
    ours = cost_of(WIRETAPE, "import", capture, "-o", folder / "raknet.wtape", runs=5).seconds
    theirs = cost_of("tshark", "-n", "-r", capture, runs=3).seconds
    heading(*COMPARISON)
    work = f"`import` of {capture.stat().st_size / 1e6:.0f} MB"
    compare(work, f"{ours:.2f} s", f"tshark: {theirs:.2f} s", theirs / ours)


def measure_seeking(folder: Path) -> None:
    part, trace = folder / "part.wtape", folder / "long.wtape"
    cost_of(WIRETAPE, "simulate", *MESH, "--records", 2_000_000, "-o", part)
    copies = 10**9 // part.stat().st_size + 1
    cost_of(WIRETAPE, "import", *[part] * copies, "-o", trace)
    # No link has this name, so every record is read and none is decoded.
    scan = cost_of(WIRETAPE, "dump", trace, "--link", "none").seconds
    middle = f"{copies * 1_000_000}..{copies * 1_000_000 + 99}"
    heading(*COMPARISON)
    for work, flags in ("info", ()), ("dump", ("--records", middle)):
        ours = cost_of(WIRETAPE, work, trace, *flags, runs=9).seconds
        name = f"`{work}` on {trace.stat().st_size / 1e9:.2f} GB"
        compare(name, f"{ours * 1000:.0f} ms", f"full scan: {scan:.1f} s", scan / ours)


def measure_scaling(folder: Path) -> None:
    traces = [folder / "short.wtape", folder / "ten-times.wtape"]
    for trace, records in zip(traces, (500_000, 5_000_000), strict=True):
        cost_of(WIRETAPE, "simulate", *LARGE_MESH, "--records", records, "-o", trace)
    out = ("-o", folder / "output")
    commands: dict[str, tuple[Word, ...]] = {
        "check": (),
        "info": ("--scan",),
        "dump": ("--message", "AuthorityTransfer"),
        "replay": (),
        "import": out,
        "recover": out,
        "redact": out,
        "slice": ("--records", "400000..400100", *out),
        "report": ("--entity", (1 << 48) + 1, *out),
    }
    heading("Command", "500,000 records", "5 million", "Ratio of times")
    for name, flags in commands.items():
        short, long = (cost_of(WIRETAPE, name, trace, *flags) for trace in traces)
        shown = (f"{cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in (short, long))
        row(f"`{name}`", *shown, f"{long.cpu_seconds / short.cpu_seconds:.1f}")


def measure_diff(folder: Path) -> None:
    """The second trace is the first as another machine's clock has it."""
    heading("Mesh", "`diff`", "`check` of both", "Ratio of CPU times", "Of wall times")
    for name, mesh in ("400 entities", MESH), ("10,000 entities", LARGE_MESH):
        traces = [folder / "a.wtape", folder / "b.wtape"]
        for trace, offset in zip(traces, (0, 3600), strict=True):
            flags = ("--records", 5_000_000, "--clock-offset", offset, "-o", trace)
            cost_of(WIRETAPE, "simulate", *mesh, *flags)
        ours, check = (cost_of(WIRETAPE, command, *traces) for command in ("diff", "check"))
        shown = (f"{cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in (ours, check))
        ratios = ours.cpu_seconds / check.cpu_seconds, ours.seconds / check.seconds
        row(name, *shown, *(f"{ratio:.1f}" for ratio in ratios))


def measure_lock_step(folder: Path) -> None:
    """WIRETAPE_BENCH_BASELINE names a built checkout of another version, with its own testee."""
    baseline = os.environ.get("WIRETAPE_BENCH_BASELINE")
    heading(*COMPARISON)
    for name, mesh in ("60 entities", ()), ("400 entities", MESH):
        trace = folder / "short.wtape"
        cost_of(WIRETAPE, "simulate", *mesh, "--records", 8000, "-o", trace)
        ours = lock_step_seconds(Path(), trace, runs=9)
        if baseline:
            theirs = lock_step_seconds(Path(baseline), trace, runs=3)
            compare(name, f"{ours:.2f} s", f"{theirs:.1f} s", theirs / ours)
        else:
            row(name, f"{ours:.2f} s", "", "")


def lock_step_seconds(checkout: Path, trace: Path, runs: int) -> float:
    testee = shlex.join([sys.executable, str(checkout / "testees/python/testee.py")])
    return cost_of(checkout / WIRETAPE, "replay", trace, "--testee", testee, runs=runs).seconds


GROUPS = {
    "traces": measure_traces,
    "text": measure_text,
    "java": measure_java,
    "codecs": measure_codecs,
    "layouts": measure_layouts,
    "import": measure_import,
    "seeking": measure_seeking,
    "proxy": measure_proxy,
    "scaling": measure_scaling,
    "diff": measure_diff,
    "lock-step": measure_lock_step,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"no such group: {', '.join(unknown)}; there are {', '.join(GROUPS)}")
    for group in sys.argv[1:] or GROUPS:
        with tempfile.TemporaryDirectory() as scratch:
            GROUPS[group](Path(scratch))
