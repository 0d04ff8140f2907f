#!/usr/bin/env python3
"""A Nebula testee that needs only the standard library. See docs/testees.md for the protocol."""

import json
import sys

import codec
from gateway import Gateway
from wire import Fields

GREETING = {
    "wiretape": 1,
    "name": "python-example",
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


def main() -> None:
    nodes: dict[str, Gateway] = {}
    print(json.dumps(GREETING), flush=True)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = answer(request, nodes)
        # Only bad input is refused. A bug should crash, or it could pass for a correct refusal.
        except (ValueError, OverflowError) as error:
            reply = {"error": str(error)}
        print(json.dumps({"id": request["id"]} | reply), flush=True)


if __name__ == "__main__":
    main()
