"""Prints a simulated session of Outpost, as a hook in the game would record it.

A scout walks from the west zone into the east one. With --bug, the west zone does not raise the
epoch when it hands the scout over.
"""

import json
import sys
from typing import Any

from outpost_codec import write

WEST, EAST, PLAYER = "zone:west", "zone:east", "client:ada"


def send(sender: str, receiver: str, message: str, **fields: Any) -> None:
    print(json.dumps({"from": sender, "to": receiver, "hex": write(message, fields, 1).hex()}))


def greet(dialer: str, listener: str) -> None:
    for sender, receiver in (dialer, listener), (listener, dialer):
        send(sender, receiver, "hello", version=1, name=sender.split(":")[1], token="5ec2e7")


def play(has_bug: bool) -> None:
    greet(WEST, EAST)
    greet(PLAYER, WEST)
    greet(PLAYER, EAST)
    scout = {"id": 7, "epoch": 1, "kind": "scout"}
    send(WEST, PLAYER, "spawn", **scout, position=[-2, 4])
    send(PLAYER, WEST, "order", id=7, orders="go east")
    send(WEST, PLAYER, "move", **scout, position=[-0.5, 4])
    scout["epoch"] = 1 if has_bug else 2
    send(WEST, EAST, "handover", **scout, position=[0, 4], orders="go east")
    send(EAST, PLAYER, "move", **scout, position=[1.5, 4])


if __name__ == "__main__":
    play(has_bug="--bug" in sys.argv)
