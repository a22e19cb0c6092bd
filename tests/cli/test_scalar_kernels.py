"""The scalar version in the comment above each kernel is a working modular product."""

import random
import re
import textwrap
import unittest

from support import ROOT, code_blocks

# The bits of a digit, and those that R has over the modulus.
KERNELS = {
    "portable/kernel.cpp": (61, 2),
    "mul32/fold.hpp": (28, 38),
    "mul32/pair_reduction.hpp": (28, 2),
    "ifma/strip_ring.cpp": (52, 3),
    "ifma/columns.hpp": (52, 8),
    "ifma/block_columns.hpp": (103, 3),
    "ifma/chain.hpp": (50, 57),
}
WITHOUT_R = {"ifma/chain.hpp"}


def scalar_version(name):
    """The names that docs/internals/kernels.md and the comment in this source file define."""
    manual = (ROOT / "docs/internals/kernels.md").read_text()
    notation = next(code for language, _, code in code_blocks(manual) if language == "python")
    source = (ROOT / "lib/src/mod" / name).read_text()
    comment = re.search(r"(?m)^//     def multiply.*\n(//      .*\n)+", source)[0]
    names = {}
    exec(notation + textwrap.dedent(re.sub(r"(?m)^//", "", comment)), names)
    return names


class ScalarKernels(unittest.TestCase):
    def test_each_multiplies(self):
        draw = random.Random(52)
        for name, (radix, spare) in KERNELS.items():
            scalar, base = scalar_version(name), 2**radix
            for n in (3, 20, 61):
                with self.subTest(name=name, n=n):
                    m = draw.getrandbits(radix * n - spare) | 1
                    a, b = draw.randrange(2 * m), draw.randrange(2 * m)
                    factors = (scalar["digits"](x, n, base) for x in (a, b))
                    digits = scalar["multiply"](*factors, m, n, base)
                    self.assertEqual(len(digits), n)
                    self.assertLess(max(digits), base)
                    value = sum(digit * base**i for i, digit in enumerate(digits))
                    r = 1 if name in WITHOUT_R else base**n
                    self.assertEqual(value * r % m, a * b % m)
