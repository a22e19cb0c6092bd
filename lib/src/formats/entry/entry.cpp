#include "formats/entry/entry.hpp"

#include "formats/text/big_endian.hpp"

namespace rsakit::formats {
namespace {

/// A private key needs d or its primes, from which the rest follows.
void check_numbers(Entry& found) {
    KeyMaterial& key = found.key;
    const bool has_secret =
        std::any_of(std::begin(private_numbers), std::end(private_numbers),
                    [&](const PrivateNumber& number) { return !(key.*number.member).empty(); });
    const bool expects_secret = found.is_private && found.problem.empty();
    if (key.n.empty() || key.e.empty() || (expects_secret && !has_secret))
        refuse(std::string(key_is_damaged) + ": one of its numbers is missing or zero");
    const bool has_primes =
        !key.p.empty() && !key.q.empty() &&
        std::none_of(key.other_primes.begin(), key.other_primes.end(),
                     [](const OtherPrime& other) { return other.prime.empty(); });
    if (!expects_secret || has_primes) return;
    if (key.d.empty()) {
        found.problem =
            "the key lacks its private exponent, yet holds other private numbers; keep it secret";
    }
    // The primes will be found again, perhaps in another order than these numbers suppose.
    static_cast<KeyNumbers&>(key) = {std::move(key.n), std::move(key.e), std::move(key.d)};
}

}  // namespace

void add_other_prime(KeyMaterial& key, OtherPrime prime) {
    if (key.other_primes.size() == 64) refuse(key_is_damaged);
    key.other_primes.push_back(std::move(prime));
}

void Entry::set_kind(EntryKind other, std::string why) {
    kind = other;
    problem = std::move(why);
    key = {};
    unlock = nullptr;
}

void Entry::set_algorithm(const std::string& other) {
    set_kind(EntryKind::other, "this is " + other + " key, not an RSA key");
}

Entry& Entries::add(const std::string& form, bool is_private,
                    const std::function<void(Entry&)>& fill) {
    Entry entry;
    entry.form = form;
    entry.is_private = is_private;
    try {
        fill(entry);
        if (entry.kind == EntryKind::rsa && !entry.unlock) check_numbers(entry);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::key) throw;
        entry.set_kind(EntryKind::damaged, error.what());
    }
    keep(std::move(entry));
    return all.back();
}

Entry& Entries::add(const std::string& form, EntryKind kind, const std::string& problem) {
    return add(form, false, [&](Entry& entry) { entry.set_kind(kind, problem); });
}

void Entries::keep(Entry entry) {
    if (all.size() == max_keys_in_file) {
        refuse("the file holds more keys than the limit of " + std::to_string(max_keys_in_file) +
               "; split it");
    }
    all.push_back(std::move(entry));
}

void Entries::take(Entries other) {
    if (hint.empty()) hint = std::move(other.hint);
    if (all.empty()) return all.swap(other.all);
    for (Entry& entry : other.all) keep(std::move(entry));
}

void Entries::take_at(std::size_t line, Entries other, bool commented) {
    for (Entry& entry : other.all) {
        entry.line = line;
        if (commented) entry.standing = Standing::commented;
    }
    take(std::move(other));
}

bool Entries::all_sound() const {
    return !all.empty() && !any([](const Entry& entry) { return !entry.is_sound(); });
}

}  // namespace rsakit::formats
