"""What the tests of the program share. Run one file from here: python3 -m unittest test_frame"""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RSAKIT = str(Path(os.environ.get("RSAKIT", ROOT / "build" / "rsakit")).resolve())
SHARED = Path(os.environ.get("RSAKIT_SHARED_DIR", ROOT.parent / "shared"))

REJECTED, USAGE, BAD_KEY, IO_FAILED, SELF_CHECK = 1, 2, 3, 4, 5


def needs(*programs):
    """Skips a test or a class, visibly, unless these programs are installed."""
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"not installed: {' '.join(missing)}")


def sanitized():
    with open(RSAKIT, "rb") as program:
        contents = program.read()
    return any(b"__%ssan_init" % kind in contents for kind in (b"a", b"t", b"m"))


def code_blocks(markdown):
    """The language, the file name that may follow it, and the code of each block."""
    return re.findall(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```$", markdown)


@functools.cache
def key_pair(bits, _variant):
    """The contents of a private and a public key file, made once for each size and variant."""
    with tempfile.TemporaryDirectory() as folder:
        key = Path(folder) / "key"
        subprocess.run(
            [RSAKIT, "keygen", "-q", "--insecure", "-b", str(bits), "-o", key], check=True
        )
        return key.read_bytes(), key.with_name("key.pub").read_bytes()


class Result:
    """`data` is standard output as bytes; `out` and `err` are the two streams as text."""

    def __init__(self, process):
        self.code = process.returncode
        self.data = process.stdout or b""
        self.out = self.data.decode(errors="replace")
        self.err = (process.stderr or b"").decode(errors="replace")

    def json(self):
        return json.loads(self.data)


class CliTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, `self.folder`, with no terminal."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="rsakit-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def tool(self, *words, code=0, stdin=b"", env=None, **options):
        """Runs a program and checks its exit code, unless `code` is None."""
        words = [word if isinstance(word, bytes) else str(word) for word in words]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
        result = Result(
            subprocess.run(
                words,
                cwd=self.folder,
                env={**os.environ, **(env or {})},
                start_new_session=True,
                check=False,
                **options,
            )
        )
        if code is not None:
            self.assertEqual(result.code, code, f"{words[:20]}\n{result.out[:2000]}\n{result.err}")
        return result

    def rsakit(self, *words, **options):
        return self.tool(RSAKIT, *words, **options)

    def refused(self, code, phrase, *words, **options):
        """Checks that rsakit fails with this code, says `phrase`, and prints no data."""
        result = self.rsakit(*words, code=code, **options)
        self.assertIn(phrase, result.err)
        self.assertEqual(result.data, b"")
        return result

    def write(self, name, contents):
        (self.folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        return name

    def key(self, name="key", bits=2048):
        """Writes NAME and NAME.pub. Different names get different keys."""
        private, public = key_pair(bits, name)
        self.write(name + ".pub", public)
        return self.write(name, private)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        """Every name in the folder, hidden ones included."""
        return sorted(os.listdir(self.folder))
