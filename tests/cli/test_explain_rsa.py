"""rsakit explain rsa, against Python's integers."""

import math
import random

from support import USAGE, CliTest

USUAL = ("--primes", "61,53", "-e", 17, "--message", 65)
PRIMES = [p for p in range(2, 300) if all(p % k for k in range(2, p))]


class ExplainRsa(CliTest):
    def lesson(self, *words):
        return self.rsakit("explain", "rsa", *words, "--format", "json").json()

    def text(self, *words):
        return self.rsakit("explain", "rsa", *words).out

    def test_the_usual_example(self):
        lesson = self.lesson(*USUAL)
        wanted = {"n": 3233, "phi": 3120, "lambda": 780, "d": 2753, "d_lambda": 413}
        wanted |= {"ciphertext": 2790, "decrypted": 65, "dp": 53, "dq": 49, "qinv": 38}
        for name, number in wanted.items():
            self.assertEqual(lesson[name], str(number), name)
        self.assertEqual(self.lesson(), lesson)

        text = self.text(*USUAL)
        self.assertTrue(text.startswith("Textbook RSA is unsafe"))
        lines = [line.split() for line in text.splitlines()]
        for line in (
            "183 9 1 -183",
            "1 1 2 -367",
            "d = t mod phi = -367 mod 3120 = 2753",
            "They differ by 3 x lambda, and decrypt alike.",
            "x = 65, x^2 = 992, x^4 = 1232, x^8 = 1547, x^16 = 789, x^17 = 2790",
            "h = qinv x (mp - mq) mod p = 38 x (4 - 12) mod 61 = 1",
            "s = m^d mod n = 65^2753 mod 3233 = 588",
        ):
            self.assertIn(line.split(), lines)

    def test_a_decryption_exercise(self):
        self.assertEqual(self.lesson("--ciphertext", 2790), self.lesson(*USUAL))
        self.assertRegex(
            self.text("--ciphertext", 855),
            r"(?s)== Decrypting ==\nc = 855\nm = c\^d mod n = 855\^2753 mod 3233 = 123\n.*"
            r"= 1\^53 mod 61 = 1\n.*123\^17 mod 3233 = 855\n.*the message is 123.\n$",
        )
        for c in (0, 1, 53, 122, 3232):
            lesson = self.lesson("-c", c, "--exp", "naf", "--trace")
            numbers = [int(lesson[name]) for name in ("ciphertext", "message", "decrypted_crt")]
            self.assertEqual(numbers, [c] + 2 * [pow(c, 2753, 3233)])

    def check(self, p, q, e, m, *words):
        lesson = self.lesson("--primes", f"{p},{q}", "-e", e, "-m", m, *words)
        n, phi = p * q, (p - 1) * (q - 1)
        d = pow(e, -1, phi)
        wanted = {"d": d, "d_lambda": pow(e, -1, math.lcm(p - 1, q - 1)), "qinv": pow(q, -1, p)}
        wanted |= {"ciphertext": pow(m, e, n), "signature": pow(m, d, n)}
        wanted |= {"decrypted": m, "decrypted_crt": m}
        self.assertEqual({name: int(lesson[name]) for name in wanted}, wanted, (p, q, e, m))
        for row in lesson["euclid"]:
            self.assertEqual(int(row["s"]) * phi + int(row["t"]) * e, int(row["remainder"]))
        return lesson

    def test_any_key_and_message(self):
        seeded = random.Random(1)
        pairs = [(2, 3), (3, 2), (2, 11), (2**127 - 1, 2**521 - 1), (2**61 - 1, 4294967311)]
        for p, q in pairs + [seeded.sample(PRIMES, 2) for _ in range(12)]:
            start = seeded.choice([3, seeded.randrange(3, 2 * p * q)])
            e = next(e for e in range(start, start + 999) if math.gcd(e, (p - 1) * (q - 1)) == 1)
            for m in (seeded.choice([0, 1, p * q - 1]), p, seeded.randrange(p * q)):
                self.check(p, q, e, m)

    def test_every_strategy_and_its_trace(self):
        for row in self.rsakit("list", "--format", "json").json():
            if row["kind"] == "exp":
                lesson = self.check(61, 53, 17, 122, "--exp", row["name"], "--trace")
                values = [step["value"] for step in lesson["powers"]["decrypt"]["trace"]]
                self.assertIn("122", values, row["name"])
        self.assertIn("Digits in radix 4: 2 2 3 0 0 1", self.text("--exp", "m-ary:m=4", "--trace"))

    def test_remarks(self):
        self.assertIn("gcd(c, n) = 61 gives a prime away", self.text("-m", 122))
        self.assertIn("encrypts to itself", self.text("-m", 1))
        self.assertIn("so the two are the same", self.text("-e", 2753))
        self.assertIn("e = 3,", self.text("--primes", "5,3"))

    def test_reasons(self):
        for phrase, *words in (
            ("q = 91 is not prime: it is 7 x 13", "--primes", "61,91"),
            ("p = 561 is not prime", "--primes", "561,53"),
            ("p = 1 is not prime", "--primes", "1,53"),
            ("it is 65521 x 65521", "--primes", "65521^2,53"),
            ("fails the Miller-Rabin test", "--primes", "65537^2,53"),
            ("fails the Miller-Rabin test", "--primes", "3825123056546413051,53"),
            ("the same prime", "--primes", "61,61"),
            ("takes two", "--primes", "61"),
            ("limit of 2048 bits", "--primes", "2^2203-1,3"),
            ("e = 15 shares the factor 15 with phi = 3120", "-e", 15),
            ("shares the factor 3120", "-e", 0),
            ("leaves every message as it is; try -e 17", "-e", 1),
            ("the message 3233 is not below n = 3233", "--message", 3233),
            ("the ciphertext 3233 is not below n = 3233", "--ciphertext", 3233),
            ("--message cannot go with --ciphertext", "--ciphertext", 1, "--message", 1),
            ("did you mean 'naf'", "--exp", "nav"),
            ("no option '--mod'", "--mod", 7),
        ):
            with self.subTest(words):
                self.refused(USAGE, phrase, "explain", "rsa", *words)
