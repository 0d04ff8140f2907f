"""`probe`, `replay --to` and `replay --listen` meet one another, and servers that go wrong."""

import json
import signal
import subprocess

from harness import CORPORA, WIRETAPE
from live import PATIENCE, LiveCase, beta_text, receive

JAVA_CAPTURE = CORPORA / "java/captures/scripted-1.21.4-ipv6.pcapng"
BETA_CAPTURE = CORPORA / "beta/captures/betrock-lo.pcap"
BETA_LOGIN = bytes.fromhex("01 0000002e 0000 0000000000000000 00")


def beta_line(sender, message, time=0, **fields):
    ends = {"from": "client:c", "to": "server:s"}
    if sender == "server":
        ends = {"from": "server:s", "to": "client:c"}
    line = {"protocol": "beta", "version": 14, "message": message, "fields": fields}
    return line | ends | {"time_ns": time * 10**9}


def read_until_closed(player):
    while player.recv(1000):
        pass


BETA_LOGIN_AND_CHAT = [
    beta_line("server", "handshake"),
    beta_line("server", "login"),
    beta_line("client", "chat", text="hi"),
]


class ProbeTest(LiveCase):
    def beta_server(self, after_login):
        """Lets one player in, and hands the connection on. Returns the port."""
        listener = self.listener()

        def serve():
            with listener.accept()[0] as player:
                player.settimeout(PATIENCE)
                receive(player, 2 * int.from_bytes(receive(player, 3)[1:]))
                player.sendall(beta_text(2, "-"))
                receive(player, 2 * int.from_bytes(receive(player, 7)[5:]) + 9)
                player.sendall(BETA_LOGIN)
                after_login(player)

        self.in_background(serve)
        return listener.getsockname()[1]

    def test_a_probe_of_a_recorded_server_gets_the_verdict_of_the_recording(self):
        # The Beta server kicks its player at the end.
        for capture, protocol, code in (JAVA_CAPTURE, "java", 0), (BETA_CAPTURE, "beta", 3):
            flags = ("--protocol", protocol)
            server = self.recorded_server(capture, "--speed", 1000, "--stay", PATIENCE)
            words = ("probe", server.port, *flags, "--duration", 2, "--json", "-o", "visit.wtape")
            result = json.loads(self.run_tool(*words, code=code).stdout)
            self.assertEqual(
                result["coverage"], self.check(self.folder / "visit.wtape")["coverage"]
            )
            self.assertGreater(result["coverage"]["ok"], 40)
            self.assertEqual(server.wait(PATIENCE), 0)

    def test_a_recording_played_to_itself_is_the_same(self):
        server = self.recorded_server(JAVA_CAPTURE, "--speed", 1000, "--stay", PATIENCE)
        self.run_tool(
            "replay", JAVA_CAPTURE, "--to", server.port, "--speed", 1000, "-o", "new.wtape"
        )
        # At this speed the server may begin its second configuration before the client's turn
        # comes. The settings of that phase then overtake those that were recorded in play.
        self.run_tool("diff", JAVA_CAPTURE, "new.wtape", "--ignore", "settings")
        sent = [
            sorted(r["hex"] for r in self.records(trace) if r.get("message") == "settings")
            for trace in (JAVA_CAPTURE, "new.wtape")
        ]
        self.assertEqual(sent[0], sent[1])

    def test_checks_flags_apply(self):
        def move_a_stranger(player):
            player.sendall(bytes.fromhex("1f 00000063 010000"))
            read_until_closed(player)

        probe = ("--protocol", "beta", "--duration", 0.3)
        done = self.run_tool("probe", self.beta_server(move_a_stranger), *probe)
        self.assertIn("warning entity/unknown-id, entity 99", done.stdout)
        self.assertIn("probe again with -o", done.stderr)
        flags = ("--deny", "warnings", "--junit", "probe.xml")
        self.run_tool("probe", self.beta_server(move_a_stranger), *probe, *flags, code=1)
        self.assertIn("<failure", (self.folder / "probe.xml").read_text())

    def test_each_way_of_not_getting_in_is_named(self):
        closed_port = self.socket().getsockname()[1]
        silent_port = self.listener().getsockname()[1]
        for arguments, cause in [
            ((closed_port,), "Connection refused"),
            ((silent_port, "--timeout", 0.2), "gave no status: it timed out"),
            ((silent_port, "--timeout", 0.2, "--protocol-version", 775), "in the phase login"),
            ((silent_port, "--protocol-version", 9999), "has no layouts"),
            (("localhost",), "is not PORT, HOST:PORT"),
            ((silent_port, "--protocol", "bedrock"), "hooks/bedrock-protocol.js"),
        ]:
            self.assertIn(cause, self.run_tool("probe", *arguments, code=2).stderr)

    def test_a_signal_ends_a_probe_with_its_trace_and_no_pass(self):
        def interrupt_once_it_is_in(player):
            player.recv(1)
            probe.send_signal(signal.SIGINT)
            read_until_closed(player)

        port = self.beta_server(interrupt_once_it_is_in)
        words = ["probe", str(port), "--protocol", "beta", "--duration", "60", "-o", "cut.wtape"]
        with subprocess.Popen([WIRETAPE, *words], cwd=self.folder, stdout=subprocess.PIPE) as probe:
            self.assertIn(b"stopped by a signal", probe.communicate(timeout=PATIENCE)[0])
        self.assertEqual(probe.returncode, 3)
        self.assertEqual(self.records("cut.wtape")[-1]["event"], "close")

    def test_a_kick_is_reported_and_fails_unless_the_recording_has_it_too(self):
        def kick_after_chat(player):
            while player.recv(1) != b"\x03":
                pass
            player.sendall(beta_text(0xFF, "Language!"))
            read_until_closed(player)

        recording = [beta_line("server", "login"), beta_line("client", "chat", text="heck")]
        for ending, code in [
            (beta_line("client", "chat", time=30, text="more"), 1),
            (beta_line("server", "disconnect", time=30, reason="Server closed"), 1),
            (beta_line("server", "disconnect", time=30, reason="Language!"), 0),
        ]:
            port = self.beta_server(kick_after_chat)
            done = self.run_tool("replay", self.file([*recording, ending]), "--to", port, code=code)
            self.assertRegex(
                done.stdout, r'(?s)kicked the player: "Language!"\n.*last sent:\n.*heck'
            )

        # Redaction has replaced the words of the recorded kick.
        addresses = {"from_address": "10.0.0.1:1", "to_address": "10.0.0.2:2"}
        lines = [recording[0] | addresses, recording[1], ending]
        self.run_tool("redact", self.file(lines), "-o", "shared.wtape")
        self.run_tool("replay", "shared.wtape", "--to", self.beta_server(kick_after_chat))

    def test_a_message_that_never_ends_is_no_pass(self):
        def promise_more_than_comes(player):
            player.sendall(bytes.fromhex("03 0040 0041"))
            read_until_closed(player)

        port = self.beta_server(promise_more_than_comes)
        words = ("probe", port, "--protocol", "beta", "--duration", 0.3, "-o", "cut.wtape")
        self.assertIn("did not finish", self.run_tool(*words, code=3).stdout)
        self.assertEqual(self.records("cut.wtape", code=3)[-2]["data"], "0300400041")

    def test_what_a_server_says_to_a_leaving_player_is_kept(self):
        def say_farewell(player):
            read_until_closed(player)
            player.sendall(beta_text(3, "Bye"))

        port = self.beta_server(say_farewell)
        self.run_tool("probe", port, "--protocol", "beta", "--duration", 0.1, "-o", "bye.wtape")
        self.assertEqual(self.records("bye.wtape")[-2]["message"], "chat")

    def test_a_slow_login_in_the_recording_delays_nothing(self):
        recording = [
            beta_line("client", "handshake", username="Alex"),
            beta_line("client", "login", time=3000),
            beta_line("server", "login", time=6000),
            beta_line("client", "chat", time=6000, text="hi"),
        ]
        done = self.run_tool(
            "replay", self.file(recording), "--to", self.beta_server(read_until_closed)
        )
        self.assertIn("played 1 message, to the end", done.stdout)

    def test_a_server_that_falls_silent_fails_a_replay(self):
        recording = [*BETA_LOGIN_AND_CHAT, beta_line("server", "chat", time=2, text="hello")]
        port = self.beta_server(read_until_closed)
        done = self.run_tool("replay", self.file(recording), "--to", port, "--timeout", 1, code=1)
        self.assertIn("the server fell silent for over 1 s", done.stdout)

        chatter = [beta_line("server", "chat", time=t, text="x") for t in range(3, 60)]
        fast = ["--to", self.beta_server(read_until_closed), "--speed", 1000, "--timeout", 3]
        done = self.run_tool("replay", self.file(recording + chatter), *fast, code=1)
        self.assertIn("the server fell silent for over 3 s", done.stdout)

        words = [
            "probe",
            self.beta_server(read_until_closed),
            "--protocol",
            "beta",
            "--duration",
            3.5,
        ]
        self.assertIn("whether the server hangs", self.run_tool(*words).stdout)

    def test_a_message_that_the_server_leaves_unfinished_fails_a_replay(self):
        def break_off(player):
            player.sendall(bytes.fromhex("0300400041"))
            read_until_closed(player)

        port = self.beta_server(break_off)
        done = self.run_tool("replay", self.file(BETA_LOGIN_AND_CHAT), "--to", port, code=1)
        self.assertIn("did not finish", done.stdout)

    def test_bedrock_and_nebula_are_refused_with_their_hooks(self):
        for capture, hook in [
            ("bedrock/captures/2193-snappy-plain-lossy.pcap", "hooks/bedrock-protocol.js"),
            ("nebula/incidents/split-brain.jsonl", "hooks/csharp"),
        ]:
            for flag in "--to", "--listen":
                self.assertIn(
                    hook, self.run_tool("replay", CORPORA / capture, flag, 1, code=2).stderr
                )
