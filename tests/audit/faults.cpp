// Faults, a failing random source, and fork.
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>
#include <set>

#include <rsakit/arithmetic.hpp>

#include "audit/entropy.hpp"
#include "audit/sabotage.hpp"
#include "audit/shipped.hpp"
#include "rsa/key/access.hpp"
#include "rsa/key/keys.hpp"
#include "support/multi_prime.hpp"

namespace rsakit::audit {
namespace {

constexpr std::size_t key_bits = 2048;

/// A request's number, if it has one, is how many primes the key has.
std::size_t primes_for(const Request& request) {
    return request.numbers.empty() ? 2 : request.numbers[0];
}

/// Signs one message and then a batch that fills every lane.
class Signer {
public:
    enum Result { right = 20, refused, wrong };

    explicit Signer(const Request& request)
        : material_(test::seeded_multi_prime_key(1, key_bits, primes_for(request))) {
        expected_ = test::oracle::Rsa(material_).sign("message");
    }

    void load(const Request& request) {
        key_ = rsa::make_private_key(material_, request.options());
        batch_size_ = arithmetic_of(*key_).batch_size;
        // A key keeps its tables from its second use on.
        require(sign() == right && sign() == right, "the key fails without a fault");
    }

    Result sign() const {
        bool any_refused = false;
        for (const std::size_t count : {std::size_t{1}, batch_size_}) {
            std::vector<Bytes> signatures;
            any_refused |= refuses(
                [&] { signatures = key_->sign_batch(std::vector<ByteView>(count, "message")); });
            for (const Bytes& signature : signatures) {
                if (signature != expected_) return wrong;
            }
        }
        return any_refused ? refused : right;
    }

    const PrivateKey& key() const { return *key_; }
    std::size_t batch_size() const { return batch_size_; }
    bool is_private(const engine::Exponents& exponents) const {
        return &exponents == &rsa::Access::state(*key_).exponents();
    }

private:
    rsa::KeyMaterial material_;
    Bytes expected_;
    std::optional<PrivateKey> key_;
    std::size_t batch_size_ = 0;
};

/// Lengths and pointers are left alone: damage to those is a crash, not a miscalculation.
bool looks_like_number(Limb word) {
    return word >> 20 != 0 && (word >> 40 == 0 || word >> 47 != 0);
}

Signer::Result sign_after_flip(const Signer& signer, Limb& word, std::size_t bit) {
    const int status = in_child([&] {
        const itimerval two_seconds = {{}, {2, 0}};  // A damaged plan may never end.
        setitimer(ITIMER_VIRTUAL, &two_seconds, nullptr);
        close(STDERR_FILENO);
        word ^= Limb{1} << bit;
        return signer.sign();
    });
    const bool ended = status == Signer::right || status == Signer::wrong;
    return ended ? static_cast<Signer::Result>(status) : Signer::refused;
}

/// The base that the private exponent meets when the same message is signed once more.
Limb next_blinded_base(const Signer& signer) {
    Limb base = 0;
    sabotage::before_power = [&](const auto& exponents, const mod::Ring& ring,
                                 const Limb* element) {
        if (!signer.is_private(exponents)) return;
        for (std::size_t i = 0; i < ring.layout().element_limbs; ++i) base = 3 * base + element[i];
    };
    signer.key().sign("message");
    sabotage::before_power = {};
    return base;
}

}  // namespace

std::string fault_in_lanes(const Request& request) {
    Signer signer(request);
    signer.load(request);
    sabotage::skip_checks = request.control == "no-check";
    const std::size_t lanes = primes_for(request) * (1 + signer.batch_size());
    const std::size_t top_bit = key_bits / primes_for(request) - 2;
    std::size_t faults = 0;
    for (std::size_t target = 0; target < lanes; ++target) {
        for (const std::size_t bit : {std::size_t{0}, top_bit / 2, top_bit}) {
            std::size_t seen = 0;
            sabotage::after_power = [&](const auto& exponents, const mod::Ring& ring,
                                        Limb* element) {
                if (!signer.is_private(exponents)) return;
                for (std::size_t lane = 0; lane < ring.layout().lanes; ++lane) {
                    if (seen++ == target) sabotage::flip_lane(ring, element, lane, bit);
                }
            };
            const Signer::Result result = signer.sign();
            sabotage::after_power = {};
            if (result == Signer::wrong) report("a faulty signature was released");
            require(result == Signer::refused, "the fault missed its lane");
            if (signer.sign() != Signer::right) report("the key did not recover from a fault");
            ++faults;
        }
    }
    return std::to_string(faults) + " faults in " + std::to_string(lanes) + " lanes, all refused";
}

std::string fault_in_tables(const Request& request) {
    constexpr int flips_per_block = 4;
    Signer signer(request);
    PrivateKey::generate(512).sign("");  // So that the registry's own tables are not counted.
    const auto blocks = sabotage::blocks_kept_by([&] { signer.load(request); });
    sabotage::skip_checks = request.control == "no-check";
    test::Seeded random(2);
    std::size_t flips = 0;
    std::size_t refusals = 0;
    for (const Span<Limb> block : blocks) {
        std::vector<Limb*> words;
        for (Limb& word : block) {
            if (looks_like_number(word)) words.push_back(&word);
        }
        for (int i = 0; i < flips_per_block && !words.empty(); ++i, ++flips) {
            Limb& word = *words[random.between(0, words.size() - 1)];
            const Signer::Result result = sign_after_flip(signer, word, random.between(0, 19));
            if (result == Signer::wrong) report("a faulty signature was released");
            refusals += result == Signer::refused ? 1 : 0;
        }
    }
    require(refusals > 0, "no flip reached a table");
    return std::to_string(flips) + " flips: " + std::to_string(refusals) +
           " refused, the rest harmless";
}

std::string bad_random_source(const Request& request) {
    const rsa::KeyMaterial material = test::seeded_key(3, 1024);
    const auto fresh = [&] { return rsa::make_private_key(material, request.options()); };
    const PrivateKey used = fresh();
    const PublicKey public_key = used.public_key();
    const Bytes ciphertext = public_key.encrypt("secret");
    used.sign("message");

    const std::map<std::string, std::function<void()>> needs_variety = {
        {"a first signature", [&] { fresh().sign("message"); }},
        {"a first decryption", [&] { fresh().decrypt(ciphertext); }},
        {"key generation", [&] { PrivateKey::generate(512, request.options()); }},
    };
    std::map<std::string, std::function<void()>> all = {
        {"PSS", [&] { used.sign("message", Pss{}); }},
        {"OAEP", [&] { public_key.encrypt("secret"); }},
        {"v1.5 encryption", [&] { public_key.encrypt("secret", Pkcs1v15Encryption{}); }},
        {"signing past a blinding refresh", [&] {
             for (unsigned i = 0; i < rsa::BlindingPool::uses_per_pair; ++i) used.sign("message");
         }}};
    all.insert(needs_variety.begin(), needs_variety.end());

    // The control stands for code that ignores the error and goes on with what the buffer holds.
    set_entropy(request.control == "ignored-error" ? Entropy::stuck : Entropy::failing);
    for (const auto& [name, operation] : all) {
        if (!refuses(operation)) report(name + " went on without randomness");
    }
    set_entropy(Entropy::stuck);
    for (const auto& [name, operation] : needs_variety) {
        if (!refuses(operation)) report(name + " went on with a source stuck at zero");
    }
    return std::to_string(all.size()) + " operations stop";
}

std::string blinding_differs(const Request& request) {
    Signer signer(request);
    signer.load(request);
    std::set<Limb> bases;
    for (unsigned i = 0; i < 2 * rsa::BlindingPool::uses_per_pair + 5; ++i) {
        if (!bases.insert(next_blinded_base(signer)).second) report("a blinded base came twice");
    }

    // The control forks behind the C library's back, where no fork handler runs.
    auto* in_child = static_cast<Limb*>(shared_memory(sizeof(Limb)));
    const long child =
        request.control == "bare-clone" ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
    require(child >= 0, "cannot fork");
    const Limb base = next_blinded_base(signer);
    if (child == 0) {
        *in_child = base;
        _exit(0);
    }
    waitpid(static_cast<pid_t>(child), nullptr, 0);
    require(*in_child != 0, "the child did not sign");
    if (*in_child == base) report("parent and child used the same blinding");
    return std::to_string(bases.size()) + " signatures and a fork, all blinded differently";
}

}  // namespace rsakit::audit
