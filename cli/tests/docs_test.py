"""The generated pages say what the program does."""

import subprocess
from pathlib import Path

from harness import WIRETAPE, Case


class GeneratedPages(Case):
    def test_they_are_current(self):
        for page in ("rules", "messages"):
            fresh = subprocess.check_output(
                ["python3", "tools/reference_docs.py", WIRETAPE, page], text=True
            )
            self.assertEqual(Path(f"docs/{page}.md").read_text(), fresh, "run tools/update_docs.sh")
