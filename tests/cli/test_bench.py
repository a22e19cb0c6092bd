"""`rsakit bench`. Budgets are tiny, and nothing is asserted about how fast anything is."""

import csv
import io
import json
import re
import signal
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import IO_FAILED, ROOT, RSAKIT, SELF_CHECK, SHARED, USAGE, CliTest
from terminal import Terminal

DOUBLES = Path(RSAKIT).parent / "tests" / "bench"
BRIEF = ("--time", "0.02")
CONTRACT = ["op", "bits", "impl", "mul", "exp", "median_ns"]
THESIS = "exponentiation-thesis"


class BenchTest(CliTest):
    def bench(self, *words):
        return self.rsakit("bench", *words, *BRIEF, "--format", "json").json()

    def rows(self, *words, impl="rsakit"):
        return [row for row in self.bench(*words)["rows"] if row["impl"] == impl]


class Sweeps(BenchTest):
    def test_csv_and_json_hold_the_same_rows(self):
        self.rsakit("bench", "rsa", "-b", "1024,1025", *BRIEF, "-o", "a.csv", "-o", "a.json")
        report = json.loads(self.read("a.json"))
        table = list(csv.DictReader(io.StringIO(self.read("a.csv").decode())))
        self.assertLessEqual({"cpu", "compiler", "seed"}, set(report["machine"]))
        self.assertEqual(len(table), len(report["rows"]))
        for row, line in zip(report["rows"], table):
            self.assertEqual(list(row), list(line))
            self.assertEqual(list(row)[:6], CONTRACT)
            self.assertEqual(float(line["median_ns"]), row["median_ns"])
            self.assertEqual([float(x) for x in line["samples_ns"].split()], row["samples_ns"])
            self.assertLessEqual(min(row["samples_ns"]), row["median_ns"])
            self.assertEqual(row["baseline"], "openssl single")
        self.assertEqual(
            {(row["op"], row["bits"], row["impl"]) for row in report["rows"]},
            {
                (op, bits, impl)
                for op in ("sign", "decrypt", "verify", "encrypt")
                for bits in (1024, 1025)
                for impl in ("rsakit", "openssl")
            },
        )

    def test_more_primes(self):
        rows = self.rows("rsa", "--op", "sign", "-b", "768,1025", "--primes", "2,3", "--batch", 8)
        self.assertEqual(
            [(row["bits"], row["primes"], row["mode"]) for row in rows],
            [(768, 2, "batch of 8"), (1025, 2, "batch of 8"), (1025, 3, "batch of 8, 3 primes")],
        )
        self.assertEqual(rows[-1]["baseline"], "openssl single, 3 primes")
        rows = self.rows("keygen", "-b", 1024, "--primes", 3)
        self.assertEqual([row["mode"] for row in rows], ["3 primes"])
        self.refused(USAGE, "at most 3 primes", "bench", "rsa", "-b", 2048, "--primes", "3,4")

    def test_load_and_verify(self):
        rows = self.bench("rsa", "--op", "load-verify", "-b", 1024)["rows"]
        self.assertEqual(
            [(row["op"], row["impl"]) for row in rows],
            [("load-verify", "rsakit"), ("load-verify", "openssl")],
        )

    def test_multi_prime_targets_have_both_ratios(self):
        report = self.rsakit("bench", "targets", "multi-prime", "-t", 0.1, "--format", "json").json()
        (table,) = report["tables"]
        times = {(r["op"], r["bits"], r["primes"], r["impl"], r["batch"]) for r in report["rows"]}
        for primes in (2, 4):
            self.assertIn(("sign", 4096, primes, "openssl", 1), times)
        for cells in table["cells"]:
            row = dict(zip(table["columns"], cells))
            self.assertEqual(row["primes"], "4" if row["bits"] == "4096" else "3")
            self.assertRegex(row["speed"] + row["on the same key"], r"\dx.*\dx")
        self.refused(USAGE, "multi-prime", "bench", "targets", "multiprime")

    def test_every_kernel_and_strategy_has_a_row(self):
        listed = self.rsakit("list", "--format", "json").json()
        for mode, field in (("mul", "mul"), ("exp", "exp")):
            names = {row["name"] for row in listed if row["kind"] == field and row["available"]}
            ran = {row[field] for row in self.rows(mode, "--bits", "65")}
            self.assertEqual(ran, names - {"auto", "naive"})

    def test_only_work_on_one_thread_goes_by_cpu_time(self):
        for words in (
            ("exp", "--exp", "binary-r2l,binary-r2l:threads=2"),
            ("mul", "--op", "mul", "--mul", "delayed-carry,delayed-carry:threads=2"),
        ):
            rows = self.rows(*words, "-b", 128)
            self.assertEqual([row["clock"] for row in rows], ["cpu", "wall"])
            self.assertTrue(all(0 < row["core_share"] <= 1 for row in rows))

    def test_counts_are_those_of_the_plan(self):
        choices = "binary-l2r,m-ary:m=4..8x2,naive"
        rows = self.rows("exp", "--bits", "256", "--exponent", "11678", "--exp", choices)
        counts = [(row["squarings"], row["multiplications"], row["table_size"]) for row in rows]
        self.assertEqual(counts[:2], [(13, 8, 0), (13, 7, 2)])
        self.assertEqual(sum(counts[3][:2]), 11677)
        self.assertEqual(rows[0]["speedup"], 1)

    def test_the_seed_decides_the_inputs(self):
        def weights(seed):
            rows = self.rows("exp", "-b", "256..1024", "--exp", "binary-l2r", "--seed", seed)
            return [row["multiplications"] for row in rows]

        self.assertEqual(weights(7), weights(7))
        self.assertNotEqual(weights(7), weights(8))

    def test_a_batch_is_labelled(self):
        words = ("rsa", "-b", "1024", "--op", "sign", "--batch", "1,5", "--no-crt")
        modes = [row["mode"] for row in self.rows(*words)]
        self.assertEqual(modes, ["single, no CRT", "batch of 5, no CRT"])
        self.assertIn("throughput", self.rsakit("bench", *words, *BRIEF).out)

    def test_keygen_and_curves(self):
        self.assertEqual([row["bits"] for row in self.rows("keygen", "-b", "512,513")], [512, 513])
        curves = [(row["input"], row["mul"]) for row in self.rows("ec", "--bits", "192")]
        self.assertEqual(curves, [("P-192", "portable"), ("brainpoolP192r1", "portable")])

    def test_the_page_is_self_contained(self):
        words = ("exp", "-b", "128,256", "--exp", "m-ary:m=2..40", "--format", "html")
        page = self.rsakit("bench", *words, *BRIEF).out
        self.assertNotRegex(page, r'<script|<link|src=|url\([^#]|href="[^#]|\bnan\b|\binf\b')
        plots = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", page, re.S)]
        by_size, by_m = (plot.get("aria-label") for plot in plots)
        self.assertIn("time against size", by_size)
        self.assertIn("cost against m", by_m)

    def test_the_example_script(self):
        result = self.tool(ROOT / "scripts/sweep", "out", *BRIEF, env={"RSAKIT": RSAKIT})
        self.assertRegex(result.out, "1024 bits: m-ary.* is fastest")
        self.assertIn(b"<svg", self.read("out/m-ary.html"))

    def test_ctrl_c_keeps_the_rows_so_far(self):
        # A shell starts a background job with SIGINT ignored, and the program would inherit that.
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        words = ("mul", "--op=mul", "--mul=comba", "-b64,128", "--time=200", "-o", "out.json")
        terminal = Terminal(self, "bench", *words)
        # The line is drawn at most once a turn, so by now a round is complete.
        for _ in range(11):
            terminal.answer(b"s left", b"")
        terminal.answer(b"s left", b"\x03")
        self.assertEqual(terminal.finish(), -signal.SIGINT)
        report = json.loads(self.read("out.json"))
        self.assertTrue(report["interrupted"])
        self.assertEqual({row["bits"] for row in report["rows"]}, {64})
        self.assertEqual(self.files(), ["out.json"])

    def test_leakage(self):
        report = self.bench("leakage", "--bits", "512", "--exp", "ladder,binary-l2r")
        table = report["tables"][0]
        rows = [dict(zip(table["columns"], cells)) for cells in table["cells"]]
        self.assertEqual([row["timing"] for row in rows], ["constant", "variable"])
        self.assertEqual({row["op"] for row in report["rows"]}, {"modexp", "decrypt"})
        self.assertTrue(all(row["t_statistic"] >= 0 for row in report["rows"]))
        for row in report["rows"]:
            zero = [row[f"zero_speedup{end}"] for end in ("_low", "", "_high")]
            self.assertEqual(zero, sorted(zero) if row["op"] == "modexp" else [None] * 3)
        # The audit takes the leaky strategy as the control of every test.
        sound, leaky = (
            [(row["op"], row["batch"]) for row in report["rows"] if row["exp"] == exp]
            for exp in ("ladder", "binary-l2r")
        )
        self.assertEqual(sound, leaky)


class Refusals(BenchTest):
    def test_bad_requests_are_refused_before_any_timing(self):
        for phrase, *words in (
            ("--bits is empty", "rsa", "--bits", ""),
            ("--mul is empty", "mul", "--mul="),
            ("empty item", "exp", "--exp", "naf,,mof"),
            ("is empty; put the smaller end first", "mul", "--bits", "512..256"),
            ("16384", "rsa", "--bits", "2048,16385"),
            ("65536", "exp", "--bits", "2048,65537"),
            ("4096", "exp", "--exp", "m-ary:m=4000..4097"),
            ("more than 10000 rows", "mul", "--bits", "1..2^20+1"),
            ("more than 10000 rows", "exp", "--bits", "64..128+1", "--exp", "m-ary:m=2..1024"),
            ("did you mean 'comba'", "mul", "--mul", "classical,combo"),
            ("did you mean 'sign'", "rsa", "--op", "sing"),
            ("pairs only with", "exp", "--mul", "comba,portable", "--reduce", "barrett"),
            ("never finish", "rsa", "--op", "verify,sign", "--exp", "naive"),
            ("naive refuses", "exp", "--exp", "naf,naive", "--exponent", "2^40"),
            ("OAEP needs", "rsa", "--bits", "2048,512", "--op", "encrypt"),
            ("no curve has 255 bits", "ec", "--bits", "256,255"),
            ("no row is 'naf'", "exp", "--exp", "mof", "--baseline", "naf"),
            ("give -f", "rsa", "--bits", "1024,16384", "--mul", "big-ones"),
            ("give -f", "leakage", "--bits", "16384", "--exp", "all", "--mul", "all"),
            ("did you mean 'big-ones'", "paper", "parallel-mof", "bigones"),
            ("after 'big-ones:' comes 2, 3, 4 or 5", "paper", "big-ones:7"),
            ("cannot load a peer", "rsa", "--peer", "missing.so"),
            ("holds no peer", "rsa", "--peer", "."),
            ("--exp", "mul", "--exp", "naf"),
            ("several", "mul", "--format", "csv", "-o", "a", "-o", "b"),
        ):
            with self.subTest(words):
                # With this budget, a run that had begun to time anything would hang the test.
                self.refused(USAGE, phrase, "bench", *words, "--time", "1000", timeout=100)
        for seconds in ("0", "-1", "nan", "soon", ""):
            self.refused(USAGE, "--time takes seconds", "bench", f"--time={seconds}")
        self.assertEqual(self.files(), [])

    def test_an_existing_output_is_kept(self):
        self.write("kept.csv", "mine")
        self.refused(IO_FAILED, "kept.csv", "bench", "--time", "1000", "-o", "kept.csv")
        self.assertEqual(self.read("kept.csv"), b"mine")

    def test_a_wrong_kernel_fails_the_run(self):
        def run(*words, code):
            return self.tool(DOUBLES / "rsakit_faulty", "bench", *words, *BRIEF, code=code)

        for words in (
            ("mul", "--op", "mul"),
            ("mul", "--op", "square"),
            ("exp", "--exp", "auto"),
            ("rsa", "--op", "verify"),
            ("rsa", "--op", "encrypt"),
            ("leakage",),
        ):
            with self.subTest(words):
                run(*words, "-b", "1024", "--mul", "comba", code=0)
                result = run(*words, "-b1024", "--mul=comba,portable", "-oa.csv", code=SELF_CHECK)
                self.assertRegex(result.err, "--mul=portable gave a result that libcrypto says")
                self.assertEqual(self.files(), [])
        # The library's own result check stops a wrong signature first.
        run("rsa", "--op", "sign", "-b", "1024", "--mul", "portable", code=SELF_CHECK)


class Peers(BenchTest):
    def test_another_libcrypto(self):
        found = re.search(r"=> (\S*libcrypto\S*)", self.tool("ldd", RSAKIT).out)
        if not found:
            self.skipTest("libcrypto is linked statically")
        self.write("copy.so", Path(found[1]).read_bytes())
        rows = self.bench("rsa", "-b", "1024", "--peer", "copy.so")["rows"]
        self.assertEqual(sum(row["impl"].startswith("openssl-") for row in rows), 4)

    def test_raw_rows_are_labelled_and_a_peers_text_stays_text(self):
        outputs = [f"-oa.{extension}" for extension in ("json", "txt", "md", "html")]
        peer = DOUBLES / "libcrypto_mb_double.so"
        self.rsakit("bench", "rsa", "-b", "1024,1100", "--peer", peer, *BRIEF, *outputs)
        rows = [r for r in json.loads(self.read("a.json"))["rows"] if r["impl"] == "crypto_mb"]
        self.assertEqual(
            [(row["op"], row["bits"], row["mode"]) for row in rows],
            [("sign", 1024, "raw batch of 8"), ("verify", 1024, "raw batch of 8")],
        )
        for name in self.files():
            self.assertIn(b"a double", self.read(name))
            self.assertNotIn(b"\x1b", self.read(name))
        self.assertNotIn(b"<b>", self.read("a.html") + self.read("a.md"))

    @unittest.skipUnless((ROOT / ".peers").is_dir(), "scripts/peers has not been run")
    def test_the_installed_peers(self):
        report = self.bench("rsa", "-b", "2048", "--peer", ROOT / ".peers")
        able = {peer["name"] for peer in report["machine"]["peers"] if peer["available"]}
        self.assertEqual({row["impl"] for row in report["rows"]}, able - {"gmp"} | {"rsakit"})


class Papers(BenchTest):
    def pairs(self, name):
        """(row, column, the paper's corrected figure, ours) for each cell that has both."""
        (table,) = self.bench("paper", name)["tables"]
        return [
            (cells[:2], column, cells[i].lstrip("*"), cells[i + 1])
            for cells in table["cells"]
            for i, column in enumerate(table["columns"])
            if column.endswith(" paper")
        ]

    def test_exact_tables_match(self):
        for number, count in (("2.1", 36), ("2.2", 80), ("2.3", 36), ("3.1", 10)):
            pairs = self.pairs(f"{THESIS}:{number}")
            self.assertEqual(len(pairs), count)
            for row, column, theirs, ours in pairs:
                self.assertEqual(ours, theirs, (number, row, column))

    def test_big_ones_counts_match(self):
        """Both sides are sample means. Within 5 for counts, and 0.1 point for shares."""
        pairs = self.pairs("big-ones:2") + self.pairs("big-ones:3")
        self.assertEqual(len(pairs), 26 + 55)
        for row, column, theirs, ours in pairs:
            if "-" in (theirs, ours):
                self.assertEqual(ours, theirs, (row, column))
            else:
                delta = {"per-bit": 0.001, "percent": 0.101}.get(row[0], 5)
                self.assertAlmostEqual(float(ours), float(theirs), delta=delta, msg=(row, column))

    def test_executed_counts_stand_beside_the_formulas(self):
        """The formulas count a last, partial digit as a fraction of one; 64 exponents vary by 4."""
        (table,) = self.bench("paper", f"{THESIS}:2.2")["tables"]
        for cells in table["cells"]:
            row = {name: float(cell.lstrip("*")) for name, cell in zip(table["columns"], cells)}
            self.assertAlmostEqual(row["S executed"], row["S by formula here"], delta=9)
            self.assertAlmostEqual(row["M executed"], row["M by formula here"], delta=12)
            if (row["bits"], row["m"]) == (1024, 1024):
                self.assertEqual((row["S by formula here"], row["S executed"]), (1015, 1021))

    def test_timed_tables_are_full_and_judged(self):
        report = self.bench("paper", "parallel-mof", f"{THESIS}:3.3", "delayed-carry-2013:3")
        self.assertEqual([len(table["cells"]) for table in report["tables"]], [9, 40, 12])
        for table in report["tables"]:
            self.assertNotIn("-", [cell for cells in table["cells"] for cell in cells])
        verdicts = [verdict["verdict"] for verdict in report["verdicts"]]
        self.assertEqual(len(verdicts), 3)
        self.assertNotIn("not measured", verdicts)
        self.assertEqual(verdicts[2], "does not hold here")  # MOF is no lighter than binary.

    @unittest.skipUnless(SHARED.is_dir(), "no conformance data in ../shared")
    def test_the_shipped_figures_are_the_printed_ones(self):
        printed = {}
        with open(SHARED / "papers/published-tables.csv", newline="") as file:
            for cell in csv.DictReader(file):
                printed.setdefault(f"{cell['paper']}:{cell['table']}", []).append(cell["value"])
        text = (ROOT / "app/lab/bench/papers/published.txt").read_text("utf-8")
        self.assertEqual(len(printed), 23)
        for name, values in printed.items():
            heading, *lines = text.split(f"[{name}]\n")[1].split("\n\n")[0].splitlines()
            keys = heading.split().index("|")
            cells = [cell.split(">")[0] for line in lines for cell in line.split()[keys:]]
            self.assertCountEqual([cell for cell in cells if cell != "-"], values, name)
