"""Every recipe of the manual works as printed, and fails on bad input."""

import os
import re
import shutil
from xml.etree import ElementTree

from provider_support import hosted
from recipes import RecipeTest, blocks_of, commands_of
from support import ROOT, code_blocks, needs

# Pages that need more than the program, and the test that follows each.
RUN_ELSEWHERE = {
    "guide/java-go.md": "test_bindings.py",
    "reference/c-library.md": "test_install.py",
    "guide/study.md": "test_recipes.py",
}
# Each section of these pages starts afresh from the top of the page.
BY_SECTION = ["reference/interop.md"]
# Without one of these, a recipe that uses it is skipped.
PROGRAMS = ["openssl", "age", "ssh-keygen", "gpg", "jq", "java", "node", "go"]
PYTHON_MODULES = ["cryptography", "jwt"]


def changed(file):
    return f"echo more >> {file}"


def cut(file):
    return f"truncate -s -9 {file}"


def another_key(file):
    return f"rsakit keygen -q -f -b 2048 -o {file}"


# By page or section: some text of one line, and what goes wrong just before that line.
BAD_INPUT = {
    "guide/tour.md": [
        ("rsakit verify", changed("order.txt")),
        ("openssl dgst", changed("order.txt")),
        ("rsakit decrypt", cut("order.age")),
        ("--to ssh", "sed -i 5d key.pem"),
    ],
    "guide/sign.md": [
        ("verify -k key.pem.pub dist/SHA256SUMS", changed("dist/SHA256SUMS")),
        ("verify -k key.pem.pub dist/SHA256SUMS", changed("dist/b.tar")),
        ("verify -k key.pem.pub dist/*.tar", changed("dist/a.tar")),
        ("--key-env", "RELEASE_KEY=${RELEASE_KEY:0:900}"),
        ("-s a.sig", changed("dist/a.tar")),
        ("openssl pkeyutl", another_key("service.pem") + " && mv service.pem key.pem"),
    ],
    "guide/encrypt.md": [
        ("decrypt -k alice.pem plan.age", cut("plan.age")),
        ("decrypt -k bob.pem", another_key("bob.pem")),
        ("encrypt -k team.json", cut("team.json")),
        ("tar -cf", "rm -r papers"),
        ("-o restored.tar", cut("papers.tar.age")),
        ("--format oaep", "head -c 319 /dev/zero > secret.txt"),
    ],
    "guide/audit-keys.md": [
        ("check fleet/authorized_keys", "truncate -s 99 fleet/authorized_keys"),
        ("find fleet", "rsakit keygen -q --insecure -b 1024 -o fleet/old.pem"),
    ],
    "guide/services.md": [("python3 issue.py", cut("key.pem")), ("node issue.js", cut("key.pem"))],
    "guide/tokens.md": [
        ("verify -k key.pem.pub", cut("token")),
        ("verify -k jwks.json --alg", cut("token")),
        ("verify -k jwks.json --alg", "rsakit jwt sign -k key.pem -f -o token <<< '{}'"),
        ("--x5t", another_key("key.pem")),
        ("--lines --json", changed("tokens")),
    ],
    "guide/rotate.md": [
        ("verify -k jwks.json old.jwt", cut("old.jwt")),
        ("verify -k jwks.json a.txt &&", changed("a.txt")),
        ("decrypt -k old.pem", cut("a.age")),
        ("decrypt -k old.pem", another_key("old.pem")),
        ("key new.pem --public", "rsakit sign -f -k old.pem a.txt"),
    ],
    "reference/tokens.md": [
        ("--lines log.signed", "sed -i '$s/stopped/forged/' log.signed"),
        ("--lines log.signed", "sed -i 2d log.signed"),
        ("--lines log -o", another_key("other.pem") + " && mv other.pem key.pem"),
        ('printf %s "$record"', "record=forged"),
    ],
    "reference/commands.md": [("verify -k key.pem.pub a.txt b.txt", changed("b.txt"))],
    "reference/interop.md#openssl": [("dgst -verify", changed("message"))],
    "reference/interop.md#age": [("age -d", cut("message.age"))],
    "reference/interop.md#Java": [("java Peer", changed("message"))],
    "reference/interop.md#Node": [("node peer", changed("message"))],
    "reference/interop.md#Go": [("go run", changed("message"))],
    "reference/interop.md#Python": [("python3 peer", changed("message"))],
}


def pages_with_recipes():
    for path in sorted((ROOT / "docs").rglob("*.md")):
        if any(language == "sh" for language, _, _ in code_blocks(path.read_text())):
            yield str(path.relative_to(ROOT / "docs"))


def recipes():
    """The name and the blocks of each page or section that is followed in one go."""
    for page in pages_with_recipes():
        if page in BY_SECTION:
            for title in re.findall(r"(?m)^## (.*)", (ROOT / "docs" / page).read_text()):
                yield f"{page}#{title}", blocks_of(page, title)
        elif page not in RUN_ELSEWHERE:
            yield page, blocks_of(page)


class Recipes(RecipeTest):
    def test_no_page_is_left_out(self):
        self.assertLessEqual(set(BAD_INPUT), {name for name, _ in recipes()})
        for page, test in RUN_ELSEWHERE.items():
            self.assertTrue(f'blocks_of("{page}"' in (ROOT / "tests/cli" / test).read_text(), page)

    def test_readme(self):
        """It lists separate commands, so each is a recipe."""
        shutil.copy(ROOT / "README.md", self.folder)
        bad = [("rsakit verify", changed("README.md")), ("rsakit decrypt", cut("README.age"))]
        codes = (code for language, _, code in blocks_of("../README.md") if language == "sh")
        self.follow([("sh", "", command) for command in commands_of("".join(codes))], bad)

    def test_the_study_guide_prints_what_it_says(self):
        # Whether a row is slower depends on the machine, so a test may not.
        blocks = [
            (language, name, code.replace("--fail-below 0.9", "--fail-below 0.001"))
            for language, name, code in blocks_of("guide/study.md")
        ]
        printed = self.follow(blocks, [("bench compare", cut("run.json"))]).out.splitlines()
        shown = "".join(code for language, _, code in blocks if language == "text").splitlines()
        self.assertGreater(len(shown), 15)
        for line in shown:
            self.assertIn(line, ["...", *printed])
        self.assertIn(rb"\toprule", self.read("table.tex"))
        plot = ElementTree.fromstring(self.read("plot.svg"))
        self.assertIn("cost against m", plot.get("aria-label"))

    def use_a_python_with(self, modules):
        """Debian's packages serve only Debian's own interpreter."""
        for python in filter(None, map(shutil.which, ("python3", "/usr/bin/python3"))):
            if self.tool(python, "-c", f"import {modules}", code=None).code == 0:
                self.first_in_path = [os.path.dirname(python)]
                return
        self.skipTest(f"not installed: {modules}")


class Controls(RecipeTest):
    """The faults that following a recipe must catch."""

    def caught(self, phrase, code, bad=()):
        with self.assertRaisesRegex(AssertionError, phrase):
            self.follow([("sh", "", "echo good > file\n"), ("sh", "", code)], bad)

    def test_a_failing_step(self):
        self.caught("1 != 0", "grep other file &&\n    true\ncat file\n")

    def test_a_pipe_that_hides_a_failure(self):
        self.caught("passed on bad input", "cat file | sort\n")

    def test_a_step_that_goes_on_after_a_failure(self):
        self.caught("passed on bad input", "grep good file\ncat file\n", [("grep", "echo > file")])

    def test_bad_input_that_was_never_made(self):
        self.caught("not spoiled", "grep good file\n", [("grep", "false")])


def add_test(name, blocks):
    text = "".join(code for language, file, code in blocks if language == "sh" or file)
    at_the_start = r"(?m)(^|[|&;(]|-- )\s*{} "
    modules = [module for module in PYTHON_MODULES if re.search(f"(import|from) {module}\\b", text)]

    @needs(*(program for program in PROGRAMS if re.search(at_the_start.format(program), text)))
    def test(self):
        if modules and "python3" in text:
            self.use_a_python_with(", ".join(modules))
        self.follow(blocks, BAD_INPUT.get(name, ()))

    if "provider run" in text:
        test = hosted(test)
    setattr(Recipes, "test_" + re.sub(r"\W+", "_", name.replace(".md", "").lower()), test)


for recipe in recipes():
    add_test(*recipe)
