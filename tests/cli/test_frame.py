"""The command line itself: errors of usage, the choice of arithmetic, help and completions."""

import os
import re

from support import ROOT, RSAKIT, USAGE, CliTest, needs


class Usage(CliTest):
    def test_mistakes_are_named(self):
        for line, phrase in (
            ("", "name a command"),
            ("sing", "did you mean 'sign'"),
            ("sign --schem pss", "did you mean '--scheme'"),
            ("sign -z", "no option '-z'"),
            ("sign -qz", "no option '-z'"),
            ("sign -0z", "no option '-z'"),
            ("sign --forc", "no option '--forc'"),
            ("sign --schem", "no option '--schem'"),
            ("sign --secret=word", "no option '--secret';"),
            ("sign -qk", "-k needs a value"),
            ("sign -f=no", "a flag takes no value"),
            ("sign --force={}", "--force takes no value"),
            ("sign --scheme= pss", "not ''"),
            ("sign --force=", "--force takes no value"),
            ("sign --scheme psss", "did you mean 'pss'"),
            ("sign --scheme", "--scheme needs a value"),
            ("sign --hash sha1 --hash sha256", "more than once"),
            ("sign --force=no", "force"),
            ("sign -k key -j 0", "from 1 to"),
            ("sign -k key -0", "--files-from"),
            ("sign -k key --hash sha265", "did you mean 'sha2"),
            ("sign -k key --mul=karatsub", "did you mean 'karatsuba'"),
            ("sign -k key --exp=m-ary:m=1", "2 to 4096"),
            ("list --mul=comba", "no option"),
            ("keygen -o new -b -1", "--bits"),
            ("keygen -o new -b 2048k", "--bits"),
            ("encrypt -k key a b", "unexpected argument 'b'"),
            ("completions", "needs SHELL"),
        ):
            with self.subTest(line):
                self.key()
                self.assertEqual(self.refused(USAGE, phrase, *line.split()).err.count("\n"), 1)

    def test_options_go_anywhere_in_any_spelling(self):
        self.key()
        lines = (
            "sign -k key -a --hash sha1",
            "-a -k key --hash sha1 sign",
            "sign -qakkey --hash=sha1 -- -",
        )
        self.assertEqual(len({self.rsakit(*line.split()).out for line in lines}), 1)
        self.assertRegex(self.rsakit("--version").out, r"^rsakit \d+\.\d+\.\d+\n$")

    def test_words_reach_the_command_as_they_were_typed(self):
        self.key()
        names = ["[a,b]", "-5.txt", "++", "a=b", "--force"]
        for name in names:
            self.write(name, name)
        words = ("sign", names[0], "-k", "key", *names[1:-1], "--force=true", "--", names[-1])
        self.rsakit(*words)
        self.assertEqual({file[:-4] for file in self.files() if file.endswith(".sig")}, set(names))
        for name in ("--", "-q", "[x]", "[[xx]]", "--force=", "{}"):
            self.rsakit("sign", "-k", "key", "-o", name, "a=b")
            self.assertEqual(self.read(name), self.read("a=b.sig"))


class Arithmetic(CliTest):
    def setUp(self):
        super().setUp()
        self.key()

    def test_every_algorithm_signs_alike_and_warns_if_it_leaks(self):
        expected = self.rsakit("sign", "-k", "key")
        self.assertEqual(expected.err, "")
        self.write("sig", expected.data)
        for row in self.rsakit("list", "--format", "json").json():
            choice = f"--{row['kind']}={row['name']}"
            with self.subTest(choice):
                self.assertIn(row["name"], self.rsakit("list").out)
                if not row["available"]:
                    self.refused(USAGE, "CPU", "sign", "-k", "key", choice)
                    continue
                self.assertEqual(self.rsakit("verify", "-k", "key", "-s", "sig", choice).err, "")
                if row["name"] == "naive":
                    self.refused(USAGE, "naive", "sign", "-f", "-k", "key", choice)
                    continue
                result = self.rsakit("sign", "-v", "-k", "key", choice)
                self.assertEqual(result.data, expected.data)
                self.assertEqual(
                    result.err.count("variable time"), 0 if row["constant_time"] else 1
                )
                self.assertRegex(
                    result.err, r"(?m)^mul=(?!auto)\S+ reduce=(?!auto)\S+ exp=(?!auto)\S+"
                )
                if row["name"] != "auto":
                    self.assertIn(choice[2:], result.err.splitlines()[-1])
        result = self.rsakit("sign", "-v", "-k", "key", "--no-crt")
        self.assertEqual(result.data, expected.data)
        self.assertIn("without CRT", result.err)

    def test_every_command_honours_the_choice(self):
        choice = ("-v", "--mul=comba", "--exp=vlnw", "--reduce=barrett")
        made = self.rsakit("keygen", "-b", 512, "--insecure", "-o", "new", *choice)
        sealed = self.rsakit("encrypt", "-k", "key", *choice, stdin=b"hello")
        opened = self.rsakit("decrypt", "-k", "key", *choice, stdin=sealed.data)
        self.assertEqual(opened.data, b"hello")
        for result in (made, sealed, opened):
            self.assertIn("mul=comba reduce=barrett exp=vlnw", result.err)
        self.assertEqual([r.err.count("variable time") for r in (made, sealed, opened)], [1, 0, 1])

    def test_a_ruinous_job_is_refused_with_its_estimate(self):
        slow = "--mul=classical:word=1"
        self.refused(USAGE, "would take about", "keygen", "-b", 8192, "-o", "new", slow)
        self.refused(USAGE, "add -f", "sign", "-k", "key", "-j", 1, slow, *["key.pub"] * 20_000)
        self.assertEqual(self.files(), ["key", "key.pub"])


class Help(CliTest):
    def commands(self):
        return re.findall(
            r"(?m)^  (\w+) ", self.rsakit("--help").out.split("Commands:")[1].split("Options:")[0]
        )

    def test_every_command_has_examples(self):
        self.assertGreaterEqual(
            set(self.commands()), {"keygen", "key", "sign", "verify", "encrypt", "decrypt", "list"}
        )
        for command in self.commands():
            text = self.rsakit(command, "-h").out
            self.assertEqual(text, self.rsakit("help", command).out)
            self.assertLessEqual(
                max(map(len, text.split("Examples:")[0].splitlines())), 80, command
            )
            self.assertIn(f"rsakit {command}", text.split("Examples:")[1])

    @needs("groff")
    def test_the_man_page_has_every_option(self):
        page = self.tool(
            "groff", "-man", "-ww", "-Tascii", "-P-cbou", stdin=self.rsakit("help", "--man").data
        )
        self.assertEqual(page.err, "")
        for command in self.commands():
            for option in re.findall(
                r"(?m)^  (?:-., |    )(--[\w-]+)", self.rsakit(command, "--help").out
            ):
                self.assertIn(option, page.out)

    def test_the_man_page_has_every_exit_status_and_variable(self):
        def terms(title):
            page = self.rsakit("help", "--man").out
            section = page.split(f".SH {title}\n")[1].split(".SH ")[0]
            return re.findall(r"\w+", " ".join(re.findall(r"(?m)^\.B (.*)", section)))

        self.assertEqual(terms("EXIT STATUS"), list("012345"))
        code = "".join(file.read_text() for file in (ROOT / "app").rglob("*.cpp"))
        read = set(re.findall(r'getenv\("(\w+)"', code))
        self.assertIn("TERM", read)
        self.assertEqual(read - set(terms("ENVIRONMENT")), set())

    def check_completions(self, complete):
        self.write("some-file", "")
        for typed, wanted in (
            ("ver", {"verify"}),
            ("sign --sch", {"--scheme"}),
            ("sign --exp vl", {"vlnw"}),
            ("-v sign --mul=kara", {"karatsuba"}),
            ("sign --scheme p", {"pkcs1", "pss"}),
            ("key --to pk", {"pkcs1", "pkcs8"}),
            ("sign -k so", {"some-file"}),
            ("verify -k x so", {"some-file"}),
            ("completions z", {"zsh"}),
        ):
            with self.subTest(typed):
                offered = {word.rstrip("=").split("=")[-1] for word in complete("rsakit " + typed)}
                self.assertEqual(offered, wanted)

    @needs("bash")
    def test_bash(self):
        script = (
            'source <("$0" completions bash); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
            '_rsakit; echo "${COMPREPLY[@]}"'
        )
        self.check_completions(
            lambda line: self.tool(
                "bash", "-c", script, RSAKIT, *line.replace("=", " = ").split()
            ).out.split()
        )

    @needs("fish")
    def test_fish(self):
        script = "$argv[1] completions fish | source; complete -C $argv[2] | cut -f1"
        self.check_completions(
            lambda line: self.tool(
                "fish", "--no-config", "-c", script, RSAKIT, line, env={"HOME": str(self.folder)}
            ).out.split()
        )

    @needs("zsh")
    def test_zsh(self):
        # zsh completes only in an interactive shell, so one is driven through a terminal. Tab cycles
        # through the matches, and each is printed as it appears on the line.
        (self.folder / "functions").mkdir()
        self.write("functions/_rsakit", self.rsakit("completions", "zsh").data)
        self.write(
            ".zshrc",
            "fpath=(./functions $fpath); autoload compinit; compinit -u; setopt menucomplete\n"
            "show() { repeat 3 { zle complete-word; print -r -- ${${=BUFFER}[-1]} >>offered\n"
            "    [[ $BUFFER == *[\\ =] ]] && break }; exit }\n"
            "zle -N show; bindkey '^T' show; PS1=READY\n",
        )
        script = 'zmodload zsh/zpty; zpty z zsh -d -i; zpty -r z x "*READY*"; zpty -wn z "$1"$\'\\C-t\'; zpty -r z'

        def complete(line):
            self.write("offered", "")
            self.tool(
                "zsh",
                "-f",
                "-c",
                script,
                "zsh",
                line,
                code=None,
                timeout=120,
                env={"ZDOTDIR": os.fspath(self.folder), "TERM": "xterm"},
            )
            return self.read("offered").decode().split()

        self.check_completions(complete)
