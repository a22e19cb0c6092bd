"""Constant time: taint runs, single-step traces and the disassembly."""

import re
from functools import partial
from pathlib import Path

from .machine_code import Instruction, instructions, register_table
from .running import (
    FOUND,
    KERNELS,
    Audit,
    Harness,
    Row,
    fail,
    last_line,
    marked_with_clang,
    need,
)

LEAKS = ("branch", "lookup")
# The primes and moduli of the usual keys, which have code of their own, and sizes that have none.
RING_SIZES = (1024, 1025, 1536, 2048, 3072, 4096, 683, 512, 768, 1280, 2500)
SMALL_RING = (256,)
# Between them they take every form of ring.
TRACED_SIZES = (1024, 683, 1025, 1536, 2048, 2500)

# The functions that compute on secrets, by their namespaces.
SECRET_CODE = {
    "portable": r"mod::portable::",
    "avx2": r"mod::avx2::",
    "avx512": r"mod::avx512::",
    "ifma": r"mod::ifma::",
    "shared": r"limbs::|secret::|Modulus::|SecretNat::|Group::|exp::Machine::|mod::(Digit|Tuned)Ring::"
    r"|ExponentDigits::|mod::Ring::|mod::(to|from)_digits|mod::put_bit"
    r"|rsa::(TrialDivision::finds|oaep::|pkcs1_encryption::)",
}
# Where a hazard may stand, since it works on lengths.
PUBLIC_HAZARDS = {
    # Choosing a layout, in a constructor or before a plain product. The traces of ring set-up
    # compare the operands of the former.
    "division": r"::(\w+)(<.*>)?::\1\(|::make_\w+[(<]|::PlainMultiplier::",
    # The last, partly filled vector of a plain product. No ring uses it.
    "masked memory access": r"ifma::.*::(multiply|square)_piece\(",
}


def hazards(code: list[Instruction]) -> list[Instruction]:
    return [
        instruction
        for instruction in code
        if (kind := instruction.hazard())
        and not re.search(PUBLIC_HAZARDS.get(kind, "$^"), instruction.function)
    ]


def in_namespace(code: list[Instruction], pattern: str) -> list[Instruction]:
    # A template's name comes after its return type.
    start = re.compile(rf"([\w:]+ )*rsakit::({pattern})")
    names = {name for name in {i.function for i in code} if start.match(name)}
    return [instruction for instruction in code if instruction.function in names]


def disassembly(audit: Audit) -> list[Row]:
    """the program has no division, gather or masked memory access on secrets"""
    code = list(instructions(audit.program()))
    planted = in_namespace(list(instructions(audit.shipped())), "audit::leaky::")
    caught = sorted({str(instruction.hazard()) for instruction in hazards(planted)})

    def scan(pattern: str) -> str:
        scanned = in_namespace(code, pattern)
        if len(scanned) < 1000 or len(caught) != 3:
            fail("the scan missed the code, or a control")
        if found := hazards(scanned):
            log = "".join(f"{i.offset:x}: {i.text}\tin {i.function}\n" for i in found)
            fail(f"{found[0].hazard()} in {found[0].function}", log)
        return f"{len(scanned)} instructions; catches {', '.join(caught)}"

    return [Row("disassembly", name, partial(scan, code)) for name, code in SECRET_CODE.items()]


def first_report(output: str) -> str:
    place = re.search(r"(?:at 0x\w+:|#0 0x\w+ in) (.*)", output)
    return f"a secret steers {place[1][:100]}" if place else last_line(output)


def taint_rows(audit: Audit, tool: str, harness: Harness, avx512: bool = True) -> list[Row]:
    keys = (512, 1024) if audit.quick else (512, 1031, 2048)
    rings = RING_SIZES[:6] if audit.quick else RING_SIZES
    kernels = [kernel for kernel in KERNELS if avx512 or kernel not in ("avx512", "ifma")]
    return [
        harness.row(f"{tool}: whole path", "keys", kernel, LEAKS, keys, (512,))
        for kernel in kernels
    ] + [
        harness.row(f"{tool}: rings", "rings", kernel, LEAKS, rings, SMALL_RING)
        for kernel in [*kernels, "avx512-emulated", "ifma-emulated", "neon-emulated"]
    ]


def under_valgrind(audit: Audit, compiler: str, program: Path) -> list[Row]:
    options = ["--quiet", f"--error-exitcode={FOUND}", "--exit-on-first-error=yes"]
    harness = Harness(["valgrind", *options, program], explain=first_report)
    return taint_rows(audit, f"valgrind, {compiler}", harness, avx512=False)


def valgrind(audit: Audit) -> list[Row]:
    """no branch or address depends on a secret, in the ordinary build"""
    need("valgrind")
    return under_valgrind(audit, "c++", audit.marked())


def valgrind_clang(audit: Audit) -> list[Row]:
    """the same, compiled by clang"""
    need("valgrind")
    return under_valgrind(audit, "clang", marked_with_clang("valgrind-clang"))


def msan(audit: Audit) -> list[Row]:
    """the same under MemorySanitizer, which can run AVX-512"""
    # Only secrets are poisoned, not fresh memory, so the system's libraries need no rebuilding.
    # A report in code that handles no secret means that one was freed without being wiped.
    program = marked_with_clang(
        "msan", "-fsanitize=memory", "-mllvm -msan-poison-stack=0", "-mllvm -msan-poison-undef=0"
    )
    env = {"MSAN_OPTIONS": f"exitcode={FOUND}:poison_in_malloc=0:poison_in_free=0"}
    return taint_rows(audit, "msan", Harness([program], env, explain=first_report))


def trace(audit: Audit) -> list[Row]:
    """the shipped machine code takes the same steps for different secrets"""
    code = {instruction.offset: instruction for instruction in instructions(audit.shipped())}

    def explain(output: str) -> str:
        offset = re.search(r"part at 0x(\w+)", output)
        place = code.get(int(offset[1], 16)) if offset else None
        return (
            f"the traces part at `{place.text}` in {place.function}" if place else last_line(output)
        )

    harness = Harness([audit.shipped()], stdin=register_table(code.values()), explain=explain)
    sizes = TRACED_SIZES[:1] if audit.quick else TRACED_SIZES
    leaks = (*LEAKS, "division")
    rows = [
        harness.row("trace: rings", "trace-rings", k, leaks, sizes, SMALL_RING) for k in KERNELS
    ]
    if audit.quick:
        return rows
    for title, check, numbers in (
        ("ring set-up", "trace-set-up", (1024,)),
        ("whole path", "trace-key", (512, 2)),
        ("whole path, 5 primes", "trace-key", (512, 5)),
    ):
        rows += [harness.row(f"trace: {title}", check, k, ("lookup",), numbers) for k in KERNELS]
    rows.append(harness.row("trace: looped set-up", "trace-set-up", "ifma", ("lookup",), (2100,)))
    return rows
