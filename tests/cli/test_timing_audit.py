"""How scripts/audit judges the timing test, on made-up figures."""

import sys
import unittest
from unittest import mock

from support import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
from auditing import timing  # noqa: E402


def verdict(t, control_t, zero=1.0, control_test="lanes"):
    results = [
        timing.Measurement("lanes", "ladder", t, (zero, zero - 0.001, zero + 0.001)),
        timing.Measurement(control_test, timing.CONTROL, control_t, None),
    ]
    with mock.patch.object(timing, "fail") as fail:
        said = timing.judge(results, "lanes")
    return "FAIL " + fail.call_args_list[0].args[0] if fail.called else said


class Judging(unittest.TestCase):
    def test_the_effect_of_the_cpu_is_a_figure(self):
        self.assertEqual(
            verdict(2, 300, zero=1.009),
            "|t| at most 2.0; catches binary-l2r at 300; "
            "speed on a base of 0: +0.90% (+0.80% to +1.00%) under ladder",
        )

    def test_a_leak_fails(self):
        self.assertRegex(verdict(11, 300), "^FAIL .* leaks")
        self.assertRegex(verdict(2, 300, zero=1.06), "^FAIL a base of 0")

    def test_a_row_needs_its_own_control(self):
        self.assertRegex(verdict(2, 9), "^FAIL it missed")
        self.assertRegex(verdict(2, 300, control_test="power"), "^FAIL it missed")
