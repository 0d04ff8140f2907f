"""A gateway's entity cache, and its decisions to accept or drop a message."""

import struct
from dataclasses import dataclass
from enum import IntEnum

import codec
import wire
from wire import BLOB, CONTAINER, F16, F32, U8, U16, U32, U64, Fields, Reader, Struct


class Message(IntEnum):
    WELCOME = 2
    ENTITY_SPAWN = 10
    ENTITY_DESPAWN = 11
    ENTITY_VARS = 12
    ENTITY_RPC = 13
    WORLD_STATE = 14
    OWNER_STATE = 15
    ENTITY_STATE = 17
    CLIENT_INPUT = 20
    SERVER_RPC = 21
    DRIVE_INPUT = 25
    ENTITY_REDIRECT = 35
    ENTITY_FORGET = 36
    SYNC_AUDIENCE = 37
    ENTITY_MAPS = 38


# Whole layouts, though few fields are used, so that a cut message is refused before it acts.
RPC = Struct(
    net_id=U64, epoch=U32, behaviour_index=U8, method_hash=U32, client_id=U64, radius=F32, args=BLOB
)
FRAMES = wire.List(U8, Struct(tick=U32, payload=BLOB))
FROM_OWNER: dict[int, Struct] = {
    Message.ENTITY_DESPAWN: Struct(net_id=U64, epoch=U32, view_seq=U16),
    Message.ENTITY_VARS: Struct(net_id=U64, epoch=U32, vars=BLOB),
    Message.ENTITY_RPC: RPC,
    Message.OWNER_STATE: Struct(
        net_id=U64,
        epoch=U32,
        tick=U32,
        last_input_tick=U32,
        input_lead=wire.Integer(1, signed=True),
        owner_client_id=U64,
        container=CONTAINER,
        state=BLOB,
    ),
    Message.ENTITY_STATE: Struct(
        net_id=U64, epoch=U32, tick=U32, container=CONTAINER, reliable=wire.BOOL, chunks=BLOB
    ),
    Message.ENTITY_REDIRECT: Struct(net_id=U64, new_worker_index=U16),
    Message.ENTITY_FORGET: Struct(net_id=U64, epoch=U32),
    Message.SYNC_AUDIENCE: Struct(net_id=U64, epoch=U32, generation=U32, sets=BLOB),
    Message.ENTITY_MAPS: Struct(net_id=U64, epoch=U32, maps=wire.BLOB32),
}
FROM_CLIENT: dict[int, Struct] = {
    Message.CLIENT_INPUT: Struct(client_id=U64, frames=FRAMES),
    Message.SERVER_RPC: RPC,
    Message.DRIVE_INPUT: Struct(client_id=U64, net_id=U64, frames=FRAMES),
}
WORLD_STATE_HEADER = struct.Struct("<IHH")  # The tick, the worker's index and a count.
ENTRY_HEADER = struct.Struct("<QI")  # A net id and its epoch.
ENTRY_MASK = struct.Struct("<H")

# Bits of a state entry's `fields`. The position has one for each axis.
POSITION, ROTATION, SCALE, VELOCITY = 0x0007, 0x0038, 0x01C0, 0x0200
HALF_PRECISION, QUATERNION, PACKED = 0x0800, 0x1000, 0x2000
AXES = [[axis for axis in range(3) if bits >> axis & 1] for bits in range(POSITION + 1)]

NOBODY = "0"


@dataclass
class Entity:
    epoch: int
    worker: int
    owner_client: str
    driver_client: str
    position: list[float | str]
    vars: str
    audience_generation: int
    last_tick: int = -1


class Gateway:
    def __init__(self, version: int) -> None:
        self._version = version
        self._entities: dict[str, Entity] = {}
        self._client_ids: dict[str, str] = {}  # By peer.

    def receive(self, peer: str, data: bytes) -> bool:
        """Returns whether any of the message was accepted."""
        reader = Reader(data)
        message = U8.read(reader)
        worker = _worker_index(peer)
        if worker is None:
            if message in FROM_CLIENT:
                return self._forwards(peer, message, FROM_CLIENT[message].read(reader))
        elif message == Message.ENTITY_SPAWN:
            return self._spawn(worker, codec.read_spawn(reader, self._version))
        elif message == Message.WORLD_STATE:
            return self._world_state(worker, reader)
        elif message in FROM_OWNER:
            return self._update(worker, message, FROM_OWNER[message].read(reader))
        return True  # The rest does not concern entities.

    def send(self, peer: str, data: bytes) -> None:
        reader = Reader(data)
        if U8.read(reader) == Message.WELCOME:
            self._client_ids[peer] = U64.read(reader)

    def disconnect(self, peer: str) -> None:
        self._client_ids.pop(peer, None)
        worker = _worker_index(peer)
        self._entities = {
            net_id: entity for net_id, entity in self._entities.items() if entity.worker != worker
        }

    def state(self, net_ids: list[str] | None = None) -> Fields:
        """Lists those of the named entities that it holds, or else all."""
        return {
            "entities": [
                {
                    "id": net_id,
                    "epoch": entity.epoch,
                    "owner_worker_index": entity.worker,
                    "position": entity.position,
                    "vars": entity.vars,
                }
                for net_id in (self._entities if net_ids is None else net_ids)
                if (entity := self._entities.get(net_id))
            ]
        }

    def _spawn(self, worker: int, spawn: Fields) -> bool:
        # Any worker may send this: it is how a new owner announces itself.
        held = self._entities.get(spawn["net_id"])
        if held and spawn["epoch"] < held.epoch:
            return False
        self._entities[spawn["net_id"]] = Entity(
            epoch=spawn["epoch"],
            worker=worker,
            owner_client=spawn["owner_client_id"],
            driver_client=spawn.get("driver_client_id", NOBODY),
            position=spawn["local_position"],
            vars=spawn["vars"],
            audience_generation=spawn["audience_generation"],
        )
        return True

    def _world_state(self, worker: int, reader: Reader) -> bool:
        tick, _, count = reader.unpack(WORLD_STATE_HEADER)
        accepted = False
        for _ in range(count):
            net_id, epoch = reader.unpack(ENTRY_HEADER)
            CONTAINER.read(reader)
            (mask,) = reader.unpack(ENTRY_MASK)
            axes = _read_position(reader, mask)
            entity = self._owned_by(worker, str(net_id))
            if entity and (epoch, tick) > (entity.epoch, entity.last_tick):
                entity.epoch, entity.last_tick = epoch, tick
                for axis, value in axes.items():
                    entity.position[axis] = value
                accepted = True
        return accepted

    def _update(self, worker: int, message: int, fields: Fields) -> bool:
        entity = self._owned_by(worker, fields["net_id"])
        # A redirect has no epoch. A higher epoch passes here, but does not raise the one held.
        if not entity or fields.get("epoch", entity.epoch) < entity.epoch:
            return False
        match message:
            case Message.ENTITY_VARS:
                entity.vars = fields["vars"]
            case Message.ENTITY_REDIRECT:
                entity.worker = fields["new_worker_index"]
            case Message.SYNC_AUDIENCE:
                if fields["generation"] < entity.audience_generation:
                    return False
                entity.audience_generation = fields["generation"]
            case Message.ENTITY_FORGET if self._is_local_pawn(fields["net_id"]):
                return False
            case Message.ENTITY_DESPAWN | Message.ENTITY_FORGET:
                del self._entities[fields["net_id"]]
        return True

    def _forwards(self, peer: str, message: int, fields: Fields) -> bool:
        # The link says who is speaking; the message's own `client_id` could be forged.
        client = self._client_ids.get(peer)
        if message == Message.CLIENT_INPUT:
            return self._pawn_of(client) is not None
        entity = self._entities.get(fields["net_id"])
        if not entity:
            return False
        if message == Message.SERVER_RPC:
            return entity.owner_client == client
        return entity.driver_client == client and entity.owner_client == NOBODY

    def _owned_by(self, worker: int, net_id: str) -> Entity | None:
        entity = self._entities.get(net_id)
        return entity if entity and entity.worker == worker else None

    def _pawn_of(self, client: str | None) -> str | None:
        """No message says which of a player's entities is the pawn, so take the first."""
        owned = (net_id for net_id, e in self._entities.items() if e.owner_client == client)
        return next(owned, None)

    def _is_local_pawn(self, net_id: str) -> bool:
        client = self._entities[net_id].owner_client
        return client in self._client_ids.values() and self._pawn_of(client) == net_id


def _worker_index(peer: str) -> int | None:
    role, _, name = peer.partition(":")
    return int(name) if role == "worker" else None


def _read_position(reader: Reader, mask: int) -> dict[int, float | str]:
    """Consumes a state entry's whole pose, and returns the axes of the position that it has."""
    number, width = (F16, 2) if mask & HALF_PRECISION else (F32, 4)
    axes = {axis: number.read(reader) for axis in AXES[mask & POSITION]}
    rotation = (mask & ROTATION).bit_count() * width
    if rotation and mask & QUATERNION:
        rotation = 4 if mask & PACKED else 4 * width
    scale = (mask & SCALE).bit_count() * width
    velocity = 6 if mask & VELOCITY else 0
    reader.take(rotation + scale + velocity)
    return axes
