"""scripts/check-layers accepts this tree, and catches each kind of wrong dependency."""

import shutil
import sys

from support import ROOT, CliTest


class Layers(CliTest):
    def test_this_tree(self):
        self.tool(sys.executable, ROOT / "scripts/check-layers")

    def test_wrong_dependencies(self):
        faults = {
            "app/io/a.cpp": '"frame/command.hpp"',
            "app/io/b.cpp": "<frame/command.hpp>",
            "app/io/c.cpp": '"io/../frame/command.hpp"',
            "app/bench/deeper/d.hpp": '"commands/program.hpp"',
            "app/bench/work/i.cpp": '"bench/peers/peer.hpp"',
            "app/keys/e.cpp": "<openssl/evp.h>",
            "app/stray.cpp": "<string>",
            "lib/src/num/f.cpp": '"io/file.hpp"',
            "lib/src/mul/g.cpp": '"mod/ring.hpp"',
            "lib/include/rsakit/h.hpp": '"base/span.hpp"',
        }
        for path, header in {**faults, "app/frame/good.cpp": '"io/file.hpp"'}.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            self.write(path, f"#include {header}\n")
        (self.folder / "scripts").mkdir()
        shutil.copy(ROOT / "scripts/check-layers", self.folder / "scripts")
        said = self.tool(sys.executable, "scripts/check-layers", code=1).err
        blamed = {line.split(": ")[0] for line in said.splitlines()}
        self.assertEqual(blamed, {str(self.folder.resolve() / path) for path in faults})
