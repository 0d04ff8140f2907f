#!/usr/bin/env python3
"""Puts Outpost's codec, and what its client knows of units, under test."""

import json
import struct
import sys
from typing import Any

from outpost_codec import read, write

Json = dict[str, Any]

CLAIM = {
    "protocol": "outpost",
    "versions": [1, 2],
    "operations": ["round_trip", "decode", "encode"],
    "roles": ["client"],
}


class Client:
    def __init__(self, version: int) -> None:
        self.version = version
        self.epochs: dict[int, int] = {}

    def receive(self, data: bytes) -> bool:
        """Returns whether it has applied the message."""
        message, fields = read(data, self.version)
        unit, epoch = fields["id"], fields["epoch"]
        is_known = unit in self.epochs
        if not is_known and message not in ("spawn", "handover"):
            return False
        if is_known and epoch < self.epochs[unit]:
            return False
        self.epochs[unit] = epoch
        if message == "remove":
            del self.epochs[unit]
        return True


def answer(request: Json, clients: dict[str, Client]) -> Json:
    data = bytes.fromhex(request.get("hex", ""))
    match request["op"]:
        case "decode":
            message, fields = read(data, request["version"])
            return {"message": message, "fields": fields}
        case "encode":
            return {"hex": write(request["message"], request["fields"], request["version"]).hex()}
        case "round_trip":
            message, fields = read(data, request["version"])
            return {"hex": write(message, fields, request["version"]).hex()}
        case "reset":
            clients[request["node"]] = Client(request["version"])
        case "receive":
            return {"dropped": not clients[request["node"]].receive(data)}
        case "state":
            epochs = clients[request["node"]].epochs
            return {"state": {"entities": [{"id": id, "epoch": epochs[id]} for id in epochs]}}
    return {}


def serve() -> None:
    print(json.dumps({"wiretape": 1, "name": "outpost", "protocols": [CLAIM]}), flush=True)
    clients: dict[str, Client] = {}
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = answer(request, clients)
        except (struct.error, LookupError, UnicodeDecodeError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply | {"id": request["id"]}), flush=True)


if __name__ == "__main__":
    serve()
