"""The commands in the README, the command reference and the recipes run as they are written."""

import os
import re
import shutil
import sys

from recipes import RecipeTest, blocks_of
from support import ROOT, RSAKIT, code_blocks, needs

RECIPES_START, *RECIPES = (ROOT / "docs/reference/interop.md").read_text().split("\n## ")
# The program that a recipe needs, by its title.
RECIPE_NEEDS = {"openssl": "openssl", "age": "age", "Java": "javac", "Node": "node", "Go": "go"}


class Docs(RecipeTest):
    def test_command_reference(self):
        self.follow(blocks_of("reference/commands.md"))

    def test_rotation(self):
        self.follow(blocks_of("guide/rotate.md"))

    def test_digests_and_records(self):
        self.follow(blocks_of("reference/tokens.md"))

    @needs("jq")
    def test_tokens(self):
        self.follow(blocks_of("guide/tokens.md"))

    def test_readme(self):
        """Its blocks that start with the program. The others install it."""
        os.symlink(os.path.dirname(RSAKIT), self.folder / "build")
        shutil.copy(ROOT / "README.md", self.folder)
        blocks = code_blocks((ROOT / "README.md").read_text())
        self.follow([block for block in blocks if re.match(r"(build/)?rsakit ", block[2])])

    def test_the_readme_shows_the_recorded_figures(self):
        for folder in ("scripts", "docs"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        readme = (ROOT / "README.md").read_text()
        self.write("README.md", re.sub(r"\| [\d.]+x \|\n", "| stale |\n", readme))
        self.assertIn(b"stale", self.read("README.md"))
        self.tool(sys.executable, "scripts/figures", "--only", "headline")
        self.assertEqual(self.read("README.md").decode(), readme)

    def use_a_python_with(self, module):
        """Debian's packages serve only Debian's own interpreter."""
        for python in filter(None, map(shutil.which, ("python3", "/usr/bin/python3"))):
            if self.tool(python, "-c", f"import {module}", code=None).code == 0:
                self.first_in_path = [os.path.dirname(python)]
                return
        self.skipTest(f"not installed: {module}")


def add_recipe_test(title, recipe):
    @needs(RECIPE_NEEDS.get(title, "bash"))
    def test(self):
        if title == "Python":
            self.use_a_python_with("cryptography")
        self.follow(code_blocks(RECIPES_START + recipe))

    setattr(Docs, "test_recipe_" + re.sub(r"\W+", "_", title.lower()), test)


for section in RECIPES:
    add_recipe_test(section.splitlines()[0], section)
