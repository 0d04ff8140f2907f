"""EntitySpawn and AuthorityTransfer. Encoding is canonical: it writes what Nebula itself would."""

from collections.abc import Callable
from dataclasses import dataclass

import wire
from wire import BLOB, F16, F32, STRING, U8, U16, U32, U64, VEC3, Fields, Malformed, Reader, Struct

VERSIONS = range(20, 26)
MESSAGE_IDS = {"EntitySpawn": 10, "AuthorityTransfer": 44}


@dataclass(frozen=True)
class Section:
    """Fields that were appended to a message, and that a writer omits if it can."""

    since: int
    layout: Struct
    absent: Fields
    has_content: Callable[[Fields], object]
    # What stands in for an empty section when a later one has content, if not `absent`.
    filler: Fields | None = None
    # With fewer bytes left the section is absent; with more it must be complete.
    threshold: int = 1

    def write(self, fields: Fields) -> bytes:
        return self.layout.write(fields if self.has_content(fields) else self.filler or self.absent)


SPAWN_CORE = Struct(
    net_id=U64,
    prefab_id=U16,
    owner_client_id=U64,
    container=wire.CONTAINER,
    epoch=U32,
    owner_worker_index=U16,
    local_position=VEC3,
    local_rotation=wire.QUAT,
    local_scale=VEC3,
    velocity=VEC3,
    flags=U8,
    scene_id=U32,
    vars=BLOB,
    state=BLOB,
    owner_identity=STRING,
    relevance_radius=F16,
    interest_flags=U8,
    interest_group=U8,
    view_seq=U16,
)

SPAWN_SECTIONS = [
    # Every writer sends the first two, but a reader does without them.
    Section(18, Struct(cohesion_group=U32), {"cohesion_group": 0}, lambda _: True),
    Section(18, Struct(cost_weight=F16), {"cost_weight": -1.0}, lambda _: True),
    Section(
        since=20,
        layout=Struct(audience_generation=U32, audience=BLOB),
        absent={"audience_generation": 0, "audience": None},
        has_content=lambda f: f["audience_generation"] or f["audience"],
    ),
    Section(21, Struct(maps=wire.BLOB32), {"maps": None}, lambda f: f["maps"]),
    Section(
        since=22,
        layout=Struct(owner_claims=wire.CLAIMS),
        absent={"owner_claims": None},
        has_content=lambda f: f["owner_claims"],
    ),
    Section(
        since=25,
        layout=Struct(driver_client_id=U64),
        absent={"driver_client_id": "0"},
        has_content=lambda f: int(f["driver_client_id"]),
        threshold=8,
    ),
]

TRANSFER_CORE = Struct(
    new_epoch=U32,
    pending_inputs=BLOB,
    handover_state=BLOB,
    ghost_workers=wire.List(U16, wire.NULLABLE_STRING),
    session_generation=U64,
    session_gateway=STRING,
    interest_gateways=wire.List(U16, wire.NULLABLE_STRING),
)

NO_EXTENT: Fields = {
    "carries_extent": False,
    "extent_source": 0,
    "extent_center": [0.0, 0.0, 0.0],
    "extent_size": [0.0, 0.0, 0.0],
}
# Source 0 is a real extent, so the filler needs a value of its own.
NO_EXTENT_MARKER = 0xFF
NO_EXTENT_MARKER_SINCE = 24

TRANSFER_SECTIONS = [
    Section(19, Struct(crossing=wire.BOOL), {"crossing": False}, lambda f: f["crossing"]),
    Section(
        since=19,
        layout=Struct(session_orphan=U8, session_reclaim_remaining=F32),
        absent={"session_orphan": 0, "session_reclaim_remaining": 0.0},
        has_content=lambda f: f["session_orphan"],
    ),
    Section(
        since=21,
        layout=Struct(extent_source=U8, extent_center=VEC3, extent_size=VEC3),
        absent=NO_EXTENT,
        has_content=lambda f: f["carries_extent"],
        filler=NO_EXTENT | {"extent_source": NO_EXTENT_MARKER},
    ),
    Section(
        since=24,
        layout=Struct(update_interval=U8),
        absent={"update_interval": 0},
        has_content=lambda f: f["update_interval"] > 1,
        filler={"update_interval": 1},
    ),
    Section(
        since=24,
        layout=Struct(dormancy=U8, sleep_when_unobserved=F32),
        absent={"dormancy": 0, "sleep_when_unobserved": 0.0},
        has_content=lambda f: f["dormancy"] or _is_positive(f["sleep_when_unobserved"]),
    ),
]


def decode(data: bytes, version: int) -> tuple[str, Fields]:
    """Returns the message's name and fields. Surplus bytes are ignored, as Nebula ignores them."""
    reader = Reader(data)
    message_id = U8.read(reader)
    if message_id == MESSAGE_IDS["EntitySpawn"]:
        return "EntitySpawn", read_spawn(reader, version)
    if message_id == MESSAGE_IDS["AuthorityTransfer"]:
        return "AuthorityTransfer", _read_transfer(reader, version)
    raise Malformed(f"unsupported message id {message_id}")


def encode(message: str, fields: Fields, version: int) -> bytes:
    header = U8.write(MESSAGE_IDS[message])
    if message == "EntitySpawn":
        return header + SPAWN_CORE.write(fields) + _write_trailing(SPAWN_SECTIONS, fields, version)
    return header + _write_transfer(fields, version)


def read_spawn(reader: Reader, version: int) -> Fields:
    return SPAWN_CORE.read(reader) | _read_trailing(SPAWN_SECTIONS, reader, version)


def _read_transfer(reader: Reader, version: int) -> Fields:
    entity = SPAWN_CORE.read(reader)
    # More fields follow an embedded spawn, so none of its sections is optional.
    for section in _known(SPAWN_SECTIONS, version):
        entity |= section.layout.read(reader)
    fields: Fields = {"entity": entity} | TRANSFER_CORE.read(reader)
    fields |= _read_trailing(TRANSFER_SECTIONS, reader, version)
    if "extent_source" in fields:
        fields.setdefault("carries_extent", True)  # It has no byte: presence implies it.
        if version >= NO_EXTENT_MARKER_SINCE and fields["extent_source"] == NO_EXTENT_MARKER:
            fields |= NO_EXTENT
    return fields


def _write_transfer(fields: Fields, version: int) -> bytes:
    entity = fields["entity"]
    return (
        SPAWN_CORE.write(entity)
        + b"".join(section.write(entity) for section in _known(SPAWN_SECTIONS, version))
        + TRANSFER_CORE.write(fields)
        + _write_trailing(TRANSFER_SECTIONS, fields, version)
    )


def _read_trailing(sections: list[Section], reader: Reader, version: int) -> Fields:
    fields: Fields = {}
    for section in _known(sections, version):
        present = reader.remaining >= section.threshold
        fields |= section.layout.read(reader) if present else section.absent
    return fields


def _write_trailing(sections: list[Section], fields: Fields, version: int) -> bytes:
    needed = _known(sections, version)
    while needed and not needed[-1].has_content(fields):
        needed.pop()
    return b"".join(section.write(fields) for section in needed)


def _known(sections: list[Section], version: int) -> list[Section]:
    return [section for section in sections if section.since <= version]


def _is_positive(value: float | str) -> bool:
    return not str(value).startswith("NaN") and float(value) > 0
