"""scripts/check-layers accepts this tree, and catches each kind of wrong dependency."""

import re
import shutil
import sys
import unittest
from pathlib import Path

from support import ROOT, RSAKIT, CliTest, needs

PROVIDER = Path(RSAKIT).parent / "ossl-modules/rsakit.so"


class Layers(CliTest):
    def test_this_tree(self):
        self.tool(sys.executable, ROOT / "scripts/check-layers")

    @unittest.skipUnless(PROVIDER.exists(), "the provider is not built")
    @needs("nm")
    def test_the_provider_holds_no_file_format(self):
        formats = re.compile(
            r"rsakit::(?:keyio|formats|keys|age|KeySet)::|nlohmann|iconv|PKCS12_|PKCS5_|ASN1_item_"
        )
        self.assertTrue(formats.search(self.tool("nm", "-C", RSAKIT).out))
        symbols = self.tool("nm", "-C", PROVIDER).out
        self.assertIn("rsakit::PrivateKey::from_numbers", symbols)
        self.assertEqual(set(formats.findall(symbols)), set())

    def test_wrong_dependencies(self):
        faults = {
            "app/cli/io/a.cpp": '"frame/command.hpp"',
            "app/cli/io/b.cpp": "<frame/command.hpp>",
            "app/cli/io/c.cpp": '"io/../frame/command.hpp"',
            "app/cli/keys/e.cpp": "<openssl/evp.h>",
            "app/cli/commands/j.cpp": '"base/span.hpp"',
            "app/cli/commands/k.cpp": '"commands/lab.hpp"',
            "app/lab/bench/deeper/d.hpp": '"commands/lab.hpp"',
            "app/lab/bench/work/i.cpp": '"bench/peers/peer.hpp"',
            "app/stray/l.cpp": "<string>",
            "lib/src/num/f.cpp": '"io/file.hpp"',
            "lib/src/mul/g.cpp": '"mod/ring.hpp"',
            "lib/src/rsa/key/m.cpp": "<rsakit/key_set.hpp>",
            "lib/provider/n.cpp": "<rsakit/text.hpp>",
            "lib/include/rsakit/h.hpp": '"base/span.hpp"',
        }
        for top in ("app", "lib", "scripts"):
            shutil.copytree(ROOT / top, self.folder / top)
        for path, header in {**faults, "app/cli/frame/good.cpp": '"io/file.hpp"'}.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            self.write(path, f"#include {header}\n")
        said = self.tool(sys.executable, "scripts/check-layers", code=1).err
        blamed = {line.split(": ")[0] for line in said.splitlines()}
        self.assertEqual(blamed, {str(self.folder.resolve() / path) for path in faults})
