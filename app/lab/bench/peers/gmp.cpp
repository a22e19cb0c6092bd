#include "bench/peers/gmp.hpp"

namespace rsakit::bench {
namespace {

using gmp::Integer;
using gmp::Lifetime;
using gmp::view;

using MulN = void (*)(Limb* out, const Limb* a, const Limb* b, long size);
using Sqr = void (*)(Limb* out, const Limb* a, long size);
using Powm = void (*)(Integer* out, const Integer* base, const Integer* exponent,
                      const Integer* modulus);

class GmpProduct {
public:
    GmpProduct(const Library& library, const Problem& problem)
        : problem_(problem),
          multiply_(library.find<MulN>("__gmpn_mul_n")),
          square_(library.find<Sqr>("__gmpn_sqr")),
          size_(static_cast<long>(problem.left[0].size())),
          out_(2 * problem.left[0].size()) {}

    void call(std::size_t i) {
        if (problem_.task.op == Op::square)
            return square_(out_.data(), problem_.left[i].data(), size_);
        multiply_(out_.data(), problem_.left[i].data(), problem_.right[i].data(), size_);
    }
    Answers answers() const { return {Nat(LimbView(out_)).to_bytes()}; }

private:
    const Problem& problem_;
    MulN multiply_;
    Sqr square_;
    long size_;
    LimbBuffer out_;
};

class GmpPower {
public:
    GmpPower(const Library& library, const Problem& problem)
        : power_(library.find<Powm>(problem.task.exponent ? "__gmpz_powm" : "__gmpz_powm_sec")),
          clear_(library.find<Lifetime>("__gmpz_clear")),
          base_(view(problem.base)),
          exponent_(view(problem.exponent)),
          modulus_(view(problem.modulus)) {
        library.find<Lifetime>("__gmpz_init")(&out_);
    }
    GmpPower(const GmpPower&) = delete;
    ~GmpPower() { clear_(&out_); }

    void call(std::size_t /*input*/) { power_(&out_, &base_, &exponent_, &modulus_); }
    Answers answers() const { return {gmp::bytes_of(out_)}; }

private:
    Powm power_;
    Lifetime clear_;
    Integer base_, exponent_, modulus_, out_{};
};

class Gmp final : public Peer {
public:
    explicit Gmp(const Library& library)
        : Peer("gmp", std::string("GMP ") + *library.find<const char* const*>("__gmp_version")),
          library_(library) {
        if (*library.find<const int*>("__gmp_bits_per_limb") != limb_bits) {
            obstacle = "its limbs are not 64 bits wide";
        }
    }

    std::size_t batch(const Task& task) const override {
        return uses_key(task.op) || task.op == Op::keygen || task.op == Op::ecmul ? 0 : 1;
    }
    Work work(const Problem& problem) const override {
        const Op op = problem.task.op;
        if (op == Op::decimal || op == Op::batch_gcd) return gmp::large_work(library_, problem);
        if (op == Op::modexp) return make_work<GmpPower>(library_, problem);
        return make_work<GmpProduct>(library_, problem);
    }

private:
    Library library_;
};

}  // namespace

std::unique_ptr<Peer> make_gmp(const Library& library) {
    return std::make_unique<Gmp>(library);
}

}  // namespace rsakit::bench
