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
    megabytes: float


def start(*command: Word) -> subprocess.Popen[bytes]:
    return subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE)


def output_of(*command: Word) -> bytes:
    return subprocess.check_output([str(word) for word in command], stderr=subprocess.DEVNULL)


def reap(process: subprocess.Popen[bytes]) -> float:
    """Waits for a process that must end without an error, and returns its peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"{process.args!r} exited with {process.returncode}")
    return usage.ru_maxrss * 1024 / 1e6


def cost_of(*command: Word, runs: int = 1) -> Cost:
    """The median wall time, and the greatest resident memory."""
    costs = []
    for _ in range(runs):
        began = time.perf_counter()
        words = [str(word) for word in command]
        megabytes = reap(
            subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        costs.append(Cost(time.perf_counter() - began, megabytes))
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare(work: str, ours: str, baseline: str, ratio: float, target: str) -> None:
    """`target` is "at most N" or "at least N", of the ratio."""
    bound = float(target.split()[-1])
    met = ratio <= bound if "most" in target else ratio >= bound
    row(
        work,
        ours,
        baseline,
        f"{ratio:.3g}" if ratio < 100 else f"{ratio:.0f}",
        target,
        "met" if met else "missed",
    )
