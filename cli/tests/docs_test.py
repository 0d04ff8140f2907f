"""The manual says what the program does."""

import itertools
import os
import re
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from harness import CORPORA, WIRETAPE
from live import LiveCase

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
JAVA_CAPTURE = CORPORA / "java/captures/scripted-1.21.4-ipv6.pcapng"


def commands_in(page):
    """Each command of a page's shell blocks, with the lines that the page shows for it.

    A block of a schema that names a file stands for the command that adds it to that file.
    """
    blocks = re.findall(r"^```(sh|console|wire \S+)\n(.*?)^```", page.read_text(), re.M | re.S)
    for kind, block in blocks:
        if kind.startswith("wire"):
            yield f"echo {shlex.quote(block)} >> {kind.split()[1]}", []
            continue
        for part in re.split(r"^\$ " if kind == "console" else r"\n", block, flags=re.M):
            if part.strip():
                command, *shown = part.splitlines()
                yield command, shown


class DocsTest(LiveCase):
    def setUp(self):
        super().setUp()
        for name in "corpora", "examples", "testees":
            (self.folder / name).symlink_to(Path(name).resolve())
        self.run_tool("import", JAVA_CAPTURE, "-o", "known-good.wtape")

    def shell(self, command):
        path = f"{Path(WIRETAPE).parent}:{os.environ['PATH']}"
        return subprocess.run(
            command.replace("./bazelw run //cli:wiretape --", "wiretape"),
            shell=True,
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def record(self, command):
        """Runs a recording on loopback and on ports of the test's own, and stops it."""
        words = shlex.split(command, comments=True)[2:]
        port = self.socket(socket.SOCK_DGRAM).getsockname()[1]
        ours = {"--listen": 0, "--upstream": port, "--interface": "lo", "--filter": f"port {port}"}
        recorder = self.start(
            *(ours.get(flag, word) for flag, word in itertools.pairwise(["", *words]))
        )
        code = recorder.stop() if recorder.place else recorder.stop(None)
        self.assertTrue(code == 3 or "CAP_NET_RAW" in recorder.errors, recorder.errors)

    def talk(self, command):
        """Runs a command that needs a live peer, with a recorded one on a port of its own."""
        if " --listen " in command:
            server = self.recorded_server(*shlex.split(command.split(" --listen ")[0])[2:])
            return self.run_tool("probe", server.port, "--duration", 0.1)
        server = self.recorded_server(JAVA_CAPTURE, "--speed", 1000, "--stay", 60)
        command = re.sub(r"(localhost:)?25565", str(server.port), command)
        if command.startswith("wiretape probe"):
            command = re.sub(r" --duration \d+", "", command) + " --duration 1"
        done = self.shell(command)
        self.assertEqual(done.returncode, 0, done.stdout)

    def run_shown(self, command, shown=()):
        if re.match(r"wiretape (probe|replay .* --(to|listen)) ", command):
            return self.talk(command)
        if command.startswith("wiretape record"):
            return self.record(command)
        done = self.shell(command)
        self.assertIn(done.returncode, (0, 1, 3) if shown else (0, 1), done.stdout)
        lines = iter(done.stdout.splitlines())
        for line in filter(None, shown):
            start = line.removesuffix("...")
            matches = (got == line or (start != line and got.startswith(start)) for got in lines)
            self.assertTrue(any(matches), f"{line!r} is not in:\n{done.stdout[-3000:]}")

    def test_the_commands_run_and_print_what_is_shown(self):
        ran = 0
        for page in PAGES:
            for command, shown in commands_in(page):
                with self.subTest(page=page, command=command):
                    if re.match(r"wiretape |echo |python3 |\./bazelw run //cli:wiretape ", command):
                        self.run_shown(command, shown)
                        ran += 1
                    else:
                        # .ci/run runs these, which Bazel cannot do from inside a test.
                        self.assertRegex(command, r"^(\./bazelw test |tools/package.sh|sudo apt )")
        self.assertGreater(ran, 20)
        finished = Path("examples/outpost/v1.wire").read_text()
        self.assertEqual((self.folder / "outpost.wire").read_text(), finished + "\n")

    def test_every_command_has_an_example_that_runs(self):
        for name in "incident", "crashed", "worker1", "worker2", "gateway", "before", "after":
            incident = CORPORA / "nebula/incidents/split-brain.jsonl"
            self.run_tool("import", incident, "-o", f"{name}.wtape")
        shutil.copy(CORPORA / "beta/captures/betrock-lo.pcap", self.folder / "worker1.pcap")
        (self.folder / "testee.py").symlink_to(Path("testees/python/testee.py").resolve())
        inputs = {path: path.read_bytes() for path in self.folder.glob("*.wtape")}
        listed = self.run_tool("--help").stdout.split("Subcommands:")[1]
        names = re.findall(r"^  (\w+)  ", listed, re.M)
        self.assertGreater(len(names), 15)
        for name in names:
            with self.subTest(name):
                example = self.run_tool(name, "--help").stdout.split("Example:")[1].strip()
                self.assertIn(f"wiretape {name}", example)
                self.assertIn(f"`{name}", Path("docs/commands.md").read_text())
                self.run_shown(example + (" --filter Forget" if "certify" in example else ""))
                for path, content in inputs.items():
                    path.write_bytes(content)

    def test_links_between_pages_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(
                r"\]\(([\w/-]+\.(?:md|png))(?:#([\w-]+))?\)", page.read_text()
            ):
                with self.subTest(page=page, link=name):
                    self.assertTrue((page.parent / name).exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(), re.M)
                        slugs = [
                            re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
                        ]
                        self.assertIn(anchor, slugs)

    def test_the_generated_pages_are_current(self):
        for page in ("rules", "messages"):
            fresh = subprocess.check_output(
                ["python3", "tools/reference_docs.py", WIRETAPE, page], text=True
            )
            self.assertEqual(Path(f"docs/{page}.md").read_text(), fresh, "run tools/update_docs.sh")
