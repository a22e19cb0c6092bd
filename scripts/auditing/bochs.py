"""The shipped AVX-512 code on a CPU that lacks it, inside the Bochs emulator.

Neither qemu nor Valgrind runs AVX-512. Bochs does, but only as a whole machine, so each row boots
Debian's Linux with the programs that it needs, and reads their output from the serial port.
"""

import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from subprocess import CompletedProcess

from .machine_code import instructions, register_table
from .running import (
    BUILD,
    WORK,
    Audit,
    Command,
    Harness,
    Process,
    Row,
    build,
    fail,
    last_line,
    need,
    need_x86,
    run,
    succeed,
)
from .secrecy import LEAKS, SMALL_RING

CPUS = {"avx512": "corei7_skylake_x", "ifma": "corei7_icelake_u"}
BOOT_FILES = ("/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32")
# Bochs 2.7 describes the compacted XSAVE area in a way that makes Linux turn AVX off.
BOOT_MENU = """default linux
label linux
kernel /vmlinuz
append initrd=/initrd console=ttyS0 quiet loglevel=0 panic=-1 mitigations=off cryptomgr.notests \
noxsaves clearcpuid=xsaves,xsavec,pku,fsrm
"""
MACHINE = """megs: 1024
cpu: model={cpu}, ips=200000000
romimage: file=/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
log: /dev/null
speaker: enabled=0
sound: driver=dummy
"""
# libcrypto is the oracle, and under Bochs 2.7 its BMI2 and ADX code now and then miscalculates.
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
export OPENSSL_ia32cap=:~0x80100
try() {{ "$@" </input >/output 2>&1; status=$?; cat /output; echo "@exit $status"; }}
{commands}
sleep 1
poweroff -f
"""
TIME_LIMIT = 1800


def linux_image() -> Path:
    image = WORK / "vmlinuz"
    if not image.exists():
        needed = succeed(["apt-cache", "depends", "linux-image-cloud-amd64"])
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            succeed(["apt-get", "download", *re.findall(r"Depends: (\S+)", needed)], cwd=folder)
            succeed(["dpkg-deb", "-x", next(folder.glob("linux-image*.deb")), folder])
            WORK.mkdir(parents=True, exist_ok=True)
            shutil.copy(next(folder.glob("boot/vmlinuz*")), image)
    return image


def fill_root(root: Path, commands: Sequence[Command], stdin: str) -> None:
    for folder in ("bin", "dev", "proc", "tmp"):
        (root / folder).mkdir(parents=True)
    shutil.copy("/bin/busybox", root / "bin")
    for program in {command[0] for command in commands}:
        libraries = re.findall(r"/\S+", succeed(["ldd", program]))
        succeed(["cp", "--dereference", "--parents", program, *libraries, root])
    (root / "input").write_text(stdin)
    lines = [f"try {shlex.join(map(str, words))}" for words in commands]
    (root / "init").write_text(INIT.format(commands="\n".join(lines)))
    (root / "init").chmod(0o755)


def run_on(cpu: str, image: Path, commands: Sequence[Command], stdin: str = "") -> list[Process]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        disc = folder / "disc"
        fill_root(folder / "root", commands, stdin)
        disc.mkdir()
        succeed(["sh", "-c", "find . | cpio -o -H newc >../disc/initrd"], cwd=folder / "root")
        succeed(["cp", image, *BOOT_FILES, disc])
        (disc / "isolinux.cfg").write_text(BOOT_MENU)
        bootable = [
            "-b",
            "isolinux.bin",
            "-no-emul-boot",
            "-boot-load-size",
            "4",
            "-boot-info-table",
        ]
        succeed(["xorrisofs", *bootable, "-o", "boot.iso", "disc"], cwd=folder)
        (folder / "machine").write_text(MACHINE.format(cpu=cpu))
        (folder / "debugger").write_text("continue\n")  # Debian's build starts in its debugger.
        # Its plainest display wants a terminal, and powering off counts as a failure.
        start = f"timeout --foreground {TIME_LIMIT} bochs-bin -q -f machine -rc debugger"
        run(["script", "-qc", start, "/dev/null"], {"TERM": "vt100"}, cwd=folder)
        serial = (folder / "serial").read_text(errors="replace")
    ends = re.findall(r"(.*?)@exit (\d+)", serial, re.DOTALL)
    if len(ends) != len(commands):
        fail("the emulated machine stopped early", serial)
    return [CompletedProcess([], int(status), output) for output, status in ends]


def kernel_tests(cpu: str, image: Path, program: Path, selection: str) -> str:
    (process,) = run_on(cpu, image, [[program, selection]])
    if process.returncode != 0 or "TEST SKIPPED" in process.stdout:
        fail(last_line(process.stdout), process.stdout)
    return last_line(process.stdout)


def bochs(audit: Audit) -> list[Row]:
    """the machine code of avx512 and ifma passes on an emulated Skylake and Ice Lake"""
    need_x86()
    need("bochs-bin", "busybox", "cpio", "script", "xorrisofs", "apt-get")
    image = linux_image()
    build(BUILD, ["test_mod", "test_ifma"])
    tests = {
        "avx512": (BUILD / "tests/test_mod", "the avx512 kernel*"),
        "ifma": (BUILD / "tests/ifma/test_ifma", "native: the rings on both sides*"),
    }
    registers = register_table(instructions(audit.shipped()))
    rows = []
    for kernel, cpu in CPUS.items():
        machine = partial(run_on, cpu, image)
        rows.append(Row("bochs: tests", kernel, partial(kernel_tests, cpu, image, *tests[kernel])))
        row = Harness([audit.shipped()], stdin=registers, machine=machine).row
        rows += [
            row("bochs: trace", "trace-rings", kernel, (*LEAKS, "division"), (1024,), SMALL_RING),
            row("bochs: fault in a lane", "lanes", kernel, ["no-check"]),
            row(
                "bochs: memory search", "memory", kernel, ["no-wiping", "no-stack-wiping"], (2048,)
            ),
            row("bochs: soak", "soak", kernel, ["unchecked-fault"], (1000,)),
        ]
    return rows
