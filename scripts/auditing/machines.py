"""Other CPUs, compilers and libraries."""

import signal
import tempfile
from functools import partial
from pathlib import Path

from .running import (
    WORK,
    Audit,
    Row,
    build,
    clang_options,
    fail,
    need,
    need_x86,
    run,
    succeed,
)
from .suite import run_suite

# The fastest kernel of each, and an instruction that it lacks.
CPUS = {
    "Nehalem": ("portable", "gather"),
    "Haswell": ("avx2", "masked-load"),
    "Broadwell": ("avx2", "masked-load"),
    "Dhyana": ("avx2", "masked-load"),  # Hygon's, a vendor that compilers do not know.
}
STRICT = "-DRSAKIT_WERROR=ON"


def sign_on(cpu: str, program: Path, harness: Path) -> str:
    kernel, missing = CPUS[cpu]
    qemu = ["qemu-x86_64", "-cpu", cpu]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [f"file{i}" for i in range(5)]
        for file in files:
            (folder / file).write_text(file)
        succeed([*qemu, program, "keygen", "-b", 1024, "--insecure", "-o", "key"], cwd=folder)
        succeed([program, "keygen", "-b", 2048, "-o", "larger"], cwd=folder)
        for key in ("key", "larger"):
            said = succeed([*qemu, program, "sign", "-vf", "-k", key, *files], cwd=folder)
            if kernel not in said:
                fail(f"{kernel} did not run", said)
            for file in files:
                confirm = ["-sha256", "-verify", f"{key}.pub", "-signature", f"{file}.sig", file]
                succeed(["openssl", "dgst", *confirm], cwd=folder)
        planted = run([*qemu, harness, "leak", "portable", missing], cwd=folder)
    if planted.returncode != -signal.SIGILL:
        fail("an instruction that this CPU lacks ran anyway", planted.stdout)
    return f"keygen and sign, confirmed by openssl; catches {missing}"


def cpus(audit: Audit) -> list[Row]:
    """the same program signs on other x86-64 CPUs, under qemu"""
    need_x86()
    need("qemu-x86_64", "openssl")
    programs = (audit.program(), audit.shipped())
    return [Row(f"qemu as {cpu}", CPUS[cpu][0], partial(sign_on, cpu, *programs)) for cpu in CPUS]


def whole_suite(name: str, options: list[str], selection: list[str]) -> list[Row]:
    return [Row(name, "", lambda: run_suite(build(WORK / name, ["all"], options), selection))]


def sanitizers(_: Audit) -> list[Row]:
    """the test suite is clean under ASan and UBSan, with assertions on"""
    flags = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    options = [
        *clang_options(flags),
        "-DCMAKE_CXX_FLAGS_RELEASE=-O1",
        "-DRSAKIT_STATIC_RUNTIME=OFF",
    ]
    return whole_suite("sanitizers", options, [])


def clang(_: Audit) -> list[Row]:
    """clang builds it without warnings, and the tests pass"""
    return whole_suite("clang", [*clang_options(), STRICT], [])


def conda(_: Audit) -> list[Row]:
    """so it does on conda-forge's newest Catch2, fmt, CLI11 and OpenSSL"""
    need("micromamba")
    prefix = WORK / "conda-forge"
    if not prefix.exists():
        packages = ["catch2", "fmt", "cli11", "openssl", "nlohmann_json"]
        succeed(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages])
    # Its Catch2 needs its own, newer libstdc++, and the system may lack its libcrypto.
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DRSAKIT_STATIC_RUNTIME=OFF", STRICT]
    for kind in ("EXE", "SHARED", "MODULE"):
        options.append(f"-DCMAKE_{kind}_LINKER_FLAGS=-L{prefix}/lib -Wl,-rpath,{prefix}/lib")
    return whole_suite("conda", options, [])
