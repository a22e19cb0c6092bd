"""sign, verify, encrypt and decrypt, given several keys."""

import json

from support import BAD_KEY, REJECTED, USAGE, CliTest


class Sets(CliTest):
    def setUp(self):
        super().setUp()
        self.write("file", "hello\n")
        self.names = [self.key("old"), self.key("new", 3072)]
        self.write_set("private.json", [self.jwk(name) for name in self.names])
        self.write_set("public.json", [self.jwk(name + ".pub") for name in self.names])

    def jwk(self, file):
        return {**self.rsakit("key", file, "--to", "jwk").json(), "kid": file.split(".")[0]}

    def write_set(self, name, keys):
        self.write(name, json.dumps({"keys": keys}))

    def fingerprint(self, name, kind="spki"):
        return self.rsakit("key", name, "--json").json()[f"{kind}_fingerprint"]

    def certify(self, name, *options):
        words = f"openssl req -x509 -key {name} -subj /CN={name}".split()
        return self.tool(*words, *options).data

    def test_verify_says_which_member_signed(self):
        for name in self.names:
            for options in ((), ("--scheme", "pss", "-a")):
                self.rsakit("sign", "-f", "-k", name, "file", *options)
                line = self.rsakit("verify", "-k", "public.json", "file").out
                self.assertTrue(line.endswith(f" by {self.fingerprint(name)} '{name}'\n"), line)
            record = self.rsakit("verify", "-k", "public.json", "file", "--json").json()
            self.assertEqual((record["key"], record["kid"]), (self.fingerprint(name), name))
            self.rsakit("verify", "-k", "old.pub", "-k", "new.pub", "file")
        self.rsakit("verify", "-k", "public.json", "--kid", "old", "file", code=REJECTED)

        self.write("file", "changed")
        said = self.rsakit("verify", "-k", "public.json", "file", code=REJECTED).err
        self.assertIn("is from key " + self.fingerprint("new"), said)
        self.rsakit("sign", "-f", "-k", self.key("stranger"), "file")
        said = self.rsakit("verify", "-k", "public.json", "file", code=REJECTED).err
        self.assertIn("another key", said)

    def test_hex_as_long_as_another_members_raw_signature(self):
        self.key("small", 1024)
        self.write("file.sig", self.rsakit("sign", "-k", "small", stdin=b"hello\n").data.hex())
        self.rsakit("verify", "-k", "old.pub", "-k", "small.pub", "file")

    def test_one_must_be_picked_to_sign_or_for_a_bare_block(self):
        for words in ("sign", "encrypt --format oaep", "decrypt --format pkcs1"):
            said = self.refused(BAD_KEY, "--kid", *words.split(), "-k", "private.json").err
            for name in self.names:
                self.assertIn(f"'{name}'", said)
                self.assertIn(self.fingerprint(name, "ssh"), said)
            self.refused(USAGE, "--kid", *words.split(), "-k", "old", "-k", "new")
        expected = self.rsakit("sign", "-k", "new").data
        for kid in ("new", self.fingerprint("new"), self.fingerprint("new", "ssh")):
            self.assertEqual(self.rsakit("sign", "-k", "private.json", "--kid", kid).data, expected)
        self.refused(BAD_KEY, "'old'", "sign", "-k", "private.json", "--kid", "newer")
        self.refused(BAD_KEY, "'new'", "sign", "-k", "old", "--kid", "new")

    def test_every_member_is_a_recipient_and_each_is_tried(self):
        sealed = self.rsakit("encrypt", "-k", "public.json", "file")
        self.assertEqual(sealed.err, "")
        block = self.rsakit("encrypt", "-k", "new.pub", "--format", "oaep", "-a", "file")
        for key, data in (("old", sealed), ("new", sealed), ("private.json", block)):
            self.assertEqual(self.rsakit("decrypt", "-k", key, stdin=data.data).out, "hello\n")
        sealed = self.rsakit("encrypt", "-k", "public.json", "--kid", "new", "file").data
        self.refused(REJECTED, "wrong key", "decrypt", "-k", "old", stdin=sealed)

    def test_a_bundle_of_certificates_is_no_list_of_recipients(self):
        self.tool("openssl", "ecparam", "-genkey", "-name", "prime256v1", "-out", "curve")
        for other in ("new", "curve"):
            self.write("bundle", self.certify("old") + self.certify(other))
            self.refused(BAD_KEY, "not one chain", "encrypt", "-k", "bundle", "file")
            self.rsakit("encrypt", "-k", "bundle", "--kid", self.fingerprint("old"), "file")

        authority = self.write("authority", self.certify("new"))
        self.write(
            "chain", self.certify("old", "-CA", authority, "-CAkey", "new") + self.read(authority)
        )
        sealed = self.rsakit("encrypt", "-k", "chain", "file").data
        self.assertEqual(self.rsakit("decrypt", "-k", "old", stdin=sealed).out, "hello\n")
        self.refused(REJECTED, "wrong key", "decrypt", "-k", "new", stdin=sealed)
        self.rsakit("sign", "-k", "new", "file")
        self.rsakit("verify", "-k", "chain", "file", code=REJECTED)
