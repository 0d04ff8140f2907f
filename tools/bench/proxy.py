"""The proxy beside socat: what each adds to a round trip, and what recording costs."""

import json
import signal
import socket
import statistics
import time
from pathlib import Path

from measure import WIRETAPE, heading, output_of, reap, row, start

LOAD = "bazel-bin/tools/bench/load"
ROUNDS = 3
SECONDS = 5

Timing = dict[str, float]


def drive(port: int, connections: int, rate: int) -> Timing:
    timing: Timing = json.loads(output_of(LOAD, "drive", port, connections, rate, SECONDS))
    return timing


def through_socat(server: int, connections: int, rate: int) -> Timing:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    listen = f"TCP-LISTEN:{port},bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=1024"
    with start("socat", listen, f"TCP:127.0.0.1:{server},nodelay") as relay:
        try:
            time.sleep(0.5)
            return drive(port, connections, rate)
        finally:
            relay.terminate()


def through_wiretape(server: int, connections: int, rate: int, trace: Path) -> Timing:
    trace.unlink(missing_ok=True)
    beta = ("--protocol", "beta", "--protocol-version", 14)
    relay = start(WIRETAPE, "record", *beta, "--listen", 0, "--upstream", server, "-o", trace)
    assert relay.stdout is not None
    try:
        timing = drive(int(relay.stdout.readline().split(b":")[1]), connections, rate)
    finally:
        relay.send_signal(signal.SIGINT)
    timing["megabytes"] = reap(relay)[1]
    verify(trace, int(timing["echoed"]), connections)
    return timing


def verify(trace: Path, echoed: int, connections: int) -> None:
    """Each direction of each link must have exactly its packets, in order."""
    due: dict[tuple[str, str], int] = {}
    with start(WIRETAPE, "dump", "--json", trace) as dump:
        for record in map(json.loads, dump.stdout or []):
            if "hex" in record:
                number = int(bytes.fromhex(record["hex"])[3:].decode("utf-16-be"))
                stream = record["link"], record["from"]
                if number != due.get(stream, number % connections):
                    raise RuntimeError(f"record {record['record']} is not the packet that was sent")
                due[stream] = number + connections
    if len(due) != 2 * connections or min(due.values()) < echoed:
        raise RuntimeError("packets are missing from the trace")


def measure_proxy(folder: Path) -> None:
    heading(
        "Load",
        "Direct",
        "Added by socat",
        "Added by wiretape",
        "Ratio",
        "99th percentile: socat, wiretape",
        "Memory",
    )
    with start(LOAD, "serve") as echo:
        assert echo.stdout is not None
        try:
            server = int(echo.stdout.readline())
            for connections, rate in (1, 1000), (200, 25_000):
                measure_load(server, connections, rate, folder / "proxy.wtape")
        finally:
            echo.terminate()


def measure_load(server: int, connections: int, rate: int, trace: Path) -> None:
    rounds = [
        (
            drive(server, connections, rate),
            through_socat(server, connections, rate),
            through_wiretape(server, connections, rate, trace),
        )
        for _ in range(ROUNDS)
    ]

    def middle(key: str, relay: int) -> float:
        return statistics.median(timings[relay][key] for timings in rounds)

    reached = 2 * middle("echoed", 2) / middle("seconds", 2)
    direct, socat, ours = (middle("median_ns", relay) / 1000 for relay in range(3))
    row(
        f"{reached:,.0f} messages/s on {connections} connection{'s' if connections > 1 else ''}",
        f"{direct:.0f} µs",
        f"{socat - direct:,.0f} µs",
        f"{ours - direct:,.0f} µs",
        f"{(ours - direct) / (socat - direct):.2f}",
        f"{middle('p99_ns', 1) / 1000:,.0f} µs, {middle('p99_ns', 2) / 1000:,.0f} µs",
        f"{middle('megabytes', 2):.0f} MB",
    )
