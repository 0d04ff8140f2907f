#!/usr/bin/env python3
"""A Nebula testee that needs only the standard library. See docs/testees.md for the protocol."""

import json
import os
import sys
from collections.abc import Iterator

import codec
from gateway import Gateway
from wire import Fields

GREETING = {
    "wiretape": 1,
    "name": "python-example",
    "named_entities": True,
    "protocols": [
        {
            "protocol": "nebula",
            "versions": list(codec.VERSIONS),
            "operations": ["round_trip", "decode", "encode"],
            "messages": list(codec.MESSAGE_IDS),
            "roles": ["gateway"],
        }
    ],
}


def answer(request: Fields, nodes: dict[str, Gateway]) -> Fields:
    data = bytes.fromhex(request.get("hex", ""))
    match request["op"]:
        case "round_trip":
            message, fields = codec.decode(data, request["version"])
            return {"hex": codec.encode(message, fields, request["version"]).hex()}
        case "decode":
            message, fields = codec.decode(data, request["version"])
            return {"message": message, "fields": fields}
        case "encode":
            data = codec.encode(request["message"], request["fields"], request["version"])
            return {"hex": data.hex()}
        case "reset":
            nodes[request["node"]] = Gateway(request["version"])
        case "receive":
            return {"dropped": not nodes[request["node"]].receive(request["peer"], data)}
        case "send":
            nodes[request["node"]].send(request["peer"], data)
        case "disconnect":
            nodes[request["node"]].disconnect(request["peer"])
        case "state":
            return {"state": nodes[request["node"]].state()}
        case op:
            return {"skip": f"unknown operation {op}"}
    return {}


def batches() -> Iterator[list[bytes]]:
    """The lines that have arrived so far, each time. Their replies can be flushed together."""
    unfinished = b""
    while chunk := os.read(sys.stdin.fileno(), 1 << 14):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        yield lines
    if unfinished:
        yield [unfinished]


def reply_to(request: Fields, nodes: dict[str, Gateway]) -> Fields:
    try:
        reply = answer(request, nodes)
    # Only bad input is refused. A bug should crash, or it could pass for a correct refusal.
    except (ValueError, OverflowError) as error:
        return {"id": request["id"], "error": str(error)}
    if "entities" in request:
        reply["state"] = nodes[request["node"]].state(request["entities"])
    return {"id": request["id"]} | reply


def main() -> None:
    nodes: dict[str, Gateway] = {}
    encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
    with open(sys.stdout.fileno(), "w", closefd=False) as output:
        print(encode(GREETING), file=output, flush=True)
        for lines in batches():
            for line in lines:
                output.write(encode(reply_to(json.loads(line.decode()), nodes)) + "\n")
            output.flush()


if __name__ == "__main__":
    main()
