"""`selftest`, on the program and on one with a broken `portable` kernel."""

import os
import re
import shlex
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT, RSAKIT, SELF_CHECK, USAGE, CliTest, code_blocks, needs

FAULTY = Path(RSAKIT).parent / "tests/bench/rsakit_faulty"
OPS = {"keygen", "sign", "verify", "encrypt", "decrypt"}
FEW = ("--bits", "512", "--exp", "auto", "--reduce", "montgomery")
needs_faulty = unittest.skipUnless(FAULTY.exists(), "rsakit_faulty is not built")


class Selftest(CliTest):
    def report(self, *words, **options):
        return self.rsakit("selftest", "--format", "json", *words, **options).json()

    def test_every_row_is_covered(self):
        # Each row is sure to run, however busy the machine is.
        report = self.report("--bits", 512, "--op", "sign,verify", "--time", 5)
        self.assertTrue(report["ok"] and all(check["ok"] for check in report["checks"]))
        rows = re.findall(r"(?m)^--(\w+) +(\S+) (.*)", self.rsakit("list").out)
        for kind, name, rest in rows:
            if name != "auto" and "not on this CPU" not in rest:
                self.assertIn(name, {check[kind] for check in report["checks"]})
        signed = {check["exp"] for check in report["checks"] if check["op"] == "sign"}
        self.assertNotIn("naive", signed)
        self.assertGreater(report["impossible"], 0)

    def test_every_operation_at_the_everyday_sizes(self):
        report = self.report("--mul", "auto", "--exp", "auto", "--op", "sign,encrypt")
        self.assertEqual(
            {check["bits"] for check in report["checks"]}, {512, 1024, 2048, 3072, 4096}
        )
        report = self.report("--mul", "auto", "--exp", "auto", "--bits", "1031", "--seed", 7)
        self.assertEqual({check["op"] for check in report["checks"]}, OPS)

    def test_what_is_too_slow_is_counted(self):
        slow = ("selftest", "--bits", 2048, "--op", "sign", "--exp", "auto", "--reduce", "auto")
        result = self.rsakit(*slow, "--mul", "auto,classical:word=1", "--time", 1)
        self.assertIn("1 check passed and 0 failed", result.out)
        self.assertIn("0 impossible, 1 too slow", result.out)
        self.refused(USAGE, "raise --time", *slow, "--mul", "classical:word=1", "--time", 1)

    def test_a_run_that_checks_nothing_is_refused(self):
        self.refused(USAGE, "no check is possible", "selftest", "--exp", "naive", "--op", "sign")
        self.refused(USAGE, "did you mean 'comba'", "selftest", "--mul", "combo")
        self.refused(USAGE, "did you mean 'sign'", "selftest", "--op", "sing")
        self.refused(USAGE, "cannot load a peer", "selftest", "--peer", "missing")

    @needs("openssl")
    def test_a_users_key_meets_only_constant_time_code_unless_named(self):
        self.tool("openssl", "genrsa", "-primes", 3, "-out", "three", 2048)
        report = self.report("-k", "three", "--mul", "auto", "--op", "decrypt")
        self.assertEqual({c["exp"] for c in report["checks"]}, {"auto", "fixed-window", "ladder"})
        result = self.rsakit("selftest", "-k", "three", "--mul", "auto", "--exp", "vlnw")
        self.assertIn("runs in variable time", result.err)
        self.assertRegex(result.out, r"2048 +auto +- +3 ok +3 ok +3 ok +3 ok")
        self.refused(USAGE, "own size", "selftest", "-k", "three", "--bits", 512)

    def test_no_configuration_can_replace_libcryptos_rsa(self):
        sections = "openssl_conf = a\n[a]\nalg_section = b\n[b]\ndefault_properties = fips=yes\n"
        env = {"OPENSSL_CONF": self.write("no-rsa.cnf", sections)}
        self.assertEqual(len(self.report(*FEW, "--mul", "auto", env=env)["checks"]), 5)

    def test_another_libcrypto(self):
        path = re.search(r"/\S*libcrypto\S*", self.tool("ldd", RSAKIT).out)
        if not path:
            self.skipTest("libcrypto is linked statically")
        self.assertEqual(len(self.report(*FEW, "--mul", "auto", "--peer", path[0])["checks"]), 5)

    @needs_faulty
    def test_a_wrong_kernel_is_caught_and_the_command_repeats_it(self):
        words = ("selftest", *FEW, "--mul", "classical,portable", "--seed", 5)
        report = self.tool(FAULTY, *words, "--format", "json", code=SELF_CHECK).json()
        self.assertFalse(report["ok"])
        failed = [check for check in report["checks"] if not check["ok"]]
        self.assertEqual({(c["mul"], c["op"]) for c in failed}, {("portable", op) for op in OPS})
        for check in failed:
            _, *again = shlex.split(check["command"])
            repeated = self.tool(FAULTY, *again, code=SELF_CHECK)
            self.assertIn("0 checks passed and 1 failed", repeated.out)
            self.assertIn(check["command"], repeated.out)
            self.assertIn(check["command"], repeated.err)
            self.rsakit(*again)

    @needs_faulty
    def test_junit(self):
        key = self.key("it's <a> key", 1024)
        words = ("-k", key, "--mul", "classical,portable", "--exp", "auto,naive", "--op", "sign")
        result = self.tool(FAULTY, "selftest", *words, "--format", "junit", code=SELF_CHECK)
        suite = ElementTree.fromstring(result.data).find("testsuite")
        for attribute, tag in (("tests", "."), ("failures", "failure"), ("skipped", "skipped")):
            self.assertEqual(int(suite.get(attribute)), len(suite.findall(f"testcase/{tag}")))
        (failure,) = suite.findall("testcase/failure")
        self.assertIn(key, shlex.split(failure.text))

    def test_the_ci_job_in_the_manual(self):
        blocks = code_blocks((ROOT / "docs/reference/commands.md").read_text())
        (job,) = (code for language, _, code in blocks if language == "yaml")
        command = re.search(r"rsakit selftest.*", job)[0].replace(">", " ".join(FEW) + " -t 1 >")
        path = os.path.dirname(RSAKIT) + os.pathsep + os.environ["PATH"]
        self.tool("sh", "-c", command, env={"PATH": path})
        self.assertTrue(ElementTree.parse(self.folder / "selftest.xml").findall(".//testcase"))
