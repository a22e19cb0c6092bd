"""Reads machine code, as objdump prints it. All but the search for division is for x86-64."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .running import need, need_x86, succeed

# In the order of a signal context's gregs.
REGISTERS = [f"r{i}" for i in range(8, 16)] + ["di", "si", "bp", "bx", "dx", "ax", "cx", "sp"]
BYTE_REGISTERS = {"al": "ax", "bl": "bx", "cl": "cx", "dl": "dx"}


@dataclass(frozen=True)
class Instruction:
    offset: int
    function: str
    text: str

    def hazard(self) -> str | None:
        """How its time or its memory traffic could depend on a value, unseen by a taint run."""
        mnemonic = self.text.split()[0]
        if re.match(r"[vf]?([isu]?div|sqrt)", mnemonic):
            return "division"
        if "gather" in mnemonic or "scatter" in mnemonic:
            return "gather"
        if "(" in self.text and ("{%k" in self.text or "maskmov" in mnemonic):
            return "masked memory access"
        return None

    def telling_registers(self) -> int:
        """A bit for each register that decides an address, a division or the extent of a copy."""
        text = self.text
        if re.search(r"\b(lea|nop)", text):
            return 0
        if re.match(r"i?div", text):
            text += " %rax %rdx"
        elif call := re.search(r"<(memcpy|memmove|memcmp|memset)@plt>", text):
            text = "%rdi %rdx" + ("" if call[1] == "memset" else " %rsi")
        else:
            text = " ".join(re.findall(r"\([^)]*\)", re.sub(r"[#<].*", "", text)))
        names = {
            BYTE_REGISTERS.get(byte) or numbered or named
            for numbered, named, byte in re.findall(r"%(?:(r\d+)|[re]?(\w[xip])l?\b|(\wl)\b)", text)
        }
        return sum(1 << index for index, name in enumerate(REGISTERS) if name in names)


def instructions(program: Path) -> Iterator[Instruction]:
    need_x86()
    return listing("objdump", program)


def listing(objdump: str, program: Path) -> Iterator[Instruction]:
    need(objdump)
    function = ""
    for line in succeed([objdump, "-dC", "--no-show-raw-insn", program]).splitlines():
        if heading := re.match(r"[0-9a-f]+ <(.*)>:$", line):
            function = heading[1]
        elif body := re.match(r" *([0-9a-f]+):\t(\S.*)", line):
            yield Instruction(int(body[1], 16), function, body[2])


def register_table(code: Iterable[Instruction]) -> str:
    """What the single-stepper reads on its standard input."""
    return "".join(
        f"{instruction.offset:x} {registers:x}\n"
        for instruction in code
        if (registers := instruction.telling_registers())
    )
