"""The audit of a cross build for aarch64, under qemu."""

import re
from functools import partial
from pathlib import Path

from . import cross
from .machine_code import Instruction, listing
from .running import WORK, Audit, Harness, Row, fail, last_line, run
from .secrecy import LEAKS, SECRET_CODE, SMALL_RING, TRACED_SIZES, hazards, in_namespace
from .suite import run_suite

KERNELS = ("portable", "neon")
TESTED_FOLDERS = ("base", "num", "mul", "mod", "neon", "engine", "rsa", "vectors")
# What `auto` must pick on each. Only the last has DIT.
CPUS = {"neoverse-n1": "neon", "cortex-a76": "neon", "cortex-a72": "portable", "max": "portable"}
SOAK_OPERATIONS = 10_000  # qemu is many times slower than a CPU.


def shipped() -> Path:
    return cross.cross_build(["audit_shipped"]) / "tests/audit/audit_shipped"


def disassembled(program: Path) -> list[Instruction]:
    return list(listing("aarch64-linux-gnu-objdump", program))


def choice_on(cpu: str, program: Path) -> str:
    process = run([*cross.qemu("-cpu", cpu), program, "choice", "portable", "none"])
    expected = f"{CPUS[cpu]}{', with DIT' if cpu == 'max' else ''}"
    if process.returncode != 0 or last_line(process.stdout) != expected:
        fail(f"it should sign with {expected}", process.stdout)
    return f"auto signs with {expected}"


def tests(_: Audit) -> list[Row]:
    """a cross build for aarch64 passes the arithmetic and RSA tests under qemu"""
    folder = cross.cross_build(["rsakit_cli", *(f"test_{name}" for name in TESTED_FOLDERS)])
    # qemu-user 7.2 itself aborts when the child of a threaded process starts a thread.
    left_out = "a forked child gets its own workers"
    selection = ["-R", f"^({'|'.join(TESTED_FOLDERS)}):", "-E", left_out]
    program = shipped()
    return [
        Row("aarch64: tests", ", ".join(KERNELS), partial(run_suite, folder, selection)),
        *(Row(f"aarch64: as {cpu}", CPUS[cpu], partial(choice_on, cpu, program)) for cpu in CPUS),
    ]


def scan(code: list[Instruction], pattern: str) -> str:
    """NEON has no gather and no masked memory access."""
    scanned = in_namespace(code, pattern)
    if len(scanned) < 1000 or not hazards(in_namespace(code, "audit::leaky::")):
        fail("the scan missed the code, or the control")
    if found := hazards(scanned):
        log = "".join(f"{i.offset:x}: {i.text}\tin {i.function}\n" for i in found)
        fail(f"{found[0].hazard()} in {found[0].function}", log)
    return f"{len(scanned)} instructions; catches division"


def secrecy(_: Audit) -> list[Row]:
    """there, nothing divides a secret, and different secrets take the same steps"""
    program, recorder = shipped(), cross.build_recorder()
    code = disassembled(program)
    places = {instruction.offset: instruction.function for instruction in code}

    def explain(output: str) -> str:
        offset = re.search(r"part at 0x(\w+)", output)
        function = places.get(int(offset[1], 16)) if offset else None
        return f"the traces part in {function}" if function else last_line(output)

    namespaces = {name: f"mod::{name}::" for name in KERNELS} | {"shared": SECRET_CODE["shared"]}
    rows = [
        Row("aarch64: disassembly", name, partial(scan, code, pattern))
        for name, pattern in namespaces.items()
    ]
    for title, check, numbers, control_numbers in (
        ("rings", "trace-rings", (*TRACED_SIZES, 300, 7100), SMALL_RING),
        ("set-up", "trace-set-up", (1024,), SMALL_RING),
        ("key", "trace-key", (1024, 2), (512, 2)),
        ("5 primes", "trace-key", (512, 5), (512, 5)),
    ):
        for kernel in KERNELS:
            qemu = cross.recording_qemu(recorder, WORK / f"recording-{len(rows)}")
            harness = Harness([*qemu, program], explain=explain)
            name = f"aarch64: trace, {title}"
            rows.append(harness.row(name, check, kernel, LEAKS, numbers, control_numbers))
    return rows


def faults(_: Audit) -> list[Row]:
    """there, faults release nothing, a dropped key leaves nothing, and a soak agrees"""
    harness = Harness([*cross.qemu(), shipped()])
    wiping = ["no-wiping", "no-stack-wiping"]
    leftovers = {"portable": wiping, "neon": [*wiping, "kept-digits"]}
    return [
        harness.row(f"aarch64: {title}", check, kernel, controls, numbers, control_numbers)
        for kernel in KERNELS
        for title, check, controls, numbers, control_numbers in (
            ("fault in a lane", "lanes", ["no-check"], (2,), (2,)),
            ("lane of 3 primes", "lanes", ["no-check"], (3,), (3,)),
            ("fault in tables", "tables", ["no-check"], (2,), (2,)),
            ("memory search", "memory", leftovers[kernel], (2048, 1031, 4096), (2048,)),
            ("soak", "soak", ["unchecked-fault"], (SOAK_OPERATIONS,), (1,)),
        )
    ]
