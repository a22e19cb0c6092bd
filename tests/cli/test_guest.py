"""No object file of the library holds what a fork could leave locked, or an exit could destroy."""

import os
import re
import unittest

from support import CliTest, needs

ARCHIVE = os.environ.get("RSAKIT_ARCHIVE")

# What a static variable with an initialiser or a destructor compiles to, and locks.
HAZARDS = r"__cxa_guard_acquire|__cxa_atexit|pthread_once|pthread_mutex_lock|pthread_rwlock_..lock"
# A forked child abandons the workers, with their locks.
ALLOWED = {("worker.cpp.o", "pthread_mutex_lock")}


@unittest.skipUnless(ARCHIVE, "CTest runs this")
@needs("nm")
class Guest(CliTest):
    def test_the_library_has_no_static_lock_or_destructor(self):
        symbols = self.tool("nm", "-A", "-u", ARCHIVE).out
        found = set(re.findall(rf"(?m)([\w.]+): +U _?({HAZARDS})$", symbols))
        self.assertEqual(found, ALLOWED, "use `lasting` or `Lazy`: docs/internals/architecture.md")
