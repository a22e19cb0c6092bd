#include "engine/residues.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rsakit::engine {
namespace {

std::size_t scratch_offset(const mod::Ring& ring) noexcept {
    return round_up(ring.layout().element_limbs, line_limbs);
}

LimbView value_or_one(Span<const LimbView> values, std::size_t index) noexcept {
    static constexpr Limb one = 1;
    return index < values.size() ? values[index] : LimbView(&one, 1);
}

}  // namespace

Moduli::Moduli(std::vector<std::unique_ptr<mod::Ring>> rings, std::size_t lanes,
               std::string multiplier, std::string reduction)
    : rings_(std::move(rings)),
      lanes_(lanes),
      multiplier_(std::move(multiplier)),
      reduction_(std::move(reduction)) {}

Residues Moduli::load(Span<const LimbView> values) const {
    return load_with(&mod::Ring::load_any, values);
}

Residues Moduli::load_reduced(Span<const LimbView> values) const {
    return load_with(&mod::Ring::load, values);
}

Residues Moduli::load_with(Loader loader, Span<const LimbView> values) const {
    assert(values.size() <= lanes_);
    Residues residues(*this);
    std::size_t index = 0;
    for (Residues::Part& part : residues.parts_) {
        std::array<LimbView, max_lanes> views;
        for (std::size_t lane = 0; lane < part.ring->layout().lanes; ++lane) {
            views[lane] = value_or_one(values, index++);
        }
        (part.ring->*loader)(part.element(), views.data(), part.scratch());
    }
    return residues;
}

Limb* Residues::Part::scratch() noexcept {
    return memory.data() + scratch_offset(*ring);
}

Residues::Residues(const Moduli& moduli) : moduli_(&moduli) {
    parts_.reserve(moduli.rings_.size());
    for (const auto& ring : moduli.rings_) {
        parts_.push_back(
            {ring.get(), LimbBuffer(scratch_offset(*ring) + ring->layout().scratch_limbs)});
    }
}

Residues Residues::clone() const {
    Residues copy(*moduli_);
    while (copy.parts_.size() > parts_.size()) copy.parts_.pop_back();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        std::copy_n(parts_[i].memory.data(), parts_[i].ring->layout().element_limbs,
                    copy.parts_[i].element());
    }
    return copy;
}

void Residues::keep_first(std::size_t count) noexcept {
    auto part = parts_.begin();
    for (std::size_t index = 0; index < count; ++part) index += part->ring->layout().lanes;
    parts_.erase(part, parts_.end());
}

void Residues::multiply(const Residues& factors) {
    assert(moduli_ == factors.moduli_ && parts_.size() <= factors.parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        Part& part = parts_[i];
        part.ring->multiply(part.element(), part.element(), factors.parts_[i].memory.data(),
                            part.scratch());
    }
}

void Residues::square() {
    for (Part& part : parts_) part.ring->square(part.element(), part.element(), 1, part.scratch());
}

bool Residues::invert() {
    return std::all_of(parts_.begin(), parts_.end(), [](Part& part) {
        return part.ring->invert(part.element(), part.element(), part.scratch());
    });
}

void Residues::raise(const Exponents& exponents) {
    std::size_t index = 0;
    for (Part& part : parts_) {
        exponents.raise(*part.ring, part.element(), index);
        index += part.ring->layout().lanes;
    }
}

std::vector<SecretNat> Residues::store(std::size_t count) {
    assert(count <= moduli_->lanes());
    std::vector<SecretNat> values;
    values.reserve(count);
    for (auto part = parts_.begin(); values.size() < count; ++part) {
        const mod::Ring& ring = *part->ring;
        SecretNat lanes(ring.layout().lanes * ring.width());
        ring.store(lanes.data(), part->element(), part->scratch());
        if (ring.layout().lanes == 1) {
            values.push_back(std::move(lanes));
            continue;
        }
        for (std::size_t lane = 0; lane < ring.layout().lanes && values.size() < count; ++lane) {
            values.emplace_back(
                LimbView(lanes.data() + lane * ring.width(), ring.modulus(lane).size()));
        }
    }
    return values;
}

}  // namespace rsakit::engine
