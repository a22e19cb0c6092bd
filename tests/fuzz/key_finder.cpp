// Key files of every kind, encrypted ones included.
#include "formats/write_key.hpp"
#include "fuzz.hpp"
#include "keys/reading/read.hpp"

namespace {

using namespace rsakit;

/// Whatever key is found must come back the same from a format that can hold it.
void rewrite(const rsa::KeyMaterial& key, KeyFormat format) {
    const auto fits = [](ByteView number) { return number.size() <= max_modulus_bits / 8; };
    if (key.n.size() < min_modulus_bits / 8 || !fits(key.n) || !fits(key.e) || !fits(key.d) ||
        !fits(key.p) || !fits(key.q)) {
        return;
    }
    if (key.pss_only || !key.other_primes.empty()) format = KeyFormat::pkcs8;
    const rsa::KeyMaterial again =
        keys::read_entries(formats::write_key(key, {format}), KeyPart::either).at(0).key;
    fuzz::expect(again.n == key.n && again.e == key.e && again.d == key.d &&
                 again.pss_only == key.pss_only);
    if (key.is_private()) {
        fuzz::expect(again.p == key.p && again.q == key.q &&
                     again.other_primes.size() == key.other_primes.size());
    }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // Enough for one round of bcrypt or 10,000 iterations, which take milliseconds.
    constexpr double cost_share = 0.001;
    constexpr KeyPart parts[] = {KeyPart::either, KeyPart::public_key, KeyPart::private_key};
    constexpr KeyFormat formats[] = {KeyFormat::pkcs8, KeyFormat::pkcs1, KeyFormat::ssh,
                                     KeyFormat::numbers};
    // The seeds have this passphrase. It is not ASCII, so its other spellings are tried too.
    const auto passphrase = [] { return SecretBytes{'s', 0xc3, 0xa9, 'e', 'd'}; };
    const auto found = fuzz::unless_refused(ErrorCode::key, [&] {
        return keys::read_entries({data, size}, parts[size % 3], passphrase, cost_share);
    });
    if (!found) return 0;
    // Every entry is a key with numbers, or says why it is not.
    for (const rsakit::formats::Entry& entry : *found)
        fuzz::expect(!entry.problem.empty() || entry.unlock || !entry.key.n.empty());
    if (found->at(0).problem.empty()) rewrite(found->at(0).key, formats[size % 4]);
    return 0;
}
