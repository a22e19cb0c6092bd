"""`rsakit bench`: which rows `all` stands for, how they are named, and the formats of -o."""

import csv
import io
import re
from xml.etree import ElementTree

from support import USAGE, CliTest

BRIEF = ("--time", "0.02")
SVG = "{http://www.w3.org/2000/svg}"
PRODUCT = ("mul", "--op", "mul", "-b", "64", "--mul", "comba")


class FormatTest(CliTest):
    def bench(self, *words, **options):
        return self.rsakit("bench", *words, *BRIEF, **options)

    def ours(self, *words):
        rows = self.bench(*words, "--format", "json").json()["rows"]
        return [row for row in rows if row["impl"] == "rsakit"]

    def texts(self, svg):
        return [element.text for element in ElementTree.fromstring(svg).iter(SVG + "text")]


class All(FormatTest):
    def pairs(self, mul, reduce):
        rows = self.ours("exp", "-b", "64", "--exp", "ladder", "--mul", mul, "--reduce", reduce)
        return [(row["mul"], row["reduce"]) for row in rows]

    def test_all_is_every_valid_pair(self):
        self.assertEqual(
            self.pairs("portable,comba", "all"),
            [("portable", "montgomery")]
            + [("comba", reduce) for reduce in ("montgomery", "barrett", "division")],
        )
        everything = self.pairs("all", "all")
        self.assertIn(("portable", "montgomery"), everything)
        barrett = self.pairs("all", "barrett")
        self.assertEqual(barrett, [pair for pair in everything if pair[1] == "barrett"])
        self.assertIn(("big-ones", "barrett"), barrett)
        self.assertNotIn(("portable", "barrett"), barrett)

    def test_what_is_named_must_still_be_valid(self):
        for phrase, mul, reduce in (
            ("pairs only with", "all,portable", "barrett"),
            ("pairs only with", "portable", "all,barrett"),
            ("did you mean 'comba'", "classical,combo", "all"),
        ):
            self.refused(USAGE, phrase, "bench", "exp", "--mul", mul, "--reduce", reduce)

    def test_all_operations_of_a_key_too_small_for_oaep(self):
        rows = self.ours("rsa", "-b", "512", "--op", "all", "--batch", "1")
        self.assertEqual([row["op"] for row in rows], ["sign", "verify"])


class Parameters(FormatTest):
    def test_a_swept_parameter_is_printed_at_its_default(self):
        words = ("exp", "-b", "64,128", "--exp", "m-ary:m=16..64x2,naf", "--mul", "portable")
        self.bench(*words, "-oa.csv", "-oa.txt", "-oa.tex", "-oa.svg")
        lines = list(csv.DictReader(io.StringIO(self.read("a.csv").decode())))
        self.assertEqual(list(lines[0])[23:26], ["samples_ns", "parameters", "primes"])
        self.assertEqual(
            [(line["exp"], line["parameters"]) for line in lines[:3]],
            [("m-ary:m=16", "m=16"), ("m-ary", "m=32"), ("m-ary:m=64", "m=64")],
        )
        self.assertEqual(lines[-1]["parameters"], "")  # A peer's.
        for name in ("a.txt", "a.tex", "a.svg"):
            self.assertIn(b"m-ary:m=32", self.read(name))
            self.assertNotIn(b"naf:", self.read(name))
        leakage = self.bench("leakage", "-b", "512", "--exp", "m-ary:m=16,32")
        self.assertIn("m-ary:m=32", leakage.out)

    def test_a_name_that_kernel_and_strategy_share(self):
        (row,) = self.ours("exp", "-b", "64", "--mul", "big-ones", "--exp", "fixed-window:w=3")
        self.assertEqual(row["parameters"], "mul.w=5 w=3")


class Extensions(FormatTest):
    def test_any_letter_case(self):
        starts = {
            "a.CSV": b"op,bits",
            "a.Json": b'{"machine"',
            "a.HTM": b"<!DOCTYPE",
            "a.MD": b"- rsakit",
            "a.TeX": b"% rsakit",
            "a.SVG": b"<svg",
            "a.TXT": b"rsakit",
            "csv": b"rsakit",
        }
        self.assertEqual(self.bench(*PRODUCT, *(f"-o{name}" for name in starts)).err, "")
        for name, start in starts.items():
            self.assertTrue(self.read(name).startswith(start), name)

    def test_an_unknown_one_is_named(self):
        self.assertIn("unknown extension '.pdf'", self.bench(*PRODUCT, "-oa.pdf").err)
        self.assertIn(b"== mul ==", self.read("a.pdf"))
        self.assertEqual(self.bench(*PRODUCT, "-oa.dat", "--format=csv").err, "")
        (self.folder / "runs.json").mkdir()
        self.assertEqual(self.bench(*PRODUCT, "-o", "runs.json/a").err, "")
        self.assertIn(b"== mul ==", self.read("runs.json/a"))


class Plots(FormatTest):
    def test_every_series_has_a_look_of_its_own_without_colour(self):
        words = ("exp", "-b", "64,128", "--exp", "m-ary:m=2..17", "--baseline", "m-ary:m=17")
        page = self.bench(*words, "--format", "html").out
        svg = re.search("<svg.*?</svg>", page, re.S)[0]
        texts = self.texts(svg)
        self.assertIn("m-ary:m=17 (baseline)", texts)
        self.assertLessEqual({f"m-ary:m={m}" for m in range(2, 17)} | {"openssl"}, set(texts))
        looks = {}
        for mark in ElementTree.fromstring(svg).iter(SVG + "path"):
            if len(mark):
                look = (mark.get("d"), mark.get("fill") == "#fff")
                looks.setdefault(look, set()).add(mark[0].text.split(" at ")[0])
        # Fourteen marks, which come round again on dotted lines.
        self.assertEqual(len(looks), 14)
        shared = sum(len(names) - 1 for names in looks.values())
        self.assertEqual(len(re.findall("<polyline[^>]*dasharray", svg)), 2 * shared)

    def test_a_crowded_plot_keeps_its_slow_baseline(self):
        choices = "m-ary:m=2..40,m-ary:m=4096"
        words = ("exp", "-b", "64,128", "--exp", choices, "--baseline", "m-ary:m=4096")
        texts = self.texts(self.bench(*words, "--format", "svg").data)
        self.assertIn("m-ary:m=4096 (baseline)", texts)
        self.assertRegex(" ".join(texts), r"\d+ more not drawn")

    def test_one_size_is_plotted_too(self):
        texts = self.texts(self.bench(*PRODUCT, "--baseline", "comba", "--format", "svg").data)
        self.assertLessEqual({"mul at 64 bits", "rsakit comba (baseline)", "openssl"}, set(texts))

    def test_a_table_without_timings_has_no_plot(self):
        words = ("bench", "paper", "exponentiation-thesis:3.1", "-oa.tex", "-oa.svg")
        self.refused(USAGE, "SVG plots timings", *words)
        self.assertEqual(self.files(), [])


class Latex(FormatTest):
    def test_the_table_has_the_cells_of_the_report(self):
        self.bench("paper", "exponentiation-thesis:2.2", "-oa.tex")
        tex = self.read("a.tex").decode()
        self.assertEqual(tex.count(r"\toprule"), 2)  # 40 rows do not fit a page.
        self.assertIn(r"\cmidrule(lr){3-4}", tex)
        self.assertIn("2048 & 8 & 2046 & 2046 & {*}601 & 601 & ", tex)

    def test_units_and_signs(self):
        tex = self.bench("rsa", "-b", "1024", "--op", "sign", "--format", "tex").out
        self.assertRegex(tex, r"& \$\\pm\$[\d.]+\\% &.*\d\$\\times\$ &")
        self.assertIn("With bits = 1024, mul = ", tex)
        self.assertTrue(all(line.isascii() for line in tex.splitlines() if line[0] != "%"))


class Verdicts(FormatTest):
    def test_a_run_too_short_for_intervals_judges_no_speed(self):
        words = ("paper", "delayed-carry-2014", "--time", "0.000001", "--format", "json")
        result = self.rsakit("bench", *words)
        self.assertEqual(result.json()["verdicts"][0]["verdict"], "unclear here")
        self.assertIn("too short or too noisy", result.err)
