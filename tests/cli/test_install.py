"""The build installs, and other projects link against what it installed."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from recipes import RecipeTest, blocks_of
from support import ROOT, code_blocks, needs, sanitized

BUILD = os.environ.get("RSAKIT_INSTALL_FROM")
CMAKE = os.environ.get("CMAKE", "cmake")


@unittest.skipUnless(BUILD, "CTest runs this, when the build has install rules")
class Install(RecipeTest):
    @classmethod
    def setUpClass(cls):
        # Moved after installing, since an unpacked tarball must work anywhere.
        folder = tempfile.TemporaryDirectory(prefix="rsakit-test-")
        cls.addClassCleanup(folder.cleanup)
        first = Path(folder.name) / "first"
        subprocess.run(
            [CMAKE, "--install", BUILD, "--prefix", first], check=True, capture_output=True
        )
        cls.prefix = Path(shutil.move(first, first.with_name("moved")))

    def test_the_program_comes_with_its_manuals(self):
        for path, words in (
            ("man/man1/rsakit.1", "help --man"),
            ("bash-completion/completions/rsakit.bash", "completions bash"),
            ("zsh/site-functions/_rsakit", "completions zsh"),
            ("fish/vendor_completions.d/rsakit.fish", "completions fish"),
        ):
            printed = self.tool(self.prefix / "bin/rsakit", *words.split()).data
            self.assertEqual((self.prefix / "share" / path).read_bytes(), printed)

    def test_a_cmake_project_finds_the_package(self):
        self.tool(CMAKE, ROOT / "tests/consumer", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.tool(CMAKE, "--build", ".")
        self.assertIn("works", self.tool("./consumer").out)

    def test_the_installed_program_finds_the_installed_provider(self):
        program = self.prefix / "bin/rsakit"
        run = (program, "provider", "run", "--mul=portable", "--", program, "provider", "status")
        said = self.tool(*run, env={"XDG_CACHE_HOME": str(self.folder)}).out
        self.assertIn(str(next(self.prefix.resolve().rglob("ossl-modules/rsakit.so"))), said)

    @needs("cc", "pkg-config", "openssl")
    @unittest.skipIf(sanitized(), "a sanitizer's library needs its run-time in the host")
    def test_the_c_manual_runs_as_written(self):
        library = next(self.prefix.rglob("librsakit.so")).parent
        env = {
            "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(library / "pkgconfig"),
            "LD_LIBRARY_PATH": str(library),
        }
        bad = [("./sign key.pem", "truncate -s 900 key.pem"), ("python3 sign.py", ": > key.pem")]
        said = self.follow(blocks_of("reference/c-library.md"), bad, env).out
        self.assertEqual(said.count("Verified OK"), 2)

        self.tool(CMAKE, ".", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.tool(CMAKE, "--build", ".")
        self.assertEqual(self.tool("./app", "key.pem", "hello").data, self.read("hello.sig"))

    @needs("readelf")
    def test_the_shared_objects_export_only_what_they_promise(self):
        def exported(path):
            table = self.tool("readelf", "--dyn-syms", "-W", path).out
            return set(re.findall(r"(?m)(?:GLOBAL|WEAK|UNIQUE) +\w+ +\d+ (\S+)$", table))

        library = next(self.prefix.rglob("librsakit.so"))
        header = (self.prefix / "include/rsakit/rsakit.h").read_text()
        declared = re.findall(r"(?m)^\w[\w *]* (rsakit_\w+)\(", header)
        self.assertIn("rsakit_sign", declared)
        versioned = [name.split("@@RSAKIT_") for name in exported(library)]
        self.assertEqual({name for name, _ in versioned}, set(declared))
        self.assertIn(["rsakit_sign", "0.2"], versioned)
        dynamic = self.tool("readelf", "-d", library).out
        self.assertIn("soname: [librsakit.so.0]", dynamic)
        settings = Path(BUILD, "CMakeCache.txt").read_text()
        self.assertEqual("libstdc++" in dynamic, "RSAKIT_STATIC_RUNTIME:BOOL=OFF" in settings)
        self.assertEqual(
            exported(next(self.prefix.rglob("rsakit.so"))),
            {"OSSL_provider_init", "rsakit_provider_attach"},
        )

    @needs("readelf")
    def test_every_binary_is_bound_when_it_loads(self):
        for name in ("bin/rsakit", "librsakit.so", "rsakit.so"):
            headers = self.tool("readelf", "-dl", next(self.prefix.rglob(name))).out
            self.assertIn("BIND_NOW", headers, name)
            self.assertIn("GNU_RELRO", headers, name)

    @needs("pkg-config")
    def test_pkg_config_paths_follow_the_prefix(self):
        for name in ("rsakit.pc", "rsakit-c.pc"):
            package = next(self.prefix.rglob(name))
            prefix = self.tool("pkg-config", "--variable=prefix", package).out.strip()
            self.assertEqual(Path(prefix).resolve(), self.prefix.resolve())
            moved = ("--define-variable=prefix=/opt/x", "--cflags", "--libs")
            flags = self.tool("pkg-config", *moved, package).out
            self.assertIn("-I/opt/x/include", flags)
            self.assertNotIn(str(self.prefix), flags)

    @needs("cc", "pkg-config")
    @unittest.skipIf(sanitized(), "a sanitizer's run-time cannot be linked statically")
    def test_a_c_program_links_statically(self):
        package = next(self.prefix.rglob("rsakit-c.pc"))
        flags = self.tool("pkg-config", "--static", "--cflags", "--libs", package).out.split()
        code = "#include <rsakit/rsakit.h>\nint main(void) { return !rsakit_version(); }\n"
        self.tool("cc", "-static", self.write("app.c", code), *flags)
        self.tool("./a.out")

    @needs("pkg-config")
    def test_a_cmake_project_links_through_pkg_config(self):
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.20)
            project(app CXX)
            set(CMAKE_CXX_STANDARD 17)
            find_package(PkgConfig REQUIRED)
            pkg_check_modules(RSAKIT REQUIRED IMPORTED_TARGET rsakit)
            add_executable(app "{ROOT}/tests/consumer/main.cpp")
            target_link_libraries(app PRIVATE PkgConfig::RSAKIT)
            """,
        )
        found = next(self.prefix.rglob("rsakit.pc")).parent
        self.tool(CMAKE, ".", env={"PKG_CONFIG_PATH": str(found)})
        self.tool(CMAKE, "--build", ".")
        self.assertIn("works", self.tool("./app").out)

    @needs("pkg-config")
    def test_the_documented_example_builds_with_pkg_config(self):
        [(_, name, code)] = [
            block
            for block in code_blocks((ROOT / "docs/reference/library.md").read_text())
            if block[1]
        ]
        flags = self.tool(
            "pkg-config", "--cflags", "--libs", next(self.prefix.rglob("rsakit.pc"))
        ).out.split()
        own_flags = os.environ["CXXFLAGS"].split() + os.environ["LDFLAGS"].split()
        self.tool(os.environ["CXX"], "-std=c++17", *own_flags, self.write(name, code), *flags)
        self.tool("./a.out")
