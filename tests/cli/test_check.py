"""`check`: each finding on a key made for it, and on one just past the limit in the manual."""

import base64
import hashlib
import json
import math
import os
import random
import re

from support import BAD_KEY, IO_FAILED, REJECTED, ROOT, USAGE, CliTest, needs

E = 65537
SMALL = [p for p in range(2, 2000) if all(p % q for q in range(2, math.isqrt(p) + 1))]
SMALL_PRODUCT = math.prod(SMALL)


def is_prime(n):
    return math.gcd(n, SMALL_PRODUCT) == 1 and pow(2, n - 1, n) == 1 == pow(3, n - 1, n)


def next_prime(n, step=1):
    while not is_prime(n):
        n += step
    return n


def big_endian(number, spare_bits=0):
    return number.to_bytes((number.bit_length() + spare_bits + 7) // 8, "big")


def ssh_line(n, e=E, name=""):
    fields = (b"ssh-rsa", big_endian(e, 1), big_endian(n, 1))
    blob = b"".join(len(field).to_bytes(4, "big") + field for field in fields)
    return f"ssh-rsa {base64.b64encode(blob).decode()} {name}\n"


def jwk(**numbers):
    fields = {k: base64.urlsafe_b64encode(big_endian(v)).decode() for k, v in numbers.items()}
    return {"kty": "RSA", **{k: v.rstrip("=") for k, v in fields.items()}}


def private_jwk(p, q, e, d):
    crt = {"dp": d % (p - 1), "dq": d % (q - 1), "qi": pow(q, -1, p)}
    return json.dumps(jwk(n=p * q, e=e, d=d, p=p, q=q, **crt))


class CheckTest(CliTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(self.id())

    def number(self, bits):
        return self.random.getrandbits(bits) | 3 << (bits - 2) | 1

    def prime(self, bits=256):
        return next_prime(self.number(bits))

    def lines(self, *words, code=None):
        result = self.rsakit("check", "--json", "--min-bits", 0, *words, code=code)
        lines = [json.loads(line) for line in result.out.splitlines()]
        if code is None:
            self.assertEqual(result.code, 0 if all(line["ok"] for line in lines) else REJECTED)
        return lines

    def expect(self, findings, n, *words, e=E, factor=None):
        """Checks the findings of one key, its factors, and that they show only on request."""
        self.write("key", json.dumps(jwk(n=n, e=e)))
        (line,) = self.lines("key", "--show-factors", *words)
        self.assertEqual(line["findings"], findings.split())
        self.assertEqual((line["ok"], line["bits"]), (not findings, n.bit_length()))
        if factor is None:
            return
        self.assertEqual([int(f) for f in line["factors"]], sorted([factor, n // factor]))
        shown = self.rsakit("check", "key", "--show-factors", *words, code=REJECTED)
        self.assertIn(f"factor {factor}\n", shown.out)
        secret = max(factor, n // factor)
        for form in ([], ["--json"], ["-v"]):
            result = self.rsakit("check", "key", *form, *words, code=REJECTED)
            for text in (str(secret)[:20], f"{secret:x}"[:16], 'factors":', "  factor "):
                self.assertNotIn(text, result.out + result.err)


class Findings(CheckTest):
    def test_bad_exponent(self):
        n = self.prime() * self.prime(300)
        for e in (2, 65536, n, n + 2, 2**16400 + 1):
            self.expect("bad_exponent", n, e=e)
        self.expect("small_d bad_exponent", n, e=1)
        self.expect("", n, e=3)

    def test_too_small(self):
        n = self.prime(1024) * self.prime(1023)
        self.write("key", ssh_line(n))
        self.assertIn("too_small: The modulus", self.rsakit("check", "key", code=REJECTED).out)
        self.assertEqual(self.rsakit("check", "key", "--min-bits", 2047).out, "")
        self.rsakit("check", self.key())

    def test_small_factor(self):
        rest = self.prime() * self.prime(300)
        self.expect("small_factor", 65521 * rest, factor=65521)
        self.expect("small_factor", 2 * rest, factor=2)
        self.expect("", 65537 * rest)

    def test_prime_modulus(self):
        for n in (2, 3, 65521):
            self.expect("prime_modulus bad_exponent", n)
        for n in (65539, 2**61 - 1, self.prime(512)):
            self.expect("prime_modulus", n)
        # A Carmichael number passes Fermat's test to every base.
        k = 10**12
        while not all(is_prime(m * k + 1) for m in (6, 12, 18)):
            k += 1
        self.expect("", (6 * k + 1) * (12 * k + 1) * (18 * k + 1))

    def test_perfect_power(self):
        p = self.prime(200)
        self.expect("perfect_power close_primes", p**2, factor=p)
        self.expect("perfect_power", p**3, factor=p)
        self.expect("perfect_power", 65539**127, factor=65539)
        self.expect("small_factor perfect_power", 3**1021, factor=3)
        self.expect("perfect_power bad_exponent", 1)
        self.expect("", p**2 * self.prime(100))

    def test_close_primes(self):
        p = self.prime(512)
        limit = 256 * math.isqrt(p)
        self.expect("close_primes", p * next_prime(p + 1), factor=p)
        self.expect("close_primes", p * next_prime(p + limit - limit // 10**6, -1), factor=p)
        self.expect("", p * next_prime(p + limit + limit // 10**6))

    def key_with(self, d, step, common=2):
        """Primes with this gcd(p - 1, q - 1), and the nearest usable private exponent."""
        while True:
            p, q = (next_prime(self.number(256) // common * common + 1, common) for _ in "pq")
            if math.gcd(p - 1, q - 1) == common:
                break
        order = (p - 1) * (q - 1) // common
        d = d(p * q)
        while math.gcd(d, order) != 1:
            d += step
        return p, q, pow(d, -1, order), d

    def test_wiener(self):
        for common in (2, 30, 8192):
            for d in (lambda n: 3, lambda n, g=common: math.isqrt(math.isqrt(n)) // 3 // g):
                p, q, e, small = self.key_with(d, -1 if d(2**512) > 3 else 1, common)
                self.expect("small_d", p * q, e=e, factor=p)
                self.expect("small_d", p * q, e=pow(small, -1, (p - 1) * (q - 1)), factor=p)
        p, q, e, _ = self.key_with(lambda n: 16 * math.isqrt(math.isqrt(n)), 1)
        self.expect("", p * q, e=e)

    def test_d_of_a_private_key(self):
        for step, findings in ((-1, ["small_d"]), (1, [])):
            p, q, e, d = self.key_with(lambda n: 2**256, step)
            self.expect("", p * q, e=e)
            # The same exponent, as a file that reduces it by phi may hold it.
            for stored in (d, d + (p - 1) * (q - 1) // 2):
                self.write("private", private_jwk(p, q, e, stored))
                self.assertEqual(self.lines("private")[0]["findings"], findings)

    def smooth_prime(self, sign, largest):
        """p - sign is twice `largest` times different odd primes below 1000."""
        while True:
            p = 2 * largest * math.prod(self.random.sample(SMALL[1:160], 24)) + sign
            if is_prime(p):
                return p

    def test_smooth(self):
        for sign, name in ((1, "smooth_p_minus_1"), (-1, "smooth_p_plus_1")):
            p, other = self.smooth_prime(sign, 1999), self.smooth_prime(sign, 1999)
            n = p * self.prime()
            self.expect(name, n, "--smooth", 1999, factor=p)
            self.expect("", n, "--smooth", 1998)
            self.expect("", n)
            self.expect(name, p * other, "--smooth", 1999, factor=p)
            n = self.smooth_prime(sign, 2**10) * self.prime()
            self.expect(name, n, "--smooth", 2048)
        p, q = self.smooth_prime(1, 1009), self.smooth_prime(-1, 1009)
        self.expect("smooth_p_minus_1 smooth_p_plus_1", p * q, "--smooth", 1009, factor=p)

    def test_roca(self):
        def prime(primorial, residue):
            top = self.number(256) // primorial * primorial
            return next_prime(top + residue, primorial)

        def power(primorial):
            return pow(E, self.random.getrandbits(60), primorial)

        m = math.prod(SMALL[:39])
        self.expect("roca", prime(m, power(m)) * prime(m, power(m)))
        # The right form modulo all the primes but the last; and modulo each, but not as one power.
        short = m // 167
        flipped = (1 - 2 * short * pow(short, -1, 167)) % m
        self.expect("", prime(m, flipped * power(m) % m) * prime(m, power(m)))
        mixed = sum(m // p * pow(m // p, -1, p) * power(p) for p in SMALL[:39]) % m
        self.expect("", prime(m, mixed) * prime(m, power(m)))


class SharedFactors(CheckTest):
    def survey(self, moduli):
        """Returns the lines, having checked them against the definition."""
        names = [self.write(f"{i}", ssh_line(n)) for i, n in enumerate(moduli)]
        lines = self.lines("--show-factors", *names)
        for n, line in zip(moduli, lines):
            shares = any(m != n and math.gcd(m, n) > 1 for m in moduli)
            self.assertEqual(line["findings"], ["shared_factor"] * shares)
            if shares:
                partner = moduli[int(line["shares_with"]["file"])]
                self.assertTrue(partner != n and math.gcd(partner, n) > 1)
            if "factors" in line:
                small, large = map(int, line["factors"])
                self.assertTrue(small > 1 and small * large == n)
        self.assertEqual(len(lines), len(moduli))
        return lines

    def test_a_pair_among_many(self):
        primes = [self.prime(128) for _ in range(601)]
        moduli = [primes[i] * primes[i + 1] for i in range(0, 600, 2)] + [primes[77] * primes[600]]
        self.assertEqual(sum(not line["ok"] for line in self.survey(moduli)), 2)
        result = self.rsakit("check", "38", "300", code=REJECTED)
        self.assertIn("shares with 300:1: 256-bit key SHA256:", result.out)
        self.assertNotIn(str(primes[77])[:12], result.out + result.err)

    def test_both_primes_shared(self):
        for count in (3, 9):
            primes = [self.prime(128) for _ in range(count)]
            moduli = [p * q for p in primes for q in primes if p < q]
            for line in self.survey([*moduli, self.prime() * self.prime()])[:-1]:
                self.assertIn("factors", line)

    def test_the_same_key_in_many_files(self):
        p, q, r = (self.prime() for _ in range(3))
        self.survey([p * q] * 5)
        self.survey([p * q, p * r, p * q, p * q])
        self.write("other-e", ssh_line(p * q, 3))
        self.rsakit("check", "--min-bits", 0, "0", "other-e")

    def test_one_modulus_divides_another(self):
        p, q, r = (self.prime() for _ in range(3))
        self.survey([p * q, p * q * r])


class Files(CheckTest):
    ED25519 = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A" * 43 + " modern\n"

    def test_sets_of_keys(self):
        a, b, c = (self.prime() * self.prime(300) for _ in range(3))
        lines = [ssh_line(a, name="a"), self.ED25519, 'command="true" ' + ssh_line(b)]
        self.write("authorized_keys", "".join(lines) + ssh_line(a, name="again"))
        curve = {"kty": "EC", "crv": "P-256", "x": "AA", "y": "AA"}
        self.write("jwks", json.dumps({"keys": [curve, jwk(n=c, e=E), jwk(n=2 * c, e=E)]}))
        self.write("none", self.ED25519)
        found = self.lines("authorized_keys", "jwks", "none")
        self.assertEqual([line["file"] for line in found], ["authorized_keys"] * 2 + ["jwks"] * 2)
        self.assertEqual(found[3]["findings"], ["small_factor", "shared_factor"])
        result = self.rsakit("check", "--min-bits", 512, "authorized_keys", "none")
        self.assertIn("2 RSA keys checked in 2 files, none with findings; skipped 2", result.err)

    @needs("openssl")
    def test_a_chain_is_checked_with_its_issuer(self):
        ca, leaf = self.key("ca", 1024), self.key("leaf")
        request = ("openssl", "req", "-x509", "-subj")
        root = self.tool(*request, "/CN=root", "-key", ca).data
        self.write("root", root)
        issued = self.tool(*request, "/CN=leaf", "-key", leaf, "-CA", "root", "-CAkey", ca).data
        self.write("bundle", self.read(leaf) + issued + root)
        found = self.lines("bundle", code=0)
        self.assertEqual(len(found), 2)
        for line, key in zip(found, (leaf, ca)):
            expected = self.rsakit("key", key, "--json").json()["spki_fingerprint"]
            self.assertEqual(line["spki_fingerprint"], expected)
        self.assertIn("1024-bit key", self.rsakit("check", "bundle", code=REJECTED).out)

    @needs("openssl")
    def test_private_keys_locked_or_of_many_primes(self):
        env = {"PASS": "secret"}
        self.tool("openssl", "genrsa", "-primes", 3, "-out", "three", 2048)
        for form in ("pkcs8", "ssh"):
            locked = ("--to", form, "--encrypt", "--new-pass-env", "PASS", "-o", form)
            self.rsakit("key", self.key(), *locked, env=env)
        self.rsakit("check", "three", "ssh")
        self.refused(BAD_KEY, "private part", "check", "ssh", "--pass-env", "P", env={"P": "x"})
        self.refused(BAD_KEY, "--pass-file", "check", "pkcs8")
        self.assertIn("1 RSA key", self.rsakit("check", "pkcs8", "--pass-env", "PASS", env=env).err)

    def test_a_locked_key_hides_nothing_beside_it(self):
        locked = self.rsakit("key", self.key(), "--encrypt", "--pass-env", "P", env={"P": "right"})
        self.write("both", locked.data + self.read(self.key("weak", 1024) + ".pub"))
        for options in ((), ("--pass-env", "P")):
            result = self.rsakit("check", "both", *options, env={"P": "wrong"}, code=REJECTED)
            self.assertIn("too_small", result.out)
            self.assertRegex(result.err, "not tested: 'both', line 1.*passphrase")
            self.rsakit("check", "both", "--min-bits", 0, *options, env={"P": "x"}, code=BAD_KEY)

    def test_one_unreadable_file_does_not_stop_the_rest(self):
        good = ssh_line(self.prime() * self.prime(300))
        self.write("notes", "no key here\n")
        self.write("cut", ssh_line(self.number(512))[:60] + "\n" + good)
        self.write("long", ssh_line(self.number(16385)) + good)
        os.mkdir(self.folder / "folder")
        for name, code in (("missing", IO_FAILED), ("folder", IO_FAILED), ("notes", BAD_KEY)):
            self.assertEqual(len(self.lines(name, self.key(), code=code)), 1)
        self.lines("missing", "notes", code=BAD_KEY)
        for name in ("cut", "long"):
            self.assertEqual(len(self.lines(name, code=BAD_KEY)), 1)
        result = self.rsakit("check", "missing", "notes", "cut", code=REJECTED)
        for phrase in ("'missing'", "'notes'", "'cut'", "1 with findings; 3 could not be tested"):
            self.assertIn(phrase, result.err)

    def test_each_key_is_located(self):
        weak, good = 3 * self.prime(), self.prime() * self.prime(300)
        self.write("hosts", f"# hosts\nold.example,10.0.0.1 {ssh_line(weak, name='root')}")
        self.write("users", "\n\n" + ssh_line(good, name="ada@work"))
        self.write("jwks", json.dumps({"keys": [{**jwk(n=good, e=E), "kid": "one"}]}))
        found = self.lines("hosts", "users", "jwks")
        places = [(line["line"], line["name"]) for line in found]
        self.assertEqual(places, [(2, "old.example,10.0.0.1"), (3, "ada@work"), (1, "one")])
        digest = hashlib.sha256(base64.b64decode(ssh_line(weak).split()[1])).digest()
        fingerprint = "SHA256:" + base64.b64encode(digest).decode().rstrip("=")
        self.assertEqual(found[0]["ssh_fingerprint"], fingerprint)
        shown = self.rsakit("check", "hosts", code=REJECTED).out
        self.assertRegex(shown, rf"^hosts:2: .*old\.example.* {re.escape(fingerprint)}: ")

    def test_a_key_on_several_lines_counts_once_and_shows_each(self):
        weak = ssh_line(3 * self.prime())
        self.write("hosts", f"one.example {weak}\nclone.example {weak}")
        (line,) = self.lines("hosts")
        self.assertEqual(line["also_at"], [{"line": 3, "name": "clone.example"}])
        self.assertIn("line 3 'clone.example'", self.rsakit("check", "hosts", code=REJECTED).out)

    def test_keys_that_only_check_reads(self):
        n = self.prime() * self.prime()
        numbers = b"".join(x.bit_length().to_bytes(2, "big") + big_endian(x) for x in (n, E))
        body = b"\4\0\0\0\1\1" + numbers
        packet = b"\x99" + len(body).to_bytes(2, "big") + body
        armor = "-----%s PGP PUBLIC KEY BLOCK-----\n"
        record = base64.b64encode(b"\3\1\0\1" + big_endian(n)).decode()
        good = self.rsakit("key", self.key(), "--public", "--to", "ssh").out
        for contents in (
            packet,
            f"{armor % 'BEGIN'}\n{base64.encodebytes(packet).decode()}{armor % 'END'}",
            f"example.com. 3600 IN DNSKEY 256 3 8 {record}\n",
            f"{good}512 {E} {n} old\n",
            f"{good}# {ssh_line(n)}",
            f"{good}@revoked * {ssh_line(n)}",
            f"{good}cert-authority {ssh_line(n)}",
        ):
            with self.subTest(contents):
                result = self.rsakit("check", self.write("keys", contents), code=REJECTED)
                self.assertRegex(result.out, "512-bit key.*too_small")

    def test_lists_and_names(self):
        name = self.write("a\x1b[2J", ssh_line(3 * self.prime(), name="\x1b[31m"))
        self.write("list", f"{name}\r\n{self.key()}\r\n")
        self.assertEqual([line["ok"] for line in self.lines("--files-from", "list")], [False, True])
        self.assertNotIn("\x1b", self.rsakit("check", name, code=REJECTED).out)
        self.assertIn("1 RSA key", self.rsakit("check", stdin=self.read("key.pub")).err)
        self.refused(USAGE, "names no file", "check", "--files-from", self.write("empty", ""))

    def test_past_the_limit_nothing_is_read(self):
        self.write("list", "missing\n" * (2**20 + 1))
        result = self.refused(USAGE, "at most 1048576 files", "check", "--files-from", "list")
        self.assertNotIn("missing", result.err)

    def test_the_benchmark_agrees_with_gmp(self):
        words = ("--bits", "1000,100000", "--keys", "37,100", "--time", 0.1, "--format", "json")
        rows = self.rsakit("bench", "large", *words).json()["rows"]
        ours = [(row["op"], row["bits"], row["batch"]) for row in rows if row["impl"] == "rsakit"]
        self.assertEqual(ours[1:3], [("decimal", 100000, 1), ("batch-gcd", 2048, 37)])
        if len(rows) == len(ours):
            self.skipTest("not installed: GMP")
        self.assertEqual([row["baseline"] for row in rows].count("gmp"), 3)

    def test_the_manual_has_every_finding(self):
        manual = (ROOT / "docs/reference/check.md").read_text()
        source = (ROOT / "app/lab/check/findings.hpp").read_text()
        names = re.findall(r'\{"(\w+)",', source)
        self.assertEqual(len(names), 11)
        for name in names:
            self.assertIn(f"| `{name}`", manual)
