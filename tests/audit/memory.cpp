// Uses a key, drops it, and searches the process for it. Freed memory is never reused meanwhile,
// and the work has a stack of its own, so nothing but wiping can hide what was there.
#include <pthread.h>

#include <algorithm>
#include <optional>
#include <set>

#include "audit/regions.hpp"
#include "audit/sabotage.hpp"
#include "audit/shipped.hpp"
#include "audit/workloads.hpp"
#include "num/limbs.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit::audit {
namespace {

constexpr std::size_t narrowest_digit = 24;
/// A narrower needle can match by chance, so it takes several to count.
constexpr std::size_t convincing_bits = 44;
constexpr std::size_t convincing_matches = 3;
/// The neon kernel packs two lanes' signed digits into a limb. Its needles are two places of a
/// lane.
constexpr std::size_t signed_radixes[] = {27, 28, 29, 30};
bool signed_digits = false;
/// Their control: the key is not dropped, and they alone must find it.
bool only_signed_digits = false;

Limb two_places(Limb low, Limb high) {
    return (low & low_bits(32)) | high << 32;
}

struct Needle {
    Limb value;
    const char* secret;
    std::size_t bits;  ///< Of each digit; 64 for eight bytes in either order.

    bool operator<(const Needle& other) const { return value < other.value; }
};

/// It lies in shared memory, which the search leaves out.
struct Needles {
    std::size_t count;
    Needle items[1 << 17];

    void add(const Needle& needle) {
        require(count < std::size(items), "too many needles");
        if (needle.value >> (needle.bits - 4) != 0) items[count++] = needle;
    }

    void add_bytes(const char* secret, ByteView bytes) {
        for (std::size_t i = 0; i + sizeof(Limb) <= bytes.size(); ++i) {
            Limb value = 0;
            std::memcpy(&value, bytes.data() + i, sizeof value);
            add({value, secret, limb_bits});
            add({__builtin_bswap64(value), secret, limb_bits});
        }
    }

    void add_number(const char* secret, ByteView bytes) {
        const Nat number = Nat::from_bytes(bytes);
        if (signed_digits) add_signed_digits(secret, number);
        if (only_signed_digits) return;
        add_bytes(secret, bytes);
        for (std::size_t bits = narrowest_digit; bits < limb_bits; ++bits) {
            for (std::size_t position = 0; position < number.bit_length(); position += bits) {
                add({limbs::bits_at(number, position, bits), secret, bits});
            }
        }
    }

    void add_signed_digits(const char* secret, const Nat& number) {
        for (const std::size_t bits : signed_radixes) {
            Limb below = 0;
            Limb carry = 0;
            for (std::size_t position = 0; position < number.bit_length(); position += bits) {
                Limb digit = limbs::bits_at(number, position, bits) + carry;
                carry = (digit + (Limb{1} << (bits - 1))) >> bits;
                digit -= carry << bits;
                if (position > 0) add({two_places(below, digit), secret, 2 * bits});
                below = digit;
            }
        }
    }
};

/// In a child, so that making the needles leaves nothing in this process.
void collect(Needles& needles, const PrivateKey& key) {
    const int status = in_child([&] {
        const rsa::KeyMaterial material = rsa::material_of(key);
        needles.add_number("p", material.p);
        needles.add_number("q", material.q);
        needles.add_number("d", material.d);
        needles.add_number("d mod p-1", material.dp);
        needles.add_number("d mod q-1", material.dq);
        needles.add_number("1/q mod p", material.qinv);
        for (const OtherPrime& other : material.other_primes) {
            needles.add_number("a further prime", other.prime);
            needles.add_number("its exponent", other.exponent);
            needles.add_number("its coefficient", other.coefficient);
        }
        const SecretBytes pem = key.to_pem();
        needles.add_bytes("the PEM text", ByteView(pem).subview(pem.size() / 2, pem.size() / 3));
        std::sort(needles.items, needles.items + needles.count);
        return clean;
    });
    require(status == clean, "cannot collect the needles");
}

void search(const Needles& needles, const std::string& after) {
    std::map<std::pair<const char*, std::size_t>, std::set<const Needle*>> matches;
    const Needle* const last = needles.items + needles.count;
    const auto look_up = [&](Limb value, const std::uint8_t* at, const char* line) {
        if (value >> (narrowest_digit - 4) == 0) return;
        const Needle* needle = std::lower_bound(needles.items, last, Needle{value, nullptr, 0});
        if (needle == last || needle->value != value) return;
        auto& found = matches[{needle->secret, needle->bits}];
        found.insert(needle);
        if (needle->bits < convincing_bits && found.size() < convincing_matches) return;
        std::printf("at %p in %s", static_cast<const void*>(at), line);
        report(std::to_string(needle->bits) + "-bit pieces of " + needle->secret +
               " are left after " + after);
    };
    for_each_writable_region(
        [&](const std::uint8_t* begin, const std::uint8_t* end, const char* line) {
            // Aligned words suffice: bytes have a needle at every offset.
            Limb before = 0;
            for (const std::uint8_t* at = begin; at != end; at += sizeof(Limb)) {
                Limb word = 0;
                std::memcpy(&word, at, sizeof word);
                look_up(word, at, line);
                if (signed_digits && before != 0) {
                    look_up(two_places(before, word), at, line);
                    look_up(two_places(before >> 32, word >> 32), at, line);
                }
                before = word;
            }
        });
}

void on_own_stack(std::function<void()> work) {
    constexpr std::size_t stack_size = std::size_t{1} << 20;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, std::calloc(stack_size, 1), stack_size);
    const auto start = [](void* argument) -> void* {
        volatile char gap[8192];  // The thread's own ending must not overwrite the work's frames.
        gap[0] = 0;
        (*static_cast<std::function<void()>*>(argument))();
        gap[1] = gap[0];
        return nullptr;
    };
    pthread_t thread{};
    require(pthread_create(&thread, &attributes, start, &work) == 0, "cannot start a thread");
    pthread_join(thread, nullptr);
}

/// Freed memory is reused here, or the key derivation's many small blocks would exhaust it.
void pass_through_passphrase(PrivateKey& key, const Options& options) {
    const auto passphrase = [] { return SecretBytes{'p', 'w'}; };
    SecretBytes der;
    sabotage::keep_freed = false;
    on_own_stack([&] { der = key.to_der(passphrase()); });
    on_own_stack([&] { key = PrivateKey::load(der, passphrase, options); });
    sabotage::keep_freed = true;
}

}  // namespace

/// A key of an odd size has as many primes as it may.
std::string search_memory(const Request& request) {
    sabotage::keep_freed = true;
    sabotage::skip_wiping = request.control == "no-wiping";
    sabotage::skip_stack_wiping = request.control == "no-stack-wiping";
    signed_digits = request.kernel_name == "neon";
    only_signed_digits = request.control == "kept-digits";
    const Options options = request.options();
    auto& needles = *static_cast<Needles*>(shared_memory(sizeof(Needles)));
    for (const std::size_t bits : request.numbers) {
        std::optional<PrivateKey> key;
        const std::size_t primes = bits % 2 != 0 ? max_primes(bits) : 2;
        on_own_stack([&] {
            key = PrivateKey::from_spec({bits, {1, 0, 1}, false, {}, primes}, options);
        });
        needles.count = 0;
        collect(needles, *key);

        // Each step has its own stack, so that none tidies up after another.
        SecretBytes pem;
        on_own_stack([&] { pem = key->to_pem(); });
        on_own_stack([&] { key = PrivateKey::load(pem, {}, options); });
        on_own_stack([&] { key->sign("message"); });
        on_own_stack([&] { key->sign_batch(std::vector<ByteView>(8, "message")); });
        on_own_stack([&] { use_key(*key); });
        // Deriving a key from a passphrase is slow, so a run of one size leaves it out.
        if (bits != request.numbers.front()) pass_through_passphrase(*key, options);
        if (!only_signed_digits) on_own_stack([&] { key.reset(); });
        pem = SecretBytes();
        search(needles, "using a " + std::to_string(bits) + "-bit key");
    }
    return "none of " + std::to_string(needles.count) + " pieces of the key is left";
}

}  // namespace rsakit::audit
