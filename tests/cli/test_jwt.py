"""jwt sign, verify and decode. Hostile tokens are put together here, and signed by openssl."""

import base64
import hashlib
import hmac
import json
import os
import random
import shutil
import textwrap
import time
import unittest

from recipes import blocks_of
from support import BAD_KEY, REJECTED, RSAKIT, SHARED, USAGE, CliTest, needs, sanitized

ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
JOSE = SHARED / "vectors/jose"

# Each checks our tokens, one for each algorithm in the arguments, and prints its own.
PYJWT = """
import sys, jwt
for alg, token in zip(sys.argv[1:], sys.stdin):
    claims = jwt.decode(token.strip(), open("key.pub").read(), [alg], audience="api")
    print(jwt.encode(claims, open("key").read(), alg))
"""
NODE_JOSE = """
const jose = require("jose"), fs = require("fs");
const read = (file) => fs.readFileSync(file, "utf8"), tokens = read(0).split("\\n");
(async () => {
  for (const [i, alg] of process.argv.slice(1).entries()) {
    const key = await jose.importSPKI(read("key.pub"), alg);
    const { payload } = await jose.jwtVerify(tokens[i], key, { algorithms: [alg], audience: "api" });
    const token = new jose.SignJWT(payload).setProtectedHeader({ alg });
    console.log(await token.sign(await jose.importPKCS8(read("key"), alg)));
  }
})();
"""

# Each prints those of the files in its arguments whose token it accepts, given jwks.json.
PYJWT_WITH_SET = """
import json, sys, jwt
client = jwt.PyJWKClient("https://example.com/jwks.json")
client.fetch_data = lambda: json.load(open("jwks.json"))
for file in sys.argv[1:]:
    token = open(file).read().strip()
    try:
        jwt.decode(token, client.get_signing_key_from_jwt(token).key, ["RS256"])
        print(file)
    except jwt.PyJWTError:
        pass
"""
NODE_JOSE_WITH_SET = """
const jose = require("jose"), fs = require("fs");
const keys = jose.createLocalJWKSet(JSON.parse(fs.readFileSync("jwks.json")));
(async () => {
  for (const file of process.argv.slice(1)) {
    const token = fs.readFileSync(file, "utf8").trim();
    await jose.jwtVerify(token, keys).then(() => console.log(file), () => {});
  }
})();
"""
DEBIAN_NODE = {"NODE_PATH": "/usr/share/nodejs"}


def encoded(part):
    if isinstance(part, dict):
        part = json.dumps(part)
    return base64.urlsafe_b64encode(part.encode() if isinstance(part, str) else part).rstrip(b"=")


def decoded(token, index):
    return base64.urlsafe_b64decode(token.split(b".")[index] + b"==")


def header_of(token):
    return json.loads(decoded(token, 0))


class TokenTest(CliTest):
    def setUp(self):
        super().setUp()
        self.key()

    def sign(self, claims, *options, key="key"):
        text = json.dumps(claims).encode() if isinstance(claims, dict) else claims
        return self.rsakit("jwt", "sign", "-k", key, *options, stdin=text).data

    def wont_sign(self, code, phrase, *options, key="key", claims=b"{}"):
        return self.refused(code, phrase, "jwt", "sign", "-k", key, *options, stdin=claims)

    def verify(self, token, *options, key="key.pub"):
        return self.rsakit("jwt", "verify", "-k", key, *options, stdin=token)

    def rejects(self, phrase, token, *options, key="key.pub"):
        return self.refused(REJECTED, phrase, "jwt", "verify", "-k", key, *options, stdin=token)

    def forge(self, claims, header=None, key="key", signing=()):
        start = encoded(header or {"alg": "RS256"}) + b"." + encoded(claims)
        signature = self.tool("openssl", "dgst", "-sign", key, *signing, stdin=start).data
        return start + b"." + encoded(signature)

    def jwk(self, file, **more):
        return {**self.rsakit("key", file, "--to", "jwk").json(), **more}

    def jwks(self, *keys):
        return self.write("set.json", json.dumps({"keys": keys}))

    def thumbprint(self, file):
        members = {name: self.jwk(file)[name] for name in ("e", "kty", "n")}
        text = json.dumps(members, separators=(",", ":"))
        return encoded(hashlib.sha256(text.encode()).digest()).decode()


class Peers(TokenTest):
    def cross(self, *peer, **options):
        claims = {"sub": "é\u202e", "aud": "api", "list": [1, None]}
        ours = b"".join(self.sign(claims, "--alg", alg, "--expires", "5m") for alg in ALGORITHMS)
        theirs = self.tool(*peer, *ALGORITHMS, stdin=ours, **options).data.splitlines()
        self.assertEqual(len(theirs), len(ALGORITHMS))
        for alg, token in zip(ALGORITHMS, theirs):
            found = self.verify(token, "--alg", alg, "--aud", "api").json()
            self.assertEqual(found.pop("exp") - found.pop("iat"), 300)
            self.assertEqual(found, claims)

    def pyjwt(self):
        for python in filter(None, map(shutil.which, ("python3", "/usr/bin/python3"))):
            if self.tool(python, "-c", "import jwt, cryptography", code=None).code == 0:
                return python, "-c"
        self.skipTest("not installed: PyJWT")

    def jose(self):
        if self.tool("node", "-e", "require('jose')", env=DEBIAN_NODE, code=None).code:
            self.skipTest("not installed: jose")
        return "node", "-e"

    def test_pyjwt(self):
        self.cross(*self.pyjwt(), PYJWT)

    @needs("node")
    def test_jose(self):
        self.cross(*self.jose(), NODE_JOSE, env=DEBIAN_NODE)

    @needs("node")
    def test_both_accept_our_tokens_at_each_step_of_the_rotation_guide(self):
        peers = (*self.pyjwt(), PYJWT_WITH_SET), (*self.jose(), NODE_JOSE_WITH_SET)
        path = {"PATH": os.path.dirname(RSAKIT) + os.pathsep + os.environ["PATH"]}
        steps = [code for language, _, code in blocks_of("guide/rotate.md") if language == "sh"]
        published = []
        for step in steps:
            self.tool("bash", "-c", step, env=path)
            published.append(len(json.loads(self.read("jwks.json"))["keys"]))
            tokens = [name for name in self.files() if name.endswith(".jwt")]
            expected = ["new.jwt"] if step is steps[-1] else tokens
            if published[-1] == 2:  # What the kid is there for.
                tokens = [*tokens, self.write("bare", self.sign({}, "--no-kid", key="old.pem"))]
            for peer in peers:
                accepted = self.tool(*peer, *tokens, env=DEBIAN_NODE).out.split()
                self.assertEqual(accepted, expected, step)
        self.assertEqual(published, [1, *[2] * (len(steps) - 2), 1])
        self.assertEqual(tokens, ["new.jwt", "old.jwt"])

    def test_claims_laid_out_over_lines_verify_up_to_their_expiry(self):
        token = self.forge('{"iss":"old",\r\n "exp":1000000000,\r\n "urn:example:flag":true}')
        self.rejects("expired at 2001-09-09 01:46:40 UTC", token)
        claims = self.verify(token, "--leeway", "36500d", "--iss", "old")
        self.assertEqual(claims.json(), json.loads(decoded(token, 1)))

    @unittest.skipUnless(JOSE.is_dir(), "no conformance data in ../shared")
    def test_the_examples_of_rfc_7520(self):
        for name in ("4_1.rsa_v15", "4_2.rsa-pss"):
            example = json.loads((JOSE / f"rfc7520_{name}_signature.json").read_bytes())
            self.rejects(
                "the signature is good, but the payload is no claims set",
                example["output"]["compact"].encode(),
                key=JOSE / "rfc7520_3_3.rsa_public_key.json",
            )


class Refusals(TokenTest):
    def test_each_cause_of_a_bad_signature(self):
        header, payload, signature = self.forge({"sub": "a"}).split(b".")
        pss = ("-sigopt", "rsa_padding_mode:pss", "-sigopt", "rsa_pss_saltlen:20")
        digest = hashlib.sha256(header + b"." + payload).digest()
        twice = encoded(self.tool("openssl", "dgst", "-sign", "key", stdin=digest).data)
        backwards = encoded(base64.urlsafe_b64decode(signature + b"==")[::-1])
        for parts, phrase in (
            ((header, encoded({"sub": "b"}), signature), "token has changed"),
            ((encoded({"alg": "PS256"}), payload, signature), "token has changed"),
            ((encoded({"alg": "RS256", "nonce": "n"}), payload, signature), "Microsoft Graph"),
            ((header, payload, b""), "signature is empty"),
            ((header, payload, signature[:300]), "has 225 bytes"),
            ((header, payload, twice), "hashed once too often"),
            ((header, payload, backwards), "reverse order"),
            ([self.forge({}, key=self.key("other"))], "another key, or is damaged"),
            ([self.forge({}, key=self.key("long", 3072))], "another key, of 3072 bits"),
            ([self.forge({}, signing=["-sha512"])], "uses pkcs1, sha512"),
            ([self.forge({}, signing=pss)], "RS256, means pkcs1, sha256"),
            ([self.forge({}, {"alg": "PS256"})], "uses pkcs1, sha256"),
            ([self.forge({}, {"alg": "PS256"}, signing=pss)], "uses pss, sha256, salt 20"),
        ):
            with self.subTest(phrase):
                said = self.rejects(phrase, b".".join(parts)).err
                self.assertIn("signature is bad", said)
                self.assertEqual("another key" in said, "another key" in phrase or "225" in phrase)
                self.assertNotIn("--", said)

    def test_a_detached_payload(self):
        for header in ({"alg": "RS256"}, {"alg": "PS256", "b64": False, "crit": ["b64"]}):
            start, _, signature = self.forge({}, header).split(b".")
            self.rejects("detached", start + b".." + signature)

    def test_other_algorithms(self):
        for name in ("none", "None", "ES256", "rs256", "RS1", "RS256\0"):
            self.rejects('"alg" is', encoded({"alg": name}) + b".e30.")
            self.rejects('"alg" is', self.forge({}, {"alg": name}))
        start = encoded({"alg": "HS256"}) + b".e30"
        mac = hmac.digest(self.read("key.pub"), start, "sha256")
        self.rejects("'HS256'", start + b"." + encoded(mac))
        self.rejects('no "alg"', self.forge({}, {"typ": "JWT"}))
        self.rejects("not a string", self.forge({}, {"alg": ["RS256"]}))
        self.rejects("accepts only PS256 or RS512", self.forge({}), "--alg", "PS256,RS512")
        self.refused(USAGE, "'HS256'", "jwt", "verify", "-k", "key", "--alg", "RS256,HS256")

    def test_a_key_in_the_header_is_never_used(self):
        self.key("other")
        for member in ({"jwk": self.jwk("other.pub")}, {"jku": "other.pub"}, {"kid": "other.pub"}):
            self.rejects("signature is bad", self.forge({}, {"alg": "RS256", **member}, "other"))

    def test_a_critical_header(self):
        for crit in (["exp"], [], None):
            self.rejects('"crit"', self.forge({}, {"alg": "RS256", "crit": crit, "exp": 1}))

    def test_a_repeated_member(self):
        self.rejects("repeats the member 'alg'", self.forge({}, '{"alg":"none","alg":"RS256"}'))
        for claims in ('{"a":1,"a":1}', '{"a":1,"\\u0061":2}', '{"b":[{"a":1,"a":2}]}'):
            self.rejects("repeats the member 'a'", self.forge(claims))
        self.verify(self.forge('{"a":{"a":1},"b":{"a":1}}'))

    def test_times(self):
        now = int(time.time())
        self.rejects("expired at 2001-09-09 01:46:40 UTC", self.forge({"exp": 10**9}))
        self.rejects("expired", self.forge({"exp": now}))
        self.rejects("expired", self.forge({"exp": -1e300}))
        self.rejects("not valid before 2286-11-20", self.forge({"nbf": 10**10}))
        late = self.forge({"exp": now - 1000.5, "nbf": now + 1000})
        self.rejects("expired", late, "--leeway", "15m")
        self.verify(late, "--leeway", "1h30m")
        for name in ("exp", "nbf", "iat"):
            for value in (str(now + 99), None, True, [now + 99], {}):
                self.rejects(f'"{name}" is not a number', self.forge({name: value}))

    def test_a_time_in_milliseconds(self):
        year_10000 = 253402300800
        self.verify(self.sign({"exp": year_10000 - 1}))
        for name in ("exp", "nbf", "iat"):
            for value in (year_10000, 1.7e12, 10**30):
                self.rejects("milliseconds", self.forge({name: value}))
                self.wont_sign(USAGE, "milliseconds", claims=json.dumps({name: value}).encode())

    def test_audience_and_issuer(self):
        token = self.forge({"aud": ["a", "b"], "iss": "me"})
        self.assertEqual(self.verify(token, "--aud", "b", "--iss", "me").err, "")
        self.verify(token, "--aud", "c", "--aud", "a", "--iss", "you", "--iss", "me")
        self.rejects("not 'c' or 'a,b'", token, "--aud", "c", "--aud", "a,b")
        self.rejects("is 'a' or 'b', not 'c'", token, "--aud", "c")
        self.rejects("issuer", token, "--iss", "m")
        for claims in ({}, {"aud": "ab"}, {"aud": []}, {"aud": [["a"]]}, {"aud": {"a": "a"}}):
            self.rejects("audience", self.forge(claims), "--aud", "a")
        for claims in ({}, {"iss": ["me"]}, {"x": {"iss": "me"}}):
            self.rejects("issuer", self.forge(claims), "--iss", "me")

    def test_an_audience_must_be_claimed(self):
        for audience in ("a", ["a"], [], "", None, 5):
            token = self.forge({"aud": audience})
            self.rejects("name yours with --aud", token)
            self.assertEqual(self.verify(token, "--any-aud").json(), {"aud": audience})
        self.refused(USAGE, "exclude", "jwt", "verify", "-k", "key", "--any-aud", "--aud", "a")

    def test_required_claims(self):
        token = self.forge({"id": "a=b", "in": [1, "x", ["y"]], "n": 1, "o": {"k": "v"}, "e": ""})
        self.verify(token, "--claim", "id=a=b", "--claim", "in=x", "--claim", "e=")
        for claim in ("id=a", "id=A=B", "in=y", "in=1", "n=1", "o=v", "k=v", "none="):
            name = claim.partition("=")[0]
            self.rejects(f"claim '{name}'", token, "--claim", "in=x", "--claim", claim)
        for claim in ("id", "=a"):
            self.refused(USAGE, "NAME=VALUE", "jwt", "verify", "-k", "key", "--claim", claim)

    def test_a_required_type(self):
        for found in ("at+jwt", "AT+JWT", "Application/at+jwt"):
            for wanted in ("at+jwt", "application/AT+jwt"):
                self.verify(self.sign({}, "--typ", found), "--typ", wanted)
        for found in ("JWT", "text/at+jwt", ["at+jwt"], None):
            self.rejects('"typ"', self.forge({}, {"alg": "RS256", "typ": found}), "--typ", "at+jwt")
        self.rejects("missing", self.forge({"typ": "JWT"}), "--typ", "JWT")

    def test_what_is_no_claims_set(self):
        deep = '{"a":' + "[" * 64 + "]" * 64 + "}"
        for payload in ("[]", "1", " ", "{} x", "{}\0x", "\ufeff{}", b'{"a":"\xff"}', deep):
            self.rejects("no claims set", self.forge(payload))
        self.verify(self.forge(deep.replace("[]", "")))

    def test_what_is_no_token(self):
        token = self.forge({})
        loose = token[:-1] + bytes([token[-1] + 1])  # The same bytes, with a spare bit set.
        for text, phrase in (
            (b"", "is empty"),
            (token.rsplit(b".", 1)[0], "three parts"),
            (token + b"\n" + token, "--lines"),
            (token + b"==", "base64url"),
            (loose, "base64url"),
            (token + b"A" * (1 << 20), "limit of 1 MiB"),
        ):
            self.rejects(phrase, text)
        said = self.refused(USAGE, "names a file", "jwt", "verify", "-k", "key", token).err
        self.assertNotIn("eyJ", said)

    def test_a_key_restricts_its_use(self):
        token = self.forge({})
        named = self.forge({}, {"alg": "RS256", "kid": "k"})
        for limit in ({"alg": "PS256"}, {"use": "enc"}, {"key_ops": ["encrypt"]}, {"key_ops": []}):
            keys = self.jwks(self.jwk("key", kid="k", **limit), self.jwk(self.key("other")))
            member = f'"{next(iter(limit))}"'
            self.rejects(member, token, key=keys)
            self.rejects(member, named, key=keys)
            self.wont_sign(BAD_KEY, member, "--alg", "RS256", "--kid", "k", key=keys)
        keys = self.jwks(self.jwk("key", alg="PS384", use="sig", key_ops=["sign", "verify"]))
        token = self.sign({}, key=keys)
        self.assertEqual(json.loads(decoded(token, 0))["alg"], "PS384")
        self.verify(token, key=keys)
        self.rejects("requires 2048", self.forge({}, key=self.key("small", 1024)), key="small")


class Use(TokenTest):
    def test_the_kid_picks_the_key(self):
        keys = self.jwks(self.jwk("key", kid="one"), self.jwk(self.key("other"), kid="two"))
        token = self.sign({}, "--kid", "two", key=keys)
        self.assertEqual(decoded(token, 0), b'{"alg":"RS256","typ":"JWT","kid":"two"}')
        self.verify(token, key=keys)
        self.verify(token, key="other.pub")
        self.verify(self.sign({}, "--no-kid", key="other"), key=keys)
        self.rejects("signature is bad", self.sign({}, "--kid", "two"), key=keys)
        self.rejects("'3'; the known ones are 'one', 'two'", self.sign({}, "--kid", "3"), key=keys)
        self.refused(BAD_KEY, "'one'", "jwt", "sign", "-k", keys, "--kid", "3", stdin=b"{}")

    def test_a_key_without_a_kid_goes_by_its_thumbprint(self):
        self.rsakit("key", "key", "--to", "ssh", "--name", "me@host", "-o", "ssh")
        keys = self.jwks(self.jwk(self.key("other"), kid="one"), self.jwk("key", kid="two"))
        for key in ("key", "ssh"):
            token = self.sign({}, key=key)
            published = self.rsakit("key", key, "--public", "--to", "jwks").json()["keys"][0]
            self.assertEqual({header_of(token)["kid"], published["kid"]}, {self.thumbprint("key")})
            self.verify(token, key=keys)
        own = self.write("own", json.dumps(self.jwk("key", kid="two")))
        self.assertEqual(header_of(self.sign({}, key=own))["kid"], "two")
        bare = self.sign({}, "--kid", "two", "--no-kid", key=keys)
        self.assertEqual(decoded(bare, 0), b'{"alg":"RS256","typ":"JWT"}')
        self.verify(bare)

    def test_a_kid_that_names_a_key_which_cannot_sign(self):
        point = encoded(b"a" * 32).decode()
        for other in (
            {"kty": "EC", "crv": "P-256", "x": point, "y": point, "d": point},
            {"kty": "oct", "k": point},
            {"kty": "RSA", "n": "AA"},
            self.jwk(self.key("other") + ".pub"),
            self.jwk("other", use="enc"),
        ):
            keys = self.jwks(self.jwk("key", kid="ours"), {**other, "kid": "theirs"})
            self.wont_sign(BAD_KEY, "set.json", "--kid", "theirs", key=keys)
            self.wont_sign(BAD_KEY, "'their'", "--kid", "their", key=keys)
            self.verify(self.sign({}, "--kid", "ours", key=keys), key=keys)
            self.rejects("the token's", self.sign({}, "--kid", "theirs"), key=keys)

    def test_members_of_the_header(self):
        token = self.sign({}, "--header", 'a=b="é"', "--header", "kid=k", "--header", "typ=t")
        self.assertEqual(
            decoded(token, 0).decode(), r'{"alg":"RS256","a":"b=\"é\"","kid":"k","typ":"t"}'
        )
        for options, phrase in (
            (["alg=none"], "--alg"),
            (["crit=a"], "cannot be set"),
            (["b64=false"], "cannot be set"),
            (["a=1", "--header", "a=2"], "twice"),
            (["typ=a", "--typ", "b"], "twice"),
            (["kid=a", "--kid", "b"], "twice"),
            ([b"a=\xff"], "UTF-8"),
            (["a"], "NAME=VALUE"),
        ):
            self.wont_sign(USAGE, phrase, "--header", *options)

    def test_the_certificate_in_the_header(self):
        for key, name in (("key", "cert"), (self.key("other"), "foreign")):
            self.tool("openssl", "req", "-x509", "-key", key, "-subj", "/CN=" + name, "-out", name)
        der = self.tool("openssl", "x509", "-in", "cert", "-outform", "der").data
        store = ("-inkey", "key", "-in", "cert", "-passout", "pass:", "-out", "store")
        self.tool("openssl", "pkcs12", "-export", *store)
        both = self.write("both", self.read("key") + self.read("cert"))
        for key, *options in (
            ("key", "--x5t", "cert"),
            ("key", "--x5t=" + self.write("der", der)),
            ("key", "--x5t", self.write("bundle", self.read("foreign") + self.read("cert"))),
            (both, "--x5t"),
            ("store", "--x5t", "--no-kid"),
        ):
            header = header_of(self.sign({}, *options, key=key))
            self.assertEqual(header["x5t"].encode(), encoded(hashlib.sha1(der).digest()))
            self.assertEqual(header["x5t#S256"].encode(), encoded(hashlib.sha256(der).digest()))
        self.write("mixed", self.read("key") + self.read("foreign"))
        for key in ("key", "mixed"):
            self.wont_sign(BAD_KEY, "--x5t CERT", "--x5t", key=key)
        for file in ("foreign", "key.pub"):
            self.wont_sign(BAD_KEY, "no X.509 certificate", "--x5t", file)
        self.wont_sign(BAD_KEY, "file of claims", "--x5t", self.write("claims", "{}"), key=both)

    def test_backdating(self):
        before = int(time.time())
        claims = self.verify(self.sign({}, "--expires", "9m", "--backdate", "60s")).json()
        self.assertEqual(claims["exp"] - claims["iat"], 600)
        self.assertGreaterEqual(claims["exp"], before + 540)
        self.wont_sign(USAGE, "only with --expires", "--backdate", "1m")
        self.wont_sign(USAGE, "already", "--expires=1m", "--backdate=1m", claims=b'{"iat":1}')

    def test_a_claim_of_the_wrong_type_is_signed_with_a_warning(self):
        words = ("jwt", "sign", "-k", "key")
        for claims in ({"iss": 1}, {"sub": None}, {"jti": ["a"]}, {"aud": 5}, {"aud": ["a", 5]}):
            result = self.rsakit(*words, stdin=json.dumps(claims).encode())
            self.assertIn(f'"{next(iter(claims))}" is not a string', result.err)
            self.assertEqual(json.loads(decoded(result.data, 1)), claims)
        self.assertEqual(self.rsakit(*words, stdin=b'{"aud":["a"],"iss":"i","n":1}').err, "")
        result = self.rsakit(*words, "--lines", stdin=b"{}\n" + b'{"iss":1}\n' * 99)
        self.assertRegex(result.err, r"\A.*line 2: .*\n\Z")

    def test_decoding(self):
        header, claims = {"alg": "ES256", "crit": ["x"]}, {"exp": 1, "s": "\u009b"}
        token = encoded(header) + b"." + encoded(claims) + b"."
        for words, text in (
            ([], b"A=" + token + b"c2ln;"),
            ([token], b""),
            ([self.write("t", token)], b""),
        ):
            result = self.rsakit("jwt", "decode", *words, stdin=text)
            self.assertEqual(result.json(), {"header": header, "claims": claims})
            self.assertIn("nothing was verified", result.err)
        self.refused(REJECTED, "no token", "jwt", "decode", stdin=b"ya29.opaque")
        self.refused(REJECTED, "no claims set", "jwt", "decode", stdin=self.forge("[]"))

    def test_claims_are_kept_as_written_and_stay_text(self):
        text = '{ "n": 123456789012345678901234567890,\r\n "s": "a \\" \\\\ \u009b\u202e\x7f é" }'
        compact = '{"n":123456789012345678901234567890,"s":"a \\" \\\\ \\u009b\\u202e\\u007f é"}'
        self.assertEqual(self.verify(self.forge(text)).out, compact + "\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(decoded(self.sign(text.encode(encoding)), 1).decode(), compact)

    def test_tokens_as_people_paste_them(self):
        token = self.sign({"a": 1}).decode().strip()
        for text in (
            f"Bearer {token}",
            f"Authorization: bearer {token}\r\n",
            f'\ufeff  "{token}"\n\n',
            f"{token[:70]}\n  {token[70:]}",
            json.dumps({"access_token": token, "token_type": "Bearer", "refresh_token": "1//0g.a"}),
            json.dumps({"token_type": "Bearer", "id_token": token, "expires_in": 9}, indent=2),
            f"TOKEN={token}",
            f"export TOKEN='{token}'  # for tests\nexport USER=ada\n",
            f'"{token}",',
            f"token: “{token}”",
            f"`{token}`",
            f"b'{token}'",
            f"https://example.com/cb#id_token={token}&state=1",
            f"Cookie: a=b; session={token}; Path=/",
            f"GET / HTTP/1.1\r\nAuthorization: Bearer {token}\r\nHost: example.com\r\n",
            f'curl -H "Authorization: Bearer {token}" https://example.com',
            *(
                "Here it is:\n"
                + gap.join(textwrap.wrap(token, width, break_on_hyphens=False))
                + "\nThanks"
                for gap, width in (("\r\n", 64), (" \\\n    ", 76), ("\n> ", 37), ("\n", 1))
            ),
        ):
            for encoding in ("utf-8", "utf-16-le"):
                with self.subTest(text):
                    self.assertEqual(self.verify(text.encode(encoding)).out, '{"a":1}\n')

    def test_a_fault_in_pasted_text_is_located(self):
        token = self.sign({"sub": "ada"}).decode().strip()
        for place in (9, token.index(".") + 6, len(token) - 20):
            for intruder, phrase in (
                (" ", "white space"),
                ("\t", "white space"),
                ("\u200b", "U+200B"),
            ):
                text = "é\n" + token[:place] + intruder + token[place:]
                said = self.rejects(phrase, text.encode()).err
                self.assertIn(f"line 2, column {place + 1} ", said)
        for text, phrase in (
            (json.dumps({"access_token": token, "id_token": token}), "column 19 and at"),
            (f"Bearer%20{token}", "other text is joined"),
            (f"{token}.", "dot after the token"),
            (f"{token[:-40]}...{token[-9:]}", "shortened"),
            (f"{token}.a.b", "JWE"),
            (f"x.{token.split('.')[1]}.x {token}", "no header"),
        ):
            self.assertNotIn("eyJ", self.rejects(phrase, text.encode()).err)

    def test_claims_and_times_that_are_refused(self):
        for text, phrase in (
            (b"[1]", "not a JSON object"),
            (b"{'a': 1}", "line 1, column 2"),
            ('{\n"é": 1,\n}'.encode(), "line 3, column 1"),
            (b'{"a":1,\n "a":2}', "repeats the member 'a' at line 2, column 2"),
            (b'{"a":1}\n{"a":2}', "give --lines"),
            (b'{"exp":"soon"}', "not a number"),
            (b'{"exp":1}', '"exp" already'),
            (b'{"a":"%s"}' % (b"x" * 800_000), "limit"),
        ):
            self.refused(USAGE, phrase, "jwt", "sign", "-k", "key", "--expires", "1m", stdin=text)
        for text in ("", "m", "-5m", "1.5h", "1h5", "15 m", "1w", "99999d", "99999999999"):
            self.refused(USAGE, "takes a time", "jwt", "sign", "-k", "key", f"--expires={text}")


class Lines(TokenTest):
    def test_order_and_failures(self):
        claims = b"".join(b'{"n":%d}\n' % n for n in range(150))
        tokens = self.sign(claims, "--lines", "-j", 3)
        self.assertEqual(tokens.splitlines()[77] + b"\n", self.sign({"n": 77}))
        self.assertEqual(self.verify(tokens, "--lines").data, claims)

        words = ("jwt", "verify", "-k", "key", "--lines")
        result = self.rsakit(*words, stdin=self.forge({"exp": 1}) + b"\n" + tokens, code=REJECTED)
        self.assertEqual(result.data, claims)
        self.assertRegex(
            result.err, r"line 1: the token expired.*\n.*150 tokens verified, 1 failed"
        )
        self.refused(USAGE, "no token", *words)

        words = ("jwt", "sign", "-k", "key", "--lines")
        result = self.rsakit(*words, stdin=claims + b"{\n}\n" + claims, code=USAGE)
        self.assertEqual(result.data, tokens)
        self.assertRegex(result.err, "line 151: .* at column 2; --lines wants one whole object")

    def test_blank_lines_keep_their_place(self):
        tokens = self.sign(b'\n{"n":1}\r\n \t\r\n{"n":2}\n\n', "--lines")
        self.assertEqual(tokens, b"\n%s\n%s\n" % (self.sign({"n": 1}), self.sign({"n": 2})))
        self.assertEqual(self.verify(tokens, "--lines").data, b'\n{"n":1}\n\n{"n":2}\n\n')
        self.rsakit("jwt", "verify", "-k", "key", "--lines", stdin=b"\n\n", code=USAGE)

    def test_json_answers_every_line(self):
        keys = self.jwks(self.jwk("key"), self.jwk(self.key("other")))
        ours, theirs = self.sign({"n": 1}), self.sign({"n": 2}, "--alg", "PS512", key="other")
        foreign = self.sign({}, "--no-kid", key=self.key("third"))
        lines = [ours, b"\n", theirs, b"\xff\n", foreign, b"A" * (3 << 20) + b"\n", ours]
        words = ("jwt", "verify", "-k", keys, "--json")
        result = self.rsakit(*words, "--lines", stdin=b"".join(lines), code=REJECTED)
        answers = [json.loads(line) for line in result.data.splitlines()]
        self.assertEqual([answer.pop("line") for answer in answers], [1, 2, 3, 4, 5, 6, 7])
        self.assertEqual(
            [answers[i] for i in (0, 2, 6)], [{"ok": True, "claims": {"n": n}} for n in (1, 2, 1)]
        )
        for index, phrase in (1, "blank"), (3, "no token"), (4, "another key"), (5, "1 MiB"):
            self.assertIn(phrase, answers[index].pop("error"))
            self.assertEqual(answers[index], {"ok": False})
        self.refused(USAGE, "only with --lines", *words, stdin=ours)


@needs("time")
class Memory(TokenTest):
    def peak(self, *words, **options):
        """In kilobytes."""
        if sanitized():
            self.skipTest("a sanitizer holds on to freed memory")
        self.tool("time", "-f", "%M", "-o", "peak", RSAKIT, "jwt", "verify", *words, **options)
        return int(self.read("peak"))

    def test_it_does_not_grow_with_the_lines(self):
        token = self.sign({"sub": "a" * 500})
        words = ("-k", "key.pub", "--lines", "--json", "-j", 2)
        few, many = (self.peak(*words, stdin=token * count) for count in (500, 5000))
        self.assertLess(many - few, 1500)

    def test_a_token_without_a_kid_takes_under_6_kb_for_each_key(self):
        count, numbers = 3000, random.Random(1)
        moduli = (b"\xff" + numbers.randbytes(254) + b"\x01" for _ in range(count))
        others = [{"kty": "RSA", "e": "AQAB", "n": encoded(n).decode()} for n in moduli]
        token = self.sign({}, "--no-kid")
        one = self.peak("-k", "key.pub", stdin=token)
        many = self.peak("-k", self.jwks(*others, self.jwk("key.pub")), stdin=token)
        self.assertLess(many - one, 5.5 * count)
