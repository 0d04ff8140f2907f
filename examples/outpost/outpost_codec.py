"""Outpost's messages, as the game itself reads and writes them."""

import struct
from typing import Any

Fields = dict[str, Any]

KINDS = ["scout", "miner", "turret"]
STEPS_IN_A_METRE = 16
FULL_SHIELD = 100

UNIT = ["id", "epoch", "kind", "position"]
MESSAGES = {
    "hello": (1, ["version", "name", "token"]),
    "spawn": (2, UNIT),
    "move": (3, ["id", "epoch", "position"]),
    "handover": (4, [*UNIT, "orders"]),
    "remove": (5, ["id", "epoch"]),
    "order": (6, ["id", "orders"]),
}
NUMBERS = {"version": "<H", "id": "<I", "epoch": "<I", "shield": "<B"}


def has_shield(message: str, version: int) -> bool:
    return version >= 2 and message in ("spawn", "handover")


def write_field(name: str, value: Any) -> bytes:
    if name in NUMBERS:
        return struct.pack(NUMBERS[name], value)
    if name == "kind":
        return bytes([KINDS.index(value)])
    if name == "position":
        return struct.pack("<2h", *(round(metres * STEPS_IN_A_METRE) for metres in value))
    content = bytes.fromhex(value) if name == "token" else value.encode()
    return bytes([len(content), *content])


def write(message: str, fields: Fields, version: int) -> bytes:
    number, names = MESSAGES[message]
    if has_shield(message, version):
        names = [*names, "shield"]
    return bytes([number]) + b"".join(write_field(name, fields[name]) for name in names)


class Reader:
    """Raises struct.error if the message is too short."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(layout, self.rest)
        self.rest = self.rest[struct.calcsize(layout) :]
        return values

    def field(self, name: str) -> Any:
        if name in NUMBERS:
            return self.take(NUMBERS[name])[0]
        if name == "kind":
            return KINDS[self.take("B")[0]]
        if name == "position":
            return [steps / STEPS_IN_A_METRE for steps in self.take("<2h")]
        (size,) = self.take("B")
        (content,) = self.take(f"{size}s")
        return content.hex() if name == "token" else content.decode()


def read(data: bytes, version: int) -> tuple[str, Fields]:
    """Ignores what a newer version has added at the end."""
    reader = Reader(data)
    (number,) = reader.take("B")
    message = {number: message for message, (number, _) in MESSAGES.items()}[number]
    fields = {name: reader.field(name) for name in MESSAGES[message][1]}
    if has_shield(message, version):
        fields["shield"] = reader.field("shield") if reader.rest else FULL_SHIELD
    return message, fields
