"""keygen and key, passphrases, and what happens on a terminal."""

import base64
import hashlib
import json
import os
import signal
import subprocess

from support import BAD_KEY, SHARED, USAGE, CliTest, needs
from terminal import Terminal


class Keys(CliTest):
    def test_keygen_defaults(self):
        self.rsakit("keygen", "-o", "key")
        self.assertTrue(self.read("key").startswith(b"-----BEGIN PRIVATE KEY-----\n"))
        private, public = (self.rsakit("key", name, "--json").json() for name in ("key", "key.pub"))
        self.assertEqual((private["private"], private["bits"], private["e"]), (True, 3072, 65537))
        self.assertFalse(public["private"])
        spki = self.rsakit("key", "key", "--public", "--der").data
        self.assertEqual(public["spki_fingerprint"], "SHA256:" + hashlib.sha256(spki).hexdigest())
        self.assertIn(private["ssh_fingerprint"], self.rsakit("key", "-k", "key.pub").out)

    def test_small_keys(self):
        self.refused(USAGE, "--insecure", "keygen", "-b", 2047, "-o", "key")
        self.rsakit("keygen", "-b", 512, "--insecure", "-o", "key")
        self.assertIn("only 512 bits", self.rsakit("sign", "-k", "key").err)

    def test_what_does_not_apply_is_refused(self):
        self.key()
        for phrase, line in (
            ("-o KEY", "keygen"),
            ("odd", "keygen -o new -e 4"),
            ("--encrypt", "keygen -o new --pass-env P"),
            ("--der", "key key --to jwk --der"),
            ("public key", "key key --public --encrypt"),
            ("--json", "key key --public --json"),
            ("more than one key", "key key -k " + self.key("other")),
            ("no key", "sign"),
            ("--scheme pss", "sign -k key --salt-len 1"),
        ):
            self.refused(USAGE, phrase, *line.split())
        self.refused(BAD_KEY, "No such file", "sign", "-k", "missing")
        self.assertEqual(self.files(), ["key", "key.pub", "other", "other.pub"])

    def test_forms_and_wrappings_give_the_same_key(self):
        pem = self.read(self.key()).decode()
        signature = self.rsakit("sign", "-k", "key").data
        jwk = self.rsakit("key", "key", "--to", "jwk").out
        bare = json.dumps(
            {name: json.loads(jwk)[name] for name in ("kty", "n", "e", "d")}, indent=2
        )
        for saved in (
            jwk,
            bare,
            self.rsakit("key", "key", "--to", "ssh").out,
            pem.replace("\n", "\r\n").encode("utf-16"),
            f"PORT=80\nKEY={json.dumps(pem)}\n",
            base64.b64encode(pem.encode()),
        ):
            self.assertEqual(self.rsakit("sign", "-k", self.write("saved", saved)).data, signature)
        in_variable = self.rsakit("sign", "--key-env", "K", env={"K": pem.replace("\n", " ")})
        self.assertEqual(in_variable.data, signature)

    def test_sample_forms(self):
        if not SHARED.is_dir():
            self.skipTest("no sample keys in ../shared")
        forms = {
            path.name: self.rsakit("key", path, "--json").json()
            for path in (SHARED / "key-forms").iterdir()
        }
        self.assertEqual(len({form["spki_fingerprint"] for form in forms.values()}), 1)
        for name, form in forms.items():
            self.assertEqual(form["private"], not name.startswith("PUB-"), name)

    @needs("ssh-keygen")
    def test_ssh_keys(self):
        self.tool("ssh-keygen", "-t", "rsa", "-b", 2048, "-N", "", "-C", "me\x1b[2J", "-f", "id")
        described = self.rsakit("key", "id").out
        self.assertIn(self.tool("ssh-keygen", "-l", "-f", "id").out.split()[1], described)
        self.assertIn("me\\x1b[2J", described)
        for form in ("ssh", "jwk"):
            self.assertNotIn("\x1b", self.rsakit("key", "id", "--public", "--to", form).out)
        self.tool("ssh-keygen", "-t", "ed25519", "-N", "", "-f", "ed")
        self.refused(BAD_KEY, "Ed25519", "sign", "-k", "ed")

    def test_a_secret_in_the_wrong_place_is_not_repeated(self):
        pem = self.read(self.key()).decode()
        ssh, jwk, der = (
            self.rsakit("key", "key", *form).data
            for form in (["--to", "ssh"], ["--to", "jwk"], ["--der"])
        )
        for text in ("".join(ssh.decode().splitlines()[1:-1]), base64.b64encode(jwk), der.hex()):
            said = self.refused(BAD_KEY, "--key-env", "sign", "-k", text).err
            self.assertLess(len(said), 150)
        for words in (
            ("sign", "-k", pem),
            ("sign", "--key-env", pem),
            ("key", pem),
            ("key", "--", pem),
            ("sign", "-k", "key", "--pass=hunter2"),
            ("key", "key", "--encrypt", "--pass-env", "hunter2"),
            ("key", "key", "--encrypt", "--pass-file", "hunter2"),
            ("key", "key", "--encrypt", "--new-pass-file", "hunter2"),
        ):
            result = self.rsakit(*words, code=None)
            self.assertIn(result.code, (USAGE, BAD_KEY))
            self.assertNotIn("hunter2", result.err)
            self.assertNotIn("MII", result.err)
        self.rsakit("sign", "-k", "./" * 200 + "key")


class Passphrases(CliTest):
    def setUp(self):
        super().setUp()
        self.key()

    def lock(self):
        self.rsakit(
            "key", "key", "--encrypt", "--pass-env", "P", "-o", "locked", env={"P": "pass wörd"}
        )

    def test_from_a_file_or_a_variable(self):
        self.lock()
        for saved in (
            "pass wörd",
            "\ufeffpass wörd\r\nsecond line\r\n",
            "pass wörd\r\n".encode("utf-16"),
        ):
            self.rsakit("sign", "-k", "locked", "--pass-file", self.write("pass", saved))
        self.refused(
            BAD_KEY,
            "wrong passphrase",
            "sign",
            "-k",
            "locked",
            "--pass-file",
            self.write("pass", "pass wörd \n"),
        )
        self.refused(BAD_KEY, "UNSET is not set", "sign", "-k", "locked", "--pass-env", "UNSET")
        self.refused(BAD_KEY, "no terminal", "sign", "-k", "locked")
        self.refused(
            BAD_KEY, "empty", "keygen", "-o", "new", "--encrypt", "--pass-file", "/dev/null"
        )
        self.refused(
            USAGE,
            "exclude each other",
            "sign",
            "-k",
            "locked",
            "--pass-file",
            "pass",
            "--pass-env",
            "P",
        )

    def test_from_a_pipe_that_stays_open(self):
        self.lock()
        reader, writer = os.pipe()
        with open(reader, "rb") as source, open(writer, "wb", buffering=0) as sink:
            sink.write("pass wörd\n".encode())
            self.rsakit("key", "locked", "--pass-file", "-", stdin=source, timeout=120)

    def test_changing_and_removing_one(self):
        self.lock()
        secrets = {"OLD": "pass wörd", "NEW": "other"}
        self.rsakit(
            "key",
            "locked",
            "--pass-env",
            "OLD",
            "--encrypt",
            "--new-pass-env",
            "NEW",
            "-o",
            "changed",
            env=secrets,
        )
        result = self.rsakit("key", "changed", "--pass-env", "NEW", "--decrypt", env=secrets)
        self.assertEqual(result.data, self.read("key"))

    def test_the_prompt_hides_what_is_typed(self):
        terminal = Terminal(self, "keygen", "-b", "2048", "--encrypt", "-o", "new")
        terminal.answer(b"New passphrase", b"typed words\n").answer(b"again", b"typed words\n")
        self.assertEqual(terminal.finish(), 0)
        signer = Terminal(self, "sign", "-k", "new", "-a", stdin=subprocess.DEVNULL)
        self.assertEqual(signer.answer(b"Passphrase for 'new'", b"typed words\n").finish(), 0)
        self.assertNotIn(b"typed", terminal.seen + signer.seen)
        self.assertTrue(terminal.echoes() and signer.echoes())
        self.rsakit("verify", "-k", "new.pub", "-s", self.write("sig", signer.seen.split()[-1]))

    def test_a_mistyped_or_interrupted_prompt_leaves_nothing(self):
        for typed, code in ((b"two\n", BAD_KEY), (b"\x03", -signal.SIGINT)):
            terminal = Terminal(self, "keygen", "--encrypt", "-o", "new")
            self.assertEqual(
                terminal.answer(b"New passphrase", b"one\n").answer(b"again", typed).finish(), code
            )
            self.assertTrue(terminal.echoes())
            self.assertEqual(self.files(), ["key", "key.pub"])


class OnATerminal(CliTest):
    def setUp(self):
        super().setUp()
        self.key()

    def test_no_binary_output(self):
        self.rsakit("encrypt", "-k", "key", "-o", "binary", stdin=b"\x1b[2J")
        for line in (
            "sign -k key key.pub -o -",
            "encrypt -k key binary",
            "key key --der",
            "decrypt -k key binary",
        ):
            terminal = Terminal(self, *line.split())
            self.assertEqual(terminal.finish(), USAGE, line)
            self.assertRegex(terminal.seen.decode(), r"\Arsakit: [ -~]* use -o FILE[ -~]*\r\n\Z")

    def test_pasted_armor_is_decrypted_and_shown(self):
        armored = self.rsakit("encrypt", "-k", "key", "-a", stdin="grüße".encode()).data
        terminal = Terminal(self, "decrypt", "-k", "key")
        self.assertEqual(terminal.answer(b"Ctrl-D", armored + b"\x04").finish(), 0)
        self.assertTrue(terminal.seen.decode().endswith("grüße"))

    def test_long_work_shows_progress(self):
        with open("/dev/zero", "rb") as endless:
            terminal = Terminal(self, "sign", "-k", "key", "-o", "sig", stdin=endless)
        self.assertEqual(terminal.answer(b" MiB, ", b"\x03").finish(), -signal.SIGINT)
        self.assertIn(b"signing: ", terminal.seen)
