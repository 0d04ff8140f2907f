"""A small language for Nebula scenarios."""

W1, W2, W3, G, C = "worker:1", "worker:2", "worker:3", "gateway:g", "client:c"
SHIP = (1 << 48) + 7  # Made by worker 1.
CREW = (1 << 48) + 8
ME, OTHER = 501, 502  # Client ids.


def send(sender, receiver, message, **fields):
    line = {"protocol": "nebula", "version": 25, "from": sender, "to": receiver}
    return {**line, "message": message, "fields": fields}


def event(sender, receiver, kind):
    return {"protocol": "nebula", "version": 25, "from": sender, "to": receiver, "event": kind}


def sequenced(line):
    return {**line, "delivery": "sequenced"}


def at(seconds, line):
    return {**line, "time_ns": str(int(seconds * 1e9))}


def captured_at(node, lines):
    return [{**line, "captured_at": node} for line in lines]


def index_of(node):
    role, name = node.split(":", 1)
    return int(name) if role == "worker" else 0


def hello(sender, receiver, incarnation=1, **more):
    role = ["client", "gateway", "worker"].index(sender.split(":")[0]) + 1
    name = f"w{index_of(sender)}" if role == 3 else sender.split(":")[1]
    fields = {"version": 25, "role": role, "id": name, "index": index_of(sender), **more}
    return send(sender, receiver, "Hello", incarnation=incarnation, **fields)


def about(kinds, sender, receiver, epoch, net_id=SHIP, **more):
    """The ghost form of a message between workers, and the entity form elsewhere."""
    name = kinds[receiver.startswith("worker")]
    return send(sender, receiver, name, net_id=net_id, epoch=epoch, **more)


def spawn(sender, receiver, epoch, **more):
    more.setdefault("owner_worker_index", index_of(sender))
    return about(("EntitySpawn", "GhostSpawn"), sender, receiver, epoch, **more)


def despawn(*arguments, **more):
    return about(("EntityDespawn", "GhostDespawn"), *arguments, **more)


def variables(*arguments, **more):
    return about(("EntityVars", "GhostVars"), *arguments, **more)


def state(sender, receiver, epoch, tick=1, net_id=SHIP, **more):
    name = "GhostState" if receiver.startswith("worker") else "WorldState"
    entries = [{"net_id": net_id, "epoch": epoch, **more}]
    fields = {"tick": tick, "worker_index": index_of(sender), "entries": entries}
    return sequenced(send(sender, receiver, name, **fields))


def transfer(sender, receiver, epoch, entity=None, **more):
    body = {"net_id": SHIP, "epoch": epoch, "owner_worker_index": index_of(receiver)}
    more.setdefault("ghost_workers", [f"w{index_of(sender)}"])
    body.update(entity or {})
    return send(sender, receiver, "AuthorityTransfer", entity=body, new_epoch=epoch, **more)


def batch(*lines):
    items = [{"message": line["message"], "fields": line["fields"]} for line in lines]
    return send(G, C, "Batch", items=items)


def chunk(audience, behaviour=4, data="aa"):
    """An envelope of one chunk: 0 everyone, 1 owner, 2 workers only, 3 custom."""
    return f"01{behaviour:02x}{audience << 1:02x}{len(data) // 2:02x}00{data}"


def members(*clients, behaviour=4):
    ids = "".join(client.to_bytes(8, "little").hex() for client in clients)
    return f"01{behaviour:02x}{len(clients):02x}00{ids}"


def inside(carrier):
    return {"kind": "dynamic", "id": carrier}
