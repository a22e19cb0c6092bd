"""Runs the manual's recipes as a reader would: pasted into bash, which has no pipefail."""

import os

from support import ROOT, RSAKIT, CliTest, code_blocks


def blocks_of(page, section=None):
    """The code blocks of a page of docs/. With a section's title, of its start and that section."""
    text = (ROOT / "docs" / page).read_text()
    if section:
        start, *sections = text.split("\n## ")
        (chosen,) = (part for part in sections if part.startswith(section + "\n"))
        text = start + chosen
    return code_blocks(text)


class RecipeTest(CliTest):
    """Blocks marked `sh` run in order, in one shell. A block that names a file is saved first."""

    first_in_path = []

    def shell_blocks(self, blocks):
        for _, name, code in blocks:
            if name:
                self.write(name, code)
        return [code for language, _, code in blocks if language == "sh"]

    def bash(self, script, code):
        self.assertIn("rsakit", script)
        self.assertNotIn("pipefail", script)
        path = os.pathsep.join([os.path.dirname(RSAKIT), *self.first_in_path, os.environ["PATH"]])
        env = {"PATH": path, "XDG_CACHE_HOME": str(self.folder)}
        return self.tool("bash", "-e", "-x", "-c", script, env=env, code=code)

    def follow(self, blocks):
        """Every command must succeed."""
        return self.bash("".join(self.shell_blocks(blocks)), code=0)

    def fails(self, blocks, spoil, before):
        """Runs `spoil` just ahead of the one line that holds `before`.

        The rest of that block then runs as if pasted, where a failure stops nothing, and must
        end with a status other than 0.
        """
        done = ""
        codes = self.shell_blocks(blocks)
        self.assertEqual("".join(codes).count(before), 1, before)
        for code in codes:
            if before in code:
                line = code.rfind("\n", 0, code.index(before)) + 1
                done += f"{code[:line]}{spoil}\ntouch spoiled; set +e\n{code[line:]}"
                break
            done += code
        result = self.bash(done, code=None)
        self.assertIn("spoiled", self.files(), result.err)
        self.assertNotIn(result.code, (0, 126, 127), result.err)
        return result
