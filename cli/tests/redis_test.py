"""A protocol that nobody here designed: Debian's Redis, captured on loopback through a failover."""

import collections
import socket
import subprocess
from pathlib import Path

from harness import messages
from live import LiveCase

SCHEMA = Path("examples/redis-cluster.wire").resolve()
NODES = 6

# From the struct clusterMsg in Redis's cluster.h.
CURRENT_EPOCH = slice(16, 24)


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def redis(port, *words):
    command = ["redis-cli", "-h", "127.0.0.1", "-p", port, *words]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout


class RedisTest(LiveCase):
    def start_node(self, port, bus_port):
        options = {
            "bind": "127.0.0.1",
            "port": port,
            "cluster-enabled": "yes",
            "cluster-port": bus_port,
            "cluster-config-file": f"{port}.conf",
            "cluster-node-timeout": 1500,
            "cluster-announce-hostname": f"node-{port}",
            "dbfilename": f"{port}.rdb",
            "repl-diskless-sync-delay": 0,
            "save": "",
        }
        flags = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        node = subprocess.Popen(
            ["redis-server", *flags], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        self.addCleanup(node.wait)
        self.addCleanup(node.kill)
        self.wait_until(lambda: "PONG" in redis(port, "ping"))
        return node

    def form_cluster(self, ports, bus_ports):
        """The first three are masters, and each has one of the others as its replica."""
        slots = [(0, 5000), (5001, 10000), (10001, 16383)]
        for epoch, (port, (first, last)) in enumerate(zip(ports, slots, strict=False), 1):
            redis(port, "cluster", "set-config-epoch", epoch)
            redis(port, "cluster", "addslotsrange", first, last)
        for port in ports[1:]:
            redis(port, "cluster", "meet", "127.0.0.1", ports[0], bus_ports[0])
        for master, replica in zip(ports[:3], ports[3:], strict=True):
            name = redis(master, "cluster", "myid").strip()
            self.wait_until(lambda r=replica, n=name: "OK" in redis(r, "cluster", "replicate", n))
            self.wait_until(lambda r=replica: "master_link_status:up" in redis(r, "info"))
        self.wait_until(
            lambda: all(redis(p, "cluster", "nodes").count("slave") == 3 for p in ports)
        )
        self.wait_until(lambda: all("state:ok" in redis(p, "cluster", "info") for p in ports))

    def capture_a_failover(self):
        all_ports = free_ports(2 * NODES)
        ports, bus_ports = all_ports[:NODES], all_ports[NODES:]
        wanted = " or ".join(f"tcp port {port}" for port in bus_ports)
        recorder = self.start(
            "--schema", SCHEMA, "--interface", "lo", "--filter", wanted, "-o", "live.wtape"
        )
        if recorder.place is None and recorder.stop(None) and "CAP_NET_RAW" in recorder.errors:
            self.skipTest("capturing needs root, or CAP_NET_RAW")
        nodes = list(map(self.start_node, ports, bus_ports))
        self.form_cluster(ports, bus_ports)
        redis(ports[1], "publish", "news", "a master is about to fail")
        nodes[0].kill()
        self.wait_until(lambda: redis(ports[3], "role").startswith("master"))
        self.wait_until(lambda: all("state:ok" in redis(p, "cluster", "info") for p in ports[1:]))
        heir = redis(ports[3], "cluster", "myid").strip()
        for node in nodes:
            node.kill()
            node.wait()
        self.assertEqual(recorder.stop(), 0, recorder.errors)
        return heir

    def test_a_failover_passes_until_an_epoch_is_lowered(self):
        heir = self.capture_a_failover()
        records = self.records()
        sent = messages(records)
        self.assertEqual({line["status"] for line in sent}, {"ok"})
        self.assertEqual([line for line in sent if "tail" in line], [])
        kinds = collections.Counter(line["message"] for line in sent)
        for kind in [
            "meet",
            "ping",
            "pong",
            "publish",
            "fail",
            "failover_auth_request",
            "failover_auth_ack",
        ]:
            self.assertGreater(kinds[kind], 0, kind)
        self.assertEqual(len({line["from"] for line in sent}), NODES)
        result = self.check(self.folder / "live.wtape", code=0)
        self.assertEqual(result["findings"], [])

        last = [line for line in sent if line["from"] == f"node:{heir}"][-1]
        payload = bytearray.fromhex(last["hex"])
        self.assertGreater(int.from_bytes(payload[CURRENT_EPOCH]), 3)
        payload[CURRENT_EPOCH] = (1).to_bytes(8)
        last["hex"] = payload.hex()
        findings = self.check(records, "--schema", SCHEMA, code=1)["findings"]
        self.assertEqual([(f["rule"], f["entity"]) for f in findings], [("epoch/backwards", heir)])
        self.assertEqual(findings[0]["records"][-1], last["record"])
