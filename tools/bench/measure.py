"""Running a program, and saying what it cost."""

import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

WIRETAPE = "bazel-bin/cli/wiretape"

Word = str | int | Path


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def start(*command: Word) -> subprocess.Popen[bytes]:
    return subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE)


def output_of(*command: Word) -> bytes:
    return subprocess.check_output([str(word) for word in command], stderr=subprocess.DEVNULL)


def reap(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Waits for a process that must succeed, and returns its CPU seconds and peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"{process.args!r} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def cost_of(*command: Word, runs: int = 1) -> Cost:
    """That of the run with the median wall time."""
    costs = []
    for _ in range(runs):
        began = time.perf_counter()
        words = [str(word) for word in command]
        used = reap(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        costs.append(Cost(time.perf_counter() - began, *used))
    return sorted(costs)[runs // 2]


def cpu_seconds_in_turns(*commands: tuple[Word, ...]) -> list[float]:
    """The median of five for each command. They take turns, so that drift hits all alike."""
    rounds = [[cost_of(*command).cpu_seconds for command in commands] for _ in range(5)]
    return [statistics.median(runs) for runs in zip(*rounds, strict=True)]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare(work: str, ours: str, baseline: str, ratio: float) -> None:
    row(work, ours, baseline, f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}")
