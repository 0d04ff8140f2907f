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
from collections.abc import Iterator
from pathlib import Path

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


def main(wiretape: str, folder: Path) -> None:
    from_files = [*messages(), *captures(), *schemas()]
    from_runs = [*captured_messages(wiretape), *scenarios(wiretape), *replies(wiretape)]
    for target, seed in from_files + from_runs:
        (folder / target).mkdir(parents=True, exist_ok=True)
        (folder / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed[:MOST_BYTES])


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
