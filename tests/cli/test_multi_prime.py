"""Keys of more than two primes cross with the openssl command, in both directions."""

from support import USAGE, CliTest, needs

FILES = [f"file{i}" for i in range(11)]


@needs("openssl")
class MultiPrime(CliTest):
    def kernels(self):
        rows = self.rsakit("list", "--format", "json").json()
        names = ("portable", "neon", "avx2", "avx512", "ifma")
        return [row["name"] for row in rows if row["name"] in names and row["available"]]

    def openssl_text(self, key):
        return self.tool("openssl", "pkey", "-in", key, "-text", "-noout").out

    def cross(self, key, files):
        """Every kernel signs as openssl does, singly and in a batch, and decrypts."""
        expected = {}
        for name in files:
            self.write(name, name)
            expected[name] = self.tool("openssl", "dgst", "-sha256", "-sign", key, name).data
        encrypt = ["pkeyutl", "-encrypt", "-inkey", key, "-pkeyopt", "rsa_padding_mode:oaep"]
        self.tool("openssl", *encrypt, "-in", files[0], "-out", "block")
        for kernel in self.kernels():
            ours = ["-k", key, f"--mul={kernel}", "-q"]
            self.assertEqual(
                self.rsakit("sign", *ours, files[0], "-o", "-").data, expected[files[0]]
            )
            self.rsakit("sign", *ours, "-j", "1", *files)
            for name in files:
                self.assertEqual(self.read(name + ".sig"), expected[name])
                (self.folder / (name + ".sig")).unlink()
            plain = self.rsakit(
                "decrypt", *ours, "--format", "oaep", "--hash", "sha1", "block", "-o", "-"
            )
            self.assertEqual(plain.out, files[0])

    def test_our_keys(self):
        for bits, primes in ((2048, 3), (2051, 3), (4097, 4), (8193, 5)):
            with self.subTest(bits=bits):
                key = f"key{bits}"
                self.rsakit("keygen", "-b", bits, "--primes", primes, "-o", key)
                self.assertIn(f"({bits} bit, {primes} primes)", self.openssl_text(key))
                self.assertIn(
                    "Key is valid", self.tool("openssl", "pkey", "-in", key, "-check", "-noout").out
                )
                self.cross(key, FILES)

    def test_openssl_keys(self):
        for bits, primes in ((2049, 3), (4099, 4), (8192, 5)):
            with self.subTest(bits=bits):
                key = f"key{bits}"
                self.tool("openssl", "genrsa", "-primes", primes, "-out", key, bits)
                self.cross(key, FILES)
                self.rsakit("key", key, "--to", "pkcs1", "-o", key + ".ours")
                self.assertEqual(self.openssl_text(key + ".ours"), self.openssl_text(key))

    def test_too_many_for_the_size(self):
        for bits, primes, phrase in (
            (4095, 4, "at most 3 primes; 4 need -b 4096"),
            (2048, 5, "at most 3 primes; 5 need -b 8192"),
            (8191, 5, "at most 4 primes"),
            (16384, 6, "--primes"),
            (2048, 1, "--primes"),
        ):
            self.refused(USAGE, phrase, "keygen", "-b", bits, "--primes", primes, "-o", "key")
        self.assertEqual(self.files(), [])
