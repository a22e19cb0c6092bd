"""The OpenSSL provider, in other releases of OpenSSL, in real programs, and under sanitizers."""

import re
import ssl
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from .hosts import FOLDER, Host, Nginx, host, nginx
from .running import BUILD, ROOT, Audit, Row, build, fail, last_line, run, skip, succeed

# A named algorithm runs on any CPU and at any size, and the trace shows that it did.
TRACED = ("--exp=fixed-window", "--trace")


def count_taken(trace: str, operation: str = r"\w+") -> int:
    return len(re.findall(rf"rsakit provider: {operation}, \d+ bits: taken", trace))


def differential(release: Host) -> str:
    return f"OpenSSL {release.version()}: {last_line(release.run_tests('[sequences],~[.]'))}"


def with_openssl_of(release: Host, test: str, shown: str) -> str:
    """Runs tests of tests/cli on the `openssl` of another release."""
    env = {
        "PATH": f"{release.prefix}/bin:/usr/bin:/bin",
        "OPENSSL_CONF": str(release.prefix / "ssl/openssl.cnf"),
    }
    said = succeed([sys.executable, "-B", "-m", "unittest", test], env, ROOT / "tests/cli")
    if last_line(said) != "OK":
        skip(last_line(said))
    return f"OpenSSL {release.version()}: {shown}"


def commands(release: Host) -> str:
    test = "test_provider.Programs.test_openssl_commands_give_the_same_results"
    return with_openssl_of(release, test, "req, x509, verify, cms and pkcs12 agree")


def policy(release: Host) -> str:
    return with_openssl_of(release, "test_provider_policy.Bases", "every base behaves the same")


def pyca_tests(python: Path) -> Path:
    """The source release of the installed `cryptography`, which alone has its tests."""
    version = succeed(
        [python, "-c", "import cryptography; print(cryptography.__version__)"]
    ).strip()
    source = FOLDER / f"cryptography-{version}"
    if not source.exists():
        download = ["download", "--no-deps", "--no-binary", "cryptography", "--dest", str(FOLDER)]
        if run([python, "-m", "pip", *download, f"cryptography=={version}"]).returncode != 0:
            skip("pip cannot download the source of cryptography")
        with tarfile.open(f"{source}.tar.gz") as archive:
            archive.extractall(FOLDER)
    return source


def pyca(release: Host) -> str:
    python = release.prefix / "bin/python"
    source = pyca_tests(python)

    def results(env: dict[str, str]) -> tuple[list[str], str]:
        with tempfile.TemporaryDirectory() as name:
            # Its own settings ask for plug-ins that these tests do not need.
            options = ["-p", "no:cacheprovider", "-o", "addopts=", "-W", "ignore", "--capture=no"]
            tests = ["-rA", "tests/hazmat/primitives/test_rsa.py", f"--basetemp={name}"]
            said = succeed([python, "-B", "-m", "pytest", *options, *tests], env, source)
        return re.findall(r"(?m)^(?:PASSED|SKIPPED|FAILED|ERROR|XFAIL) .*", said), said

    with tempfile.TemporaryDirectory() as folder:
        (without, quiet), (with_it, said) = map(
            results, ({}, release.switched_on(Path(folder), *TRACED))
        )
    if without != with_it:
        fail("the results differ", quiet + said)
    operations = ("sign", "verify", "encrypt", "decrypt")  # It makes keys with RSA_generate_key_ex.
    if count_taken(quiet) != 0 or not all(count_taken(said, name) for name in operations):
        fail("rsakit did not run every operation, and only when it was on", said)
    passed = sum(line.startswith("PASSED") for line in with_it)
    return f"{source.name}: the same {passed} pass; rsakit ran {count_taken(said)} operations"


def has_provider(process: int | None) -> bool:
    return run([BUILD / "rsakit", "provider", "status", "--pid", str(process)]).returncode == 0


def shake_hands(server: Nginx) -> int:
    """With every worker. Returns how often."""
    done = 0
    for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
        client = server.client(version)
        answers = [server.ask(client) for _ in range(60)]
        done += len(answers)
        if set(answers) != server.workers():
            fail(f"not every worker answered {version.name}", server.log())
    return done


def handshakes(release: Host) -> str:
    workers = 3
    with tempfile.TemporaryDirectory() as folder:
        on = release.switched_on(Path(folder), *TRACED)
        with nginx(release, 2048, workers, on) as server:
            done = shake_hands(server)
            for change in (server.reload, server.upgrade):
                change()
                done += shake_hands(server)
            log = server.log()
            if not all(map(has_provider, server.workers())):
                fail("status --pid does not find the provider in each worker", log)
        with nginx(release, 2048, 1, on, lines="") as server:
            server.upgrade()
            if has_provider(server.master()):
                fail("the control, with no `env OPENSSL_CONF;`, kept the provider")
    if count_taken(log, "sign") != done or re.search(r"\[(error|crit|alert|emerg)\]", log):
        fail("rsakit did not sign each handshake, or nginx complained", log)
    return (
        f"rsakit signed all {done}: TLS 1.2 and 1.3, {workers} workers, "
        "across a reload and a binary upgrade"
    )


def provider(_: Audit) -> list[Row]:
    """the provider behaves as stock in OpenSSL 3.x and 4.0, pyca/cryptography and nginx"""
    third, fourth = host(3), host(4)
    return [
        *(Row("provider, differential", "", partial(differential, one)) for one in (third, fourth)),
        *(Row("provider, openssl commands", "", partial(commands, one)) for one in (third, fourth)),
        *(Row("provider, policy", "", partial(policy, one)) for one in (third, fourth)),
        Row("provider, pyca's tests", "", partial(pyca, third)),
        Row("provider, nginx", "", partial(handshakes, third)),
    ]


def sanitized(sanitizer: str, selection: str) -> str:
    options = [f"-DCMAKE_CXX_FLAGS=-fsanitize={sanitizer}", "-DCMAKE_CXX_FLAGS_RELEASE=-O1"]
    folder = build(FOLDER / sanitizer, ["test_provider"], [*options, "-DRSAKIT_STATIC_RUNTIME=OFF"])
    tests = folder / "tests/provider/test_provider"
    said = succeed([tests, selection])
    planted = run([tests, "[planted]"])
    if "Sanitizer: heap-use-after-free" not in planted.stdout:
        fail("it missed the planted fault", planted.stdout)
    return f"{last_line(said)}; catches use-after-free"


def volume() -> str:
    tests = build(BUILD, ["test_provider"]) / "tests/provider/test_provider"
    return next(line for line in succeed([tests, "[volume]"]).splitlines() if "heap" in line)


def provider_guest(_: Audit) -> list[Row]:
    """it is clean under ASan and TSan with 200 threads, and its memory is flat"""
    return [
        Row("provider, ASan", "", partial(sanitized, "address", "[threads],~[.]")),
        Row("provider, TSan", "", partial(sanitized, "thread", "[threads]")),
        Row("provider, memory", "", volume),
    ]
