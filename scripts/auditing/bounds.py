"""The vector kernels' overflow bounds, on intervals."""

import re
from functools import partial

from .running import BUILD, Audit, Row, build, fail, succeed

CONTROL = "the check fails when one digit is widened"
# What each row is about, its kernel, and the tag of its test in tests/bounds.
PARTS = (
    ("rings", "ifma", "ifma"),
    ("one or two lanes", "avx2", "avx2-fold"),
    ("four lanes", "avx2", "avx2-pairs"),
    ("one or two lanes", "avx512", "avx512-fold"),
    ("eight lanes", "avx512", "avx512-pairs"),
    ("rings and products", "neon", "neon"),
    ("plain products", "avx2, avx512, ifma", "products"),
)


def bounds(_: Audit) -> list[Row]:
    """no input overflows a vector kernel, at any size"""
    program = build(BUILD, ["test_bounds"]) / "tests/bounds/test_bounds"

    def check(tag: str) -> str:
        control = succeed([program, CONTROL])
        shapes = sum(map(int, re.findall(r"(\d+) shapes", succeed([program, f"[{tag}]"]))))
        if not shapes or "All tests passed" not in control:
            fail("no test ran")
        return f"{shapes} shapes; catches a wider digit"

    return [Row(f"bounds: {title}", kernel, partial(check, tag)) for title, kernel, tag in PARTS]
