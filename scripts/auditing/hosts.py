"""Other people's programs that load the provider: conda-forge's OpenSSL releases, and its nginx."""

import os
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .running import BUILD, CORES, ROOT, WORK, build, fail, need, run, succeed

FOLDER = WORK / "provider"
MODULE = BUILD / "ossl-modules/rsakit.so"
LOADER = BUILD / "rsakit-loader/loader.so"
# conda-forge has its test vectors for only some releases of `cryptography`; they set the version.
PACKAGES = {
    3: [
        "openssl=3",
        "nginx",
        "pytest",
        "pip",
        "cryptography=46.0.5",
        "cryptography-vectors=46.0.5",
    ],
    4: ["openssl=4"],
}


@dataclass(frozen=True)
class Host:
    """One release of OpenSSL, with the module and the tests of tests/provider for it."""

    prefix: Path
    module: Path
    tests: Path

    @property
    def openssl(self) -> Path:
        return self.prefix / "bin/openssl"

    def version(self) -> str:
        return succeed([self.openssl, "version"]).split()[1]

    def run_tests(self, *words: str, env: Mapping[str, str] = {}) -> str:
        return succeed([self.tests, *words], {"LD_LIBRARY_PATH": str(self.prefix / "lib"), **env})

    def switched_on(self, folder: Path, *options: str) -> dict[str, str]:
        """The environment that adds the provider to this OpenSSL's own configuration."""
        base = ["--base", str(self.prefix / "ssl/openssl.cnf")]
        text = succeed([BUILD / "rsakit", "provider", "config", *base, *options])
        path = folder / "rsakit.cnf"
        path.write_text(text.replace(str(MODULE), str(self.module)))
        return {"OPENSSL_CONF": str(path)}


def build_against(prefix: Path, sources: Path, output: Path, *options: str) -> None:
    compiler = [os.environ.get("CXX", "c++"), "-std=c++17", "-fPIC", "-pthread"]
    compiler += ["-Wall", "-Wextra", "-Wconversion", "-Werror", f"-I{ROOT}/lib/include"]
    compiler += [f"-I{ROOT}/lib/src/base/once"]
    defined = [option for option in options if option.startswith(("-D", "-O"))]
    files = sorted(sources.glob("*.cpp"))
    objects = [output.with_name(f"{output.stem}-{file.stem}.o") for file in files]
    changed = max(file.stat().st_mtime for file in [*sources.rglob("*.?pp"), Path(__file__)])

    def compile_one(file: Path, result: Path) -> None:
        if not result.exists() or result.stat().st_mtime < changed:
            succeed([*compiler, *defined, "-isystem", prefix / "include", "-c", file, "-o", result])

    with ThreadPoolExecutor(int(CORES)) as pool:
        list(pool.map(compile_one, files, objects))
    libcrypto = [f"{prefix}/lib/libcrypto.so", f"-Wl,-rpath,{prefix}/lib"]
    succeed([*compiler, *objects, *options, *libcrypto, "-o", output])


def host(major: int) -> Host:
    need("micromamba")
    build(BUILD, ["rsakit_cli", "test_provider"])
    prefix = FOLDER / f"openssl-{major}"
    if not prefix.exists():
        channel = ["--override-channels", "-c", "conda-forge"]
        succeed(["micromamba", "create", "-y", "-p", prefix, *channel, *PACKAGES[major]])
    if f"libcrypto.so.{major}" in succeed(["readelf", "-d", MODULE]):
        return Host(prefix, MODULE, BUILD / "tests/provider/test_provider")

    # Another soname. The library itself needs no new build: it holds libcrypto's objects by
    # pointer, apart from the contexts of SHA-1 and SHA-2, which are the same in both.
    folder = FOLDER / f"build-{major}"
    folder.mkdir(exist_ok=True)
    made = Host(prefix, folder / "rsakit.so", folder / "test_provider")
    as_guest = f"-Wl,--version-script={ROOT}/lib/provider/exports.map,-z,now,-z,nodelete,-z,defs"
    linking = ["-shared", "-static-libstdc++", "-static-libgcc", as_guest, "-Wl,--gc-sections"]
    library = str(BUILD / "lib/librsakit.a")
    build_against(prefix, ROOT / "lib/provider", made.module, "-O2", library, *linking)
    newer_catch = run(["pkg-config", "--libs", "catch2-with-main"])
    catch = newer_catch.stdout.split() if newer_catch.returncode == 0 else ["-lCatch2WithMain"]
    where = [f'-DRSAKIT_MODULE="{made.module}"', f'-DRSAKIT_LOADER="{LOADER}"']
    build_against(prefix, ROOT / "tests/provider", made.tests, *where, *catch, "-ldl")
    return made


def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            fail(f"nginx did not {what} within a minute")
        time.sleep(0.02)


NGINX_CONFIG = """{lines}
user {user} {group};
worker_processes {workers};
pid pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl reuseport;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_ecdh_curve X25519;
        ssl_session_cache off;
        ssl_session_tickets off;
        return 200 $pid;
    }}
}}
"""


@dataclass(frozen=True)
class Nginx:
    folder: Path
    port: int

    def master(self, name: str = "pid") -> int | None:
        """None while it has not written its file, and once it has ended."""
        try:
            return int((self.folder / name).read_text())
        except (FileNotFoundError, ValueError):
            return None

    def workers(self) -> set[int]:
        pid = self.master()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text() if pid else ""
        return set(map(int, children.split()))

    def tell(self, what: signal.Signals, name: str = "pid") -> None:
        if pid := self.master(name):
            os.kill(pid, what)

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def client(self, version: ssl.TLSVersion) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.folder / "cert.pem")
        context.minimum_version = context.maximum_version = version
        return context

    def ask(self, client: ssl.SSLContext) -> int:
        """One full handshake, with the certificate checked. Returns the worker that answered."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=60) as plain:
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with client.wrap_socket(plain, server_hostname="localhost") as connection:
                connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
                return int(connection.makefile("rb").read().rpartition(b"\n")[2])

    def reload(self) -> None:
        self.replace_workers("reload", signal.SIGHUP)

    def upgrade(self) -> None:
        """As a package update does: the master starts the binary afresh, and then gives way."""
        self.replace_workers("upgrade", signal.SIGUSR2)
        self.tell(signal.SIGQUIT, "pid.oldbin")
        wait_until("give way", lambda: self.master("pid.oldbin") is None)

    def replace_workers(self, what: str, by: signal.Signals) -> None:
        old = self.workers()
        self.tell(by)
        wait_until(what, lambda: len(now := self.workers()) == len(old) and not now & old)


@contextmanager
def nginx(
    source: Host, bits: int, workers: int, env: Mapping[str, str], lines: str = "env OPENSSL_CONF;"
) -> Iterator[Nginx]:
    """On a free loopback port, with a new key."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        succeed([BUILD / "rsakit", "keygen", "-b", bits, "-o", "key.pem"], cwd=folder)
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        certify = ["req", "-x509", "-key", "key.pem", *subject, "-out", "cert.pem"]
        succeed([source.openssl, *certify], cwd=folder)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        names = {"user": folder.owner(), "group": folder.group()}
        text = NGINX_CONFIG.format(workers=workers, port=port, lines=lines, **names)
        (folder / "nginx.conf").write_text(text)
        # Only a daemon takes an upgrade.
        command = [str(source.prefix / "sbin/nginx"), "-p", name, "-c", "nginx.conf", "-e", "log"]
        server = Nginx(folder, port)
        with (folder / "log").open("a") as log:
            started = subprocess.run(command, env={**os.environ, **env}, stderr=log, check=False)
        try:
            if started.returncode != 0:
                fail("nginx did not start", server.log())
            wait_until("start", lambda: len(server.workers()) == workers)
            yield server
        finally:
            server.tell(signal.SIGTERM, "pid.oldbin")
            server.tell(signal.SIGTERM)
            wait_until("stop", lambda: not server.master() and not server.master("pid.oldbin"))
