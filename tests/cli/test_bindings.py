"""The Java provider and the Go modules. Their own test programs are in tests/bindings.

With RSAKIT_LONG=1, as scripts/audit runs them, they try more sizes, 100,000 keys and Go's race
detector.
"""

import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from recipes import RecipeTest, blocks_of
from support import ROOT, RSAKIT, CliTest, needs, sanitized

BUILD = Path(RSAKIT).parent
JAR = BUILD / "rsakit.jar"
SOURCES = ROOT / "tests/bindings"
LONG = os.environ.get("RSAKIT_LONG") == "1"
NIMBUS = "com.nimbusds:nimbus-jose-jwt:9.48"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
AGENT = f"-javaagent:{JAR}=report"
ON = {"RSAKIT_MODE": "on"}

needs_jar = unittest.skipUnless(JAR.exists(), "not built: rsakit.jar")
needs_library = unittest.skipUnless((BUILD / "librsakit.so").exists(), "not built: librsakit.so")
unsanitized = unittest.skipIf(sanitized(), "a sanitizer's library needs its run-time in the host")


def counts(report):
    """For each operation in a report, how many were taken and how many forwarded."""
    found = re.findall(r"(\w+): (\d+) taken, (\d+) forwarded", report)
    return {name: (int(taken), int(forwarded)) for name, taken, forwarded in found}


def for_tool(*options):
    return [f"-J{option}" for option in (*QUICK_START, *options)]


@needs("java", "javac", "keytool", "jarsigner")
@needs_jar
@unsanitized
class Java(CliTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="rsakit-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.classes = Path(folder.name)
        cls.nimbus = BUILD / "java-peers/{1}-{2}.jar".format(*NIMBUS.split(":"))
        if not cls.nimbus.exists() and shutil.which("mvn"):
            fetch = ["dependency:copy", f"-Dartifact={NIMBUS}"]
            subprocess.run(
                ["mvn", "-q", "-B", *fetch, f"-DoutputDirectory={cls.nimbus.parent}"],
                env={**os.environ, "MAVEN_OPTS": " ".join(QUICK_START)},
                cwd=cls.classes,
                check=False,
            )
        sources = [
            path
            for path in (SOURCES / "java").glob("*.java")
            if cls.nimbus.exists() or path.name != "Tokens.java"
        ]
        options = ["-Xlint:all,-path", "-Werror", "-cp", f"{JAR}:{cls.nimbus}", "-d", cls.classes]
        subprocess.run(["javac", *for_tool(), *options, *sources], check=True)
        cls.store = cls.classes / "store.p12"
        cls.open_store = ["-keystore", cls.store, "-storepass", "secret"]
        key = "-genkeypair -alias me -dname CN=me -keyalg RSA -keysize 2048".split()
        cls.keytool = subprocess.run(
            ["keytool", *for_tool(AGENT, "-Dkeystore.pkcs12.keyPbeIterationCount=1"), *key]
            + cls.open_store,
            env={**os.environ, **ON},
            capture_output=True,
            text=True,
            check=True,
        ).stderr

    def java(self, *words, libraries=(), env=ON):
        path = ":".join(map(str, (self.classes, *libraries)))
        return self.tool("java", "-cp", path, *words, env=env)

    def handshake(self, *options, versions="TLSv1.3", **more):
        result = self.java(*QUICK_START, *options, "Handshake", self.store, versions, **more)
        self.assertEqual(result.out.split(), versions.split(","))
        return result.err

    def test_it_agrees_with_the_jdk(self):
        words = ["Differential", "long"] if LONG else [*QUICK_START, "Differential"]
        print(self.java(*words, libraries=[JAR]).out)

    def test_threads_memory_and_other_providers(self):
        # The whole heap is resident from the start, so only native memory can grow.
        options = ["-Xcheck:jni", "-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", *QUICK_START]
        words = ["Guest", 100_000] if LONG else ["-Drsakit.cache=8", "Guest", 2000]
        result = self.java(*options, *words, libraries=[JAR])
        self.assertNotIn("WARNING in native method", result.out + result.err)
        self.assertNotIn("WARNING: JNI", result.out + result.err)
        print(result.out)

    def test_keytool(self):
        self.assertEqual(counts(self.keytool)["generate"], (1, 0))
        self.assertEqual(counts(self.keytool)["sign"], (1, 0))

    def test_jsse(self):
        done = counts(self.handshake(AGENT, versions="TLSv1.2,TLSv1.3"))
        self.assertEqual(done["sign"], (2, 0))
        self.assertGreaterEqual(done["verify"], (2, 0))  # It may check the certificate too.

    def test_jarsigner(self):
        with zipfile.ZipFile(self.folder / "app.jar", "w") as jar:
            jar.writestr("hello.txt", "hello")
        signing = self.tool(
            "jarsigner", *for_tool(AGENT), *self.open_store, "app.jar", "me", env=ON
        )
        self.assertEqual(counts(signing.err)["sign"], (1, 0))
        self.assertIn("jar verified", self.tool("jarsigner", *for_tool(), "-verify", "app.jar").out)

    def test_nimbus(self):
        if not self.nimbus.exists():
            self.skipTest(f"Maven did not fetch {NIMBUS}")
        self.rsakit("key", self.key(), "--to", "jwk", "-o", "key.jwk")
        result = self.java(*QUICK_START, AGENT, "Tokens", "key.jwk", libraries=[self.nimbus])
        done = counts(result.err)
        self.assertEqual((done["sign"], done["verify"]), ((6, 0), (6, 6)))
        for token in result.out.split():
            self.rsakit("jwt", "verify", "-k", "key.pub", stdin=token.encode())

    def test_without_its_native_library_it_says_so_once_and_forwards(self):
        """Here it is installed by java.security, which loads providers while it is being read."""
        names = ["rsakit", "SUN", "SunRsaSign", "SunEC", "SunJSSE", "SunJCE"]
        lines = (f"security.provider.{i}={name}\n" for i, name in enumerate(names, 1))
        security = f"-Djava.security.properties={self.write('security', ''.join(lines))}"
        said = self.handshake(security, AGENT, "-Drsakit.tmpdir=absent")
        self.assertEqual(said.count("rsakit: Java's own RSA runs"), 1, said)
        self.assertIn("-Drsakit.tmpdir=FOLDER", said)
        self.assertEqual(counts(said)["sign"], (0, 1))

    def test_it_can_be_switched_off_and_leaves_no_file(self):
        for mode, state in (("off", "idle, since the mode is off"), ("auto", "on this CPU (")):
            options = [*QUICK_START, AGENT, f"-Drsakit.mode={mode}", "-Djava.io.tmpdir=."]
            self.assertIn(state, self.java(*options, "--dry-run", "Handshake").err)
        self.assertEqual(self.files(), [])


@needs("go", "cc", "pkg-config")
@needs_library
@unsanitized
class Go(CliTest):
    def build(self, *options, **env):
        # Go's cache does not see what pkg-config answers, so the flags tell builds apart.
        env |= {"PKG_CONFIG_PATH": str(BUILD / "pkgconfig"), "CGO_LDFLAGS": f"-L{BUILD}"}
        script = 'cd "$0" && exec go test -c -vet=off -ldflags=-w "$@"'
        self.tool(
            "sh", "-c", script, SOURCES / "go", *options, "-o", self.folder / "tests", env=env
        )

    def status(self, **env):
        return self.tool("./tests", "-test.run=TestStatus", env=env).out

    def test_it_agrees_with_crypto_rsa_and_serves_real_clients(self):
        self.build()
        said = self.tool("./tests", "-long" if LONG else "-test.timeout=5m", env=ON).out
        self.assertIn("rsakit is active", said)
        print(said)

        self.assertIn("on this CPU (", self.status(RSAKIT_MODE="auto"))
        for mode in ("off", "yes"):
            self.assertEqual(counts(self.status(RSAKIT_MODE=mode))["sign"], (0, 1))
        if "go1.24" in self.tool("go", "list", "-f", "{{context.ReleaseTags}}", "errors").out:
            self.assertIn("idle, since the program runs in FIPS", self.status(GODEBUG="fips140=on"))

        if LONG:
            if shutil.which("qemu-x86_64") and platform.machine() == "x86_64":
                old_cpu = ["qemu-x86_64", "-cpu", "Nehalem", "./tests", "-test.run=TestStatus"]
                said = self.tool(*old_cpu, env={"RSAKIT_MODE": "auto"}).out
                self.assertIn("idle, since it is not known to be faster", said)
            self.build("-race")
            self.tool("./tests", "-test.run=Goroutines|Token|Handshakes|Batch", env=ON)
            self.build(CGO_ENABLED="0")
            self.assertIn("without cgo", self.tool("./tests", env=ON).out)


@needs("keytool", "go", "cc", "pkg-config", "openssl")
@needs_jar
@unsanitized
@unittest.skipUnless("RSAKIT_INSTALL_FROM" in os.environ, "CTest runs this, given install rules")
class Guide(RecipeTest):
    def test_it_works_from_an_install(self):
        elsewhere = tempfile.TemporaryDirectory(prefix="rsakit-test-")
        self.addCleanup(elsewhere.cleanup)
        prefix = Path(elsewhere.name)
        install = ["--install", os.environ["RSAKIT_INSTALL_FROM"], "--prefix", prefix]
        self.tool(os.environ.get("CMAKE", "cmake"), *install)
        env = {**ON, "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}
        result = self.follow(blocks_of("guide/java-go.md"), env=env)
        self.assertEqual(counts(result.err)["generate"], (1, 0))
        self.assertEqual(counts(result.out)["sign"], (2, 0))
