"""Apart from speed, a program behaves the same with the provider on as off.

scripts/audit runs Bases again with other releases of `openssl` first in PATH.
"""

import os
import re
import shutil
from pathlib import Path

from provider_support import ALWAYS, POLICY, TAKEN, ProviderTest, hosted
from support import REJECTED, RSAKIT, needs

# A provider whose every key generation fails, once it has said that it was asked.
SECOND_PROVIDER = r"""
#include <openssl/core_dispatch.h>
#include <stdio.h>
static void* make(void) { static char thing; return &thing; }
static void* announce(void) { fputs("the second provider was asked\n", stderr); return NULL; }
static int agree(void) { return 1; }
static const OSSL_PARAM* settable(void) {
    static const OSSL_PARAM list[] = {{"bits", OSSL_PARAM_UNSIGNED_INTEGER, NULL, 8}, {0}};
    return list;
}
static int nothing(void) { return 0; }
static const OSSL_DISPATCH manager[] = {
    {OSSL_FUNC_KEYMGMT_GEN_INIT, (void (*)(void))make},
    {OSSL_FUNC_KEYMGMT_GEN, (void (*)(void))announce},
    {OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS, (void (*)(void))agree},
    {OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS, (void (*)(void))settable},
    {OSSL_FUNC_KEYMGMT_GEN_CLEANUP, (void (*)(void))nothing},
    {OSSL_FUNC_KEYMGMT_HAS, (void (*)(void))nothing},
    {OSSL_FUNC_KEYMGMT_FREE, (void (*)(void))nothing}, {0}};
static const OSSL_ALGORITHM* offer(void* self, int operation, int* no_cache) {
    static const OSSL_ALGORITHM list[] = {{NAME, "provider=second,second.fast", manager}, {0}};
    *no_cache = 0;
    return operation == OSSL_OP_KEYMGMT ? list : NULL;
}
int OSSL_provider_init(const OSSL_CORE_HANDLE* core, const OSSL_DISPATCH* in,
                       const OSSL_DISPATCH** out, void** self) {
    static const OSSL_DISPATCH table[] = {
        {OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))offer}, {0}};
    *out = table;
    return 1;
}
"""

# Prints the least TLS version and the calls of its RSA_METHOD. Its argument says when it sets that.
PROGRAM = r"""
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <string.h>
static int calls;
static int count(int size, const unsigned char* in, unsigned char* out, RSA* key, int padding) {
    ++calls;
    return RSA_meth_get_priv_enc(RSA_PKCS1_OpenSSL())(size, in, out, key, padding);
}
static int sign(void) {
    unsigned char signature[256];
    size_t size = sizeof signature;
    EVP_MD_CTX* context = EVP_MD_CTX_new();
    EVP_PKEY* key = PEM_read_PrivateKey(fopen("key", "r"), NULL, NULL, NULL);
    return EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) == 1 &&
           EVP_DigestSignFinal(context, signature, &size) == 1;
}
int main(int count_of_words, char** words) {
    SSL_CTX* tls = SSL_CTX_new(TLS_server_method());
    if (tls == NULL || *OpenSSL_version(OPENSSL_DIR) == 0) return 1;
    if (strncmp(words[1], "late", 4) == 0 && !sign()) return 1;
    if (strstr(words[1], "fips")) EVP_default_properties_enable_fips(NULL, 1);
    if (strstr(words[1], "method")) {
        RSA_METHOD* method = RSA_meth_dup(RSA_PKCS1_OpenSSL());
        RSA_meth_set_priv_enc(method, count);
        RSA_set_default_method(method);
    }
    const int done = sign();
    printf("%lx %d %d\n", SSL_CTX_get_min_proto_version(tls), done, calls);
}
"""

SIGN = "pkeyutl {} -sign -rawin -inkey key -in key"
MAKE_RSA = "genpkey {} -algorithm RSA -pkeyopt bits:512"
MAKE_EC = "genpkey {} -algorithm EC"


def properties(lines):
    return f"{POLICY}alg_section = algorithms\n[algorithms]\n{lines}\n"


def providers(*names, start=POLICY):
    lines = "".join(f"{name} = {name if name in ('rsa', 'ec') else 'on'}\n" for name in names)
    modules = "".join(f"[{name}]\nactivate = 1\n" for name in ("rsa", "ec"))
    return f"{start}[start]\nproviders = listed\n[listed]\n{lines}{modules}"


@needs("openssl", "cc")
@hosted
class Bases(ProviderTest):
    """Each base is compared with `enable` on a copy of it, and with a file from `config`."""

    def setUp(self):
        super().setUp()
        self.key()
        self.write("second.c", SECOND_PROVIDER)
        for name in ("rsa", "ec"):
            define = f'-DNAME="{name.upper()}"'
            self.tool("cc", "-shared", "-fPIC", define, "second.c", "-o", f"{name}.so")
        shutil.copy(self.folder / "rsa.so", self.folder / "another.so")

    def openssl(self, line, env):
        env = {**env, "OPENSSL_MODULES": str(self.folder)}
        return self.tool("openssl", *line.split(), env=env, code=None)

    def behaviour(self, env, options=""):
        """What can be seen of the policy, and whether rsakit signed."""
        seen = {}
        for line in (
            "ciphers -s -v",
            "mac {} -digest MD5 -macopt key:k -in key HMAC",
            "req {} -new -key key -subj /CN=a",
            SIGN,
        ):
            result = self.openssl(line.format(options), env)
            seen[line] = result.code, result.data
        listed = self.openssl(f"list {options} -providers", env).out
        seen["providers"] = sorted(set(re.findall(r"(?m)^  (\w+)$", listed)) - {"RSAKIT"})
        for line in (
            MAKE_RSA,
            MAKE_EC,
            "req {} -new -newkey rsa:512 -noenc -keyout new -subj /CN=a",
        ):
            made = self.openssl(line.format(options), env)
            seen[line] = made.code, "second provider was asked" in made.err
        return seen, TAKEN in result.err

    def compare(self, text, taken, options="", taken_in_place=None):
        off = self.under(self.write("base.cnf", text))
        expected, _ = self.behaviour(off, options)
        modules = {"OPENSSL_MODULES": str(self.folder)}
        on = self.config(ALWAYS, "--trace", "--base=base.cnf")
        self.assertEqual(self.behaviour(on, options), (expected, taken))
        self.write("copy.cnf", text)
        self.rsakit("provider", "enable", ALWAYS, "--trace", "--base=copy.cnf", env=modules)
        in_place = taken if taken_in_place is None else taken_in_place
        self.assertEqual(self.behaviour(self.under("copy.cnf"), options), (expected, in_place))
        return expected

    def test_tls_limits_includes_and_empty_files(self):
        self.write("part.cnf", POLICY)
        for text in (
            "",
            POLICY + "[tls_defaults]\nMinProtocol = TLSv1.3\nCiphersuites = TLS_AES_128_CCM_SHA256",
            f".pragma dollarid:on\n.include {self.folder}/part.cnf\n.include {self.folder}/gone\n",
            providers("default", "base"),
            properties("default_properties = ?fips=yes"),
        ):
            with self.subTest(text):
                self.compare(text, taken=True)

    def test_each_spelling_of_fips_and_other_limits(self):
        for text in (
            properties("default_properties = fips=yes"),
            properties('default_properties = "FIPS = yes"'),
            properties("default_properties = fips"),
            properties("default_properties = ?x=y\nfips_mode = yes"),
            properties("default_properties = provider!=default"),
            providers("base"),
        ):
            with self.subTest(text):
                self.assertNotEqual(self.compare(text, taken=False)[SIGN][0], 0)
        self.compare(properties("default_properties = provider=default"), taken=False)

    def test_a_second_rsa_provider_keeps_its_place(self):
        prefer = properties("default_properties = ?second.fast")
        for text, asked in (
            (providers("rsa", "default"), True),
            (providers("default", "rsa"), False),
            (providers("default", "rsa", start=prefer), True),
        ):
            with self.subTest(text):
                seen = self.compare(text, taken=False)
                self.assertEqual(seen[MAKE_RSA][1], asked)

    def test_a_provider_without_rsa_keeps_its_place(self):
        self.compare(providers("default", "ec"), taken=True)
        seen = self.compare(providers("ec", "default"), taken=True, taken_in_place=False)
        self.assertTrue(seen[MAKE_EC][1])

    def test_providers_that_the_program_loads_itself(self):
        for options, taken in (
            ("-provider rsa -provider default", False),
            ("-provider default -provider another", False),
            ("-provider base", False),
            ("-provider base -provider default", True),
        ):
            with self.subTest(options):
                self.compare(POLICY, taken, options)

    def test_a_policy_that_is_written_after_our_file(self):
        fips = "alg_section = later\n[later]\ndefault_properties = fips=yes\n"
        entry = "openssl_conf = new\n"
        for before, above, below in (
            (POLICY, "", fips),
            ("", "", f"{entry}[new]\n{fips}"),
            ("", entry, f"[new]\n{fips}"),
            (POLICY, "", f"[default]\n{entry}[new]\n{fips}"),
        ):
            with self.subTest((above, below)):
                on = self.config(ALWAYS, "--base", self.write("base.cnf", before))
                self.rsakit("provider", "enable", ALWAYS, "--base", self.write("copy.cnf", before))
                for name in ("base.cnf", "copy.cnf"):
                    self.write(name, above + self.read(name).decode() + below)
                expected = self.behaviour(self.under("base.cnf"))
                self.assertNotEqual(expected[0][SIGN][0], 0)
                for env in (on, self.under("copy.cnf")):
                    self.assertEqual(self.behaviour(env), expected)
                    self.rsakit("provider", "status", env=env, code=REJECTED)

    def test_a_mistake_in_the_base_is_as_fatal_as_it_was(self):
        for start in ("", "config_diagnostics = 1\n"):
            off = self.under(self.write("base.cnf", f"{start}{POLICY}no_such_module = on\n"))
            expected = self.behaviour(off)[0]
            self.assertEqual(self.behaviour(self.config(ALWAYS, env=off))[0], expected)

    def test_a_missing_file_is_no_policy(self):
        for name in ("missing.cnf", self.write("empty.cnf", ""), "/dev/null"):
            run = ("provider", "run", ALWAYS, "--", "sh", "-c", 'cat "$OPENSSL_CONF"')
            self.write("on.cnf", self.rsakit(*run, env=self.under(name)).data)
            seen = self.behaviour(self.under("on.cnf"))
            self.assertEqual(seen, self.behaviour(self.under("empty.cnf")))


@needs("openssl", "cc")
@hosted
class OwnOpenSsl(ProviderTest):
    """Programs whose libcrypto looks for openssl.cnf in a folder here."""

    def setUp(self):
        super().setUp()
        self.key()
        self.write("program.c", PROGRAM)
        self.libcrypto = Path(self.tool("cc", "-print-file-name=libcrypto.so").out.strip())
        said = self.rsakit("provider", "config").out
        self.system = re.search(r'rsakit_guess = "(.*)/openssl.cnf"', said)[1].encode()
        if self.system + b"\0" not in self.libcrypto.read_bytes():
            self.skipTest("rsakit was built with another libcrypto than the compiler's")

    def moved(self, binary):
        """The bytes with another OPENSSLDIR. It is relative to the working folder, to be short."""
        own = b"/proc/self/cwd" if len(self.system) >= 14 else b"/dev/fd/9"
        return binary.read_bytes().replace(self.system, own.rjust(len(self.system), b"/"))

    def build(self, sealed):
        libraries = ["-l:libssl.a", "-l:libcrypto.a", "-ldl"] if sealed else ["-lssl", "-lcrypto"]
        self.tool("cc", "program.c", "-o", "program", *libraries, "-pthread")
        if sealed:
            self.write("program", self.moved(self.folder / "program"))
        else:
            self.write(self.libcrypto.resolve().name, self.moved(self.libcrypto))

    def program(self, word, *before, **options):
        script = 'LD_LIBRARY_PATH=$PWD exec ./program "$0" 9< .'
        return self.tool(*before, "sh", "-c", script, word, **options)

    def on(self, word, *options, **more):
        run = (RSAKIT, "provider", "run", ALWAYS, "--trace", *options, "--")
        return self.program(word, *run, **more)

    def limit_tls(self):
        self.write("openssl.cnf", POLICY + "[tls_defaults]\nMinProtocol = TLSv1.3\n")

    def test_it_keeps_its_own_file(self):
        self.build(sealed=False)
        for expected in ("0 1 0\n", "304 1 0\n"):
            self.assertEqual(self.program("plain").out, expected)
            on = self.on("plain")
            self.assertEqual((on.out, on.err), (expected, TAKEN + "\n"))
            self.limit_tls()
        self.rsakit("provider", "enable", ALWAYS, "--base=openssl.cnf")
        on = self.on("plain")
        self.assertEqual((on.out, on.err), (expected, TAKEN + "\n"))

    def test_what_it_sets_while_running_holds(self):
        for sealed in (False, True):
            self.build(sealed)
            for word, ends in (("method", "1 1\n"), ("fips", "0 0\n")):
                for when, taken in (("", 0), ("late-", 1)):
                    self.assertTrue(self.program(when + word).out.endswith(ends))
                    on = self.on(when + word, "--base=none")
                    self.assertTrue(on.out.endswith(ends), (sealed, when, word))
                    self.assertEqual(on.err.count(TAKEN), taken)

    def test_one_that_hides_its_functions_is_reached_or_stopped_but_never_weakened(self):
        self.build(sealed=True)
        self.assertIn(TAKEN, self.on("plain").err)
        self.limit_tls()
        self.assertEqual(self.program("plain").out, "304 1 0\n")
        self.assertIn("name that file with --base", self.on("plain", code=os.EX_CONFIG).err)
        on = self.on("plain", "--base=openssl.cnf")
        self.assertEqual((on.out, on.err), ("304 1 0\n", TAKEN + "\n"))
        self.write("openssl.cnf", properties("default_properties = fips=yes"))
        off = self.program("plain", code=None)
        self.assertNotIn(" 1 ", off.out)
        self.assertEqual(self.on("plain", "--base=openssl.cnf", code=off.code).out, off.out)

    def test_the_systems_file_may_name_only_code_that_others_cannot_change(self):
        self.write(self.libcrypto.resolve().name, self.moved(self.libcrypto))
        self.limit_tls()
        program = self.copy_of_rsakit(self.folder / "open")
        script = 'LD_LIBRARY_PATH=$PWD exec "$0" provider "$@" 9< .'
        # Without --base, so first make sure that the system's file is the one here.
        said = self.tool("sh", "-c", script, program, "config").out
        self.assertRegex(said, r'rsakit_guess = "/+(proc/self/cwd|dev/fd/9)/openssl.cnf"')
        program.parent.chmod(0o777)
        self.assertIn("another user", self.tool("sh", "-c", script, program, "enable", code=2).err)
        program.parent.chmod(0o755)
        self.tool("sh", "-c", script, program, "enable")
        self.assertIn(b"BEGIN rsakit", self.read("openssl.cnf"))


@needs("openssl")
@hosted
class OtherStarts(ProviderTest):
    @needs("setpriv")
    def test_the_policy_outlasts_a_change_of_user(self):
        if os.geteuid() != 0:
            self.skipTest("only root can change user")
        (self.folder / "home").mkdir(0o700)
        env = {**self.policy(), "XDG_CACHE_HOME": str(self.folder / "home")}
        run = (RSAKIT, "provider", "run", "--")
        kept = Path(self.tool(*run, "printenv", "OPENSSL_CONF", env=env, umask=0o077).out.strip())
        self.addCleanup(kept.unlink)
        nobody = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
        self.assertTrue(self.has_policy(env, *run, *nobody))

    @needs("node")
    def test_node_keeps_the_policy_of_its_own_entry(self):
        script = "crypto.sign('sha256', Buffer.of(1), fs.readFileSync('key'))"
        self.key()
        for text, code in (
            (POLICY, 0),
            ("nodejs_conf = node\n" + POLICY + "[node]\nproviders = few\n[few]\nbase = on\n", 1),
        ):
            on = self.config(ALWAYS, "--trace", "--base", self.write("base.cnf", text))
            self.rsakit("provider", "enable", ALWAYS, "--trace", "--base=base.cnf")
            for env in (on, self.under("base.cnf")):
                said = self.tool("node", "-e", script, env=env, code=None)
                self.assertEqual((said.code != 0, TAKEN in said.err), (code != 0, code == 0))
