"""Which keys count for verify, encrypt, sign and decrypt, and what `key` keeps of a key."""

import json
import os
import re

from support import BAD_KEY, REJECTED, RSAKIT, USAGE, CliTest, needs
from terminal import Terminal


class RulesTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("file", "hello\n")
        self.key("a")
        self.key("b")

    def ssh(self, key, name=None):
        return self.rsakit("key", key, "--public", "--to", "ssh", "--name", name or key).out

    def jwk(self, key, private=False, **members):
        form = self.rsakit("key", key, "--to", "jwk", *(() if private else ("--public",)))
        return json.dumps({**form.json(), **members})

    def sign(self, key, *options):
        self.rsakit("sign", "-f", "-k", key, *options, "file")

    def readers(self, *words):
        """Which of a and b can open what `encrypt` writes, and what it said."""
        result = self.rsakit("encrypt", *words, "file")
        opened = {k: self.rsakit("decrypt", "-k", k, stdin=result.data, code=None) for k in "ab"}
        return "".join(key for key in opened if opened[key].out == "hello\n"), result.err


class Members(RulesTest):
    def test_keys_that_are_not_live(self):
        self.sign("a")
        for name, text in {
            "line": "# " + self.ssh("a"),
            "pem": re.sub("(?m)^-|^(?=.)", r"# \g<0>", self.read("a.pub").decode()),
            "authority": "cert-authority " + self.ssh("a"),
        }.items():
            with self.subTest(name):
                self.write(name, text)
                self.refused(BAD_KEY, name, "verify", "-k", name, "file")
                self.refused(BAD_KEY, name, "encrypt", "-k", name, "file")
                failed = self.rsakit("verify", "-k", name, "-k", "b.pub", "file", code=REJECTED)
                self.assertIn(f"a key that does not count: '{name}'", failed.err)
                readers, said = self.readers("-k", name, "-k", "b.pub")
                self.assertEqual(readers, "b")
                self.assertIn("not a recipient", said)
                extracted = self.rsakit("key", name, "--public")
                self.assertEqual(extracted.data, self.read("a.pub"))
                self.assertIn("do not use it", extracted.err)
                published = self.rsakit("key", name, "b.pub", "--to", "jwks").json()
                self.assertEqual(len(published["keys"]), 1)

    def test_one_file_revokes_for_all(self):
        self.write("revoked", "@revoked * " + self.ssh("a"))
        self.sign("a")
        sealed = self.rsakit("encrypt", "-k", "a.pub", "file").data
        for files in (("revoked", "a.pub", "b.pub"), ("b.pub", "a", "revoked")):
            options = [word for file in files for word in ("-k", file)]
            failed = self.rsakit("verify", *options, "file", code=REJECTED)
            self.assertRegex(failed.err, "does not count.*revoked")
            self.refused(BAD_KEY, "revoked", "verify", *options, "--kid", "a", "file")
            self.assertEqual(self.readers(*options)[0], "b")
        self.assertEqual(
            self.rsakit("decrypt", "-k", "revoked", "-k", "a", stdin=sealed).out, "hello\n"
        )

    def test_short_keys(self):
        self.sign(self.key("short", 1023))
        self.refused(BAD_KEY, "--insecure", "verify", "-k", "short.pub", "file")
        self.refused(BAD_KEY, "--insecure", "encrypt", "-k", "short.pub", "file")
        self.rsakit("verify", "-k", "short.pub", "-k", "a.pub", "file", code=REJECTED)
        self.assertIn("1023 bits", self.rsakit("verify", "-k", "short", "--insecure", "file").err)
        sealed = self.rsakit("encrypt", "-k", "short.pub", "--insecure", "file").data
        self.assertEqual(self.rsakit("decrypt", "-k", "short", stdin=sealed).out, "hello\n")
        self.sign(self.key("least", 1024))
        self.assertIn("1024 bits", self.rsakit("verify", "-k", "least.pub", "file").err)

        both = ("-k", self.key("tiny", 512), "-k", "a.pub", "--insecure")
        self.refused(BAD_KEY, "--skip-unusable", "encrypt", *both, "file")
        self.assertEqual(self.readers(*both, "--skip-unusable")[0], "a")

    @needs("ssh-keygen")
    def test_nobody_is_dropped_in_silence(self):
        self.tool("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "edith", "-f", "ed")
        damaged = self.ssh("b", "dora").replace("AAAAB3NzaC1yc2EA", "AAAAB3NzaC1yc2EB")
        short = self.ssh(self.key("short", 768), "sam")
        self.write("team", self.ssh("a") + self.read("ed.pub").decode() + damaged + short)
        stopped = self.refused(
            BAD_KEY, "--skip-unusable", "encrypt", "-k", "team", "file", "-o", "x"
        )
        self.assertNotIn("x", self.files())
        readers, said = self.readers("-k", "team", "--skip-unusable")
        self.assertEqual(readers, "a")
        for name in ("edith", "dora", "sam"):
            self.assertIn(name, stopped.err)
            self.assertIn(name, said)
        self.assertEqual(self.readers("-k", "ed.pub", "-k", "b.pub", "--skip-unusable")[0], "b")
        self.assertEqual(self.readers("-k", "team", "--kid", "a")[0], "a")
        said = self.refused(BAD_KEY, "edith", "encrypt", "-k", "ed.pub", "-k", "short.pub").err
        self.assertIn("short.pub", said)
        self.sign("a")
        self.rsakit("verify", "-k", "team", "-k", "ed.pub", "file")

    def test_a_file_that_does_not_open_is_an_unusable_entry(self):
        self.rsakit("key", "b", "--encrypt", "--pass-env", "P", "-o", "locked", env={"P": "x"})
        for name in ("locked", self.write("empty", "")):
            self.refused(BAD_KEY, f"'{name}'", "encrypt", "-k", "a.pub", "-k", name, "file")
            readers, said = self.readers("-k", "a.pub", "-k", name, "--skip-unusable")
            self.assertEqual(readers, "a")
            self.assertIn(f"not a recipient: '{name}'", said)
        self.sign("a")
        self.assertIn("'locked'", self.rsakit("verify", "-k", "a.pub", "-k", "locked", "file").err)
        # It may have been a list of revoked keys.
        self.refused(BAD_KEY, "'empty'", "verify", "-k", "a.pub", "-k", "empty", "file")

    @needs("openssl")
    def test_a_bundle_of_authorities_in_any_form(self):
        request = ("openssl", "req", "-x509", "-subj")
        self.tool(*request, "/CN=one", "-key", "a", "-out", "one")
        curve = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "ec")
        self.tool(*request, "/CN=two", *curve, "-out", "two")
        self.write("pem", self.read("one") + self.read("two"))
        pack = ("openssl", "crl2pkcs7", "-nocrl", "-certfile", "pem", "-outform")
        for form in ("PEM", "DER"):
            self.tool(*pack, form, "-out", "p7" + form)
        for name in ("pem", "p7PEM", "p7DER"):
            self.refused(BAD_KEY, "bundle", "encrypt", "-k", name, "--skip-unusable", "file")
            self.assertEqual(self.readers("-k", name, "--kid", "one")[0], "a")

    @needs("ssh-keygen")
    def test_a_certificate_out_of_its_dates(self):
        self.sign("a")
        self.write("id.pub", self.ssh("a"))
        os.chmod(self.folder / "b", 0o600)
        for year, phrase in ((2020, "expired on 2020-01-02"), (2200, "not valid until 2200-01-01")):
            dates = ("-V", f"{year}0101:{year}01021200")
            self.tool("ssh-keygen", "-q", "-s", "b", "-I", "a", *dates, "id.pub", env={"TZ": "UTC"})
            self.assertIn(phrase, self.rsakit("verify", "-q", "-k", "id-cert.pub", "file").err)
            self.assertIn(phrase, self.readers("-k", "id-cert.pub")[1])
            self.assertIn(phrase, self.rsakit("key", "id-cert.pub").out)
            record = self.rsakit("key", "id-cert.pub", "--json").json()
            self.assertEqual(record["not_before"], f"{year}-01-01T00:00:00Z")

    def test_the_way_out_of_a_pattern_works(self):
        os.mkdir(self.folder / "team")
        for name in "ab":
            self.write(f"team/{name}.pub", self.ssh(name).strip())
        said = self.refused(USAGE, "-k <(", "encrypt", "-k", "team/a.pub", "team/b.pub").err
        advice = re.search(r"-k <\(.*?\)", said)[0]
        sealed = self.tool("bash", "-c", f'"$0" encrypt {advice} file', RSAKIT).data
        for name in "ab":
            self.assertEqual(self.rsakit("decrypt", "-k", name, stdin=sealed).out, "hello\n")

    def test_a_recipient_in_the_place_of_the_file(self):
        der = self.rsakit("key", "b.pub", "--der").data
        ed25519 = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A" * 43 + " edith\n"
        for contents in (self.read("b.pub"), der, self.ssh("b"), self.jwk("b"), ed25519):
            name = self.write("second", contents)
            self.refused(USAGE, "--force", "encrypt", "-k", "a.pub", name, stdin=b"backup")
        self.assertIn("warning", self.rsakit("encrypt", "-k", "a.pub", "--force", "b.pub").err)
        self.rsakit("encrypt", "-k", "a.pub", stdin=self.read("b.pub"))
        self.refused(USAGE, "a -k of its own", "encrypt", "-k", "a.pub", "b.pub", "second")
        public = self.read("b.pub").decode()
        settings = json.dumps({"password": "x", "port": 1, "key": public})
        for contents in (self.read("b"), settings, f"Dear Ada,\nmy key:\n{public}Yours, B.\n", ""):
            self.rsakit("encrypt", "-k", "a.pub", self.write("data", contents))


class Restrictions(RulesTest):
    def test_what_rules_an_operation_out(self):
        self.sign("a")
        sealed = self.rsakit("encrypt", "-k", "a.pub", "file").data
        for members in ({"use": "enc"}, {"alg": "RSA-OAEP"}, {"key_ops": ["decrypt", "encrypt"]}):
            self.write("jwk", self.jwk("a", private=True, **members))
            self.refused(BAD_KEY, "jwk", "verify", "-k", "jwk", "file")
            self.refused(BAD_KEY, "jwk", "sign", "-k", "jwk", stdin=b"x")
            self.assertEqual(self.readers("-k", "jwk")[0], "a")
        for members in ({"use": "sig"}, {"alg": "RS256"}, {"key_ops": ["sign", "verify"]}):
            self.write("jwk", self.jwk("a", private=True, **members))
            self.rsakit("verify", "-k", "jwk", "file")
            self.assertEqual(self.readers("-k", "jwk", "-k", "b.pub")[0], "b")
            self.assertEqual(self.rsakit("decrypt", "-k", "jwk", stdin=sealed).out, "hello\n")

    def test_alg_is_the_default_for_signing(self):
        for alg, words in (("PS384", "pss, sha384, salt 48"), ("RS512", "pkcs1, sha512")):
            self.write("jwk", self.jwk("a", private=True, alg=alg))
            self.assertNotIn("warning", self.rsakit("sign", "-f", "-k", "jwk", "file").err)
            self.assertIn(words, self.rsakit("verify", "-k", "a.pub", "file").out)
        self.assertIn("RS512", self.rsakit("sign", "-fk", "jwk", "--hash", "sha256", "file").err)
        self.assertIn("sha256", self.rsakit("verify", "-k", "a.pub", "file").out)

    def test_alg_is_the_default_for_verifying(self):
        self.write("jwk", self.jwk("a", alg="PS384"))
        self.sign("a", "--scheme", "pss", "--hash", "sha384")
        self.rsakit("verify", "-k", "jwk", "file")
        for scheme, name in (("pkcs1", "sha384"), ("pss", "sha256")):
            options = ("--scheme", scheme, "--hash", name)
            self.sign("a", *options)
            said = self.rsakit("verify", "-k", "jwk", "-k", "b.pub", "file", code=REJECTED).err
            self.assertRegex(said, "PS384.*" + " ".join(options))
            self.rsakit("verify", "-k", "jwk", *options, "file")

    def test_alg_is_the_default_for_oaep(self):
        earlier = self.rsakit("encrypt", "-k", "a.pub", "--format", "oaep", "file").data
        for alg, name in (("RSA-OAEP", "sha1"), ("RSA-OAEP-512", "sha512")):
            self.write("jwk", self.jwk("a", private=True, alg=alg))
            block = self.rsakit("encrypt", "-k", "jwk", "--format", "oaep", "file").data
            for words, data in (
                (("a", "--hash", name), block),
                (("jwk",), block),
                (("jwk",), earlier),
            ):
                self.assertEqual(self.rsakit("decrypt", "-k", *words, stdin=data).out, "hello\n")


class Converting(RulesTest):
    def lock(self):
        self.write("pass", "correct horse\n")
        self.rsakit("key", "a", "--encrypt", "--pass-file", "pass", "-o", "locked")
        return "key", "locked", "--pass-file", "pass"

    def test_the_output_is_the_key(self):
        for name in ("a", "a.pub"):
            self.rsakit("key", name, "-fo", "copy")
            self.assertEqual(self.read("copy"), self.read(name))
        self.rsakit("key", "a", "--json", "-o", "record")
        self.assertEqual(json.loads(self.read("record"))["bits"], 2048)

    def test_a_copy_keeps_its_passphrase(self):
        key = self.lock()
        for form in ((), ("--der",), ("--to", "ssh")):
            self.rsakit(*key, *form, "-fo", "copy")
            clear = self.rsakit("key", "copy", "--pass-file", "pass", "--decrypt")
            self.assertEqual(clear.data, self.read("a"))
            self.refused(BAD_KEY, "passphrase", "sign", "-k", "copy", stdin=b"x")
        for form in (("--to", "pkcs1"), ("--to", "jwk"), ("--numbers",)):
            self.refused(USAGE, "--decrypt", *key, *form, "-o", "clear")
            self.assertNotIn("clear", self.files())
            self.assertEqual(
                self.rsakit(*key, *form, "--decrypt").data, self.rsakit("key", "a", *form).data
            )
        self.assertEqual(self.rsakit(*key, "--public").data, self.read("a.pub"))
        self.refused(USAGE, "exclude", *key, "--encrypt", "--decrypt")

    def test_a_typed_passphrase_is_asked_for_once(self):
        self.lock()
        terminal = Terminal(self, "key", "locked", "--to", "ssh", "-o", "copy")
        self.assertEqual(terminal.answer(b"Passphrase for", b"correct horse\n").finish(), 0)
        self.assertTrue(
            self.rsakit("key", "copy", "--pass-file", "pass", "--json").json()["encrypted"]
        )

    def test_a_private_key_on_standard_output_is_announced(self):
        for form in ("pkcs8", "ssh", "jwk"):
            self.assertIn("private", self.rsakit("key", "a", "--to", form).err)
            self.assertEqual(self.rsakit("key", "a", "--to", form, "--public").err, "")
            self.assertEqual(self.rsakit("key", "a", "--to", form, "-fo", "copy").err, "")
        self.assertIn("private", self.rsakit("keygen", "-b", 2048, "-o", "-").err)

    def test_a_name_stays_text(self):
        name = "a\u009b2J\u202eb\x1b\nssh-rsa"
        for form in ("jwk", "jwks", "ssh"):
            terminal = Terminal(self, "key", "a.pub", "--to", form, "--name", name)
            self.assertEqual(terminal.finish(), 0)
            self.assertNotRegex(terminal.seen.decode(), "[\u009b\u202e\x1b]|\nssh-rsa")

    def test_a_map_of_names_is_a_set(self):
        self.write("map", json.dumps({name: self.read(name + ".pub").decode() for name in "ab"}))
        published = self.rsakit("key", "map", "--to", "jwks").json()
        self.assertEqual([key["kid"] for key in published["keys"]], ["a", "b"])
        self.assertEqual(self.readers("-k", "map", "--kid", "b")[0], "b")

    def test_one_kid_for_two_keys(self):
        self.write("a.json", self.jwk("a", kid="k", use="sig"))
        words = ("key", "a.json", "b.json", "--to", "jwks")
        self.write("b.json", self.jwk("b", kid="k", use="sig"))
        self.refused(BAD_KEY, "'k'", *words)
        self.write("b.json", self.jwk("b", kid="k", use="enc"))
        self.assertEqual(len(self.rsakit(*words).json()["keys"]), 2)

    def test_names_and_uses(self):
        labels = ("--name", "one", "--use", "sig", "--alg", "PS256")
        single = self.rsakit("key", "a.pub", "--to", "jwk", *labels).json()
        self.assertEqual([single[name] for name in ("kid", "use", "alg")], list(labels[1::2]))
        self.assertEqual(
            self.rsakit("key", "a", "--to", "jwks", *labels).json(), {"keys": [single]}
        )
        self.assertTrue(self.ssh("a", "ada@work").endswith(" ada@work\n"))

        self.write("jwk", self.jwk("a", private=True, kid="k", alg="RS256", key_ops=["sign"]))
        self.assertEqual(
            self.rsakit("key", "jwk", "--to", "jwk").json(), json.loads(self.read("jwk"))
        )
        self.assertEqual(
            self.rsakit("key", "jwk", "--to", "jwk", "--public").json()["key_ops"], ["verify"]
        )
        self.assertEqual(self.rsakit("key", "jwk", "--json").json()["alg"], "RS256")
        self.refused(BAD_KEY, "'k'", "key", "a", "b", "--to", "jwks", "--name", "k")
        for words, phrase in (
            (("--name", "x"), "--to ssh"),
            (("--to", "ssh", "--use", "sig"), "--to jwk"),
            (("--to", "jwk", "--alg", "ES256"), "RS256"),
            (("--to", "jwk", "--alg", "RS256", "--use", "enc"), "agree"),
        ):
            self.refused(USAGE, phrase, "key", "a", *words)
