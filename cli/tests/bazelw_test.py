"""bazelw on a machine with no Bazel and no conda, against a stand-in for the download site."""

import functools
import hashlib
import http.server
import platform
import shutil
import subprocess
import threading
import unittest
from pathlib import Path

from harness import Case

VERSION = Path(".bazelversion").read_text().strip()
RELEASE = f"bazel-{VERSION}-linux-{platform.machine().replace('aarch64', 'arm64')}"
STAND_IN = b'#!/bin/sh\necho "the stand-in got: $*"\n'

# Without dpkg-query, bazelw installs no package.
PROGRAMS = "awk bash chmod cksum curl cut dirname g++ gcc grep head ln mkdir mv rm sha256sum uname"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class BazelwTest(Case):
    def setUp(self):
        super().setUp()
        for file in "bazelw", ".bazelversion":
            shutil.copy(file, self.folder)
        shutil.copytree("tools", self.folder / "tools")
        (self.folder / "bin").mkdir()
        for name in PROGRAMS.split():
            (self.folder / "bin" / name).symlink_to(shutil.which(name))

        self.served = self.folder / "site" / VERSION / RELEASE
        self.served.parent.mkdir(parents=True)
        self.served.write_bytes(STAND_IN)
        handler = functools.partial(QuietHandler, directory=self.folder / "site")
        self.site = http.server.HTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.site.serve_forever).start()
        self.addCleanup(self.site.server_close)
        self.addCleanup(self.site.shutdown)

    def trust_the_stand_in(self):
        checksums = self.folder / "tools/bazel-checksums.txt"
        checksums.unlink()
        checksums.write_text(f"{hashlib.sha256(STAND_IN).hexdigest()}  {RELEASE}\n")

    def bazelw(self, code, **more):
        environment = {
            "PATH": str(self.folder / "bin"),
            "HOME": str(self.folder),
            "WIRETAPE_BAZEL_MIRROR": f"http://127.0.0.1:{self.site.server_port}",
        }
        done = subprocess.run(
            ["./bazelw", "test", "//..."],
            cwd=self.folder,
            env=environment | more,
            capture_output=True,
            text=True,
            timeout=60,
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def downloads(self):
        return list(self.folder.glob(".cache/wiretape/bazel-*/bin/*"))

    def test_it_downloads_the_release_once_and_runs_it(self):
        self.trust_the_stand_in()
        self.assertRegex(self.bazelw(0).stdout, r"^the stand-in got: .* test //\.\.\.$")
        self.served.unlink()
        self.assertEqual(self.bazelw(0).stderr, "")

    def test_a_download_with_another_checksum_is_neither_run_nor_kept(self):
        done = self.bazelw(2)
        self.assertRegex(done.stderr, "has the checksum [0-9a-f]{64}, and should have [0-9a-f]{64}")
        self.assertEqual((done.stdout, self.downloads()), ("", []))

    def test_a_failed_download_says_what_to_do_and_can_be_tried_again(self):
        self.trust_the_stand_in()
        self.served.unlink()
        self.assertIn("could not download Bazel; set WIRETAPE_BAZEL_MIRROR", self.bazelw(2).stderr)
        self.served.write_bytes(STAND_IN)
        self.bazelw(0)

    def test_an_old_compiler_is_named_before_anything_is_downloaded(self):
        # The last -std wins, so this is a real compiler that lacks std::expected.
        old = self.file('#!/bin/sh\nexec gcc "$@" -std=c++20\n', "bin/old-gcc")
        old.chmod(0o700)
        self.trust_the_stand_in()
        self.assertIn("the compiler is too old", self.bazelw(2, CC="old-gcc").stderr)
        self.assertEqual(self.downloads(), [])


if __name__ == "__main__":
    unittest.main()
