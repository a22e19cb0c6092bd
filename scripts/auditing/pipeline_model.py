"""The cycles of a recorded aarch64 trace, on llvm-mca's model of a CPU."""

import re
import struct
from collections import Counter
from collections.abc import Iterable, Iterator

from .running import fail, need, run

MCA, MC = "llvm-mca-22", "llvm-mc-22"
RETURN = struct.pack("<I", 0xD65F03C0)
# A piece starts with an empty pipeline, which costs about 1% at this many instructions.
SHORTEST_PIECE = 2000


def pieces(code: bytes) -> Iterator[bytes]:
    """Cuts a trace after returns, so that the pieces of a loop are equal, and modelled once."""
    start = 0
    while start < len(code):
        end = code.find(RETURN, start + 4 * SHORTEST_PIECE)
        while end >= 0 and end % 4 != 0:
            end = code.find(RETURN, end + 1)
        end = len(code) if end < 0 else end + 4
        yield code[start:end]
        start = end


def words_of(code: bytes) -> list[int]:
    return memoryview(code).cast("I").tolist()


def output_of(command: list[str], text: str) -> str:
    process = run(command, stdin=text)
    if process.returncode != 0:
        fail(f"{command[0]} exited with {process.returncode}", process.stdout)
    return process.stdout


def as_modelled(text: str) -> str:
    """llvm-mca follows no branch, but charges a call a hundred cycles for what it cannot see.

    It has no times for atomic operations. An operation has a handful, which count as loads.
    """
    if atomic := re.match(r"(?:ld(?:add|clr|eor|set)|swp|cas)\w*\s.*(\[.*\])", text):
        return f"ldr xzr, {atomic[1]}"
    return "b #0" if re.match(r"(bl|blr|br|ret)\b", text) else text


def assembly(words: Iterable[int]) -> dict[int, str]:
    listed = list(words)
    encoded = "".join(" ".join(map(hex, struct.pack("<I", word))) + "\n" for word in listed)
    output = output_of([MC, "--disassemble", "-triple=aarch64", "-mattr=+all"], encoded)
    lines = [line.strip() for line in output.splitlines() if line.strip() != ".text"]
    if len(lines) != len(listed):
        fail("an instruction of the trace is unknown", output)
    return dict(zip(listed, map(as_modelled, lines)))


def cycles(code: bytes, cpu: str, dispatch_width: int = 0) -> int:
    """A width of 0 is the model's own. Every load hits the cache, and every branch is foreseen."""
    need(MCA, MC)
    counts = Counter(pieces(code))
    text = assembly({word for piece in counts for word in words_of(piece)})
    regions = "".join(
        "\n".join(["# LLVM-MCA-BEGIN", *map(text.__getitem__, words_of(piece)), "# LLVM-MCA-END\n"])
        for piece in counts
    )
    model = [f"-mcpu={cpu}", f"-dispatch={dispatch_width}", "-iterations=1"]
    report = output_of([MCA, "-mtriple=aarch64", *model, "-all-views=0", "-summary-view"], regions)
    each = [int(total) for total in re.findall(r"Total Cycles: +(\d+)", report)]
    if len(each) != len(counts):
        fail("a piece of the trace was not modelled", report)
    return sum(total * count for total, count in zip(each, counts.values()))
