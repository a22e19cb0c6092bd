"""`rsakit bench compare`, on made-up times but for one test of reading real files."""

import csv
import io
import json
from xml.etree import ElementTree

from support import IO_FAILED, REJECTED, ROOT, USAGE, CliTest

OLD_RELEASE = ROOT / "tests/bench/run-0.1.0.json"
QUIET = [100 + i % 3 for i in range(30)]


def row(impl="rsakit", slowed=1, samples=QUIET, **names):
    fields = {"op": "sign", "bits": 2048, "input": "", "mul": "", "exp": "", "reduce": ""}
    times = [slowed * sample for sample in samples]
    return {**fields, "impl": impl, "mode": "single", "samples_ns": times, **names}


class CompareTest(CliTest):
    def save(self, name, *rows, **machine):
        machine = {"version": "0.2.0", "cpu": "a CPU", "compiler": "g++", "seed": 1, **machine}
        return self.write(name, json.dumps({"machine": machine, "rows": rows}))

    def compare(self, *words, **options):
        return self.rsakit("bench", "compare", "old.json", "new.json", *words, **options)

    def judged(self, old, new, code):
        self.save("old.json", *old)
        self.save("new.json", *new)
        result = self.compare("--fail-below", "0.9", "--format", "json", code=code)
        return result.json()["rows"], result.err


class Judging(CompareTest):
    def test_a_slower_row_fails(self):
        old = [row(mul="a"), row(mul="b"), row("openssl")]
        rows, err = self.judged(old, [row(mul="a"), row(mul="b", slowed=1.3), old[2]], REJECTED)
        self.assertEqual([row["result"] for row in rows], ["unclear", "TOO SLOW", "unclear"])
        self.assertAlmostEqual(rows[1]["ratio"], 1 / 1.3, places=5)
        self.assertTrue(0.7 < rows[1]["ratio_low"] < 1 / 1.3 < rows[1]["ratio_high"] < 0.8)
        self.assertIn("1 row surely below 0.9x", err)
        self.assertIn("slower", self.compare().out)

    def test_a_small_loss_and_a_gain_pass(self):
        new = [row(slowed=1.08), row(slowed=0.5, bits=1)]
        rows, err = self.judged([row(), row(bits=1)], new, 0)
        self.assertEqual([row["result"] for row in rows], ["slower", "faster"])
        self.assertEqual(err, "")

    def test_a_slow_machine_is_no_alarm(self):
        """It costs us more than it costs OpenSSL, so not even their ratio stays as it was."""
        new = [row(slowed=1.75), row("openssl", slowed=1.31)]
        rows, err = self.judged([row(), row("openssl")], new, 0)
        self.assertEqual([row["result"] for row in rows], ["unclear", "unclear"])
        self.assertIn("2 rows below 0.9x, but not surely", err)

    def test_a_slow_spell_is_no_alarm_and_hides_nothing(self):
        spell = QUIET[:5] + [175] * 25
        old = [row(), row("openssl")]
        peer = row("openssl", samples=QUIET[:5] + [131] * 25)
        self.judged(old, [row(samples=spell), peer], 0)
        self.judged(old, [row(samples=spell, slowed=1.3), peer], REJECTED)

    def test_a_peer_bears_witness_only_for_its_own_task(self):
        old = [row(), row("openssl"), row("openssl", bits=1), row(bits=1)]
        new = [row(slowed=1.3), old[1], row("openssl", 1.3, bits=1), row(slowed=1.3, bits=1)]
        rows, _ = self.judged(old, new, REJECTED)
        self.assertEqual([row["result"] for row in rows], ["TOO SLOW"] + 3 * ["unclear"])

    def test_key_generation_goes_by_its_mean(self):
        lucky = row(op="keygen", samples=[10] + QUIET)
        rows, _ = self.judged([lucky], [row(op="keygen")], 0)
        self.assertAlmostEqual(rows[0]["ratio"], 0.971, places=3)


class Matching(CompareTest):
    def test_unmatched_rows_are_listed(self):
        self.save("old.json", row(mul="gone"), row(), row(slowed=2))
        self.save("new.json", row(), row(slowed=2), row(mode="batch of 16"))
        report = self.compare("--format", "json").json()
        self.assertEqual([row["ratio"] for row in report["rows"]], [1, 1])
        self.assertEqual(
            [(row["mul"], row["mode"], row["result"]) for row in report["unmatched"]],
            [("gone", "single", "only in old"), ("", "batch of 16", "only in new")],
        )
        self.assertRegex(self.compare().out, r"(?s)Unmatched rows.*gone +single +only in old")
        self.assertIn("2 rows not checked", self.compare("--fail-below", "0.9").err)

    def test_a_check_of_nothing_does_not_pass(self):
        self.save("old.json", row())
        self.save("new.json", row(bits=1))
        self.assertIn("no row is in both", self.compare().err)
        self.compare("--fail-below", "0.9", code=USAGE)

    def test_other_cpus_and_seeds_are_warned_of(self):
        self.save("old.json", row())
        self.save("new.json", row(), cpu="another", seed=2)
        self.assertRegex(self.compare().err, "CPUs differ.*another\n.*seeds differ")

    def test_a_run_of_the_first_release(self):
        words = ("exp", "-b", "128", "--exp", "m-ary:m=16..32x2", "--mul", "portable")
        self.rsakit("bench", *words, "--time", "0.01", "-o", "new.json")
        self.write("old.json", b"\xef\xbb\xbf" + OLD_RELEASE.read_bytes().replace(b"\n", b"\r\n"))
        rows = self.compare("--format", "json").json()["rows"]
        self.assertEqual([row["exp"] for row in rows[:3]], ["m-ary:m=16", "m-ary", ""])
        self.assertIn("m-ary:m=32", self.compare().out)


class Files(CompareTest):
    def test_text_from_a_file_stays_text(self):
        name = "=1+1 \\input{x} 50% a_b & $#^~ <i> \x1b[2J 中 \uffff"
        for run in ("old.json", "new.json"):
            self.save(run, row(name), row("[b"), cpu="one\n\\bye")
        self.compare(*(f"-oa.{kind}" for kind in ("csv", "tex", "svg", "html", "txt", "md")))
        for kind in ("csv", "tex", "svg", "html", "txt", "md"):
            self.assertNotIn(b"\x1b", self.read(f"a.{kind}"))
        first = next(csv.DictReader(io.StringIO(self.read("a.csv").decode())))
        self.assertTrue(first["impl"].startswith("'=1+1"))
        self.assertIn("<i>", "".join(ElementTree.fromstring(self.read("a.svg")).itertext()))
        tex = self.read("a.tex").decode()
        self.assertIn(r"\textbackslash{}input\{x\} 50\% a\_b \& \$\#\textasciicircum{}", tex)
        self.assertIn("U+4E2D", tex)
        self.assertNotIn("\n\\bye", tex)

    def test_what_is_not_a_run_is_refused(self):
        self.save("old.json", row())
        good = self.read("old.json").decode()
        for phrase, contents in (
            ("it is empty", ""),
            ("line 1 is not JSON", "op,bits\nsign,2048\n"),
            ("line 2 is not JSON in UTF-8, or is cut short", "\n" + good[:-9]),
            ("line 70001 is not JSON", "\n" * 70000 + good[:-9]),
            ("'machine' is missing", "[" * 16 + "]" * 16),
            ("nested over 16 deep", "[" * 100000),
            ("nested over 16 deep", good[:-1] + ', "more": ' + '{"a":' * 100000),
            ("a string or a gap of over 1 MiB", good.replace("a CPU", "x" * (2 << 20))),
            ("a string or a gap of over 1 MiB", '{"more": [' + "[]," * (1 << 20)),
            ("'rows' is not a list", '{"machine": {}, "rows": {}}'),
            ("in row 2, there is no object", good[:-2] + ", []]}"),
            ("in row 1, 'samples_ns' is missing", good.replace("samples_ns", "other")),
            ("in row 1, 'samples_ns' holds what is not a time", good.replace("100", "[100]")),
            ("in 'machine', 'cpu' is not a string", good.replace('"a CPU"', '["a CPU"]')),
            ("too large", good.replace("100", "1e999")),
            ("in row 1, 'bits' is not a whole number", good.replace("2048", '"2048"')),
            ("in row 1, 'samples_ns' holds what is not a time", good.replace("100", "0")),
            ("holds no timings", '{"machine": {}, "rows": []}'),
        ):
            self.write("new.json", contents)
            result = self.refused(USAGE, phrase, "bench", "compare", "old.json", "new.json")
            self.assertIn("'new.json' is not a saved run", result.err)

    def test_members_that_are_not_known_are_passed_over(self):
        decoy = {"op": 1, "samples_ns": [1], "rows": [], "machine": 1, "cpu": 1}
        self.save("old.json", row())
        self.save("new.json", row(more=decoy), more=[decoy])
        self.assertEqual(self.compare("--format", "json").json()["rows"][0]["ratio"], 1)

    def test_bad_options(self):
        words = ("bench", "compare", self.save("old.json", row()), self.save("new.json", row()))
        for ratio in ("0", "90", "90%", "nan", ""):
            self.refused(USAGE, "--fail-below takes a ratio", *words, f"--fail-below={ratio}")
        self.refused(USAGE, "measures nothing", *words, "--time", "1")
        self.refused(IO_FAILED, "missing.json", *words[:3], "missing.json")
        self.refused(USAGE, "is an input", *words, "-f", "-o", "old.json")
