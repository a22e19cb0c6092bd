"""What the tests of `rsakit provider` share."""

import shutil
import unittest
from pathlib import Path

from support import RSAKIT, CliTest, sanitized

MODULE = Path(RSAKIT).parent / "ossl-modules/rsakit.so"
LOADER = Path(RSAKIT).parent / "rsakit-loader"
# A named algorithm runs on any CPU, faster than OpenSSL's or not.
ALWAYS = "--exp=fixed-window"
TAKEN = "rsakit provider: sign, 2048 bits: taken"
CIPHER = "ECDHE-RSA-AES128-GCM-SHA256"

POLICY = f"""openssl_conf = start
[req]
prompt = no
distinguished_name = name
[name]
CN = from the policy
[tls]
system_default = tls_defaults
[tls_defaults]
CipherString = {CIPHER}
[on]
activate = 1
[start]
ssl_conf = tls
"""

hosted = unittest.skipIf(sanitized(), "a sanitizer's module needs its run-time in the host")


@unittest.skipUnless(MODULE.exists(), "the provider is not built")
class ProviderTest(CliTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)  # Or root's `run` would keep its file in /run.

    def tool(self, *words, env=None, **options):
        env = {"XDG_CACHE_HOME": str(self.folder / "cache"), **(env or {})}
        return super().tool(*words, env=env, **options)

    def under(self, name):
        return {"OPENSSL_CONF": str(self.folder / name)}

    def config(self, *options, name="on.cnf", env=None):
        self.write(name, self.rsakit("provider", "config", *options, env=env).data)
        return self.under(name)

    def policy(self, more=""):
        """`more` starts within the section that openssl_conf names."""
        return self.under(self.write("policy.cnf", POLICY + more))

    def has_policy(self, env, *before):
        said = self.tool(*before, "openssl", "ciphers", "-s", "-tls1_2", env=env).out
        return said == CIPHER + "\n"

    def signs_on_rsakit(self, env):
        """The configuration must have --trace."""
        return TAKEN in self.tool("openssl", "dgst", "-sign", self.key(), "key", env=env).err

    def copy_of_rsakit(self, folder):
        """Returns the program."""
        shutil.copytree(MODULE.parent, folder / MODULE.parent.name)
        shutil.copytree(LOADER, folder / LOADER.name)
        return Path(shutil.copy(RSAKIT, folder))
