"""Runs the built binary as a user would."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WIRETAPE = str(Path("cli/wiretape").resolve())
CORPORA = Path("corpora").resolve()


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def external(path):
    folder = os.environ.get("WIRETAPE_EXTERNAL_VECTORS")
    if not folder:
        raise unittest.SkipTest("WIRETAPE_EXTERNAL_VECTORS is not set")
    return Path(folder) / path


def messages(records):
    return [record for record in records if "hex" in record]


def events(records):
    return [record["event"] for record in records if "event" in record]


class Case(unittest.TestCase):
    maxDiff = 3000

    def setUp(self):
        folder = tempfile.TemporaryDirectory(dir=os.environ.get("TEST_TMPDIR"))
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.files = 0

    def file(self, content, name=None):
        """A file of bytes, of text, or of a list of JSON lines. A path is passed through."""
        if isinstance(content, Path):
            return content
        if isinstance(content, list):
            content = "".join(json.dumps(line) + "\n" for line in content)
        self.files += 1
        path = self.folder / (name or f"input-{self.files}")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_tool(self, *arguments, code=0, stdin=b""):
        done = subprocess.run(
            [WIRETAPE, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            timeout=200,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        if code is not None:
            self.assertEqual(done.returncode, code, done.stderr + done.stdout[-3000:])
        return done

    def dump(self, content, *flags, code=0):
        done = self.run_tool("dump", "--json", self.file(content), *flags, code=code)
        return json_lines(done.stdout)

    def check(self, content, *flags, code=None):
        done = self.run_tool("check", "--json", self.file(content), *flags, code=code)
        self.assertNotEqual(done.returncode, 2, done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual(
            done.returncode, {"pass": 0, "fail": 1, "inconclusive": 3}[result["verdict"]]
        )
        return result

    def findings(self, content, *flags):
        """Each finding's rule and records."""
        return [(f["rule"], f["records"]) for f in self.check(content, *flags)["findings"]]

    def replay(self, content, *flags, code=0):
        done = self.run_tool("replay", "--json", self.file(content), *flags, code=code)
        return json.loads(done.stdout)
