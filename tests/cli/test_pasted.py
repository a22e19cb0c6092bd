"""Text that is pasted as a digest or a signature is read whole, or refused."""

import base64
import hashlib
import textwrap

from support import REJECTED, USAGE, CliTest


def base64_of(data):
    return base64.b64encode(data).decode()


class Digests(CliTest):
    sha256, sha384, sha512 = (hashlib.new(f"sha{n}", b"hello").digest() for n in (256, 384, 512))

    def setUp(self):
        super().setUp()
        self.key(bits=1024)

    def test_what_has_one_reading(self):
        short, long = self.sha256.hex(), self.sha512.hex()
        groups = textwrap.wrap(long.upper(), 8)
        forms = {
            "sha256": (
                f"{short} rsakit-linux-amd64-bin",
                f"{short}\tmy_application_linux64",
                f"{short} my file.txt",
                f"{short}  {short}",
                f"\ufeff{short} *a\r\n",
                f"sha256:{short} {short[:32]}",
                f"SHA256 (a) = {base64_of(self.sha256)}",
                f"{base64_of(self.sha256)} a",
                f"(stdin)= {short}",
                self.sha256.hex(" "),
                textwrap.fill(short, 60),
            ),
            "sha512": (
                " ".join(groups[:8]) + "  " + " ".join(groups[8:]),
                textwrap.fill(base64_of(self.sha512), 64),
                textwrap.fill(base64_of(self.sha512), 76),
                "sha512:" + textwrap.fill(long, 64),
            ),
        }
        for name, texts in forms.items():
            expected = self.rsakit("sign", "-k", "key", "--hash", name, stdin=b"hello").data
            for text in texts:
                with self.subTest(text):
                    signed = self.rsakit("sign", "-k", "key", f"--digest={text}")
                    self.assertEqual(signed.data, expected)

    def test_what_has_two_or_is_not_all_used(self):
        short, md5 = self.sha256.hex(), hashlib.md5(b"").hexdigest()
        for text, phrase in (
            (f"{short} {short}", "several"),
            (f"{short}\n{short}", "several"),
            (f"{md5}\n{md5}", "several"),
            (f"{short} a {short[::-1]} b", "several"),
            (f"{short}\nrsakit-linux-amd64-bin", "several"),
            (f"SHA256 (a) = {short} SHA256 (b) = {short[::-1]}", "several"),
            (f"{short} {short[:32]}", "give the digest alone"),
            (" ".join(textwrap.wrap(base64_of(self.sha512), 64)), "give the digest alone"),
            (f"{short} {short[:32]} name", "give the digest alone"),
            (f"{short} {self.sha512.hex()}", "give the digest alone"),
            (f"{base64_of(self.sha384)} {base64_of(self.sha512)[65:]}", "give the digest alone"),
            (f"{'release-A' * 5:.43} {short}", "several"),
            (f"{short}rsakit-linux-amd64-big", "pairs of hex digits"),
            (base64_of(self.sha384) + "A", "takes hex or base64"),
            (f"{self.sha256.hex(' ')} {md5}", "takes hex or base64"),
            (base64_of(short.encode()), "give the hex itself"),
        ):
            with self.subTest(text):
                self.refused(USAGE, phrase, "sign", "-k", "key", f"--digest={text}")
        named = (f"--digest={short} rsakit-linux-amd64-big", "--hash", "sha512")
        self.refused(USAGE, "has 32 bytes", "sign", "-k", "key", *named)

    def test_an_exponent_in_hex_without_its_prefix(self):
        self.refused(USAGE, "0x010001", "keygen", "-e", "010001", "-o", "new")


class Blocks(CliTest):
    def setUp(self):
        super().setUp()
        self.key(bits=1536)  # Its base64 has no padding.

    def test_cloudfronts_alphabet(self):
        """At 1024 bits, many have one "~" and one "_", and so a second reading of the size."""
        records = "".join(f"{i}\n" for i in range(100)).encode()
        for key in ("key", self.key("padded", 1024)):
            files = []
            for line in self.rsakit("sign", "-k", key, "--lines", stdin=records).out.splitlines():
                text, record = line.split("\t")
                text = text.translate(str.maketrans("+=/", "-_~"))
                url = f"https://example.com/a?Signature={text}&Key-Pair-Id=K2"
                for name, saved in ((record, text), (record + "-url", url)):
                    files.append(self.write(name, record))
                    self.write(name + ".sig", saved)
            self.assertIn("200 files verified", self.rsakit("verify", "-k", key, *files).err)

    def test_text_that_is_not_one_block(self):
        one, two = (
            self.rsakit("encrypt", "-k", "key", "--format", "oaep", stdin=message).data
            for message in (b"one", b"two")
        )
        self.assertEqual(self.rsakit("decrypt", "-k", "key", stdin=b"%a" % list(one)).out, "one")
        for text in (
            f"{list(one)}\n{list(two)}\n",
            f"RSA(a)= {one.hex()}\nRSA(b)= {two.hex()}\n",
            f"{base64_of(one)}\n{base64_of(two)}\n",
            f"{base64_of(one)}\n{base64_of(two)[:200]}\n",
            base64_of(one) + "A",
        ):
            with self.subTest(text):
                self.refused(REJECTED, "failed", "decrypt", "-k", "key", stdin=text.encode())
        foreign = "!".join(textwrap.wrap(base64_of(one), 9)).replace("!", "!!", 1)[:-40].encode()
        self.refused(
            REJECTED, "not one value in plain base64", "decrypt", "-k", "key", stdin=foreign
        )
