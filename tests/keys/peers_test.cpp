// Keys that openssl, ssh-keygen and puttygen make during the test, and ours as they read them.
#include "peers.hpp"
#include "formats/text/base64.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::formats;
using namespace rsakit::test;

namespace {

const std::string self_sign =
    "openssl req -new -x509 -key key -subj /O=Tests/CN=leaf -out cert && ";

void require_locked_copy(const std::string& contents, const Sample& key,
                         const std::string& secret) {
    int asked = 0;
    const Sample found = find_key(contents, KeyPart::private_key, [&] {
        ++asked;
        return passphrase(secret)();
    });
    REQUIRE(numbers(found) == numbers(key));
    REQUIRE(found.encrypted);
    REQUIRE(asked == 1);
    require_refusal("wrong passphrase", contents, KeyPart::private_key, passphrase("other"));
    require_refusal("wrong passphrase", contents, KeyPart::private_key, passphrase(""));
    require_refusal("no passphrase was given", contents, KeyPart::private_key);
}

}  // namespace

TEST_CASE("plain keys are read and written byte for byte as openssl does") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::pair<WriteOptions, std::string> forms[] = {
        {{KeyFormat::pkcs8}, "pkcs8 -topk8 -nocrypt"},
        {{KeyFormat::pkcs1}, "rsa -traditional"},
        {{KeyFormat::spki}, "rsa -pubout"},
        {{KeyFormat::pkcs1, false, true}, "rsa -RSAPublicKey_out"}};
    for (auto [options, command] : forms) {
        for (const bool der : {false, true}) {
            options.der = der;
            const std::string theirs =
                peers.run("openssl " + command + " -in key -outform " + (der ? "DER" : "PEM"));
            REQUIRE(written(peers.key, options) == theirs);
            REQUIRE(written(find_key(theirs, KeyPart::either), options) == theirs);
        }
    }
    REQUIRE(spki_fingerprint(peers.key) ==
            "SHA256:" + peers.run("openssl rsa -in key -pubout -outform DER | openssl sha256 -r")
                            .substr(0, 64));
    REQUIRE(numbers(find_key(peers.run("openssl rsa -in key -text"), KeyPart::either)) ==
            numbers(peers.key));
}

TEST_CASE("certificates, requests and chains give their key") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::string authority =
        peers.run("openssl req -x509 -newkey rsa:1024 -nodes -keyout ca.key -subj /CN=ca | tee ca");
    const std::string request =
        peers.run("openssl req -new -key key -subj /O=Tests/CN=leaf | tee request");
    const std::string leaf =
        peers.run("openssl x509 -req -in request -CA ca -CAkey ca.key | tee leaf");
    for (const std::string& contents :
         {request, leaf, leaf + authority, authority + leaf, authority + leaf + peers.pem,
          peers.run(self_sign + "openssl x509 -in cert -text"),
          peers.run("openssl x509 -in cert -outform DER"),
          peers.run("openssl x509 -in cert -addtrust serverAuth -trustout"),
          peers.run("openssl crl2pkcs7 -nocrl -certfile ca -certfile leaf"),
          peers.run("openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048") + leaf}) {
        INFO(contents);
        REQUIRE(numbers(find_key(contents, KeyPart::public_key)) == public_numbers(peers.key));
    }
    REQUIRE(find_key(leaf, KeyPart::either).comment == "leaf");
    require_refusal("certificate, which holds only a public key", leaf, KeyPart::private_key);
    require_refusal("2 different keys", peers.run("cat cert") + authority);
    require_refusal("2 different keys", peers.pem + authority, KeyPart::public_key);
    require_refusal("cut short", leaf.substr(0, 300));
    // The issuer's RSA key is no stand-in for a leaf of another kind.
    require_refusal("Ed25519",
                    peers.run("openssl req -new -newkey ed25519 -nodes -keyout ed -subj /CN=ed | "
                              "openssl x509 -req -CA ca -CAkey ca.key") +
                        authority);
}

TEST_CASE("encrypted PKCS#8 and PEM cross with openssl") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::string old = " -provider default -provider legacy";
    const std::string commands[] = {"pkcs8 -topk8",
                                    "pkcs8 -topk8 -outform DER",
                                    "pkcs8 -topk8 -scrypt",
                                    "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1",
                                    "pkcs8 -topk8 -v1 PBE-SHA1-3DES",
                                    "pkcs8 -topk8 -v1 PBE-MD5-DES" + old,
                                    "rsa -traditional -aes256",
                                    "rsa -traditional -des3",
                                    "rsa -traditional -des" + old};
    for (const std::string& command : commands) {
        INFO(command);
        require_locked_copy(peers.run("openssl " + command + " -in key -passout pass:sésame"),
                            peers.key, "sésame");
    }
    for (const char* command :
         {"pkcs8 -topk8", "rsa -traditional -aes128", "rsa -traditional -des3"}) {
        const std::string locked =
            peers.run(std::string("openssl ") + command + " -in key -passout pass:pass");
        require_refusal("cut short", locked.substr(0, 900), KeyPart::private_key,
                        passphrase("pass"));
        require_refusal("cut short", locked.substr(0, 400) + locked.substr(400 + 65),
                        KeyPart::private_key, passphrase("pass"));
        for (const auto& [way, contents] : ways_to_save(locked)) {
            INFO(command << ", " << way);
            REQUIRE(numbers(find_key(contents, KeyPart::either, passphrase("pass"))) ==
                    numbers(peers.key));
        }
    }
    peers.save("ours", written(peers.key, {KeyFormat::pkcs8, false, false, "sésame"}));
    REQUIRE(peers.run("openssl pkey -in ours -passin pass:sésame") == peers.pem);
    REQUIRE(peers.run("openssl asn1parse -in ours").find(":0927C0") !=
            std::string::npos);  // 600,000.
}

TEST_CASE("PKCS#12 opens with new ciphers, old ones and none") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    peers.run(self_sign +
              "openssl req -x509 -newkey rsa:1024 -nodes -keyout ca.key -subj /CN=ca -out ca");
    const std::string make = "openssl pkcs12 -export -inkey key -in cert -certfile ca ";
    for (const std::string options : {"", "-legacy", "-nomac", "-keypbe NONE -certpbe NONE"}) {
        INFO(options);
        require_locked_copy(peers.run(make + options + " -passout pass:sésame"), peers.key,
                            "sésame");
        const std::string open = peers.run(make + options + " -passout pass:");
        REQUIRE(numbers(find_key(open, KeyPart::either)) == numbers(peers.key));
        REQUIRE(numbers(find_key("PFX=" + to_base64(open), KeyPart::either)) == numbers(peers.key));
        require_refusal("cut short", open.substr(0, open.size() - 9));
    }
    const std::string bags =
        peers.run(make + "-passout pass: | openssl pkcs12 -nodes -passin pass:");
    REQUIRE(numbers(find_key(bags, KeyPart::either)) == numbers(peers.key));

    // 70000 takes three bytes, so that a ruinous count can take its place with a fourth.
    const std::string cheap =
        peers.run(make + "-passout pass:x -iter 70000 -keypbe NONE -certpbe NONE");
    REQUIRE(cheap.substr(cheap.size() - 5) == "\x02\x03\x01\x11\x70");
    std::string ruinous = cheap.substr(0, cheap.size() - 4) + "\x04\x7f\xff\xff\xff";
    const std::size_t mac_length = cheap.rfind(std::string("\x30\x31\x30\x0d")) - 1;
    ++ruinous[mac_length];
    if (++ruinous[3] == 0) ++ruinous[2];
    require_refusal("2147483647 iterations, over the limit", ruinous);
}

TEST_CASE("RSA-PSS keys keep their restrictions") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::string make =
        "openssl genpkey -algorithm RSA-PSS -pkeyopt rsa_keygen_bits:1024 -out pss";
    const std::string limits =
        " -pkeyopt rsa_pss_keygen_md:sha384 -pkeyopt rsa_pss_keygen_mgf1_md:sha256 -pkeyopt "
        "rsa_pss_keygen_saltlen:40";
    Sample key;
    for (const std::string& command :
         {make, make + " -pkeyopt rsa_pss_keygen_md:sha1", make + limits}) {
        const std::string pem = peers.run(command + " && cat pss");
        key = find_key(pem, KeyPart::either);
        REQUIRE(key.pss_only);
        REQUIRE(key.pss_limits.has_value() == (command != make));
        REQUIRE(written(key) == pem);
        REQUIRE(written(key, {KeyFormat::spki}) == peers.run("openssl pkey -in pss -pubout"));
    }
    REQUIRE(key.pss_limits->hash == Hash::sha384);
    REQUIRE(key.pss_limits->mgf1_hash == Hash::sha256);
    REQUIRE(key.pss_limits->min_salt_length == 40);
}

TEST_CASE("keys of other kinds are named") {
    SKIP_UNLESS(installed("openssl") && installed("ssh-keygen"),
                "no openssl or ssh-keygen command");
    const Peers peers;
    const std::pair<const char*, const char*> cases[] = {
        {"an Ed25519 key", "openssl genpkey -algorithm ed25519 | tee ed"},
        {"an Ed25519 key", "openssl pkey -in ed -pubout"},
        {"an Ed25519 key", "openssl pkey -in ed -aes128 -passout pass:pass"},
        {"an X25519 key", "openssl genpkey -algorithm x25519 -outform DER"},
        {"an EC", "openssl ecparam -name prime256v1 -genkey"},
        {"a DSA key", "openssl dsaparam -genkey -noout 1024 | openssl pkey -traditional"},
        {"an Ed25519 key", "ssh-keygen -q -t ed25519 -N other -a 1 -f id && cat id"},
        {"an Ed25519 key", "cat id.pub"},
        {"an ECDSA", "ssh-keygen -q -t ecdsa -N '' -f ec && cat ec.pub"}};
    for (const auto& [phrase, command] : cases) {
        INFO(command);
        require_refusal(phrase, peers.run(command), KeyPart::private_key, passphrase("pass"));
    }
    const std::string mixed = peers.run("cat id.pub; ssh-keygen -y -f key; cat ec.pub");
    REQUIRE(numbers(find_key(mixed, KeyPart::either)) == public_numbers(peers.key));
}

TEST_CASE("OpenSSH keys cross with ssh-keygen") {
    SKIP_UNLESS(installed("openssl") && installed("ssh-keygen"),
                "no openssl or ssh-keygen command");
    Peers peers;
    const std::string rewrite = "cp key id && ssh-keygen -q -p -f id -a 2 ";
    REQUIRE(numbers(find_key(peers.run(rewrite + "-N '' >&2 && cat id"), KeyPart::either)) ==
            numbers(peers.key));
    for (const char* cipher : {"aes256-ctr", "aes128-ctr", "aes192-cbc", "3des-cbc",
                               "aes256-gcm@openssh.com", "chacha20-poly1305@openssh.com"}) {
        INFO(cipher);
        const std::string locked = peers.run(rewrite + "-N sésame -Z " + cipher + " >&2 && cat id");
        require_locked_copy(locked, peers.key, "sésame");
        REQUIRE(numbers(find_key(locked, KeyPart::public_key)) == public_numbers(peers.key));
    }

    const std::string line = peers.run("ssh-keygen -y -f key | tee key.pub");
    REQUIRE(written(peers.key, {KeyFormat::ssh, false, true}) == line);
    REQUIRE(peers.run("ssh-keygen -l -f key.pub").find(" " + ssh_fingerprint(peers.key) + " ") !=
            std::string::npos);
    for (const std::string& contents :
         {line, "example.org,192.0.2.1 " + line, wrapped(line, 80),
          peers.run("ssh-keygen -e -f key.pub"),
          peers.run("ssh-keygen -q -t ed25519 -N '' -f ca && ssh-keygen -q -s ca -I me key.pub && "
                    "cat key-cert.pub")}) {
        INFO(contents);
        REQUIRE(numbers(find_key(contents, KeyPart::either)) == public_numbers(peers.key));
    }

    peers.key.comment = "me@home";
    for (const std::string secret : {"", "sésame"}) {
        peers.save("ours", written(peers.key, {KeyFormat::ssh, false, false, secret}));
        REQUIRE(peers.run("ssh-keygen -y -f ours -P '" + secret + "'") ==
                replace_all(line, "\n", " me@home\n"));
        REQUIRE(peers.run("ssh-keygen -q -p -m PKCS8 -N '' -f ours -P '" + secret +
                          "' >&2 && cat ours") == peers.pem);
    }
}

TEST_CASE("PuTTY keys cross with puttygen") {
    SKIP_UNLESS(installed("openssl") && installed("puttygen"), "no openssl or puttygen command");
    Peers peers;
    peers.key.comment = R"(CORP\nick "AAAA" 50%20)";
    peers.save("ours", written(peers.key, {KeyFormat::ssh}));
    peers.save("secret", "pass");
    for (const std::string version : {"2", "3"}) {
        INFO("version " << version);
        const std::string make = "puttygen ours -o key.ppk --ppk-param version=" + version;
        const std::string ppk = peers.run(make + " && cat key.ppk");
        REQUIRE(find_key(ppk, KeyPart::either).comment == peers.key.comment);
        for (const auto& [way, contents] : ways_to_save(ppk)) {
            INFO(way);
            REQUIRE(numbers(find_key(contents, KeyPart::private_key)) == numbers(peers.key));
        }
        require_refusal("cut short", ppk.substr(0, ppk.size() / 2));

        const std::string locked =
            peers.run(make + ",passes=1 -P --new-passphrase secret && cat key.ppk");
        REQUIRE(numbers(find_key(locked, KeyPart::public_key)) == public_numbers(peers.key));
        require_refusal("`puttygen FILE -O private-openssh-new -o NEW`", locked);
    }
    const std::string converted = peers.run(
        "puttygen key.ppk -O private-openssh-new -o new --old-passphrase secret && cat new");
    REQUIRE(numbers(find_key(converted, KeyPart::either, passphrase("pass"))) ==
            numbers(peers.key));

    const Sample exported = find_key(peers.run("puttygen ours -O public"), KeyPart::either);
    REQUIRE(numbers(exported) == public_numbers(peers.key));
    REQUIRE(exported.comment == peers.key.comment);
    require_refusal("an Ed25519 key",
                    peers.run("puttygen -q -t ed25519 -o ed --new-passphrase /dev/null && cat ed"));
}
