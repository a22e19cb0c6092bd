"""The student's page runs as it is written, and prints what it says."""

import os
from xml.etree import ElementTree

from support import ROOT, RSAKIT, CliTest, code_blocks


class StudyPage(CliTest):
    def test_the_page(self):
        blocks = code_blocks((ROOT / "docs/guide/study.md").read_text())
        script = "".join(code for language, _, code in blocks if language == "sh")
        path = os.path.dirname(RSAKIT) + os.pathsep + os.environ["PATH"]
        # Whether a row is slower depends on the machine, so a test may not.
        script = script.replace("--fail-below 0.9", "--fail-below 0.001")
        out = self.tool("bash", "-e", "-c", script, env={"PATH": path}).out.splitlines()
        shown = "".join(code for language, _, code in blocks if language == "text").splitlines()
        self.assertGreater(len(shown), 15)
        for line in shown:
            self.assertIn(line, ["...", *out])
        self.assertIn(rb"\toprule", self.read("table.tex"))
        plot = ElementTree.fromstring(self.read("plot.svg"))
        self.assertIn("cost against m", plot.get("aria-label"))
