"""The timing test: `bench leakage` on each constant-time multiplier, beside a leaky strategy."""

import json
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .running import KERNELS, Audit, Row, fail, skip, succeed

# Chance never reaches this |t|.
FAILING_T = 10
# A CPU by itself makes a base of 0 under 1% faster. A gain from here on is a short cut in the code.
FAILING_ZERO_SPEEDUP = 1.05
SOUND = ("auto", "ladder")
CONTROL = "binary-l2r"
ZERO_CONTROL = "big-ones"
# A noisy machine hides the control, and would hide a leak as well, so it gets more time.
BUDGETS = (9, 27, 81)


@dataclass(frozen=True)
class Measurement:
    test: str  # power, lanes or key
    exp: str
    t: float
    zero: tuple[float, float, float] | None  # The speed on a base of 0, and its interval.


def measure(program: Path, mul: str, bits: int, exps: str, seconds: int) -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "leakage.json")
        choice = ["--mul", mul, "--bits", str(bits), "--exp", exps]
        succeed([program, "bench", "leakage", *choice, "--time", seconds, "-o", report])
        rows = json.loads(report.read_text())["rows"]
    return [
        Measurement(
            "key" if row["op"] == "decrypt" else "lanes" if row["batch"] > 1 else "power",
            row["exp"],
            row["t_statistic"],
            row["zero_speedup"]
            and (row["zero_speedup"], row["zero_speedup_low"], row["zero_speedup_high"]),
        )
        for row in rows
    ]


def caught(results: list[Measurement], test: str) -> float:
    return max((r.t for r in results if r.test == test and r.exp == CONTROL), default=0)


def measure_until_caught(program: Path, mul: str, bits: int) -> list[Measurement]:
    """Keeps every attempt, so that a longer one cannot excuse a leak in a shorter."""
    results: list[Measurement] = []
    for seconds in BUDGETS:
        results += measure(program, mul, bits, ",".join((*SOUND, CONTROL)), seconds)
        if all(caught(results, result.test) >= FAILING_T for result in results):
            break
    return results


def takes_short_cut(result: Measurement) -> bool:
    return result.zero is not None and result.zero[1] >= FAILING_ZERO_SPEEDUP


def zero_figure(sound: list[Measurement]) -> str:
    """For each strategy, from its longest attempt."""
    latest = {result.exp: result.zero for result in sound if result.zero}
    figures = [
        f"{speed - 1:+.2%} ({low - 1:+.2%} to {high - 1:+.2%}) under {exp}"
        for exp, (speed, low, high) in latest.items()
    ]
    return "; speed on a base of 0: " + ", ".join(figures) if figures else ""


def judge(results: list[Measurement], test: str) -> str:
    sound = [result for result in results if result.test == test and result.exp != CONTROL]
    log = "".join(f"{result}\n" for result in results)
    worst, control = max(result.t for result in sound), caught(results, test)
    if worst >= FAILING_T:
        fail(f"a constant-time choice leaks: |t| = {worst:.1f}", log)
    if any(map(takes_short_cut, sound)):
        fail("a base of 0 is faster than the CPU can explain" + zero_figure(sound), log)
    if control < FAILING_T:
        fail(f"it missed the control {CONTROL!r}: |t| = {control:.1f}; try an idle machine", log)
    return f"|t| at most {worst:.1f}; catches {CONTROL} at {control:.0f}" + zero_figure(sound)


def judge_zero_control(results: list[Measurement]) -> str:
    speeds = [result.zero[0] for result in results if result.zero and takes_short_cut(result)]
    if not speeds:
        fail(f"it missed the control {ZERO_CONTROL!r}")
    return f"catches a short cut, which makes it {max(speeds):.1f} times as fast"


def leakage(audit: Audit) -> list[Row]:
    """a timing test finds no leak in a constant-time choice, and finds one in its control"""
    program = audit.program()
    listed = json.loads(succeed([program, "list", "--format", "json"]))
    # Everything is measured here, one at a time, since rows run side by side.
    zero_control = measure(program, ZERO_CONTROL, 512, "auto", 2)
    rows = [Row("timing: a base of 0", ZERO_CONTROL, partial(judge_zero_control, zero_control))]
    for row in listed:
        mul = row["name"]
        if row["kind"] != "mul" or mul == "auto" or not row["constant_time"]:
            continue
        if not row["available"]:
            rows.append(Row("timing", mul, partial(skip, "this CPU cannot run it")))
            continue
        # A kernel has rings of its own for the usual size.
        for bits in (1024, 2048) if mul in KERNELS else (1024,):
            results = measure_until_caught(program, mul, bits)
            for test in dict.fromkeys(result.test for result in results):
                rows.append(Row(f"timing: {test}, {bits} bits", mul, partial(judge, results, test)))
    return rows
