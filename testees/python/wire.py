"""Nebula's primitive types. Values are spelt as in docs/json-lines.md, so replies need no glue."""

import math
import struct
from dataclasses import dataclass
from typing import Any, Protocol

Fields = dict[str, Any]

DEFAULT_NAN = 0xFFC00000


class Malformed(ValueError):
    """Bytes or fields that are not a message."""


class Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    @property
    def remaining(self) -> int:
        return len(self._data) - self._offset

    def take(self, count: int) -> bytes:
        start, end = self._offset, self._offset + count
        if not start <= end <= len(self._data):
            raise Malformed(f"cannot read {count} bytes at byte {start}")
        self._offset = end
        return self._data[start:end]

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        """Several numbers at once, which is much faster than one by one."""
        return layout.unpack(self.take(layout.size))


class Type(Protocol):
    def read(self, reader: Reader) -> Any: ...

    def write(self, value: Any) -> bytes: ...


@dataclass(frozen=True)
class Integer:
    size: int
    signed: bool = False

    def read(self, reader: Reader) -> int:
        return int.from_bytes(reader.take(self.size), "little", signed=self.signed)

    def write(self, value: int | str) -> bytes:
        return int(value).to_bytes(self.size, "little", signed=self.signed)


U8, U16, U32, I32 = Integer(1), Integer(2), Integer(4), Integer(4, signed=True)


class Id:
    """A u64, as a string: many JSON parsers round numbers above 2**53."""

    def read(self, reader: Reader) -> str:
        return str(int.from_bytes(reader.take(8), "little"))

    def write(self, value: int | str) -> bytes:
        return Integer(8).write(value)


class Bool:
    def read(self, reader: Reader) -> bool:
        return U8.read(reader) != 0

    def write(self, value: bool) -> bytes:
        return U8.write(bool(value))


@dataclass(frozen=True)
class Float:
    """NaNs are handled as bits, because `struct` does not keep their payloads."""

    half: bool = False

    def read(self, reader: Reader) -> float | str:
        raw = reader.take(2 if self.half else 4)
        value: float = struct.unpack("<e" if self.half else "<f", raw)[0]
        if math.isnan(value):
            bits = int.from_bytes(raw, "little")
            if self.half:
                bits = (bits & 0x8000) << 16 | 0x7F800000 | (bits & 0x3FF) << 13
            return "NaN" if bits == DEFAULT_NAN else f"NaN:{bits:08x}"
        if math.isinf(value):
            return "Infinity" if value > 0 else "-Infinity"
        return value

    def write(self, value: float | str) -> bytes:
        if isinstance(value, str) and value.startswith("NaN"):
            bits = DEFAULT_NAN if value == "NaN" else int(value.removeprefix("NaN:"), 16)
            if self.half:
                return U16.write(bits >> 16 & 0x8000 | 0x7C00 | (bits >> 13 & 0x3FF or 0x200))
            return U32.write(bits)
        code = "<e" if self.half else "<f"
        try:
            return struct.pack(code, float(value))
        except OverflowError:  # Nebula rounds to infinity where Python refuses.
            return struct.pack(code, math.copysign(math.inf, float(value)))


@dataclass(frozen=True)
class Blob:
    length: Integer

    def read(self, reader: Reader) -> str:
        return reader.take(self.length.read(reader)).hex()

    def write(self, value: str | None) -> bytes:
        data = bytes.fromhex(value or "")
        return self.length.write(len(data)) + data


Text = str | dict[str, str] | None


@dataclass(frozen=True)
class String:
    """The prefix is the length plus one, which leaves 0 for null."""

    nullable: bool = False

    def read(self, reader: Reader) -> Text:
        prefix = U16.read(reader)
        if prefix == 0:
            return None if self.nullable else ""
        data = reader.take(prefix - 1)
        try:
            return data.decode()
        except UnicodeDecodeError:
            return {"hex": data.hex()}

    def write(self, value: Text) -> bytes:
        if value is None and self.nullable:
            return U16.write(0)
        data = _utf8(value)
        return U16.write(len(data) + 1) + data


def _utf8(text: Text) -> bytes:
    return bytes.fromhex(text["hex"]) if isinstance(text, dict) else (text or "").encode()


@dataclass(frozen=True)
class Array:
    item: Type
    count: int

    def read(self, reader: Reader) -> list[Any]:
        return [self.item.read(reader) for _ in range(self.count)]

    def write(self, value: list[Any]) -> bytes:
        if len(value) != self.count:
            raise Malformed(f"expected {self.count} items, not {len(value)}")
        return b"".join(map(self.item.write, value))


@dataclass(frozen=True)
class List:
    length: Integer
    item: Type

    def read(self, reader: Reader) -> list[Any]:
        return Array(self.item, self.length.read(reader)).read(reader)

    def write(self, value: list[Any] | None) -> bytes:
        items = value or []
        return self.length.write(len(items)) + b"".join(map(self.item.write, items))


class Struct:
    """Named fields, in wire order."""

    def __init__(self, **fields: Type) -> None:
        self._fields = fields

    def read(self, reader: Reader) -> Fields:
        return {name: type_.read(reader) for name, type_ in self._fields.items()}

    def write(self, value: Fields) -> bytes:
        return b"".join(type_.write(value[name]) for name, type_ in self._fields.items())


class Container:
    """An index into the static containers, whose top three values stand for the other kinds."""

    _INDEX = {"runtime": 0xFFFD, "dynamic": 0xFFFE, "none": 0xFFFF}
    _KIND = {index: kind for kind, index in _INDEX.items()}

    def read(self, reader: Reader) -> Fields:
        index = U16.read(reader)
        match self._KIND.get(index):
            case None:
                return {"kind": "static", "index": index}
            case "none":
                return {"kind": "none"}
            case kind:
                return {"kind": kind, "id": U64.read(reader)}

    def write(self, value: Fields) -> bytes:
        match value["kind"]:
            case "static":
                if int(value["index"]) in self._KIND:
                    raise Malformed("a static container has a reserved index")
                return U16.write(value["index"])
            case "none":
                return U16.write(self._INDEX["none"])
            case kind:
                return U16.write(self._INDEX[kind]) + U64.write(value["id"])


class Claims:
    _PAIRS = List(U8, Array(String(), 2))

    def read(self, reader: Reader) -> list[list[Text]]:
        pairs = self._PAIRS.read(reader)
        self._check(pairs)
        # A repeated name keeps its first position and its last value, as a dict does.
        return list({_utf8(pair[0]): pair for pair in pairs}.values())

    def write(self, value: list[list[Text]] | None) -> bytes:
        self._check(value or [])
        return self._PAIRS.write(value)

    @staticmethod
    def _check(pairs: list[list[Text]]) -> None:
        if len(pairs) > 16:
            raise Malformed("more than 16 claims")
        for name, value in pairs:
            if not 1 <= _utf16_length(name) <= 64 or _utf16_length(value) > 256:
                raise Malformed("a claim's name or value has a forbidden length")


def _utf16_length(text: Text) -> int:
    """Nebula is written in C#, so its limits count UTF-16 code units."""
    return len(_utf8(text).decode(errors="replace").encode("utf-16-le")) // 2


U64, BOOL, F16, F32 = Id(), Bool(), Float(half=True), Float()
VEC3, QUAT = Array(F32, 3), Array(F32, 4)
BLOB, BLOB32 = Blob(U16), Blob(I32)
STRING, NULLABLE_STRING = String(), String(nullable=True)
CONTAINER, CLAIMS = Container(), Claims()
