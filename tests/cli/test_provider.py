"""`rsakit provider`, and real programs with the provider on."""

import os
import resource
import shutil
import subprocess
import sys

from provider_support import ALWAYS, LOADER, MODULE, POLICY, TAKEN, ProviderTest, hosted
from support import IO_FAILED, REJECTED, RSAKIT, USAGE, needs

# As release 0.2.0 wrote it.
OLD_FILE = """# Runs OpenSSL's RSA on rsakit, in programs that have this file as OPENSSL_CONF.
rsakit_includes = "{base}"
.include "{base}"
[default]
openssl_conf = start
[start]
providers = rsakit_openssl_conf_providers
alg_section = rsakit_openssl_conf_algorithms
[rsakit_openssl_conf_providers]
default = rsakit_default_provider
rsakit = rsakit_provider
[rsakit_openssl_conf_algorithms]
default_properties = "?provider=rsakit"
[rsakit_default_provider]
activate = 1
[rsakit_provider]
module = "{module}"
activate = 1
soft_load = 1
exp = "fixed-window"
trace = "1"
"""

HANDSHAKE = """
import socket, ssl, threading
server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
server.load_cert_chain("cert", "key")
client = ssl.create_default_context(cafile="cert")
one, other = socket.socketpair()
threading.Thread(target=lambda: server.wrap_socket(one, server_side=True).recv(1)).start()
with client.wrap_socket(other, server_hostname="localhost") as connection:
    connection.send(b"!")
    connection.recv(1)
"""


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
    def test_commands_of_openssl_find_their_own_sections(self):
        on = self.config(ALWAYS, "--trace", env=self.policy())
        request = self.tool("openssl", "req", "-new", "-key", self.key(), "-subject", env=on)
        self.assertIn("from the policy", request.out)
        self.assertEqual(request.err.count(TAKEN), 1)

    def test_writing_it_again_keeps_its_base_or_fails(self):
        on = self.config(ALWAYS, env=self.policy())
        first = self.read("on.cnf")
        again = ("provider", "config", ALWAYS, "-o", "on.cnf")
        self.refused(IO_FAILED, "use -f", *again)
        for env in (on, {}):
            self.rsakit(*again, "-f", env=env)
            self.assertEqual(self.read("on.cnf"), first)
        self.refused(USAGE, "is an input", "provider", "config", "-fo", "policy.cnf", env=on)
        emptied = self.tool("sh", "-c", '"$0" provider config > on.cnf', RSAKIT, env=on, code=USAGE)
        self.assertIn("--base", emptied.err)

    def test_the_base_and_the_output(self):
        self.policy()
        self.rsakit("provider", "config", "--base=policy.cnf", "-o", "on.cnf", umask=0o077)
        self.assertIn(f'.include "{self.folder}/policy.cnf"', self.read("on.cnf").decode())
        self.assertEqual((self.folder / "on.cnf").stat().st_mode & 0o777, 0o644)
        self.assertNotIn(b"policy.cnf", self.rsakit("provider", "config", "--base=none").data)
        self.refused(IO_FAILED, "No such file", "provider", "config", "--base=missing")
        self.refused(IO_FAILED, "directory", "provider", "config", "--base=.")
        self.refused(USAGE, "plain file", "provider", "config", "--base=/dev/stdin")
        self.write("bad.cnf", "\n[start\n")
        self.refused(IO_FAILED, "at line 2", "provider", "config", "--base=bad.cnf")

    @needs("openssl")
    @hosted
    def test_a_file_of_an_earlier_release_works_and_hands_on_its_base(self):
        base = self.policy()["OPENSSL_CONF"]
        old = self.under(self.write("old.cnf", OLD_FILE.format(base=base, module=MODULE)))
        self.rsakit("provider", "status", env=old)
        self.assertEqual(self.config(env=old), self.under("on.cnf"))
        self.assertEqual(
            self.rsakit("provider", "config", "--base", base).data, self.read("on.cnf")
        )
        for _ in ("alone", "over a base with the provider"):
            self.assertTrue(self.has_policy(old) and self.signs_on_rsakit(old))
            self.rsakit("provider", "enable", ALWAYS, "--trace", "--base", base)

    def test_paths_with_the_characters_that_openssl_treats_specially(self):
        odd = self.folder / 'a "$b" #c\\d\'é'
        odd.mkdir()
        program = shutil.copy(RSAKIT, odd)
        self.assertIn("not at", self.tool(program, "provider", "config", code=IO_FAILED).err)
        self.copy_of_rsakit(odd)
        (odd / "policy.cnf").write_text("")
        text = self.tool(program, "provider", "config", ALWAYS, "--base", odd / "policy.cnf")
        self.rsakit("provider", "status", env=self.under(self.write("on.cnf", text.data)))
        self.tool(program, "provider", "enable", ALWAYS, "--base", odd / "policy.cnf")
        self.rsakit("provider", "status", env=self.under(odd / "policy.cnf"))

    @needs("openssl")
    @hosted
    def test_programs_start_with_their_policy_once_rsakit_is_gone(self):
        program = self.copy_of_rsakit(self.folder / "copy")
        self.write("base.cnf", "config_diagnostics = 1\n" + POLICY)
        settings = (ALWAYS, "--trace", "--base=base.cnf")
        self.tool(program, "provider", "config", *settings, "-o", "on.cnf")
        shutil.copy(self.folder / "base.cnf", self.folder / "enabled.cnf")
        self.tool(program, "provider", "enable", *settings[:2], "--base=enabled.cnf")
        for gone, phrase in ((MODULE.parent, "module does not load"), (LOADER, "cannot be read")):
            shutil.rmtree(program.parent / gone.name)
            for env in map(self.under, ("on.cnf", "enabled.cnf")):
                self.assertTrue(self.has_policy(env))
                self.assertFalse(self.signs_on_rsakit(env))
                self.assertIn(phrase, self.rsakit("provider", "status", env=env, code=REJECTED).err)


class Enable(ProviderTest):
    def switch(self, how, *options, **more):
        return self.rsakit("provider", how, "--base=my.cnf", *options, **more)

    def test_disable_leaves_the_file_as_it_was(self):
        for text in (
            "",
            "\n\n",
            POLICY,
            POLICY.rstrip(),
            POLICY.replace("\n", "\r\n"),
            "\ufeffa = 1\n",
            "a = b\\",
            "nodejs_conf = start\n" + POLICY,
        ):
            with self.subTest(text):
                env = self.under(self.write("my.cnf", text))
                self.switch("enable", "--mul=comba")
                self.switch("enable", ALWAYS)
                once = self.read("my.cnf")
                self.switch("enable", ALWAYS)
                self.assertEqual(self.read("my.cnf"), once)
                self.assertNotIn("comba", self.rsakit("provider", "status", env=env).out)
                for _ in range(2):
                    self.switch("disable")
                    self.assertEqual(self.read("my.cnf"), text.encode())
                self.rsakit("provider", "status", env=env, code=REJECTED)

    def test_later_changes_stay(self):
        self.write("my.cnf", POLICY.rstrip())
        self.switch("enable")
        self.write("my.cnf", b"# above\n" + self.read("my.cnf") + b"[below]\n")
        self.switch("disable")
        self.assertEqual(self.read("my.cnf").decode(), f"# above\n{POLICY}[below]\n")

    def test_it_keeps_the_owner_the_mode_and_a_link(self):
        real = self.folder / self.write("real.cnf", POLICY)
        (self.folder / "my.cnf").symlink_to(real)
        if os.geteuid() == 0:
            os.chown(real, 1234, 4321)
        real.chmod(0o750)
        for how in ("enable", "disable"):
            before = real.stat()
            self.switch(how, umask=0o077)
            after = real.stat()
            self.assertNotEqual(after.st_ino, before.st_ino)
            for field in ("st_uid", "st_gid", "st_mode"):
                self.assertEqual(getattr(after, field), getattr(before, field))
        self.assertEqual(self.files(), ["my.cnf", "real.cnf"])

    def test_a_refusal_changes_nothing(self):
        broken = self.copy_of_rsakit(self.folder / "copy")
        self.write("copy/rsakit-loader/loader.so", "not a library")
        for program, text, code, phrase in (
            (RSAKIT, "[start\n", IO_FAILED, "cannot parse"),
            (RSAKIT, POLICY + "providers = missing\n", IO_FAILED, "OpenSSL refuses it"),
            (RSAKIT, POLICY + "# BEGIN rsakit\n", IO_FAILED, "do not pair up"),
            (RSAKIT, self.rsakit("provider", "config").out, USAGE, "provider already"),
            (broken, POLICY, IO_FAILED, "would not start"),
        ):
            self.write("my.cnf", text)
            said = self.tool(program, "provider", "enable", "--base=my.cnf", code=code)
            self.assertIn(phrase, said.err)
            self.assertEqual(self.read("my.cnf").decode(), text)
        self.refused(IO_FAILED, "No such file", "provider", "enable", "--base=missing")

    def test_it_says_when_nothing_will_be_taken(self):
        self.write("my.cnf", POLICY + "alg_section = a\n[a]\nfips_mode = yes\n")
        self.assertIn("takes nothing: the configuration demands FIPS", self.switch("enable").err)


class Status(ProviderTest):
    def why_not(self, *words, env):
        return self.rsakit("provider", "status", *words, env=env, code=REJECTED).err

    def test_it_names_what_is_wrong_and_the_way_out(self):
        base = self.policy()
        self.config(ALWAYS, env=base)
        new = self.read("on.cnf").decode()
        listed = OLD_FILE.format(base=base["OPENSSL_CONF"], module=MODULE)
        junk = str(self.folder / self.write("junk.so", "not a module"))
        for good, before, after, phrase in (
            (new, str(MODULE), "/nowhere/rsakit.so", "No such file"),
            (new, str(MODULE), junk, "the module does not load"),
            (new, "fixed-window", "vlnw", "not constant time"),
            (new, "[rsakit_provider]", "[rsakit_provider", "cannot parse at line"),
            (new, "[start]", "[another]", "names another section"),
            (listed, "rsakit = rsakit_provider\n", "", "does not list the provider; run"),
            (listed, "activate = 1\nsoft", "soft", "add 'activate = 1' to [rsakit_provider]"),
            (listed, str(MODULE), junk, "the module does not load"),
            (listed, "default = rsakit_default_provider\n", "", "which is not active"),
            (listed, "?provider=rsakit", "?provider=default", "choose another provider"),
            (listed, "alg_section = ", "alg_section = no_", "OpenSSL refuses the configuration"),
        ):
            with self.subTest(phrase):
                self.assertIn(before, good)
                env = self.under(self.write("bad.cnf", good.replace(before, after)))
                self.assertIn(phrase, self.why_not(env=env))
        self.assertIn("No such file", self.why_not(env=self.under("missing")))

    @needs("openssl")
    @hosted
    def test_it_counts_the_operations_of_a_command_and_its_children(self):
        on = self.config(ALWAYS, env=self.policy())
        sign = f"openssl dgst -out /dev/null -sign {self.key()}"
        script = f"{sign} key; {sign} key; {sign} -md5 key; exit 3"
        said = self.rsakit("provider", "status", "--", "sh", "-c", script, env=on).out
        self.assertRegex(said, r"\Acommand +exited with 3\ntaken +2\nforwarded +1\n\Z")
        refused = self.read("on.cnf").replace(b"fixed-window", b"vlnw")
        for script, env, phrase in (
            (f"{sign} -md5 key", on, "leaves to OpenSSL"),
            ("openssl dgst key", on, "no RSA operation"),
            (f"{sign} key", self.policy(), "did not load"),
            (f"{sign} key", self.under(self.write("bad.cnf", refused)), "not constant time"),
        ):
            self.assertIn(phrase, self.why_not("--", "sh", "-c", script, env=env))
        self.refused(IO_FAILED, "cannot run", "provider", "status", "--", "no-such-program")
        self.refused(USAGE, "--pid", "provider", "status", "--pid=1", "--", "true")

    @needs("openssl")
    @hosted
    def test_it_looks_into_a_process(self):
        for env, code in ((self.config(), 0), (self.policy(), REJECTED)):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            command = ["openssl", "enc", "-none", "-bufsize", "1024"]
            with subprocess.Popen(command, env={**os.environ, **env}, **pipes) as process:
                process.stdin.write(bytes(32 * 1024))
                process.stdin.flush()
                process.stdout.read(1)  # So it has started.
                self.rsakit("provider", "status", "--pid", process.pid, code=code)
                process.communicate()
        self.refused(IO_FAILED, "no process", "provider", "status", "--pid", 2**31 - 1)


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
        expected = self.tool(*show, **options).out
        self.assertEqual(self.run_with(*show, **options).out, expected)
        watched = self.rsakit("provider", "status", "--", *show, code=REJECTED, **options)
        # posix_spawn sets aside glibc's own two signals.
        self.assertIn(expected, watched.out.replace("\t000000018", "\t000000000"))

    def test_failures(self):
        self.refused(USAGE, "name a command", "provider", "run")
        self.refused(
            IO_FAILED, "cannot run 'no-such-program'", "provider", "run", "no-such-program"
        )
        if os.geteuid() == 0:
            return  # Root has /run to fall back on.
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

    def test_pythons_tls_is_reached(self):
        script = "import ssl; print(open('/proc/self/maps').read())"
        if "libcrypto.so" not in self.tool(sys.executable, "-c", script).out:
            self.skipTest("this Python has an OpenSSL of its own")
        names = ("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost")
        self.tool("openssl", "req", "-x509", "-key", self.key(), *names, "-out", "cert")
        run = ("provider", "run", ALWAYS, "--trace", "--", sys.executable, "-c", HANDSHAKE)
        self.assertIn(TAKEN, self.rsakit(*run).err)
