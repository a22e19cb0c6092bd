"""Keys as they really arrive: the right key, or else the right cause."""

import base64
import hashlib
import hmac
import json
import math
import re
import shlex
import textwrap

from support import BAD_KEY, REJECTED, RSAKIT, CliTest, needs


def b64(data):
    return base64.b64encode(data).decode()


def raw(number):
    return number.to_bytes((number.bit_length() + 7) // 8, "big")


def der(tag, *parts):
    body = b"".join(parts)
    size = raw(len(body))
    return bytes([tag, len(body)] if len(body) < 128 else [tag, 128 + len(size), *size]) + body


def ber(tag, *parts):
    return bytes([tag, 0x80]) + b"".join(parts) + b"\0\0"


def seq(*parts):
    return der(0x30, *parts)


def num(number):
    return der(2, number.to_bytes(number.bit_length() // 8 + 1, "big"))


def oid(digits):
    return der(6, bytes.fromhex(digits))


def flipped(data, index):
    data = bytearray(data)
    data[index] ^= 1
    return bytes(data)


PKCS = "2a864886f70d01"
RSA = seq(oid(PKCS + "0101"), der(5))


@needs("openssl")
class KeyTest(CliTest):
    def setUp(self):
        super().setUp()
        self.pem = self.read(self.key()).decode()
        self.public = self.read("key.pub").decode()
        lines = self.rsakit("key", "key", "--numbers").out.splitlines()
        self.n, self.e, self.d, self.p, self.q = (int(line.split(" = ")[1]) for line in lines)

    def sh(self, line, **options):
        return self.tool("bash", "-eo", "pipefail", "-c", line, **options)

    def gives_public(self, contents, *words):
        with self.subTest(contents[:70]):
            found = self.rsakit("key", "--public", self.write("given", contents), *words)
            self.assertEqual(found.out, self.public)

    def gives_private(self, contents, *words):
        with self.subTest(contents[:70]):
            given = self.write("given", contents)
            found = self.rsakit("key", "--to", "pkcs8", "--decrypt", given, *words)
            self.assertEqual(found.out, self.pem)

    def says(self, phrase, contents, *words):
        with self.subTest(phrase, contents=contents[:70]):
            return self.refused(BAD_KEY, phrase, "key", self.write("given", contents), *words).err
        return ""

    def certificate(self):
        return self.sh("openssl req -x509 -key key -subj /CN=me | tee cert").out


class Chains(KeyTest):
    def setUp(self):
        super().setUp()
        self.key("ca")
        self.sh("openssl ecparam -genkey -name prime256v1 -out ec")

    def authority(self, name, mask="utf8only"):
        self.write("cnf", f"[req]\nstring_mask={mask}\ndistinguished_name=dn\n[dn]\n")
        return self.sh(
            f"openssl req -x509 -utf8 -config cnf -key ca -subj '/CN={name}' "
            "-addext basicConstraints=CA:TRUE | tee ca.crt"
        ).out

    def issue(self, key, name="leaf", extensions=""):
        self.write("ext", extensions)
        return self.sh(
            f"openssl req -new -key {key} -subj /CN={name} | openssl x509 -req -CA ca.crt "
            f"-CAkey ca {'-extfile ext' if extensions else ''}"
        ).out

    def test_an_issuer_is_known_by_any_spelling_of_its_name(self):
        self.authority("Café CA")
        ec, rsa = self.issue("ec"), self.issue("key")
        for name, mask in (
            ("Café CA", "nombstr"),
            ("Café CA", "MASK:0x800"),
            (" café  ca", "pkix"),
        ):
            issuer = self.authority(name, mask)
            self.says("an EC", ec + issuer)
            self.gives_public(issuer + rsa)

    def test_a_leaf_may_bear_its_issuers_name(self):
        issuer = self.authority("same")
        self.says("an EC", issuer + self.issue("ec", "same"))
        self.gives_public(issuer + self.issue("key", "same", "authorityKeyIdentifier=keyid"))

    def test_an_authority_does_not_stand_in_for_a_leaf_that_is_lost(self):
        self.authority("intermediate")
        ec, rsa = self.issue("ec"), self.issue("key").splitlines(keepends=True)
        root = self.authority("root")
        for leaf, phrase in ((ec, "an EC"), ("".join(rsa[:5] + rsa[6:]), "cut short")):
            self.refused(BAD_KEY, phrase, "encrypt", "-k", self.write("chain", leaf + root))

    def test_a_jwk_stands_for_its_first_certificate(self):
        issuer, leaf = (
            "".join(pem.splitlines()[1:-1]) for pem in (self.authority("ca"), self.issue("key"))
        )
        key = {"kty": "RSA", "kid": "a", "use": "sig", "x5c": [leaf, issuer]}
        self.gives_public(json.dumps({"keys": [key]}))
        self.says("not those of the certificate", json.dumps({**key, "n": b64(raw(self.n + 2))}))
        self.says("an EC", json.dumps({"kty": "EC", "x5c": [issuer]}))

    def test_a_certificate_in_a_comment_gives_way(self):
        old, new = (
            "".join(c.splitlines()[1:-1]) for c in (self.authority("a"), self.certificate())
        )
        self.gives_public(f"<!--\n<Cert>{old}</Cert>\n-->\n<Cert>{new}</Cert>")
        self.gives_public(f'/*\n old = "{old}";\n */\nnew = "{new}";')


class Numbers(KeyTest):
    def test_a_number_in_another_code_is_not_taken_for_base64(self):
        spki = "".join(self.public.splitlines()[1:-1])
        for n, e, phrase in (
            (f"{self.n:x}", "AQAB", "hex"),
            (f"0x{self.n:X}", "AQAB", "hex"),
            (str(self.n), "AQAB", "decimal"),
            (b64(f"{self.n:x}".encode()), "AQAB", "hex"),
            (b64(raw(self.n)), "010001", "hex"),
            (b64(raw(self.n)), "17", "decimal"),
            (b64(raw(self.n)), b64(b"65537"), "decimal"),
            (spki, "AQAB", "a whole key"),
        ):
            self.says(phrase, json.dumps({"kty": "RSA", "n": n, "e": e}))
            self.says(phrase, f"<K><Modulus>{n}</Modulus><Exponent>{e}</Exponent></K>")

    def test_as_programs_print_them(self):
        n, modulus = self.n, b64(raw(self.n))
        for text in (
            f"modulus: {n:x}\nexponent: 010001\n",
            f"Modulus={n:X}\nExponent=65537\n",
            f"e: 65537\nn: {n:x}\n",
            f"n={n}, e=65537",
            f"N = {n:#x}\nE = 0x10001",
            f"Sun RSA public key, 2048 bits\n  modulus: {n}\n  public exponent: 65537\n",
            f"OpenSSLRSAPublicKey{{modulus={n:x},publicExponent=10001}}",
            json.dumps({"D": None, "Exponent": "AQAB", "Modulus": modulus}),
            self.sh("openssl pkey -pubin -in key.pub -text -noout").out,
        ):
            self.gives_public(text)
        self.gives_private(self.sh("openssl pkey -in key -text -noout").out)
        self.says("has no exponent", self.sh("openssl rsa -in key -modulus -noout").out)
        self.says("decimal or hex", f"modulus: {n:x}\nexponent: 17\n")
        self.says("twice", f"modulus: {n}\nexponent: 3\nmodulus: {n + 2}\n")

    def test_only_some_of_them(self):
        n, e, d = self.n, self.e, self.d
        small, large = sorted((self.p, self.q))
        signature = self.rsakit("sign", "-k", "key").data
        some = {"n": n, "e": e, "d": d, "p": small, "dp": d % (small - 1)}
        for contents in (
            seq(*map(num, (0, n, e, d))),
            seq(*map(num, (0, n, e, d, small, large))),
            seq(*map(num, (0, n, e, d, 0, 0, 0, 0, 0))),
            json.dumps({"kty": "RSA", **{name: b64(raw(value)) for name, value in some.items()}}),
        ):
            self.assertEqual(
                self.rsakit("sign", "-k", self.write("some", contents)).data, signature
            )
        self.gives_private(f"n = {n}\ne = {e}\np = {self.p}\nq = {self.q}\n")
        self.says("do not fit", f"n = {n}\ne = {e}\np = {self.p}\nq = {self.q + 2}\n")

    def test_more_than_two_primes(self):
        self.sh("openssl genrsa -primes 3 -out three 1024")
        self.assertEqual(self.rsakit("key", "three", "--json").json()["primes"], 3)
        for form in (["--to", "pkcs1"], ["--to", "jwk"], ["--numbers"]):
            saved = self.rsakit("key", "three", *form).data
            self.assertEqual(self.rsakit("key", "--to=pkcs8", stdin=saved).data, self.read("three"))
        self.assertEqual(
            math.prod(map(int, re.findall(rb"(?:p|q|r3) = (\d+)", saved))), int(saved.split()[2])
        )
        self.assertIn("only two primes", self.rsakit("key", "three", "--to=ssh", code=2).err)

    def test_a_modulus_that_is_none_is_not_called_ok(self):
        for n, phrase in (
            (self.p, "a prime"),
            (self.p**11, "a prime"),
            (self.n**2, "perfect power"),
            (self.n * 3, "the factor 3"),
            (self.n * 4093, "the factor 4093"),
        ):
            self.says(phrase, f"n = {n}\ne = 65537\n")


class Spellings(KeyTest):
    def test_base64_in_pieces(self):
        digits = "".join(self.public.splitlines()[1:-1])
        record = f"v=DKIM1; k=rsa; p={digits}"
        lines = textwrap.wrap(digits, 50, break_on_hyphens=False)
        for text in (
            f'"{record[:255]}" "{record[255:]}"',
            f'"{record[:255]}""{record[255:]}"',
            f'mail._domainkey IN TXT ( "v=DKIM1\\; "\n\t"p={digits[:30]}"\n\t"{digits[30:]}" ) ; x',
            f"v=DKIM1; p={digits[:200]} {digits[200:]}; t=s",
            'String key = "' + '" +\n    "'.join(lines) + '";',
            "$key = '" + "' . '".join(lines) + "';",
            f"key={digits.replace('+', ' ')}&next=1",
        ):
            self.gives_public(text)

    def test_other_text_in_pieces(self):
        for text in (self.rsakit("key", "key.pub", "--to=ssh").out.strip(), b64(self.pem.encode())):
            self.gives_public(f'"{text[:255]}" "{text[255:]}"')
            self.gives_public(f"key = '{text[:99]}' +\n  '{text[99:]}'")

    def test_source_code(self):
        spki = self.rsakit("key", "key.pub", "--der").data
        jwk = self.rsakit("key", "key.pub", "--to=jwk").json()
        self.gives_public(spki.hex("-").upper())
        self.gives_public("unsigned char key[] = {" + ", ".join(f"{c:#04x}" for c in spki) + "};")
        self.gives_public(str({**jwk, "ext": True, "d": None}))
        self.gives_public(f"key = {{kty: 'RSA', // it's ours\n n: '{jwk['n']}', e: 'AQAB',}};")

    def test_pem_that_lost_characters(self):
        locked = self.sh("openssl rsa -in key -traditional -aes128 -passout pass:word").out
        self.write("pass", "word")
        for pem in (self.pem, self.rsakit("key", "key", "--to=ssh").out, locked):
            for plus, end in (("+", "n"), ("+", "rn"), ("+", "/n"), (" ", "\n"), (" ", " ")):
                if pem is not locked or end != "/n":
                    self.gives_private(
                        pem.replace("+", plus).replace("\n", end), "--pass-file=pass"
                    )

    def test_spaces_for_plus_never_give_another_modulus(self):
        modulus = b"\xfb\xe0\x01\xf8" + raw(self.n)[4:]
        self.public = self.rsakit(
            "key", "--public", stdin=f"n = 0x{modulus.hex()}\ne = 65537".encode()
        ).out
        spaced = b64(modulus).replace("+", " ")
        self.gives_public(f"<K><Modulus>{spaced}</Modulus><Exponent>AQAB</Exponent></K>")
        line = self.rsakit("key", "--to=ssh", stdin=self.public.encode()).out
        self.says("+ into spaces", line.replace("+", " "))

    def test_xml(self):
        modulus = b64(raw(self.n))
        for name, prefix, attributes in (
            ("ds:RSAKeyValue", "ds:", ""),
            ("RSAParameters", "", ' xmlns="urn:x"'),
            ("PublicKey", "a.b:", " type='base64'"),
        ):
            self.gives_public(
                f'<?xml version="1.0"?>\n<{name}{attributes}><Bits>2048</Bits><{prefix}D nil="1"/>'
                f"<{prefix}Exponent{attributes}>AQAB</{prefix}Exponent>"
                f"<{prefix}Modulus>\n{textwrap.fill(modulus, 76)}\n</{prefix}Modulus></{name}>"
            )
        self.gives_public(f"<modulus><![CDATA[{modulus}]]></modulus><exponent>AQAB</exponent>")

    def test_other_identifiers(self):
        key = der(3, b"\0", seq(num(self.n), num(self.e)))
        for algorithm in (
            seq(oid(PKCS + "0107"), seq()),
            seq(oid(PKCS + "010b"), der(5)),
            seq(oid("55080101"), num(2048)),
        ):
            self.gives_public(seq(algorithm, key))
        self.says("identifier 1.2.3.300", seq(seq(oid("2a03822c")), key))

    def test_ber(self):
        pkcs1 = self.rsakit("key", "key", "--to=pkcs1", "--der").data
        pieces = ber(0x24, der(4, pkcs1[:100]), der(4, pkcs1[100:]))
        self.gives_private(ber(0x30, pkcs1[4:]))
        self.gives_private(b"\x30\x85\0\0\0" + pkcs1[2:])
        self.gives_private(ber(0x30, num(0), ber(0x30, RSA[2:]), pieces))
        self.certificate()
        self.gives_public(
            self.sh("openssl cms -sign -in cert -stream -nodetach -signer cert -inkey key -outform DER").data
        )

    def test_age_files_in_other_text(self):
        binary = self.rsakit("encrypt", "-k", "key", stdin=b"hello").data
        armor = self.rsakit("encrypt", "-k", "key", "-a", stdin=b"hello").out
        for contents in (
            f"Here it is:\n\n{armor}\n-- \nMe\n",
            textwrap.indent(armor, "> ").encode("utf-16"),
            textwrap.indent(armor, "12:00 app: "),
            json.dumps({"secret": armor}),
            armor.replace("\n", " "),
            base64.encodebytes(binary),
            b64(armor.encode()),
            binary.hex(),
        ):
            with self.subTest(contents[:60]):
                opened = self.rsakit("decrypt", "-k", "key", self.write("given", contents))
                self.assertEqual(opened.data, b"hello")
        self.write("two", f"One:\n{armor}Two:\n{armor}")
        self.refused(REJECTED, "more than one age file", "decrypt", "-k", "key", "two")


class Passphrases(KeyTest):
    OPTION = "--pass-file=pass"

    def setUp(self):
        super().setUp()
        self.write("pass", "pässword")
        self.certificate()

    def pkcs12(self, options):
        return self.sh(f"openssl pkcs12 -export -inkey key -in cert {options}").data

    def shrouded(self, key, passphrase, alias):
        locked = self.sh(f"openssl pkcs8 -topk8 -in {key} -outform DER -passout pass:{passphrase}")
        name = seq(oid(PKCS + "0914"), der(0x31, der(0x1E, alias.encode("utf-16-be"))))
        return seq(oid(PKCS + "0c0a0102"), der(0xA0, locked.data), der(0x31, name))

    def store(self, *bags, mac_passphrase=None, prf="2a864886f70d0209"):
        """In BER, as Java and NSS write it, and with the MAC of RFC 9579."""

        def data(contents):
            pieces = ber(0x24, der(4, contents[:9]), der(4, contents[9:]))
            return ber(0x30, oid(PKCS + "0701"), ber(0xA0, pieces))

        safes = seq(data(seq(*bags)))
        if mac_passphrase is None:
            return ber(0x30, num(3), data(safes))
        key = hashlib.pbkdf2_hmac("sha256", mac_passphrase.encode(), b"saltsalt", 100)
        kdf = seq(oid(PKCS + "050c"), seq(der(4, b"saltsalt"), num(100), num(32), seq(oid(prf))))
        scheme = seq(oid(PKCS + "050e"), seq(kdf, seq(oid("2a864886f70d0209"))))
        mac = seq(seq(scheme, der(4, hmac.digest(key, safes, "sha256"))), der(4, b"unused"))
        return ber(0x30, num(3), data(safes), mac)

    def test_as_older_programs_encoded_it(self):
        self.write("widened", "pässword".encode().decode("latin1"))
        self.write("narrow", "pässword".encode("latin1"))
        self.gives_private(self.pkcs12("-legacy -passout file:widened"), self.OPTION)
        self.gives_private(self.pkcs12("-passout file:narrow"), self.OPTION)

    def test_each_step_of_pkcs12_takes_its_own_blame(self):
        bag = self.shrouded("key", "pässword", "a")
        self.gives_private(self.store(bag, mac_passphrase="pässword"), self.OPTION)
        self.gives_private(self.store(bag, mac_passphrase=""), self.OPTION)
        other = self.shrouded("key", "other", "a")
        for phrase, contents in (
            ("MAC of the PKCS#12 file does not match", self.store(bag, mac_passphrase="other")),
            ("MAC of the PKCS#12", flipped(self.pkcs12("-passout file:pass"), -20)),
            ("the key in it has another", self.store(other, mac_passphrase="pässword")),
            ("the algorithm 1.2.3", self.store(bag, mac_passphrase="pässword", prf="2a03")),
        ):
            self.assertNotIn("wrong passphrase", self.says(phrase, contents, self.OPTION))
        self.says("wrong passphrase", self.store(other, mac_passphrase="other"), self.OPTION)
        self.says("wrong passphrase", self.store(other), self.OPTION)

    def test_an_empty_salt_is_not_a_lack_of_memory(self):
        mac = seq(seq(seq(oid("608648016503040201"), der(5)), der(4, bytes(32))), der(4), num(1))
        store = self.store(self.shrouded("key", "pässword", "a"))
        self.says("MAC of the PKCS#12", store[:-2] + mac + store[-2:], self.OPTION)

    def test_an_alias_picks_a_key(self):
        bags = (
            self.shrouded(self.key("b"), "other", "upload"),
            self.shrouded("key", "pässword", "é"),
        )
        self.assertIn("'é'", self.says("'upload'", self.store(*bags), self.OPTION))
        self.gives_private(self.store(*bags), self.OPTION, "--kid=é")
        self.gives_private(self.pkcs12("-name mine -passout pass:"), "--kid=mine")

    @needs("ssh-keygen")
    def test_damage_is_not_blamed_on_it(self):
        self.write("pass", "password")
        pkcs8 = self.sh("openssl pkcs8 -topk8 -in key -outform DER -passout file:pass").data
        damaged = [flipped(pkcs8, -20), flipped(pkcs8, -500)]
        for cipher in ("aes256-gcm@openssh.com", "chacha20-poly1305@openssh.com", "aes256-ctr"):
            pem = self.sh(
                f"cp key id; chmod 600 id; ssh-keygen -qpf id -N password -a1 -Z {cipher} >&2; cat id"
            ).out
            damaged.append(flipped(base64.b64decode("".join(pem.splitlines()[1:-1])), -100))
        for contents in damaged:
            self.says("damaged", contents, self.OPTION)

    def test_what_is_odd_about_a_wrong_one_is_named(self):
        locked = self.sh("openssl pkcs8 -topk8 -in key -passout pass:word").data
        for given, phrase in (
            ("", "is empty"),
            ("\nword\n", "is empty"),
            ("word \r\n", "ends in a space"),
            (" word", "starts with a space"),
            ('"word"', "in quotes"),
        ):
            self.write("pass", given)
            self.says(phrase, locked, self.OPTION)


class Hints(KeyTest):
    """Each runs the commands that rsakit prints, on a file that the other program made."""

    def follow(self, hint, env=None, stdin=b"", **names):
        names = {"FILE": "given", "NEW": "new", "MESSAGE": "message", **names}
        commands = re.findall("`(.*?)`", hint)
        self.assertTrue(commands, hint)
        for command in commands:
            line = re.sub(r"[A-Z_]{3,}", lambda word: names.get(word[0], word[0]), command)
            line = re.sub("^rsakit", shlex.quote(RSAKIT), line)
            result = self.sh(line, env=env, stdin=stdin)
        return result

    def test_windows_keys(self):
        public = self.sh("openssl rsa -in key -pubout -outform MSBLOB").data
        for phrase, contents in (
            ("private key blob", self.sh("openssl rsa -in key -outform MSBLOB").data),
            ("public key blob", public),
            ("public key blob", b64(public)),
            ("strong-name", b"\0\x24\0\0\4\x80\0\0\x14\1\0\0" + public),
            ("PVK", self.sh("openssl rsa -in key -outform PVK -pvk-none").data),
        ):
            self.follow(self.says(phrase, contents))
            self.gives_public(self.read("new"))

    def test_pkcs12_with_a_bad_mac(self):
        self.write("pass", "password")
        store = self.sh("openssl pkcs12 -export -nocerts -inkey key -passout file:pass").data
        hint = self.says("MAC", flipped(store, -20), "--pass-file=pass")
        self.follow(hint, stdin=b"password\n" * 3)
        self.gives_private(self.read("new"), "--pass-file=pass")

    @needs("puttygen")
    def test_ssh_dot_com_keys(self):
        self.sh("openssl rsa -in key -traditional -out old; puttygen old -O private-sshcom -o com")
        self.follow(self.says("ssh.com", self.read("com")))
        self.gives_public(self.read("new"))

    @needs("keytool")
    def test_java_keystores(self):
        self.certificate()
        self.sh(
            "keytool -importcert -noprompt -file cert -keystore jks -storetype jks "
            "-storepass password"
        )
        self.follow(self.says("Java keystore", self.read("jks")), stdin=b"password\n" * 3)
        self.gives_public(self.read("new"), "--pass-file", self.write("pass", "password"))

    @needs("gpg", "gpgconf")
    def test_openpgp(self):
        home = {"GNUPGHOME": str(self.folder)}
        self.addCleanup(self.tool, "gpgconf", "--kill", "all", env=home)
        self.write("message", "hello")
        self.sh("gpg --batch --passphrase '' --quick-gen-key me rsa1024 sign,encr", env=home)
        fingerprint = re.search("[0-9A-F]{40}", self.sh("gpg -k", env=home).out)[0]
        for options in ("", "-a"):
            hint = self.says(
                "OpenPGP public key", self.sh(f"gpg {options} --export", env=home).data
            )
            self.follow(hint, home, FINGERPRINT=fingerprint)
            self.assertEqual(self.rsakit("key", "new", "--json").json()["bits"], 1024)
            self.says(
                "OpenPGP secret", self.sh(f"gpg {options} --export-secret-key", env=home).data
            )
            signature = self.sh(f"gpg {options} -b < message", env=home).data
            self.follow(self.says("OpenPGP signature", signature), home)
            sealed = self.sh(f"gpg {options} -e -r me < message", env=home).data
            self.assertEqual(self.follow(self.says("OpenPGP message", sealed), home).out, "hello")

    @needs("ssh-keygen")
    def test_signatures_and_ciphertexts(self):
        self.certificate()
        self.write("message", "hello")
        self.rsakit("key", "key", "--to=ssh", "-o", "id")
        self.write("signers", "me " + self.rsakit("key", "key.pub", "--to=ssh").out)
        self.sh(
            "openssl ecparam -genkey -name prime256v1 | tee ec | "
            "openssl pkey -pubout -out ec.pub"
        )
        sign = "openssl cms -sign -binary -nocerts -in message -signer cert -inkey key"
        seal = "openssl cms -encrypt -aes128 -binary -in message -recip cert"
        for phrase, make, key in (
            ("SSH signature", "ssh-keygen -qY sign -f id -n file < message", ""),
            ("(CMS) signature", f"{sign} -outform DER", ""),
            ("(CMS) signature", f"{sign} -outform PEM", ""),
            ("(CMS) signature", f"{sign} -outform DER | base64", ""),
            ("S/MIME", sign, ""),
            ("ECDSA", "openssl dgst -sign ec message", "ec.pub"),
            ("(CMS) envelope", f"{seal} -outform DER -stream", "key"),
            ("(CMS) envelope", f"{seal} -outform PEM", "key"),
            ("S/MIME", seal, "key"),
        ):
            hint = self.says(phrase, self.sh(make).data)
            self.follow(hint, KEY=key, CERTIFICATE="cert", ALLOWED_SIGNERS="signers", SIGNER="me")

    def test_binary_that_was_saved_as_text(self):
        signature = self.rsakit("sign", "-k", "key").data
        self.says("PowerShell", signature.decode("cp437").encode("utf-16"))
        self.says("PowerShell", signature.decode(errors="replace"))


class Sets(KeyTest):
    def test_a_jwks_of_several_files(self):
        self.write(
            "b.jwk",
            json.dumps(
                {
                    **json.loads(self.rsakit("key", self.key("b"), "--to=jwk").out),
                    "kid": "b",
                    "use": "sig",
                }
            ),
        )
        self.write("age", "age1" + "q" * 58 + "\n" + self.public)
        made = self.rsakit("key", "age", "b.jwk", "key", "--public", "--to", "jwks")
        self.assertIn("native age", made.err)
        first, second = made.json()["keys"]
        members = json.dumps({name: first[name] for name in ("e", "kty", "n")}, separators=",:")
        thumbprint = base64.urlsafe_b64encode(hashlib.sha256(members.encode()).digest())[:-1]
        self.assertEqual(first["kid"], thumbprint.decode())
        self.assertEqual(self.rsakit("key", "key", "--json").json()["jwk_thumbprint"], first["kid"])
        self.assertEqual((second["kid"], second["use"], "d" in second), ("b", "sig", False))
        self.says("pick one", made.data)
        self.gives_public(made.data, "--kid=" + first["kid"])
