"""`rsakit provider`, and real programs with the provider on."""

import os
import resource
import shutil
import sys
import unittest
from pathlib import Path

from support import (
    IO_FAILED,
    REJECTED,
    ROOT,
    RSAKIT,
    USAGE,
    CliTest,
    code_blocks,
    needs,
    sanitized,
)

MODULE = Path(RSAKIT).parent / "ossl-modules/rsakit.so"
# A named algorithm runs on any CPU, faster than OpenSSL's or not.
ALWAYS = "--exp=fixed-window"
TAKEN = "rsakit provider: sign, 2048 bits: taken"

POLICY = """openssl_conf = start
[start]
ssl_conf = tls
{start}
[tls]
system_default = tls_defaults
[tls_defaults]
CipherString = ECDHE-RSA-AES128-GCM-SHA256
[req]
prompt = no
distinguished_name = name
[name]
CN = from the policy
{sections}
"""

hosted = unittest.skipIf(sanitized(), "a sanitizer's module needs its run-time in the host")


@unittest.skipUnless(MODULE.exists(), "the provider is not built")
class ProviderTest(CliTest):
    def tool(self, *words, env=None, **options):
        env = {"XDG_CACHE_HOME": str(self.folder / "cache"), **(env or {})}
        return super().tool(*words, env=env, **options)

    def under(self, name):
        return {"OPENSSL_CONF": str(self.folder / name)}

    def config(self, *options, name="on.cnf", env=None):
        self.write(name, self.rsakit("provider", "config", *options, env=env).data)
        return self.under(name)

    def policy(self, start="", sections=""):
        return self.under(self.write("policy.cnf", POLICY.format(start=start, sections=sections)))


class Config(ProviderTest):
    def test_it_switches_the_provider_on_with_the_named_kernel(self):
        for kernel in ("portable", "comba"):
            said = self.rsakit("provider", "status", env=self.config("--mul", kernel)).out
            self.assertIn(f"rsakit, with the {kernel} kernel", said)

    def test_only_constant_time_choices_on_one_thread(self):
        for option, phrase in (
            ("--exp=vlnw", "not constant time"),
            ("--mul=big-ones", "not constant time"),
            ("--mul=delayed-carry:threads=2", "no threads"),
            ("--mul=portabl", "did you mean 'portable'"),
        ):
            self.refused(USAGE, phrase, "provider", "config", option)
            self.refused(USAGE, phrase, "provider", "run", option, "--", "echo", "ran")

    @needs("openssl")
    @hosted
    def test_the_policy_in_force_still_holds(self):
        self.key()
        for start, sections in (
            ("", ""),
            ("providers = listed", "[listed]\ndefault = idle\n[idle]\n"),
            (
                "providers = listed\nalg_section = algorithms",
                "[listed]\nbase = on\ndefault = on\n[on]\nactivate = 1\n"
                "[algorithms]\ndefault_properties = ?fips=no\n",
            ),
        ):
            on = self.config(ALWAYS, "--trace", env=self.policy(start, sections))
            ciphers = self.tool("openssl", "ciphers", "-s", "-tls1_2", env=on).out
            self.assertEqual(ciphers, "ECDHE-RSA-AES128-GCM-SHA256\n")
            request = self.tool("openssl", "req", "-new", "-key", "key", "-subject", env=on)
            self.assertIn("from the policy", request.out)
            self.assertIn(TAKEN, request.err)
        self.assertIn("base", self.tool("openssl", "list", "-providers", env=on).out)
        self.assertIn('"?fips=no,?provider=rsakit"', self.read("on.cnf").decode())

    def test_a_policy_that_rules_out_the_default_provider_is_not_loosened(self):
        for start, sections, phrase in (
            ("providers = p", "[p]\nbase = on\n[on]\nactivate = 1", "FIPS"),
            ("alg_section = a", "[a]\ndefault_properties = fips=yes", "FIPS"),
            ("alg_section = a", "[a]\nfips_mode = yes", "FIPS"),
            ("alg_section = a", "[a]\ndefault_properties = ?provider=tpm2", "already chooses"),
        ):
            self.refused(USAGE, phrase, "provider", "config", env=self.policy(start, sections))

    def test_it_never_includes_itself(self):
        on = self.config(ALWAYS, env=self.policy())
        self.assertEqual(
            self.rsakit("provider", "config", ALWAYS, env=on).data, self.read("on.cnf")
        )
        self.tool("sh", "-c", f'"$0" provider config {ALWAYS} > on.cnf', RSAKIT, env=on)
        self.assertNotIn(b"on.cnf", self.read("on.cnf"))
        self.rsakit("provider", "status", env=on)

    def test_paths_with_the_characters_that_openssl_treats_specially(self):
        odd = self.folder / 'a "$b" #c\\d\'é'
        (odd / "ossl-modules").mkdir(parents=True)
        program = shutil.copy(RSAKIT, odd)
        self.assertIn("not at", self.tool(program, "provider", "config", code=IO_FAILED).err)
        shutil.copy(MODULE, odd / "ossl-modules")
        (odd / "policy.cnf").write_text("openssl_conf = start\n[start]\n")
        text = self.tool(program, "provider", "config", ALWAYS, env=self.under(odd / "policy.cnf"))
        self.rsakit("provider", "status", env=self.under(self.write("on.cnf", text.data)))


class Status(ProviderTest):
    def test_it_names_what_is_wrong_and_the_way_out(self):
        self.config(ALWAYS, env=self.policy())
        good = self.read("on.cnf").decode()
        self.write("junk.so", "not a module")
        for old, new, phrase in (
            ("rsakit = rsakit_provider\n", "", "does not list the provider; write a file"),
            ("activate = 1\nsoft", "soft", "add 'activate = 1' to [rsakit_provider]"),
            (str(MODULE), "/nowhere/rsakit.so", "No such file"),
            (str(MODULE), str(self.folder / "junk.so"), "the module does not load"),
            ("default = rsakit_default_provider\n", "", "default provider, which is not active"),
            ('"?provider=rsakit"', '"?provider=default"', "must hold ?provider=rsakit"),
            ('"?provider=rsakit"', '"provider=rsakit"', "with the question mark"),
            ("fixed-window", "vlnw", "not constant time"),
            ("[rsakit_provider]", "[rsakit_provider", "cannot parse at line"),
            ("alg_section = ", "alg_section = missing_", "OpenSSL refuses the configuration"),
        ):
            with self.subTest(phrase):
                self.assertIn(old, good)
                env = self.under(self.write("bad.cnf", good.replace(old, new)))
                self.assertIn(phrase, self.rsakit("provider", "status", env=env, code=REJECTED).err)
        missing = self.rsakit("provider", "status", env=self.under("missing"), code=REJECTED)
        self.assertIn("No such file", missing.err)

    @needs("openssl")
    def test_programs_still_start_once_the_module_is_gone(self):
        on = self.config()
        self.write("on.cnf", self.read("on.cnf").replace(bytes(MODULE), b"/nowhere/rsakit.so"))
        self.tool("openssl", "dgst", "-sign", self.key(), env=on)


class Run(ProviderTest):
    def run_with(self, *words, **options):
        return self.rsakit("provider", "run", ALWAYS, "--", *words, **options)

    def test_it_becomes_the_command(self):
        script = 'cat; echo "$@"; exit 7'
        words = ("sh", "-c", script, "sh", "--help", "", "--", "--mul=")
        self.assertEqual(self.run_with(*words, stdin=b"in ", code=7).out, "in --help  -- --mul=\n")
        self.assertIn("RSA runs on", self.run_with(RSAKIT, "provider", "status").out)
        self.run_with(RSAKIT, "provider", "run", ALWAYS, RSAKIT, "provider", "status")
        self.assertEqual(len(os.listdir(self.folder / "cache/rsakit")), 1)

    def test_limits_and_signals_pass_unchanged(self):
        hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
        options = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_CORE, (hard, hard))}
        options["env"] = {"ASAN_OPTIONS": "disable_coredump=0"}  # Or ASan lowers it before main.
        show = ("grep", "-hE", "^SigIgn|^SigBlk|core", "/proc/self/status", "/proc/self/limits")
        self.assertEqual(self.run_with(*show, **options).out, self.tool(*show, **options).out)

    def test_failures(self):
        self.refused(USAGE, "name a command", "provider", "run")
        self.refused(
            IO_FAILED, "cannot run 'no-such-program'", "provider", "run", "no-such-program"
        )
        blocked = {"XDG_CACHE_HOME": str(self.folder / self.write("file", ""))}
        self.refused(IO_FAILED, "set XDG_CACHE_HOME", "provider", "run", "true", env=blocked)


@needs("openssl")
@hosted
class Programs(ProviderTest):
    def test_openssl_commands_give_the_same_results(self):
        """Each writes the same bytes, or where it uses chance or the time, what the other reads."""
        on = self.config(ALWAYS, "--trace")
        self.key()
        self.write("text", "hello\r\n")

        def openssl(line, env, took=""):
            result = self.tool("openssl", *line.split(), env=env)
            if env and took:
                self.assertIn(f"{took}, 2048 bits: taken", result.err, line)
            return result.data

        def same(line, took=""):
            self.assertEqual(openssl(line, on, took), openssl(line, {}), line)

        same("req -new -key key -subj /CN=a", "sign")
        for one, other in ((on, {}), ({}, on)):
            openssl(
                "req -new -newkey rsa:2048 -noenc -keyout new -subj /CN=b -out csr", one, "generate"
            )
            openssl(
                "req -x509 -key key -subj /CN=ca -sigopt rsa_padding_mode:pss -out ca", one, "sign"
            )
            openssl("x509 -req -in csr -CA ca -CAkey key -set_serial 2 -out cert", other, "verify")
            openssl("verify -check_ss_sig -CAfile ca cert", one, "verify")
            same("x509 -in cert -text")
            same("x509 -x509toreq -in cert -signkey new", "sign")

            same("cms -sign -noattr -outform DER -in text -signer cert -inkey new", "sign")
            openssl(
                "cms -sign -in text -signer cert -inkey new -keyopt rsa_padding_mode:pss -out s",
                one,
                "sign",
            )
            self.assertEqual(openssl("cms -verify -in s -CAfile ca", other, "verify"), b"hello\r\n")
            for padding, took in (("oaep", "decrypt"), ("pkcs1", "")):
                openssl(
                    f"cms -encrypt -aes128 -in text -out e -recip cert -keyopt rsa_padding_mode:{padding}",
                    one,
                    "encrypt",
                )
                self.assertEqual(
                    openssl("cms -decrypt -in e -inkey new", other, took), b"hello\r\n"
                )

            openssl("pkcs12 -export -in cert -inkey new -passout pass:p -out p12", one)
            same("pkcs12 -in p12 -passin pass:p -noenc")
            self.assertIn(self.read("new"), openssl("pkcs12 -in p12 -passin pass:p -noenc", other))

    def test_the_manual_runs_as_written(self):
        blocks = code_blocks((ROOT / "docs/reference/provider.md").read_text())
        for _, name, code in blocks:
            if name:
                self.write(name, code)
        self.key("key.pem")
        on = {**self.config(ALWAYS), "PATH": f"{Path(RSAKIT).parent}:{os.environ['PATH']}"}
        runs = [code for _, _, code in blocks if "rsakit provider run --trace" in code]
        self.assertEqual(len(runs), 2)
        for script in runs:
            with self.subTest(script):
                if "node" in script and not shutil.which("node"):
                    self.skipTest("not installed: node")
                if "python3" in script and not self.python_uses_a_shared_libcrypto():
                    self.skipTest("this Python has an OpenSSL of its own")
                script = script.replace("--trace", f"--trace {ALWAYS}")
                script = script.replace("python3", sys.executable)
                self.assertIn(TAKEN, self.tool("bash", "-e", "-c", script, env=on).err)

    def python_uses_a_shared_libcrypto(self):
        show = "import ssl; print(open('/proc/self/maps').read())"
        return "libcrypto.so" in self.tool(sys.executable, "-c", show).out
