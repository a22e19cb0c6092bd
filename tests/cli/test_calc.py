"""rsakit calc, against Python's integers and OpenSSL's curves."""

import math
import random

from support import USAGE, CliTest, needs

P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
P256_X = "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
P256_Y = "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"


class CalcTest(CliTest):
    def calc(self, *words):
        result = self.rsakit("calc", *words)
        self.assertEqual(result.err, "")
        return result.out.removesuffix("\n")

    def choices(self, kind):
        rows = self.rsakit("list", "--format", "json").json()
        return [f"--{kind}={row['name']}" for row in rows
                if row["kind"] == kind and row["available"]]


class Euclid(CalcTest):
    def test_inverses_and_gcds(self):
        seeded = random.Random(1)
        pairs = [(17, 3120), (0, 1), (5, 1), (1, 2), (0, 7), (14, 7), (2**200, 2**130), (3, 2**64)]
        pairs += [[seeded.getrandbits(seeded.choice([9, 64, 700])) + 1 for _ in range(2)]
                  for _ in range(20)]
        for a, m in pairs:
            with self.subTest(a=a, m=m):
                self.assertEqual(int(self.calc("gcd", a, m)), math.gcd(a, m))
                if math.gcd(a, m) == 1:
                    self.assertEqual(int(self.calc("modinv", a, m)), pow(a, -1, m))
                else:
                    self.refused(USAGE, "there is no inverse", "calc", "modinv", a, m)

    def test_edges(self):
        self.assertEqual(self.calc("gcd", 0, 0), "0")
        self.assertEqual(self.calc("gcd", "2^65535", "255*256", "--hex"), "100")
        self.assertEqual(self.calc("modinv", "2^(2^20-1)", 3), "2")
        self.refused(USAGE, "share the factor 15", "calc", "modinv", 15, 3120)
        self.refused(USAGE, "modulus is zero", "calc", "modinv", 3, 0)


class Mul(CalcTest):
    def test_notations(self):
        self.assertEqual(self.calc("mul", "0100", "0x10"), "1600")
        self.assertEqual(self.calc("mul", "2^64-1", "0b11", "--hex"), "2fffffffffffffffd")

    def test_every_multiplier(self):
        seeded = random.Random(1)
        a, b = seeded.getrandbits(1000), seeded.getrandbits(333)
        for choice in self.choices("mul"):
            for x, y in (a, b), (a, a), (0, b), (0, 0):
                self.assertEqual(self.calc("mul", x, y, choice), str(x * y), choice)

    def test_verbose_names_what_ran(self):
        said = self.rsakit("calc", "mul", 7, 7, "--mul=comba:word=32", "-v").err
        self.assertIn("mul=comba:word=32 (squaring)", said)

    def test_largest_operands(self):
        self.assertEqual(self.calc("mul", "2^1048575+1", "2^1048575+3", "--hex"),
                         f"{(2**1048575 + 1) * (2**1048575 + 3):x}")
        self.refused(USAGE, "the second factor", "calc", "mul", 1, "2^1048576")

    def test_bad_choices(self):
        self.refused(USAGE, "did you mean 'karatsuba'", "calc", "mul", 1, 1, "--mul=karatsba")
        self.refused(USAGE, "0 to 10", "calc", "mul", 1, 1, "--mul=big-ones:w=11")
        self.refused(USAGE, "32 or 64", "calc", "mul", 1, 1, "--mul=comba:word=1")
        self.refused(USAGE, "--exp", "calc", "mul", 1, 1, "--exp=ladder")

    def test_long_job_is_refused(self):
        for choice in "classical:word=1", "comba:loop=cubic":
            said = self.refused(USAGE, "would take about", "calc", "mul", "2^1048575", "3^661000",
                                f"--mul={choice}")
            self.assertIn("-f", said.err)


class ModExp(CalcTest):
    def test_every_choice_with_odd_and_even_moduli(self):
        seeded = random.Random(2)
        base, odd = seeded.getrandbits(400), seeded.getrandbits(200) | 1
        tuned = ("--mul=portable", "--mul=neon", "--mul=avx2", "--mul=ifma",
                 "--reduce=montgomery")
        for choice in self.choices("mul") + self.choices("exp") + self.choices("reduce"):
            self.assertEqual(self.calc("modexp", base, 11678, odd, choice),
                             str(pow(base, 11678, odd)), choice)
            even = "calc", "modexp", base, 11678, odd << 70, choice
            if choice in tuned:
                self.refused(USAGE, "needs an odd modulus", *even)
            else:
                self.assertEqual(self.calc(*even[1:]), str(pow(base, 11678, odd << 70)), choice)

    def test_edges(self):
        for base in 0, 1, 6, 2**64:
            for exponent in 0, 1, 5:
                for modulus in 1, 2, 9, 2**64:
                    self.assertEqual(self.calc("modexp", base, exponent, modulus),
                                     str(pow(base, exponent, modulus)))

    def test_limits(self):
        self.assertEqual(self.calc("modexp", "3^600000", 3, "2^65536-1", "--hex"),
                         f"{pow(3, 1800000, 2**65536 - 1):x}")
        self.refused(USAGE, "the modulus is zero", "calc", "modexp", 2, 3, 0)
        self.refused(USAGE, "the modulus", "calc", "modexp", 2, 3, "2^65536")
        self.refused(USAGE, "the exponent", "calc", "modexp", 2, "2^65536", 3)

    def test_long_job_is_refused(self):
        for words in (("2^16384-1", "2^16384-1", "--mul=big-ones"),
                      ("2^20", "2^65536-1", "--exp=naive")):
            self.refused(USAGE, "would take about", "calc", "modexp", 3, *words)

    def test_force_runs_a_refused_job(self):
        # The estimate assumes mixed bits, but Big-ones has next to nothing to do for these.
        words = "calc", "modexp", 1, "2^2047", "2^32767", "--mul=big-ones", "--reduce=division"
        self.refused(USAGE, "would take about", *words)
        self.assertEqual(self.rsakit(*words, "-f").out, "1\n")


class EcMul(CalcTest):
    def test_generator_infinity_and_opposite(self):
        generator = "04" + P256_X + P256_Y
        self.assertEqual(self.calc("ecmul", "P-256", 1), generator)
        self.assertEqual(self.calc("ecmul", "prime256v1", P256_ORDER + 1, "--hex"), generator)
        self.assertEqual(self.calc("ecmul", "P-256", 1, "03" + P256_X.upper()), generator)
        self.assertEqual(self.calc("ecmul", "P-256", P256_ORDER - 1, "02" + P256_X), generator)
        for words in [0], [P256_ORDER], [5, "00"]:
            self.assertEqual(self.calc("ecmul", "P-256", *words), "00")

    def test_every_choice_agrees(self):
        expected = self.calc("ecmul", "brainpoolP160r1", 11678)
        for choice in self.choices("mul") + self.choices("exp") + self.choices("reduce"):
            self.assertEqual(self.calc("ecmul", "brainpoolP160r1", 11678, choice), expected, choice)

    def test_verbose_names_what_ran(self):
        self.assertIn("mul=portable reduce=montgomery exp=fixed-window",
                      self.rsakit("calc", "ecmul", "P-256", 5, "-v").err)
        self.assertIn("mul=comba reduce=barrett exp=ladder",
                      self.rsakit("calc", "ecmul", "P-256", 5, "-v", "--mul=comba",
                                  "--reduce=barrett", "--exp=ladder").err)

    @needs("openssl")
    def test_key_as_openssl_prints_it(self):
        key = self.tool("openssl", "ecparam", "-name", "secp384r1", "-genkey", "-noout").data
        text = self.tool("openssl", "ec", "-text", "-noout", stdin=key).out
        private, public = text.split("priv:")[1].split("ASN1")[0].split("pub:")
        private_hex, public_hex = ("".join(part.replace(":", "").split())
                                   for part in (private, public))
        self.assertEqual(self.calc("ecmul", "secp384r1", "0x" + private_hex), public_hex)
        self.assertEqual(self.calc("ecmul", "P-384", 1, public), public_hex)

    def test_bad_input(self):
        self.refused(USAGE, "did you mean 'P-256'", "calc", "ecmul", "P256", 1)
        for phrase, point in (("not on the curve", "04" + P256_X + P256_X),
                              ("not a SEC 1 point", P256_X + P256_Y),
                              ("not hex", "04xyz")):
            self.refused(USAGE, phrase, "calc", "ecmul", "P-256", 2, point)
