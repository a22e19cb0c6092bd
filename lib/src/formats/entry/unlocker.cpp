#include "formats/entry/unlocker.hpp"

#include <algorithm>

#include "formats/der/der.hpp"
#include "formats/entry/entry.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// A PKCS#12 file derives three keys, after two tries with no passphrase.
constexpr double limits_per_file = 5;
/// Even a derivation of one round has its set-up.
constexpr double least_charge = 1e-5;
/// libcrypto's own limit, checked here so that the message can name it.
constexpr std::uint64_t max_scrypt_memory = std::uint64_t{32} << 20;
constexpr std::uint64_t max_salt_size = 1024;
constexpr std::uint64_t max_derived_size = 128;

std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) noexcept {
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

}  // namespace

bool Unlocker::try_passphrase(const Attempt& attempt) {
    if (!source_) refuse("the key is encrypted, and no passphrase was given");
    if (source_failure_) std::rethrow_exception(source_failure_);
    try {
        if (!passphrase_) passphrase_ = source_();
    } catch (const Error&) {
        source_failure_ = std::current_exception();
        throw;
    }
    const SecretBytes& given = *passphrase_;
    if (attempt(given.empty() ? ByteView("") : ByteView(given))) return true;
    if (std::all_of(given.begin(), given.end(), [](std::uint8_t c) { return c < 0x80; }))
        return false;
    // OpenSSL 1.0 took each byte for a character, and a console in Latin-1 gave one byte for each.
    const SecretBytes narrow = transcode(given, utf8_charset, latin1);
    return attempt(transcode(given, latin1)) ||
           (transcode(narrow, latin1) == given && attempt(narrow));
}

std::string Unlocker::wrong() const {
    const ByteView given = passphrase_ ? ByteView(*passphrase_) : ByteView();
    const std::string start = "wrong passphrase (the one given ";
    if (given.empty()) return start + "is empty)";
    const std::uint8_t last = given[given.size() - 1];
    if (last == '\n' || last == '\r') return start + "has a line end after it)";
    if (is_space(last)) return start + "ends in a space or a tab)";
    if (is_space(given[0])) return start + "starts with a space or a tab)";
    if (without_quotes(given.text()).size() != given.size()) return start + "is in quotes)";
    return "wrong passphrase";
}

void Unlocker::check_sizes(std::uint64_t salt_size, std::uint64_t key_size) {
    if (salt_size > max_salt_size || key_size > max_derived_size) refuse(key_is_damaged);
}

void Unlocker::charge(const CostLimit& limit, std::uint64_t cost) {
    const double spent = static_cast<double>(cost) / static_cast<double>(limit.most) / share_;
    if (spent > 1) {
        refuse("the key's encryption asks for " + std::to_string(cost) + " " + limit.unit +
               ", over the limit of " + std::to_string(limit.most) +
               "; save it again at a lower cost with the program that made it");
    }
    limits_spent_ += std::max(spent, least_charge / share_);
    if (limits_spent_ > limits_per_file) {
        refuse("the encrypted parts of this file together cost more than the limit; give one key");
    }
}

// Every scheme's parameters start with a salt and a count (RFC 8018, RFC 7292, RFC 7914).
std::size_t Unlocker::charge_scheme(ByteView algorithm) {
    der::Reader identifier = der::Reader(algorithm).enter();
    std::string_view scheme = identifier.read_oid();
    der::Reader parameters = identifier.enter();
    if (scheme == oids::pbes2) {
        identifier = parameters.enter();
        scheme = identifier.read_oid();
        parameters = identifier.enter();
    }
    const std::size_t salt_size = parameters.read(der::octet_string).contents.size();
    const std::uint64_t count = parameters.read_count();
    if (scheme == oids::scrypt) {
        const std::uint64_t r = parameters.read_count();
        const std::uint64_t p = parameters.read_count();
        charge(scrypt_blocks, saturating_product(saturating_product(count, r), p));
        if (saturating_product(128 * r, count + p + 2) > max_scrypt_memory) {
            refuse("the key's encryption asks for scrypt memory over the limit of 32 MiB");
        }
    } else {
        charge(hash_iterations, count);
    }
    check_sizes(salt_size, parameters.next_is(der::integer) ? parameters.read_count() : 0);
    return salt_size;
}

}  // namespace rsakit::formats
