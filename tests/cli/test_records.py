"""--digest and --lines, for sign and verify."""

import base64
import hashlib
import json
import os
import select
import signal
import subprocess

from support import REJECTED, RSAKIT, USAGE, CliTest
from terminal import PATIENCE, Terminal

MIB = 1 << 20


class Digests(CliTest):
    def setUp(self):
        super().setUp()
        self.key()
        self.write("file", "hello\n")

    def test_as_tools_print_them(self):
        for name in ("sha256", "sha384", "sha512"):
            digest = hashlib.new(name, b"hello\n").digest()
            text = base64.b64encode(digest).decode()
            expected = self.tool("openssl", "dgst", f"-{name}", "-sign", "key", "file").data
            self.write("sig", expected)
            for form in (
                digest.hex(),
                digest.hex().upper() + "\r\n",
                digest.hex(":"),
                text,
                base64.urlsafe_b64encode(digest).rstrip(b"=").decode(),
                f'"{text}"',
                f"{name}:{digest.hex()}",
                f"{name}-{text}",
                f"{digest.hex()}  a (copy)=1.txt",
                self.tool(f"{name}sum", "-b", "file").out,
                self.tool(f"{name}sum", "--tag", "file").out,
                self.tool("openssl", "dgst", f"-{name}", "file").out,
            ):
                with self.subTest(form):
                    signed = self.rsakit("sign", "-k", "key", f"--digest={form}")
                    self.assertEqual(signed.data, expected)
            result = self.rsakit("verify", "-k", "key.pub", "--digest", text, "-s", "sig")
            self.assertEqual(result.out, f"{digest.hex()}: OK (pkcs1, {name})\n")

    def test_other_schemes_and_hashes(self):
        for name, scheme in (("sha1", "pkcs1"), ("sha3-256", "pss"), ("sha384", "pss")):
            digest = hashlib.new(name.replace("-", "_"), b"hello\n").hexdigest()
            given = ("-k", "key", "--hash", name)
            self.rsakit("sign", *given, "--scheme", scheme, "--digest", digest, "-afo", "file.sig")
            self.rsakit("verify", *given, "file")
            record = self.rsakit("verify", *given, "--digest", digest, "-s", "file.sig", "--json")
            self.assertEqual((record.json()["scheme"], record.json()["hash"]), (scheme, name))

    def test_a_signature_over_something_else(self):
        digest = hashlib.sha256(b"hello\n").hexdigest()
        for signed, phrase in (
            (("file", "--hash", "sha512"), "over a sha512 digest"),
            (("--digest", digest[::-1]), "the digest has changed"),
            (("--digest", digest, "--hash", "sha3-256"), "--hash sha3-256"),
        ):
            self.rsakit("sign", "-k", "key", "-f", "-o", "sig", *signed)
            result = self.rsakit(
                "verify", "-k", "key", "--digest", digest, "-s", "sig", code=REJECTED
            )
            self.assertIn(phrase, result.err)
        self.rsakit("sign", "-k", "key", "-f", "-o", "sig", "--digest", "00" * 64)
        self.rsakit("verify", "-k", "key", "--digest", "00" * 32, "-s", "sig", code=REJECTED)

    def test_what_is_no_digest(self):
        digest = hashlib.sha256(b"").hexdigest()
        for words, phrase in (
            ((digest, "--hash", "sha384"), "32 bytes, but a sha384 digest has 48"),
            ((digest[:40],), "20 bytes"),
            ((digest[:-1],), "pairs of hex digits"),
            (("g" + digest[1:],), "pairs of hex digits"),  # It would be 48 bytes of base64.
            ((f"sha256:{digest}", "--hash", "sha3-256"), "labelled sha256"),
            ((f"BLAKE2s-256(f)= {digest}",), "does not sign with"),
            ((f"{digest}  a\n{digest}  b",), "several lines"),
            (("",), "is empty"),
            ((digest, "file"), "takes no FILE"),
            ((digest, "--lines"), "does not apply"),
        ):
            self.refused(USAGE, phrase, "sign", "-k", "key", "--digest", *words)
        self.refused(USAGE, "-s SIG", "verify", "-k", "key", "--digest", digest)


class Records(CliTest):
    def setUp(self):
        super().setUp()
        self.key(bits=1024)

    def sign(self, text, *options, **more):
        return self.rsakit("sign", "-k", "key", "--lines", *options, stdin=text, **more)

    def verify(self, text, *options, **more):
        return self.rsakit("verify", "-k", "key.pub", "--lines", *options, stdin=text, **more)

    def start(self, *words):
        process = subprocess.Popen(
            [RSAKIT, *words, "-k", "key", "--lines"],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_records_are_bytes(self):
        records = [
            b"plain",
            b"",
            b" ",
            b"a\tb",
            b"\xff\0\x1b[2J",
            b"ends in CR\r",
            b"a\rb",
            b"last",
        ]
        signed = self.sign(b"\r\n".join(records)).data
        for record, line in zip(records, signed.split(b"\n")):
            self.write("sig", base64.b64decode(line.split(b"\t")[0]))
            self.tool("openssl", "dgst", "-verify", "key.pub", "-signature", "sig", stdin=record)
        good = b"".join(r + (b"\r\n" if r.endswith(b"\r") else b"\n") for r in records)
        self.assertEqual(self.verify(signed).data, good)
        self.assertEqual(self.sign(good).data, signed)

    def test_order_is_kept_on_any_number_of_threads(self):
        text = b"".join(b"%d\n" % i for i in range(700))
        signed = self.sign(text, "-j", 1).data
        for jobs in (2, 7):
            self.assertEqual(self.sign(text, "-j", jobs).data, signed)
            self.assertEqual(self.verify(signed, "-j", jobs).data, text)
        options = ("--scheme", "pss", "--hash", "sha384", "--mul", "comba", "-v")
        result = self.sign(text[:30], *options)
        self.assertIn("mul=comba", result.err)
        self.verify(result.data, *options)
        self.verify(result.data, "--scheme", "pkcs1", code=REJECTED)

    def test_each_bad_line_is_named_and_the_rest_go_on(self):
        lines = self.sign(b"a\nb\nc\nd\n").data.splitlines()
        other = self.rsakit("sign", "-k", self.key("other", 1024), "--lines", stdin=b"e").data
        text = b"\n".join(
            [lines[0], lines[1] + b"!", b"no tab", lines[2], b"\tf", other + lines[3]]
        )
        result = self.verify(text, code=REJECTED)
        self.assertEqual(result.data, b"a\nc\nd\n")
        self.assertRegex(
            result.err,
            r"line 2: the record has changed.*\n.*line 3: .*\n.*line 5: .*\n.*line 6: .*another key"
            r".*\n.*3 records verified, 4 failed",
        )
        self.assertEqual(self.verify(other + lines[0], "-k", "other.pub").data, b"e\na\n")

    def test_signed_lines_as_an_editor_saves_them(self):
        signed = self.sign(b"a\nb\n").data
        saved = b"\xef\xbb\xbf" + signed.replace(b"\n", b"\r\n") + b"\r\n"
        self.assertEqual(self.verify(saved).data, b"a\nb\n")
        self.assertIn("UTF-16", self.verify(signed.decode().encode("utf-16"), code=USAGE).err)
        self.assertIn("byte-order mark", self.sign(b"\xef\xbb\xbfa\n").err)

    def test_no_input(self):
        self.assertEqual(self.sign(b"").data, b"")
        for nothing in (b"", b"\n"):
            self.assertIn("no record to verify", self.verify(nothing, code=USAGE).err)

    def test_the_longest_line(self):
        longest = b"x" * (16 * MIB)
        self.write("long", b"a\n" + longest + b"\r\n" + longest + b"y\nb\n")
        result = self.sign(b"", "long", code=USAGE)
        self.assertIn("line 3 is over the limit of 16 MiB", result.err)
        self.assertTrue(self.verify(result.data).data == b"a\n" + longest + b"\n")
        self.refused(USAGE, "line 1 is over", "sign", "-k", "key", "--lines", "/dev/zero")
        self.sign(b"", "long", "-o", "out", code=USAGE)
        self.assertNotIn("out", self.files())

    def test_a_line_that_comes_alone_is_answered_at_once(self):
        signer, verifier = self.start("sign"), self.start("verify")
        for record in (b"one\n", b"two\n", b"three\n"):
            line = record
            for process in (signer, verifier):
                process.stdin.write(line)
                self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
                line = os.read(process.stdout.fileno(), 4096)
            self.assertEqual(line, record)
        signer.stdin.close()
        self.assertEqual(signer.wait(), 0)

    def test_json_answers_each_line_at_once_even_a_bad_one(self):
        good, binary = self.sign(b'a\t"b"\n\xff\n').data.splitlines()
        process = self.start("verify", "--json")
        for number, (line, fields) in enumerate(
            (
                (good, {"ok": True, "record": 'a\t"b"'}),
                (good + b"!", {"ok": False}),
                (b"", {"ok": False}),
                (b"no tab", {"ok": False}),
                (binary, {"ok": True, "record": "\ufffd", "record_base64": "/w=="}),
            ),
            start=1,
        ):
            process.stdin.write(line + b"\n")
            self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
            answer = json.loads(os.read(process.stdout.fileno(), 4096))
            self.assertEqual(bool(answer.pop("error", None)), not fields["ok"])
            self.assertEqual(answer, {"line": number, **fields})
        process.stdin.close()
        self.assertEqual(process.wait(), REJECTED)

    def test_a_closed_pipe_ends_it_quietly(self):
        process = self.start("sign", "-j", "3")
        process.stdout.close()
        process.stdin.write(b"a\n")
        self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
        self.assertNotIn(b"pipe", process.stderr.read())

    def test_a_record_stays_text_on_a_terminal(self):
        self.write("signed", self.sign(b"a\t\x1b[2J\n").data)
        terminal = Terminal(self, "verify", "-k", "key", "--lines", "signed")
        self.assertEqual(terminal.finish(), 0)
        self.assertIn(b"a\t\\x1b[2J", terminal.seen)
