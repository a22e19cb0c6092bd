"""Builds for aarch64, and runs the result under qemu."""

import platform
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .running import BUILD, WORK, build, need, skip, succeed

FOLDER = WORK / "aarch64"


def arm64_libraries() -> Path:
    """Unpacks Debian's arm64 packages, without touching the system's own package lists."""
    root = WORK / "arm64"
    if root.exists():
        return root
    need("apt-get", "dpkg-deb")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "lists/partial").mkdir(parents=True)
        (folder / "status").touch()
        settings = [f"Dir::State={folder}", f"Dir::State::status={folder}/status"]
        settings += [f"Dir::Cache={folder}", "APT::Architecture=arm64", "APT::Architectures=arm64"]
        apt = [f"-o{setting}" for setting in settings]
        succeed(["apt-get", *apt, "update"])
        packages = ["libssl-dev", "libfmt-dev", "catch2", "libcli11-dev", "nlohmann-json3-dev"]
        needed = succeed(["apt-cache", *apt, "depends", *packages])
        packages += re.findall(r"Depends: (lib(?:ssl|fmt|catch)\S+)", needed)
        succeed(["apt-get", *apt, "download", *packages], cwd=folder)
        for package in folder.glob("*.deb"):
            succeed(["dpkg-deb", "-x", package, WORK / "arm64.part"])
    return (WORK / "arm64.part").rename(root)


def qemu(*options: str) -> list[str]:
    """The CPU is a Neoverse N1, unless the options name another."""
    libraries = f"LD_LIBRARY_PATH={arm64_libraries()}/usr/lib/aarch64-linux-gnu"
    cpu = [] if "-cpu" in options else ["-cpu", "neoverse-n1"]
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", libraries, *cpu, *options]


def recording_qemu(recorder: Path, recording: Path) -> list[str]:
    return qemu("-plugin", f"{recorder},to={recording}", "-E", f"AUDIT_RECORDING={recording}")


def build_recorder() -> Path:
    return build(BUILD, ["audit_recorder"]) / "tests/audit/libaudit_recorder.so"


def cross_build(targets: Sequence[str]) -> Path:
    if platform.machine() == "aarch64":
        skip("it cross-compiles, and this is an aarch64 machine")
    need("aarch64-linux-gnu-g++", "qemu-aarch64")
    root = arm64_libraries()
    options = [
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
        f"-DCMAKE_CXX_FLAGS=-isystem {root}/usr/include/aarch64-linux-gnu",
        f"-DCMAKE_FIND_ROOT_PATH={root}",
        *(f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("LIBRARY", "INCLUDE", "PACKAGE")),
        f"-DCMAKE_CROSSCOMPILING_EMULATOR={';'.join(qemu())}",
        "-DRSAKIT_WERROR=ON",
    ]
    return build(FOLDER, targets, options)
