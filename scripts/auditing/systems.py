"""Other operating systems, which the code is only compiled for."""

import json
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .running import CORES, ROOT, WORK, Audit, Process, Row, fail, run, skip, succeed

ZIG = "ziglang==0.17.1"
# Each with a header that it lacks, as a control.
SYSTEMS = {
    "musl": ("x86_64-linux-musl", "gnu/libc-version.h"),
    "macOS": ("aarch64-macos", "sys/sendfile.h"),
    "FreeBSD": ("x86_64-freebsd", "sys/sendfile.h"),
}
DEPENDENCIES = (
    "openssl/crypto.h",
    "openssl/opensslconf.h",  # Debian keeps it apart.
    "fmt/format.h",
    "CLI/CLI.hpp",
    "nlohmann/json.hpp",
)
# Nearly every source includes these two, and reading them is most of the time.
PRECOMPILED = "#include <string>\n#include <vector>\n"
FOLDER = WORK / "systems"

Sources = dict[str, list[str]]


def zig() -> Path:
    package = FOLDER / ZIG.replace("==", "-")
    if not package.is_dir():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(package), ZIG]
        if run(install).returncode != 0:
            skip(f"pip cannot install {ZIG}")
    return package / "ziglang" / "zig"


def dependency_headers() -> Path:
    """Links to this system's headers of the dependencies, without those of its C library."""
    links = FOLDER / "include"
    for header in DEPENDENCIES:
        listing = run(["c++", "-M", "-x", "c++", "-std=c++17", "-"], stdin=f"#include <{header}>")
        found = re.search(rf"\S+/{re.escape(header)}", listing.stdout)
        if not found:
            skip(f"{header} is not installed")
        (links / header).parent.mkdir(parents=True, exist_ok=True)
        for entry in Path(found[0]).parent.iterdir():
            link = (links / header).with_name(entry.name)
            if not link.is_symlink():
                link.symlink_to(entry)
    return links


def sources() -> Sources:
    """Those of the library and the program, with the ordinary build's include paths and macros."""
    folder = FOLDER / "commands"
    plain = ["-DRSAKIT_UNITY=OFF", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON", "-DBUILD_TESTING=OFF"]
    succeed(["cmake", "-S", ROOT, "-B", folder, *plain])
    found = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
        found[entry["file"]] = [word for word in words if re.match(r"-(I|isystem|D|W)", word)]
    return found


def compile_for(compiler: list[str], files: Sources, system: str) -> str:
    target, missing = SYSTEMS[system]
    if system == "macOS":  # The provider needs ELF, and is not built there.
        files = {file: words for file, words in files.items() if "/lib/provider/" not in file}
    folder = FOLDER / target
    folder.mkdir(exist_ok=True)

    # zig keeps what it has compiled, by its contents, so a second run costs only what changed.
    def compile_one(source: str | Path, options: list[str], output: Path) -> Process:
        command = [*compiler, "-target", target, *options, str(source), "-o", str(output)]
        return run(command, {"ZIG_LOCAL_CACHE_DIR": str(FOLDER / "cache")})

    def compile_text(name: str, text: str, output: str, *options: str) -> Process:
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)
        return compile_one(folder / name, [*options], folder / output)

    as_header = "-x", "c++-header", "-fpch-instantiate-templates"
    made = compile_text("common.hpp", PRECOMPILED, "common.pch", *as_header)
    if made.returncode != 0:
        fail("zig cannot compile for it", made.stdout)
    if compile_text("control.cpp", f"#include <{missing}>\n", "control.o", "-c").returncode == 0:
        fail(f"it finds {missing}, so it has this system's headers")

    def compile_source(source: str) -> Process:
        name = Path(source).relative_to(ROOT).as_posix().replace("/", "-")
        options = [*files[source], "-Werror", "-c", "-include-pch", str(folder / "common.pch")]
        return compile_one(source, options, folder / f"{name}.o")

    with ThreadPoolExecutor(max(1, int(CORES) // len(SYSTEMS))) as pool:
        failures = [done for done in pool.map(compile_source, files) if done.returncode != 0]
    if failures:
        fail(f"{len(failures)} sources do not compile", "".join(f.stdout for f in failures))
    return f"{len(files)} sources compile for {target}, without warnings; catches {missing}"


def systems(_: Audit) -> list[Row]:
    """the library and the program compile for musl, macOS and FreeBSD, with zig"""
    compiler = [str(zig()), "c++", "-std=c++17", "-O0", "-g0", "-fno-sanitize=undefined"]
    compiler += ["-isystem", str(dependency_headers())]
    check = partial(compile_for, compiler, sources())
    return [Row(f"compile for {system}", "", partial(check, system)) for system in SYSTEMS]
