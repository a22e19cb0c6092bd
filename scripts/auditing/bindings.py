"""The Java provider and the Go modules, at more length than their tests run in CI."""

import re
import sys
from functools import partial

from .running import BUILD, ROOT, Audit, Row, build, last_line, skip, succeed


def long_tests(language: str, shown: str) -> str:
    command = [sys.executable, "-B", "-m", "unittest", f"test_bindings.{language}"]
    said = succeed(command, {"RSAKIT_LONG": "1"}, ROOT / "tests/cli")
    if "skipped" in last_line(said):
        skip("some of its tests lack a program; run scripts/setup interop")
    return "; ".join([shown, *re.findall(r"\d+ keys: .*", said)])


def bindings(_: Audit) -> list[Row]:
    """Java and Go agree with their own RSA up to 8192 bits, and 100,000 keys leave memory flat"""
    build(BUILD, ["product"])
    return [
        Row("Java", "", partial(long_tests, "Java", "200 threads under -Xcheck:jni")),
        Row("Go", "", partial(long_tests, "Go", "200 goroutines under -race")),
    ]
