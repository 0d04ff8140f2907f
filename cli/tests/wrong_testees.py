"""Implementations with one mistake each. Usage: wrong_testees.py WIRETAPE NAME"""

import json
import struct
import sys
from collections import namedtuple

from proxy import Proxy, greeting, requests

# `case` and `reason` are patterns: a required case with such a name must fail for such a reason.
Mistake = namedtuple("Mistake", "scope answer case reason")
MISTAKES = {}
VERSIONS = {"nebula": 25, "bedrock": 975, "java": 769, "beta": 14}
ALL = ["decode", "round_trip", "encode"]


def codec(protocol, message, operations=ALL):
    versions = [VERSIONS[protocol]]
    return dict(protocol=protocol, versions=versions, operations=operations, messages=[message])


def role(protocol, name):
    return dict(protocol=protocol, versions=[VERSIONS[protocol]], roles=[name])


def mistake(scope, case, reason):
    def register(answer):
        MISTAKES[answer.__name__] = Mistake(scope, answer, case, reason)
        return answer

    return register


def misreads(scope, case, reason):
    """The function spoils decoded fields, which a round trip then writes."""

    def register(spoil):
        def answer(proxy, request):
            content = proxy.decode(request) if "hex" in request else request
            if "error" in content:
                return content
            if "hex" in request:
                spoil(content["fields"])
            return content if request["op"] == "decode" else proxy.encode(request, content)

        MISTAKES[spoil.__name__] = Mistake(scope, answer, case, reason)

    return register


def misapplies(node, case, reason):
    """The function sees each Nebula message and the entity held. It returns a message to apply."""

    def register(choose):
        def answer(proxy, request):
            if request["op"] != "receive":
                return proxy.ask(request)
            content = proxy.decode(request)
            held = next(iter(proxy.entities(request)), None)
            if held is None or content["message"] == "Batch":
                return proxy.ask(request)
            if choose(content["message"], content["fields"], held, request) == "drop":
                return {"dropped": True}
            return proxy.ask(request, hex=proxy.encode(request, content)["hex"])

        MISTAKES[choose.__name__] = Mistake(role("nebula", node), answer, case, reason)

    return register


SPAWN = codec("nebula", "EntitySpawn")
TRANSFER = codec("nebula", "AuthorityTransfer")


@mistake(codec("nebula", "EntitySpawn", ["round_trip"]), "refuse/*", "*accepted malformed*")
def echo(proxy, request):
    return {"hex": request["hex"]}


@mistake(SPAWN, "vector/*", "it refused*")
def refuses_everything(proxy, request):
    return {"error": "no"}


@mistake(SPAWN, "vector/*/decode", "*message*")
def answers_nothing(proxy, request):
    return {}


@mistake(SPAWN, "compat/*/tail-*", "*bytes remain*")
def rejects_tails(proxy, request):
    content = proxy.decode(request) if "hex" in request else {}
    if "fields" in content and len(proxy.encode(request, content)["hex"]) < len(request["hex"]):
        return {"error": "bytes remain"}
    return proxy.ask(request)


@mistake(SPAWN, "compat/*/core/*", "*too short*")
def needs_every_section(proxy, request):
    content = proxy.decode(request) if "hex" in request else {}
    if "fields" in content and content["fields"]["driver_client_id"] == "0":
        return {"error": "too short"}
    return proxy.ask(request)


@mistake(SPAWN, "compat/*/core+driver/encode", "byte *")
def missing_filler(proxy, request):
    reply = proxy.ask(request)
    if request["op"] == "encode" and request["fields"]["driver_client_id"] != "0":
        undriven = proxy.ask(request, fields={**request["fields"], "driver_client_id": "0"})
        reply["hex"] = undriven["hex"] + reply["hex"][-16:]
    return reply


@mistake(SPAWN, "refuse/*", "*accepted malformed*")
def reads_past_the_end(proxy, request):
    reply = proxy.ask(request)
    return proxy.ask(request, hex=request["hex"] + "00" * 200) if "error" in reply else reply


@mistake(codec("bedrock", "RemoveActor"), "vector/*/decode", "*unique_id*")
def no_zigzag_either_way(proxy, request):
    if request["op"] == "encode":
        raw = int(request["fields"]["unique_id"]) % 2**64
        return proxy.ask(request, fields={"unique_id": str(raw >> 1 ^ -(raw & 1))})
    reply = proxy.ask(request)
    if "fields" in reply:
        value = int(reply["fields"]["unique_id"])
        reply["fields"]["unique_id"] = str((value << 1 ^ value >> 63) % 2**64)
    return reply


@misreads(codec("bedrock", "SetActorData"), "*unsorted-keys/round_trip", "*in field data*")
def sorted_metadata(fields):
    fields["data"].sort(key=lambda entry: entry["key"])


@misreads(codec("bedrock", "MovePlayer"), "*moveplayer-big-id/decode", "*runtime_id*")
def ids_of_32_bits(fields):
    fields["runtime_id"] = str(int(fields["runtime_id"]) % 2**32)


@misreads(codec("bedrock", "MoveActorAbsolute"), "vector/*/decode", "*pitch*")
def swapped_angles(fields):
    fields["pitch"], fields["yaw"] = fields["yaw"], fields["pitch"]


@misreads(codec("bedrock", "ChangeDimension"), "vector/*/round_trip", "*loading_screen_id*")
def loses_an_optional(fields):
    fields["loading_screen_id"] = None


@misreads(codec("java", "entity_metadata"), "vector/*varlong*/decode", "*metadata*value*")
def longs_of_32_bits(fields):
    for entry in fields["metadata"]:
        if entry["type"] == "long":
            entry["value"] = str(int(entry["value"]) % 2**31)


@misreads(codec("java", "set_passengers"), "*/decode", "*passengers*")
def reversed_passengers(fields):
    fields["passengers"].reverse()


@misreads(codec("beta", "entity_move", ["decode"]), "*/decode", "*dx*")
def unsigned_moves(fields):
    fields["dx"] %= 256


@misreads(SPAWN, "*/decode", "*net_id*")
def ids_as_doubles(fields):
    fields["net_id"] = str(min(int(float(fields["net_id"])), 2**64 - 1))


@misreads(SPAWN, "*/decode", "*epoch*")
def big_endian_epoch(fields):
    fields["epoch"] = struct.unpack(">I", struct.pack("<I", fields["epoch"]))[0]


@misreads(SPAWN, "*+claims/round_trip", "*claims*")
def loses_claims(fields):
    fields["owner_claims"] = []


@misreads(SPAWN, "*/decode", "fields.vars: at byte *5a*")
def spoils_a_late_byte(fields):
    if len(fields["vars"]) > 120:
        fields["vars"] = fields["vars"][:-4] + "5a" + fields["vars"][-2:]


@misreads(codec("java", "entity_metadata"), "*/decode", "fields.metadata*got nothing")
def drops_the_second_entry(fields):
    del fields["metadata"][1:2]


@misreads(TRANSFER, "compat/*/core/decode", "*update_interval*")
def wrong_default(fields):
    fields["update_interval"] = fields["update_interval"] or 1


@misapplies("gateway", "*/other-worker/EntitySpawn/equal-epoch", "dropped*")
def less_or_equal_for_less(name, fields, held, request):
    return "drop" if name == "EntitySpawn" and fields["epoch"] <= held["epoch"] else None


@misapplies("gateway", "*/owner/EntityVars/lower-epoch", "dropped*")
def no_epoch_check(name, fields, held, request):
    if name == "EntityVars":
        fields["epoch"] = max(fields["epoch"], held["epoch"])


@misapplies("gateway", "*/other-worker/EntityDespawn/equal-epoch", "dropped*")
def no_sender_check(name, fields, held, request):
    if name == "EntityDespawn":
        request["peer"] = f"worker:{held['owner_worker_index']}"


@misapplies("gateway", "*/redirected/WorldState/*", "*owner_worker_index*")
def ignores_redirects(name, fields, held, request):
    if name == "EntityRedirect":
        fields["new_worker_index"] = held["owner_worker_index"]


@misapplies("gateway", "*/tick-49-after-50", "dropped*")
def no_tick_check(name, fields, held, request):
    if name == "WorldState":
        fields["tick"] = request["id"]


@misapplies("gateway", "*/epochs-do-not-wrap", "dropped*")
def epochs_wrap(name, fields, held, request):
    if name == "EntitySpawn" and held["epoch"] - fields["epoch"] > 2**31:
        fields["epoch"] = held["epoch"]


@misapplies("worker", "*/ghost/AuthorityTransfer/equal-epoch", "dropped*")
def transfer_needs_a_higher_epoch(name, fields, held, request):
    return "drop" if name == "AuthorityTransfer" and fields["new_epoch"] <= held["epoch"] else None


@misapplies("worker", "*/authority/AuthorityTransfer/equal-epoch", "dropped*")
def takes_a_transfer_twice(name, fields, held, request):
    if name == "AuthorityTransfer" and fields["new_epoch"] == held["epoch"]:
        fields["new_epoch"] += 1


@misapplies("client", "*/despawn-of-view-1", "dropped*")
def no_view_check(name, fields, held, request):
    if name == "EntityDespawn":
        fields["view_seq"] += 100


@mistake(role("nebula", "gateway"), "*/entities-go-with-their-link", "entities*")
def ignores_lost_links(proxy, request):
    return {} if request["op"] == "disconnect" else proxy.ask(request)


@mistake(role("bedrock", "client"), "*/respawn-replaces", "*two*")
def duplicate_on_respawn(proxy, request):
    if request["op"] == "reset":
        proxy.spawns = 0
    proxy.spawns += request.get("hex", "").startswith("0d")
    reply = proxy.ask(request)
    if "state" in reply and proxy.spawns > 1:
        reply["state"]["entities"] *= 2
    return reply


@mistake(role("beta", "client"), "*/minecart-ride", "*vehicle*")
def never_mounts(proxy, request):
    return {} if request.get("hex", "").startswith("27") else proxy.ask(request)


def serve(wiretape, name):
    proxy = Proxy(wiretape)
    print(greeting(**MISTAKES[name].scope), flush=True)
    for request in requests():
        reply = MISTAKES[name].answer(proxy, request)
        print(json.dumps({**reply, "id": request["id"]}), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
