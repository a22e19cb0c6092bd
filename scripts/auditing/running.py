"""Building, running and judging."""

import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
WORK = BUILD / "audit"
CORES = str(os.cpu_count() or 1)
KERNELS = ("portable", "avx2", "avx512", "ifma")

# Exit statuses of the programs in tests/audit.
FOUND = 10
SKIPPED = 77

Command = Sequence[str | Path | int]
Process = subprocess.CompletedProcess[str]


@dataclass(frozen=True)
class Result:
    verdict: str
    detail: str


class Stop(Exception):
    """Ends a row or a section that cannot pass."""

    def __init__(self, verdict: str, detail: str) -> None:
        self.result = Result(verdict, detail)


@dataclass(frozen=True)
class Row:
    check: str
    kernel: str
    run: Callable[[], str]  # Returns what was shown, or raises Stop.


def skip(reason: str) -> NoReturn:
    raise Stop("skipped", reason)


def fail(reason: str, log: str = "") -> NoReturn:
    if log:
        WORK.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=WORK, suffix=".log", delete=False) as file:
            file.write(log)
        reason += f" (see {Path(file.name).relative_to(ROOT)})"
    raise Stop("FAIL", reason)


def need(*programs: str) -> None:
    for program in programs:
        if shutil.which(program) is None:
            skip(f"{program} is not installed")


def need_x86() -> None:
    if platform.machine() != "x86_64":
        skip("it is written for x86-64")


def run(
    command: Command, env: Mapping[str, str] = {}, stdin: str = "", cwd: Path = ROOT
) -> Process:
    """Standard error comes mixed into stdout."""
    return subprocess.run(
        [str(word) for word in command],
        input=stdin,
        env={**os.environ, **env},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def succeed(command: Command, env: Mapping[str, str] = {}, cwd: Path = ROOT) -> str:
    process = run(command, env, cwd=cwd)
    if process.returncode != 0:
        fail(f"{Path(str(command[0])).name} exited with {process.returncode}", process.stdout)
    return process.stdout


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def build(folder: Path, targets: Sequence[str], options: Sequence[str] = ()) -> Path:
    succeed(["cmake", "-S", ROOT, "-B", folder, "-DBUILD_TESTING=ON", *options])
    succeed(["cmake", "--build", folder, "--parallel", CORES, "--target", *targets])
    return folder


def clang_options(*flags: str) -> list[str]:
    need("clang++")
    return ["-DCMAKE_CXX_COMPILER=clang++", f"-DCMAKE_CXX_FLAGS={' '.join(flags)}"]


@dataclass(frozen=True)
class Harness:
    """One of the programs in tests/audit, perhaps under a tool that exits with FOUND too."""

    command: Command
    env: Mapping[str, str] | None = None
    stdin: str = ""
    explain: Callable[[str], str] = last_line
    # Runs several commands, each on the same standard input, on another machine than this.
    machine: Callable[[Sequence[Command], str], list[Process]] | None = None

    def row(
        self,
        title: str,
        check: str,
        kernel: str,
        controls: Sequence[str],
        numbers: Sequence[int] = (),
        control_numbers: Sequence[int] = (),
    ) -> Row:
        commands: list[Command] = [[*self.command, check, kernel, "none", *numbers]]
        sizes = control_numbers or numbers
        commands += [[*self.command, check, kernel, control, *sizes] for control in controls]

        def judge() -> str:
            processes: Iterator[Process]
            if self.machine:
                processes = iter(self.machine(commands, self.stdin))
            else:
                processes = (run(command, self.env or {}, self.stdin) for command in commands)
            process = next(processes)
            if process.returncode == SKIPPED:
                skip(last_line(process.stdout))
            if process.returncode != 0:
                fail(self.explain(process.stdout) or f"exit {process.returncode}", process.stdout)
            for control, planted in zip(controls, processes, strict=True):
                if planted.returncode != FOUND:
                    fail(f"it missed the control {control!r}", planted.stdout)
            return f"{last_line(process.stdout)}; catches {', '.join(controls)}"

        return Row(title, kernel, judge)


class Audit:
    """What the sections share: the depth asked for, and the ordinary build."""

    def __init__(self, quick: bool) -> None:
        self.quick = quick
        self._built: set[str] = set()

    def _target(self, name: str, path: str) -> Path:
        if name not in self._built:
            build(BUILD, [name])
            self._built.add(name)
        return BUILD / path

    def program(self) -> Path:
        return self._target("rsakit_cli", "rsakit")

    def shipped(self) -> Path:
        return self._target("audit_shipped", "tests/audit/audit_shipped")

    def marked(self) -> Path:
        return self._target("audit_marked", "tests/audit/audit_marked")

    def preload(self) -> Path:
        return self._target("audit_preload", "tests/audit/libaudit_preload.so")


def marked_with_clang(name: str, *flags: str) -> Path:
    return build(WORK / name, ["audit_marked"], clang_options(*flags)) / "tests/audit/audit_marked"


Section = Callable[[Audit], list[Row]]
