"""Writes the fuzzers' first inputs, from the corpora. Usage: seeds.py WIRETAPE FOLDER"""

import gzip
import hashlib
import io
import json
import re
import struct
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MOST_BYTES = 8192
CORPORA = Path("corpora")

Seeds = Iterator[tuple[str, bytes]]


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=False).stdout


def messages() -> Seeds:
    for path in CORPORA.glob("*/vectors/*.jsonl"):
        protocol = path.parts[1]
        for number, text in enumerate(path.read_text().splitlines()):
            vector = json.loads(text)
            if "hex" not in vector:
                continue
            version = vector.get("protocol", 14)
            start = struct.pack("<HB", version, vector.get("dir") == "c2s")
            yield f"codec_{protocol}", start + bytes.fromhex(vector["hex"])
            if number % 8 == 0:
                yield (
                    "json_lines",
                    json.dumps(
                        vector | {"protocol": protocol, "version": version, "hex": None}
                    ).encode(),
                )


def pieces(capture: bytes, protocol: str) -> Iterator[bytes]:
    """The payloads of the first flow of a capture of IPv4 over Ethernet."""
    at, ports = 24, None
    while at < len(capture):
        end = at + 16 + struct.unpack_from("<I", capture, at + 8)[0]
        ip, at = capture[at + 30 : end], end
        body = ip[20 : int.from_bytes(ip[2:4])]
        payload = body[(body[12] >> 4) * 4 :] if protocol in ("java", "beta") else body[8:]
        ports = ports or (body[:2], body[2:4])
        if payload and body[:2] in ports and body[2:4] in ports:
            yield struct.pack("<BH", body[:2] == ports[1], len(payload)) + payload


def captures() -> Seeds:
    for path in CORPORA.glob("*/captures/*.pcap*"):
        capture, protocol = path.read_bytes(), path.parts[1]
        for size in 600, 3000, MOST_BYTES:
            yield "capture", capture[:size]
        yield "capture", gzip.compress(capture[:2000], mtime=0)
        if path.suffix == ".pcap" and capture[20] == 1:
            flow = [piece for piece in pieces(capture, protocol) if len(piece) < 4000]
            for first in range(0, min(len(flow), 400), 20):
                yield f"deframer_{protocol}", b"\1" + b"".join(flow[:12] + flow[12 + first :][:20])
                yield f"deframer_{protocol}", b"\0" + b"".join(flow[first:][:10])


def ip_packet(upwards: bool, protocol: int, body: bytes) -> bytes:
    hosts = bytes([10, 0, 0, 1 + upwards, 10, 0, 0, 2 - upwards])
    return struct.pack(">BBHIBBH", 0x45, 0, 20 + len(body), 0, 64, protocol, 0) + hosts + body


def udp_packet(port: int, payload: bytes) -> bytes:
    return ip_packet(True, 17, struct.pack(">4H", 50000, port, 8 + len(payload), 0) + payload)


def tcp_packets(turns: list[bytes]) -> Iterator[bytes]:
    """A connection in which the client and the server take turns, the client first."""
    numbers = [99, 499]
    for turn, payload in enumerate([b"", b"", *turns, b"", b""]):
        side = turn % 2
        flags = [0x02, 0x12][turn] if turn < 2 else 0x10 if turn < len(turns) + 2 else 0x11
        ports = (25565, 50000) if side else (50000, 25565)
        header = struct.pack(
            ">HHIIBBHI", *ports, numbers[side], numbers[1 - side], 80, flags, 999, 0
        )
        numbers[side] += len(payload) + (flags != 0x10)
        yield ip_packet(not side, 6, header + payload)


def wrapped_packets() -> Seeds:
    """A short Java login, behind each kind of proxy and inside each kind of tunnel."""
    login = [bytes.fromhex("07002f016863dd02 03000161"), bytes.fromhex("020340 020002")]
    binary = bytes.fromhex("0d0a0d0a000d0a515549540a 2111000c c6336407 0a000001 9c40 63dd")
    text = b"PROXY TCP4 198.51.100.7 10.0.0.1 40000 25565\r\n"
    socks = [b"\5\1\2", b"\5\2", b"\1\1a\1b", b"\1\0", b"\5\1\0\3\1hcc", b"\5\0\0\1" + bytes(6)]
    ethernet = bytes(12) + b"\x08\0"
    wireless = b"\x08\1" + bytes(22) + bytes.fromhex("aaaa03000000 0800")
    wrappers: list[tuple[int, Callable[[bytes], bytes]]] = [
        (0, lambda ip: ip),
        (0, lambda ip: udp_packet(4789, b"\x08" + bytes(7) + ethernet + ip)),
        (0, lambda ip: udp_packet(6081, bytes.fromhex("0100 0800") + bytes(8) + ip)),
        (0, lambda ip: udp_packet(37008, bytes.fromhex("01000001 0a01c8 01") + ethernet + ip)),
        (0, lambda ip: ip_packet(True, 47, bytes.fromhex("100088be") + bytes(12) + ethernet + ip)),
        (0, lambda ip: ip_packet(True, 47, bytes.fromhex("000022eb") + bytes(12) + ethernet + ip)),
        (1, lambda ip: bytes(12) + bytes.fromhex("8864 110000070000 0021") + ip),
        (1, lambda ip: wireless + ip),
        (2, lambda ip: b"\0\0\4\0" + wireless + ip),
    ]
    plain = list(tcp_packets(login))
    flows = [
        list(tcp_packets([binary + login[0], login[1]])),
        list(tcp_packets([text + login[0], login[1]])),
        list(tcp_packets(socks + login)),
        [udp_packet(19132, header + b"\x84\0\0\0\0\0\x08\xfe") for header in (binary, text, b"")],
        [view for ip in plain for view in (ip, ip.replace(b"\n\0\0\2", b"\n\0\0\3"))],
    ]
    for link, wrap in wrappers:
        for flow in flows:
            frames = map(wrap, flow)
            yield "packets", b"".join(struct.pack("<BH", link, len(f)) + f for f in frames)


def scenarios(wiretape: str) -> Seeds:
    for path in [*CORPORA.glob("*/incidents/*.jsonl"), *CORPORA.glob("*/scenarios/*.jsonl")]:
        yield "json_lines", path.read_bytes()
        yield "json_lines", path.read_text().encode("utf-16")
        trace = run(wiretape, "import", path, "--chunk-size", "200", "-o", "-")
        yield "trace", b"\0" + trace[32:]
        at, blocks = 32, b""
        while at < len(trace) - 16:
            kind, count, _, size = struct.unpack_from("<HIQI", trace, at + 10)
            plain = run("zstd", "-d", stdin=trace[at + 48 : at + 48 + size])
            blocks += struct.pack("<BHH", kind, count, len(plain)) + plain
            at += 48 + size
        yield "trace", blocks


def lines_of_a_hook(wiretape: str) -> Seeds:
    """Runs of what a gateway's hook writes of the newest version, by the kinds of message."""
    flags = "--protocol-version 33 --entities 6 --duration 12 --captured-at gateway:g0 -o -"
    trace = run(wiretape, "simulate", *flags.split())
    records = map(json.loads, run(wiretape, "dump", "--json", "-", stdin=trace).splitlines())
    greetings, by_message = [], {}
    for record in records:
        end = "to" if record["from"] == "gateway:g0" else "from"
        line = {"protocol": "nebula", end: int(record["link"])}
        line |= {key: record[key] for key in ("event", "hex", "time_ns") if key in record}
        if record.get("message") in (None, "Hello", "Welcome"):
            greetings.append(line)
        else:
            parts = record.get("parts", [record])
            by_message[parts[-1]["message"]] = line
    for part, line in enumerate(by_message.values()):
        start = {"recording": "0123456789abcdef", "part": part}
        repeated = [greeting | {"repeated": part % 2 == 1} for greeting in greetings[:20]]
        yield "json_lines", "\n".join(map(json.dumps, [start, *repeated, line, line])).encode()


def replies(wiretape: str) -> Seeds:
    greeting = run(wiretape, "testee").splitlines()[0]
    incident = CORPORA / "nebula/incidents/split-brain.jsonl"
    states = list(json.loads(run(wiretape, "replay", "--json", incident))["nodes"].values())
    vector = json.loads((CORPORA / "bedrock/vectors/bench.jsonl").read_text().splitlines()[1])
    answers = [vector, {"error": "no"}, {"skip": "no"}, {"dropped": False, "state": states[1]}]
    yield "testee", b"\0\0" + greeting
    for case in range(0, 1000, 20):
        for answer in answers:
            yield "testee", struct.pack("<H", case) + json.dumps(answer).encode()


def captured_messages(wiretape: str) -> Seeds:
    """One message of each kind in each Minecraft capture, and Java's as ReplayMod records them."""
    phases = ["play", "handshaking", "status", "login", "configuration"]
    for path in CORPORA.glob("[bj]*/captures/*.pcap*"):
        dumped = run(wiretape, "dump", "--json", "--key-file", CORPORA / "keys.txt", path)
        lines = {line.get("message"): line for line in map(json.loads, dumped.splitlines())}
        recording = b""
        for line in (line for line in lines.values() if "hex" in line):
            packet, from_client = bytes.fromhex(line["hex"]), line["from"].startswith("client")
            place = 2 * phases.index(line.get("phase", "play")) + from_client
            yield f"codec_{line['protocol']}", struct.pack("<HB", line["version"], place) + packet
            if line["protocol"] == "java" and not from_client and len(packet) < 100:
                recording += struct.pack(">ii", len(recording), len(packet)) + packet
                yield "replay_mod", mcpr(recording, line["version"])


def sessions(wiretape: str) -> Seeds:
    """Pairs of short sessions for diff, and what a live peer might send."""
    for path in [*CORPORA.glob("*/incidents/*.jsonl"), *CORPORA.glob("*/scenarios/*.jsonl")]:
        lines = run(wiretape, "dump", "--json", path).splitlines()
        keys = ("protocol", "version", "from", "to", "hex", "event")
        records = [json.loads(line) for line in lines]
        short = [json.dumps({key: r[key] for key in keys if key in r}).encode() for r in records]
        for flags, pattern in enumerate([b"x", b"metadata[0]", b"*.epoch", b"entries[1].fields"]):
            yield "diff", b"\n".join([bytes([flags]) + pattern, *short[:12], b"", *short[1:12]])
    for path in CORPORA.glob("*/captures/*.pcap*"):
        if path.parts[-3] not in ("java", "beta"):
            continue
        dumped = run(wiretape, "dump", "--json", "--key-file", CORPORA / "keys.txt", path)
        for role in "server", "client":
            sent: dict[tuple[str, str], dict[str, Any]] = {}
            for line in map(json.loads, dumped.splitlines()):
                is_plain = line.get("message") not in (None, "compress", "encryption_begin")
                if is_plain and line["from"].startswith(role) and len(line["hex"]) < 250:
                    sent.setdefault((line.get("phase", ""), line["message"]), line)
            last = list(sent.values())[-1]
            packets = [bytes.fromhex(line["hex"]) for line in sent.values()]
            is_framed = last["protocol"] == "java"
            stream = b"".join(bytes([len(p)]) * is_framed + p for p in packets)
            header = struct.pack("<HB", last["version"], role == "server")
            yield f"live_{last['protocol']}", header + stream


def mcpr(recording: bytes, version: int) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr(zipfile.ZipInfo("metaData.json"), json.dumps({"protocol": version}))
        members.writestr(zipfile.ZipInfo("recording.tmcpr"), recording)
    return archive.getvalue()


def schemas() -> Seeds:
    """Each definition of the built-in schemas, as the only field of a message."""
    for path in Path("core").glob("*/layouts/*.wire"):
        for paragraph in path.read_text().split("\n\n"):
            _, brace, body = paragraph.partition("{")
            if brace and len(body) < 1000:
                body = re.sub(r"\b[A-Z]\w+|\w+_nbt", "T", body)
                text = f"versions 800\ntype T = text(u8)\nmessage m id 0 {{{body}"
                yield "schema", text.encode() + bytes(12)


def users_schemas(wiretape: str) -> Seeds:
    """The examples with a session's messages, a trace that carries one, and random choices."""
    lines = run(sys.executable, "-B", "examples/outpost/outpost_game.py")
    payloads = [bytes.fromhex(json.loads(line)["hex"]) for line in lines.splitlines()]
    traffic = b"".join(bytes([1, len(payload)]) + payload for payload in payloads)
    texts = [path.read_text() for path in Path("examples").glob("**/*.wire")]
    texts += re.findall(r"```wire\n(.*?)```", Path("docs/schemas.md").read_text(), re.DOTALL)
    for text in texts:
        yield "users_schema", text.encode() + b"\0" + traffic
    flags = "--schema examples/outpost/v1.wire - -o -"
    yield "trace", b"\0" + run(wiretape, "import", *flags.split(), stdin=lines)[32:]
    short_messages = b"".join(bytes([1, 12, id_, 1, 1]) + bytes(9) for id_ in range(1, 6))
    for seed in range(200):
        yield "engine", b"\x40" + hashlib.sha512(bytes([seed])).digest() + short_messages


def main(wiretape: str, folder: Path) -> None:
    from_files = [*messages(), *captures(), *wrapped_packets(), *schemas()]
    from_runs = [*captured_messages(wiretape), *scenarios(wiretape), *replies(wiretape)]
    from_runs += [*lines_of_a_hook(wiretape), *sessions(wiretape), *users_schemas(wiretape)]
    for target, seed in from_files + from_runs:
        (folder / target).mkdir(parents=True, exist_ok=True)
        (folder / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed[:MOST_BYTES])


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
