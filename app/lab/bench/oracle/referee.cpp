#include "bench/oracle/referee.hpp"

#include <algorithm>

#include "bench/oracle/seeded_key.hpp"
#include "bench/timing/seeded_stream.hpp"
#include "bench/work/commands.hpp"
#include "ec/sec1.hpp"
#include "formats/write_key.hpp"
#include "ossl/hash.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t message_size = 32;
constexpr std::size_t file_size = 1024;

void set_factors(Problem& problem, SeededStream& stream) {
    const std::size_t bits = problem.task.bits;
    // As many pairs as stay well inside the first-level cache.
    problem.inputs = problem.timed_inputs = std::clamp<std::size_t>(16384 / bits, 1, 64);
    for (std::size_t i = 0; i < problem.inputs; ++i) {
        problem.left.push_back(stream.number(bits));
        if (problem.task.op == Op::mul) problem.right.push_back(stream.number(bits));
    }
}

void set_power(Problem& problem, SeededStream& stream) {
    const Task& task = problem.task;
    problem.modulus = stream.odd_number(task.bits);
    problem.exponent = task.exponent.value_or(stream.odd_number(task.bits));
    // A power of two is a unit, so signed digits never fall back to an unsigned plan.
    problem.base = libcrypto_power(2, stream.number(64), problem.modulus);
}

void set_scalar_multiple(Problem& problem, SeededStream& stream, const Libcrypto& libcrypto) {
    const ec::Parameters& curve = ec::find_curve(problem.task.curve);
    const auto scalar = [&] { return stream.number(curve.order.bit_length() + 64) % curve.order; };
    // Not the generator itself, for which a library may keep tables.
    problem.point = ec::encode_point(curve, curve.generator);
    problem.exponent = scalar();
    const Work work = libcrypto.work(problem);
    work.run(0, 1, 1);
    problem.point = work.answers()[0];
    problem.exponent = problem.task.exponent.value_or(scalar());
}

/// Whether the answer at one place of a batch is right.
bool judge_rsa(const Problem& problem, LibcryptoKey& key, std::size_t input, std::size_t place,
               const Bytes& answer) {
    const Bytes& message = problem.messages[place];
    const ossl::Digest digest = ossl::hash(Hash::sha256, message);
    switch (problem.task.op) {
        case Op::decrypt:
            return answer == message;
        case Op::encrypt:
            return copy_of(key.decrypt(answer)) == message;
        case Op::verify:
        case Op::load_verify:
            return answer == Bytes{key.verify(digest, problem.signatures[input][place])};
        default:  // A message has only one valid v1.5 signature.
            return key.verify(digest, answer);
    }
}

}  // namespace

Error wrong_result(const Case& what) {
    return {ErrorCode::self_check, what.describe() + " gave a result that libcrypto says is wrong"};
}

Problem Referee::set_problem(const Task& task, std::size_t batch) {
    Problem problem;
    problem.task = task;
    SeededStream stream(seed_, "operands " + std::to_string(task.bits) + " " + task.curve);
    if (uses_key(task.op)) set_rsa_inputs(problem, batch);
    if (task.op == Op::mul || task.op == Op::square) set_factors(problem, stream);
    if (task.op == Op::modexp) set_power(problem, stream);
    if (task.op == Op::ecmul) set_scalar_multiple(problem, stream, libcrypto_);
    return problem;
}

void Referee::set_rsa_inputs(Problem& problem, std::size_t batch) {
    const std::size_t bits = problem.task.bits;
    const Op op = problem.task.op;
    const std::pair kind(bits, problem.task.primes);
    if (keys_.count(kind) == 0)
        keys_.emplace(kind, seeded_key(seed_, bits, 0, problem.task.primes));
    problem.key = keys_.at(kind);
    problem.key_der = formats::write_key(problem.key, {KeyFormat::pkcs1, /*der=*/true});
    rsa::KeyMaterial public_half;
    public_half.n = problem.key.n;
    public_half.e = problem.key.e;
    problem.public_der = formats::write_key(public_half, {KeyFormat::pkcs1, /*der=*/true});
    if (verifies(op)) problem.inputs = 2;

    LibcryptoKey key(libcrypto_.api(), problem.key_der);
    const Nat n = Nat::from_bytes(problem.key.n);
    const Nat e = Nat::from_bytes(problem.key.e);
    SeededStream stream(seed_, "messages");
    for (std::size_t place = 0; place < batch; ++place) {
        Bytes message = stream.bytes(op == Op::sign_files ? file_size : message_size);
        if (is_stream(op)) message = stream_message(op, message);
        problem.messages.push_back(message);
        if (op == Op::decrypt) problem.ciphertexts.push_back(copy_of(key.encrypt(message)));
        if (op != Op::sign && !verifies(op)) continue;

        Bytes signature = copy_of(key.sign(ossl::hash(Hash::sha256, message)));
        const Nat block = libcrypto_power(Nat::from_bytes(signature), e, n);
        problem.blocks.push_back(block.to_bytes(signature.size()));
        problem.signatures[0].push_back(signature);
        if (place % 2 == 0) signature.back() ^= 1;
        problem.signatures[1].push_back(signature);
    }
}

bool Referee::judge(const Problem& problem, std::size_t input, const Answers& answers,
                    bool raw) const {
    const Op op = problem.task.op;
    if (op == Op::keygen) return libcrypto_accepts_key(answers[0], problem.task.bits);
    if (!uses_key(op)) {
        const Work reference = libcrypto_.work(problem);
        reference.run(input, problem.inputs, 1);
        return answers == reference.answers();
    }
    if (raw && op == Op::verify) {
        return std::equal(answers.begin(), answers.end(), problem.blocks.begin());
    }
    LibcryptoKey key(libcrypto_.api(), problem.key_der);
    for (std::size_t place = 0; place < answers.size(); ++place) {
        if (!judge_rsa(problem, key, input, place, answers[place])) return false;
    }
    return true;
}

void Referee::check(const Case& what, const Problem& problem, const Work& work) const {
    for (std::size_t input = 0; input < problem.inputs; ++input) {
        if (work.reset) work.reset();
        work.run(input, problem.inputs, 1);
        const Answers answers = work.answers();
        if (answers.size() != what.batch || !judge(problem, input, answers, work.facts.raw)) {
            throw wrong_result(what);
        }
    }
}

}  // namespace rsakit::bench
