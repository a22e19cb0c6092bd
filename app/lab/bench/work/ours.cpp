#include "bench/work/ours.hpp"

#include <algorithm>

#include <rsakit/rsa.hpp>

#include "bench/timing/clock.hpp"
#include "bench/work/commands.hpp"
#include "ec/curve.hpp"
#include "ec/sec1.hpp"
#include "engine/estimate.hpp"
#include "num/limbs.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit::bench {
namespace {

using engine::Engine;
using engine::Exponents;

std::vector<ByteView> first_views(const std::vector<Bytes>& items, std::size_t count) {
    return {items.begin(), items.begin() + static_cast<long>(std::min(count, items.size()))};
}

/// A batch of one goes through the single-operation functions.
class RsaOperation {
public:
    RsaOperation(PrivateKey key, PublicKey public_key, const Problem& problem, std::size_t batch)
        : op_(problem.task.op),
          single_(batch == 1),
          key_(std::move(key)),
          public_(std::move(public_key)),
          messages_(first_views(problem.messages, batch)),
          ciphertexts_(first_views(problem.ciphertexts, batch)),
          signatures_{first_views(problem.signatures[0], batch),
                      first_views(problem.signatures[1], batch)} {}

    void call(std::size_t input) { single_ ? call_single(input) : call_batch(input); }

    Answers answers() const {
        if (op_ == Op::sign || op_ == Op::encrypt) return blocks_;
        Answers answers;
        if (op_ == Op::verify) {
            for (const bool valid : verdicts_) answers.push_back({valid});
        } else {
            for (const auto& text : plaintexts_) answers.push_back(text ? copy_of(*text) : Bytes());
        }
        return answers;
    }

private:
    void call_single(std::size_t input) {
        if (op_ == Op::sign) blocks_[0] = key_.sign(messages_[0]);
        if (op_ == Op::decrypt) plaintexts_[0] = key_.decrypt(ciphertexts_[0]);
        if (op_ == Op::verify) verdicts_[0] = public_.verify(messages_[0], signatures_[input][0]);
        if (op_ == Op::encrypt) blocks_[0] = public_.encrypt(messages_[0]);
    }
    void call_batch(std::size_t input) {
        if (op_ == Op::sign) blocks_ = key_.sign_batch(messages_);
        if (op_ == Op::decrypt) plaintexts_ = key_.decrypt_batch(ciphertexts_);
        if (op_ == Op::verify) verdicts_ = public_.verify_batch(messages_, signatures_[input]);
    }

    Op op_;
    bool single_;
    PrivateKey key_;
    PublicKey public_;
    std::vector<ByteView> messages_, ciphertexts_, signatures_[2];
    std::vector<Bytes> blocks_ = std::vector<Bytes>(1);
    std::vector<std::optional<SecretBytes>> plaintexts_ = {std::nullopt};
    std::vector<bool> verdicts_ = {false};
};

class LoadAndVerify {
public:
    LoadAndVerify(const Case& what, const Problem& problem)
        : options_(what.options), problem_(problem) {}

    void call(std::size_t input) {
        options_.insecure = true;  // Any size can be timed.
        valid_ = PublicKey::load(problem_.public_der, {}, options_)
                     .verify(problem_.messages[0], problem_.signatures[input][0]);
    }
    Answers answers() const { return {Bytes{valid_}}; }

private:
    Options options_;
    const Problem& problem_;
    bool valid_ = false;
};

class KeyGeneration {
public:
    explicit KeyGeneration(const Case& what) : options_(what.options) {
        spec_.bits = what.task.bits;
        spec_.primes = what.task.primes;
    }

    void call(std::size_t /*input*/) { key_ = PrivateKey::from_spec(spec_, options_); }
    Answers answers() const { return {copy_of(key_.value().to_der())}; }

private:
    KeySpec spec_;
    Options options_;
    std::optional<PrivateKey> key_;
};

class Product {
public:
    Product(const Engine& engine, const Problem& problem)
        : problem_(problem),
          multiplier_(engine.multiplier()),
          out_(2 * problem.left[0].size()),
          scratch_(multiplier_->scratch_limbs(problem.left[0].size())) {}

    void call(std::size_t i) {
        if (problem_.task.op == Op::square) {
            multiplier_->square(out_.data(), problem_.left[i], scratch_.data());
        } else {
            multiplier_->multiply(out_.data(), problem_.left[i], problem_.right[i],
                                  scratch_.data());
        }
    }
    Answers answers() const { return {Nat(LimbView(out_)).to_bytes()}; }

private:
    const Problem& problem_;
    mod::SharedMultiplier multiplier_;
    LimbBuffer out_, scratch_;
};

/// As for the peers, the modulus is prepared beforehand, and the conversions are timed.
class Power {
public:
    Power(engine::Moduli moduli, Exponents exponents, const Problem& problem)
        : moduli_(std::move(moduli)), exponents_(std::move(exponents)), base_(problem.base) {}

    void call(std::size_t /*input*/) {
        engine::Residues residues = moduli_.load({&base_, 1});
        residues.raise(exponents_);
        results_ = residues.store(1);
    }
    // The inputs are no secret.
    Answers answers() const { return {results_[0].declassify().to_bytes()}; }

private:
    engine::Moduli moduli_;
    Exponents exponents_;
    LimbView base_;
    std::vector<SecretNat> results_;
};

/// As for the peers, the product is left in projective coordinates.
class ScalarMultiple {
public:
    ScalarMultiple(const Engine& engine, Exponents exponents, const Problem& problem)
        : parameters_(ec::find_curve(problem.task.curve)),
          curve_(parameters_, engine.field(Modulus(parameters_.p))),
          exponents_(std::move(exponents)),
          point_(curve_.load(ec::decode_point(parameters_, problem.point))),
          product_(point_.size()) {}

    void call(std::size_t /*input*/) {
        limbs::assign(product_.data(), product_.size(), point_);
        exponents_.raise(curve_, product_.data());
    }
    Answers answers() const {
        return {ec::encode_point(parameters_, curve_.store(product_.data()))};
    }

private:
    const ec::Parameters& parameters_;
    ec::Curve curve_;
    Exponents exponents_;
    LimbBuffer point_, product_;
};

/// Plans the exponents of one operation, and notes what that took and what the plans will do.
Exponents plan(const Engine& engine, const std::vector<Nat>& exponents, std::size_t secret_bits,
               GroupTraits traits, Facts& facts) {
    const std::vector<LimbView> views(exponents.begin(), exponents.end());
    const auto timed_plan = [&] {
        const Stopwatch watch(Clock::cpu);
        Exponents planned = secret_bits != 0 ? engine.plan_secret(views, secret_bits, traits)
                                             : engine.plan_public(exponents[0], traits);
        facts.planning_ns = watch.nanoseconds();
        return planned;
    };
    Exponents planned = timed_plan();
    if (facts.planning_ns < 1e6) timed_plan();  // The first was mostly cache misses.

    exp::Counts total;
    for (std::size_t i = 0; i < exponents.size(); ++i) {
        const exp::Counts counts = exp::count(planned.plan(i));
        total.squarings += counts.squarings;
        total.multiplications += counts.multiplications;
        total.inversions += counts.inversions;
    }
    facts.counts = total;
    facts.table_size = planned.plan().table_size;
    facts.exp = planned.strategy();
    return planned;
}

Work rsa_work(const Case& what, const Problem& problem, const Engine& engine, Facts& facts) {
    const rsa::KeyMaterial& numbers = problem.key;
    const bool is_private = uses_private_key(what.task.op);
    // Public operations must work under strategies that refuse a private key.
    PrivateKey key = rsa::make_private_key(numbers, is_private ? what.options : Options());
    const PublicKey public_key = rsa::make_public_key(numbers, what.options);

    const std::size_t bits = what.task.bits;
    if (!is_private) {
        plan(engine, {Nat::from_bytes(numbers.e)}, 0, {}, facts);
    } else if (what.options.crt) {
        std::vector<Nat> exponents = {Nat::from_bytes(numbers.dp), Nat::from_bytes(numbers.dq)};
        for (const OtherPrime& other : numbers.other_primes)
            exponents.push_back(Nat::from_bytes(other.exponent));
        plan(engine, exponents, divide_up(bits, exponents.size()), {}, facts);
    } else {
        plan(engine, {Nat::from_bytes(numbers.d)}, bits, {}, facts);
    }
    if (what.task.op == Op::load_verify) return make_work<LoadAndVerify>(what, problem);
    return make_work<RsaOperation>(std::move(key), public_key, problem, what.batch);
}

Work power_work(const Problem& problem, const Engine& engine, Facts& facts) {
    const Task& task = problem.task;
    const bool on_curve = task.op == Op::ecmul;
    Exponents exponents = plan(engine, {problem.exponent}, task.exponent ? 0 : task.bits,
                               on_curve ? ec::Curve::traits : GroupTraits(), facts);
    if (on_curve) {
        facts.mul = engine.field_multiplier(Modulus(ec::find_curve(task.curve).p));
        return make_work<ScalarMultiple>(engine, std::move(exponents), problem);
    }
    const Modulus modulus(problem.modulus);
    return make_work<Power>(engine.prepare({&modulus, 1}), std::move(exponents), problem);
}

Work work_for(const Case& what, const Problem& problem, const Engine& engine, Facts& facts) {
    switch (what.task.op) {
        case Op::mul:
        case Op::square:
            facts.exp = facts.reduce = "";
            return make_work<Product>(engine, problem);
        case Op::modexp:
        case Op::ecmul:
            return power_work(problem, engine, facts);
        case Op::keygen:
            return make_work<KeyGeneration>(what);
        case Op::sign_files:
            return our_command(problem, what.batch, what.jobs);
        case Op::sign_lines:
        case Op::sign_tokens:
            return our_stream(problem, what.batch, what.jobs);
        default:
            return rsa_work(what, problem, engine, facts);
    }
}

}  // namespace

Facts names_in(const Engine& engine, const Options& options) {
    const auto& strategy = engine.strategy_choice();
    return {engine.multiplier_choice().text(), strategy ? strategy->text() : "fixed-window",
            options.reduce != "auto" ? options.reduce : "montgomery"};
}

Work our_work(const Case& what, const Problem& problem) {
    const Engine engine(what.options);
    Facts facts = names_in(engine, what.options);
    Work work = work_for(what, problem, engine, facts);
    const auto& strategy = engine.strategy_choice();
    const bool threaded =
        engine.multiplier_choice().threads() > 1 || (strategy && strategy->threads() > 1);
    facts.clock = threaded ? Clock::wall : work.facts.clock;
    work.facts = facts;
    return work;
}

double estimated_seconds(const Case& what) {
    const Engine engine(what.options);
    const Task& task = what.task;
    const auto batch = static_cast<double>(what.batch);
    if (task.op == Op::mul || task.op == Op::square) {
        return engine::product_seconds(engine, task.bits, task.bits);
    }
    if (verifies(task.op) || task.op == Op::encrypt) {
        return batch * engine::public_seconds(engine, task.bits, 65537);
    }
    // A point operation is about twelve products.
    const double products = task.op == Op::ecmul ? 12 : 1;
    if (task.exponent) return products * engine::public_seconds(engine, task.bits, *task.exponent);

    engine.require_fit_for_secrets();
    // OpenSSL tests its candidates one at a time, and its primes for more rounds.
    if (task.op == Op::keygen)
        return (what.ours() ? 1 : 4) * engine::keygen_seconds(engine, task.bits, task.primes);
    if (uses_key(task.op))
        return batch * engine::private_seconds(engine, task.bits, what.options.crt, task.primes);
    return products * engine::power_seconds(engine, task.bits, task.bits);
}

}  // namespace rsakit::bench
