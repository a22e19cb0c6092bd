// The portable kernel, made wrong: a product has one bit flipped, and a ring has the wrong modulus.
#include <vector>

#include "mod/kernel.hpp"
#include "num/nat.hpp"

namespace rsakit::test {

const mod::Kernel* real_kernel() noexcept asm("__real__ZN6rsakit3mod15portable_kernelEv");
const mod::Kernel* faulty_kernel() noexcept asm("__wrap__ZN6rsakit3mod15portable_kernelEv");

namespace {

class FaultyMultiplier final : public mul::Multiplier {
public:
    std::size_t scratch_limbs(std::size_t operand_limbs) const noexcept override {
        return real_->scratch_limbs(operand_limbs);
    }
    void multiply(Limb* out, LimbView a, LimbView b, Limb* scratch) const override {
        real_->multiply(out, a, b, scratch);
        out[a.size()] ^= 1;
    }
    void square(Limb* out, LimbView a, Limb* scratch) const override {
        multiply(out, a, a, scratch);
    }

private:
    std::unique_ptr<mul::Multiplier> real_ = real_kernel()->make_multiplier();
};

std::unique_ptr<mod::TunedRing> faulty_ring(Span<const Modulus> moduli) {
    std::vector<Modulus> wrong;
    for (const Modulus& modulus : moduli) wrong.emplace_back(Nat(LimbView(modulus)) + 2);
    return real_kernel()->make_ring(wrong);
}

std::unique_ptr<mul::Multiplier> faulty_multiplier() {
    return std::make_unique<FaultyMultiplier>();
}

}  // namespace

const mod::Kernel* faulty_kernel() noexcept {
    static mod::Kernel kernel = *real_kernel();
    kernel.make_ring = faulty_ring;
    kernel.make_multiplier = faulty_multiplier;
    return &kernel;
}

}  // namespace rsakit::test
