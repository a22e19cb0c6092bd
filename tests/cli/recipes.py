"""Runs the manual's recipes as a reader would: pasted into bash, which has no pipefail."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from support import ROOT, RSAKIT, CliTest, code_blocks

# Runs in a copy of the folder, and as if pasted: a failure stops nothing.
TRIAL = """
{{ {condition}; }} 2> /dev/null && (
set +e
cp -a . "$TRIALS/{number}" && cd "$TRIALS/{number}" || exit
(
{code}
)
echo $? > "$TRIALS/{number}.status"
) > "$TRIALS/{number}.log" 2>&1
"""


def blocks_of(page, section=None):
    """The code blocks of a page of docs/. With a section's title, of its start and that section."""
    text = (ROOT / "docs" / page).read_text()
    if section:
        start, *sections = text.split("\n## ")
        (chosen,) = (part for part in sections if part.startswith(section + "\n"))
        text = start + chosen
    return code_blocks(text)


def commands_of(code):
    """Splits a block where bash would print a new prompt."""
    command = ""
    for line in code.splitlines(keepends=True):
        command += line
        parsed = subprocess.run(["bash", "-n", "-c", command], capture_output=True, check=False)
        if not parsed.stderr and not line.endswith("\\\n"):
            yield command
            command = ""
    if command:
        yield command


def inputs_of(code):
    """The words of a block that may name a file which it reads."""
    code = re.sub(r"(?m)(^|\s)#.*", "", code)
    written = re.findall(r"(?:-o|-out|>) +([\w./-]+)", code)
    return sorted(set(re.findall(r"(?<![\w./$-])\w[\w./-]*", code)) - set(written))


class RecipeTest(CliTest):
    """Blocks marked `sh` run in order, in one shell. A block that names a file is saved first."""

    first_in_path = []

    def follow(self, blocks, bad=(), env=None):
        """Every command must succeed, and every block must fail on bad input.

        A block is tried without each file that it names and that was there before it. It is also
        tried with each (text, spoil) of `bad`: `spoil` runs just ahead of the line with that text.
        """
        for _, name, code in blocks:
            if name:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                self.write(name, code)
        codes = [code for language, _, code in blocks if language == "sh"]
        self.assertTrue(codes)
        self.assertNotIn("pipefail", "".join(codes))
        # These would change the machine, so a page marks them `console`.
        self.assertNotRegex("".join(codes), r"sudo |provider (en|dis)able(?!.*--base)")
        for text, _ in bad:
            self.assertEqual("".join(codes).count(text), 1, text)

        script, trials = "", []
        for code in codes:
            for file, spoiled in self.spoiled(code, bad):
                condition = f"[ -f {shlex.quote(file)} ]" if file else "true"
                script += TRIAL.format(condition=condition, number=len(trials), code=spoiled)
                trials.append((file, spoiled))
            # -e alone lets the start of `a && b` fail.
            script += "".join(f"{command}(exit $?)\n" for command in commands_of(code))

        with tempfile.TemporaryDirectory(prefix="rsakit-test-") as folder:
            env = {**self.environment(folder), **(env or {})}
            Path(folder, "recipe").write_text(script)
            result = self.tool("bash", "-e", "-x", Path(folder, "recipe"), env=env)
            for number, (file, code) in enumerate(trials):
                self.judge(Path(folder, str(number)), file, code)
        return result

    @staticmethod
    def spoiled(code, bad):
        """The missing file, if that is the fault, and the block with each fault."""
        for file in inputs_of(code):
            yield file, f"rm {shlex.quote(file)}\n{code}"
        for text, spoil in bad:
            if text in code:
                line = code.rfind("\n", 0, code.index(text)) + 1
                yield None, f"{code[:line]}{{ {spoil}; }} && touch spoiled &&\n{code[line:]}"

    def environment(self, trials):
        path = [os.path.dirname(RSAKIT), *self.first_in_path, os.environ["PATH"]]
        # With an empty cache, Go would first compile its whole library.
        go_cache = os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build"))
        return {
            "PATH": os.pathsep.join(path),
            "TRIALS": trials,
            "HOME": trials,
            "XDG_CACHE_HOME": trials,
            "GOCACHE": go_cache,
        }

    def judge(self, trial, file, code):
        if file and not trial.exists():
            return
        said = f"\n{code}\n{trial.with_suffix('.log').read_text(errors='replace')}"
        status = int(trial.with_suffix(".status").read_text())
        self.assertNotEqual(status, 0, "this passed on bad input:" + said)
        if not file:
            self.assertTrue((trial / "spoiled").exists(), "the input was not spoiled:" + said)
            self.assertLess(status, 126, said)
