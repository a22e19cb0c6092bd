// Curves against libcrypto, against published vectors, and exhaustively on a tiny one.
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/objects.h>

#include <memory>
#include <string>
#include <vector>

#include "ec/sec1.hpp"
#include "mod/small_field.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/points.hpp"
#include "support/seeded.hpp"
#include "support/shared_data.hpp"

namespace rsakit::test {
namespace {

using ec::Point;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// libcrypto's curve of the same name.
class PeerCurve {
public:
    explicit PeerCurve(const std::string& name) : group_(nullptr, EC_GROUP_free) {
        const int nist = EC_curve_nist2nid(name.c_str());
        group_.reset(EC_GROUP_new_by_curve_name(nist != 0 ? nist : OBJ_sn2nid(name.c_str())));
    }
    /// Some distributions build libcrypto without the shorter curves.
    bool exists() const { return group_ != nullptr; }

    /// k times the generator, encoded.
    Bytes multiple(const Nat& k,
                   point_conversion_form_t form = POINT_CONVERSION_UNCOMPRESSED) const {
        const Bytes digits = k.to_bytes();
        const Owned<BIGNUM> scalar(
            BN_bin2bn(digits.data(), static_cast<int>(digits.size()), nullptr), BN_free);
        const Owned<EC_POINT> point(EC_POINT_new(group_.get()), EC_POINT_free);
        REQUIRE(EC_POINT_mul(group_.get(), point.get(), scalar.get(), nullptr, nullptr, nullptr) ==
                1);
        Bytes bytes(200);
        bytes.resize(EC_POINT_point2oct(group_.get(), point.get(), form, bytes.data(), bytes.size(),
                                        nullptr));
        return bytes;
    }

private:
    Owned<EC_GROUP> group_;
};

Nat hex(const std::string& digits) {
    return Nat::parse(digits.substr(digits.find("0x") == 0 ? 2 : 0), 16).value();
}

Point decode(const ec::Parameters& curve, const std::string& digits) {
    return ec::decode_point(curve, hex(digits).to_bytes(digits.size() / 2));
}

Point point_at(const Record& record, const std::string& x, const std::string& y) {
    return {hex(record.at(x)), hex(record.at(y))};
}

/// Calls `check` on each of the file's `expected` records, with the curve that `key` names.
template <class Check>
void for_each_vector(const std::string& file, std::size_t expected, const std::string& key,
                     Check check) {
    const std::vector<Record> records = read_records("vectors/ec/" + file);
    CAPTURE(file);
    REQUIRE(records.size() == expected);
    for (std::size_t i = 0; i < records.size(); ++i) {
        CAPTURE(i);
        check(ec::find_curve(records[i].at(key)), records[i]);
    }
}

/// The textbook's rule, in affine coordinates.
Point affine_sum(const ec::Parameters& curve, const Point& a, const Point& b) {
    const Nat& p = curve.p;
    if (a.infinity || b.infinity) return a.infinity ? b : a;
    if (a.x == b.x && ((a.y + b.y) % p).is_zero()) return Point::at_infinity();
    const Nat rise = a == b ? a.x * a.x * 3 + curve.a : b.y + p - a.y;
    const Nat run = a == b ? a.y * 2 : b.x + p - a.x;
    const Nat slope = rise * oracle::mod_inverse(run % p, p).value();
    const Nat x = (slope * slope + p * 2 - a.x - b.x) % p;
    return {x, (slope * (a.x + p - x) + p - a.y) % p};
}

std::vector<Point> all_points(const ec::Parameters& curve) {
    std::vector<Point> points = {Point::at_infinity()};
    for (Limb x = 0; x < curve.p.low(); ++x) {
        for (Limb y = 0; y < curve.p.low(); ++y) {
            if (Nat(y * y) % curve.p == curve.y_squared(x)) points.push_back({x, y});
        }
    }
    return points;
}

std::vector<Options> every_strategy() {
    std::vector<Options> all;
    const auto add = [&](std::string choice) { all.emplace_back().exp = std::move(choice); };
    for (const engine::StrategySpec& spec : engine::strategies()) {
        const std::string name(spec.name);
        add(name);
        for (const engine::Parameter& parameter : spec.parameters) {
            const std::string prefix = name + ":" + std::string(parameter.name) + "=";
            if (parameter.name == "threads") add(prefix + "2");
            if (parameter.name == "from") {
                for (const std::string& word : parameter.words) add(prefix + word);
            }
        }
    }
    return all;
}

}  // namespace

TEST_CASE("the small field agrees with libcrypto at every width") {
    Seeded seeded(1);
    for (std::size_t round = 0; round < 40 * mod::max_small_field_limbs; ++round) {
        const std::size_t width = 1 + round % mod::max_small_field_limbs;
        const Nat m = seeded.odd_modulus(64 * width - (round % 2 == 0 ? 0 : seeded.between(1, 62)));
        const auto field = mod::make_small_field(Modulus(m));
        const auto load = [&](LimbView value) {
            LimbBuffer element(width);
            field->load(element.data(), &value, nullptr);
            return element;
        };
        LimbBuffer out(width);
        const auto result = [&] {
            REQUIRE(Nat(LimbView(out)) < m);
            field->store(out.data(), out.data(), nullptr);
            return Nat(LimbView(out));
        };

        for (int pair = 0; pair < 5; ++pair) {
            const Nat a = seeded.below(m);
            const Nat b = seeded.below(m);
            CAPTURE(m, a, b);
            field->multiply(out.data(), load(a).data(), load(b).data(), nullptr);
            REQUIRE(result() == oracle::mod_multiply(a, b, m));
            field->square(out.data(), load(a).data(), 2, nullptr);
            REQUIRE(result() == oracle::mod_exp(a, 4, m));
            field->add(out.data(), load(a).data(), load(b).data());
            REQUIRE(result() == oracle::remainder(a + b, m));
            field->subtract(out.data(), load(a).data(), load(b).data());
            REQUIRE(result() == oracle::remainder(a + m - b, m));
        }
    }
}

TEST_CASE("all pairs of points of a tiny curve add as the affine rule says") {
    const ec::Parameters tiny = tiny_curve();
    const ec::Curve curve(tiny, engine::Engine().field(Modulus(tiny.p)));
    const std::vector<Point> points = all_points(tiny);
    REQUIRE(points.size() == tiny.order.low());
    LimbBuffer scratch(curve.layout().scratch_limbs);

    // (P + G) - G is P with a Z other than 1.
    const LimbBuffer generator = curve.load(tiny.generator);
    LimbBuffer negated = curve.load(tiny.generator);
    REQUIRE(curve.invert(negated.data(), negated.data(), scratch.data()));
    const auto disguised = [&](const Point& point) {
        LimbBuffer element = curve.load(point);
        curve.multiply(element.data(), element.data(), generator.data(), scratch.data());
        curve.multiply(element.data(), negated.data(), element.data(), scratch.data());
        return element;
    };

    for (const Point& a : points) {
        CAPTURE(a);
        for (const Point& b : points) {
            CAPTURE(b);
            LimbBuffer sum = disguised(a);
            curve.multiply(sum.data(), sum.data(), curve.load(b).data(), scratch.data());
            REQUIRE(curve.store(sum.data()) == affine_sum(tiny, a, b));
        }
        Point doubled = a;
        for (std::size_t times = 1; times <= 4; ++times) {
            doubled = affine_sum(tiny, doubled, doubled);
            LimbBuffer out(curve.layout().element_limbs);
            curve.square(out.data(), disguised(a).data(), times, scratch.data());
            REQUIRE(curve.store(out.data()) == doubled);
        }
        if (a.infinity) continue;
        const Bytes compressed = {static_cast<std::uint8_t>(a.y.is_odd() ? 3 : 2),
                                  a.x.to_bytes(1)[0]};
        REQUIRE(ec::decode_point(tiny, compressed) == a);
    }
}

TEST_CASE("every named curve agrees with libcrypto") {
    REQUIRE(ec::named_curves().size() == 12);
    Seeded seeded(2);
    for (const ec::Parameters& curve : ec::named_curves()) {
        CAPTURE(curve.name);
        const Nat& n = curve.order;
        REQUIRE(oracle::is_prime(n));
        REQUIRE(multiple(curve, n, curve.generator).infinity);
        const PeerCurve peer(curve.name);
        if (!peer.exists()) {
            WARN("libcrypto lacks " << curve.name);
            continue;
        }
        std::vector<Nat> scalars = {0, 1, 2, n - 1, n + 1, n * 2 + 5};
        for (int i = 0; i < 8; ++i) scalars.push_back(seeded.number(n.bit_length()));
        for (int i = 0; i < 4; ++i) scalars.push_back(seeded.below(n));
        for (const Nat& k : scalars) {
            CAPTURE(k);
            const Point point = multiple(curve, k, curve.generator);
            REQUIRE(ec::encode_point(curve, point) == peer.multiple(k));
            REQUIRE(ec::decode_point(curve, peer.multiple(k)) == point);
            REQUIRE(ec::decode_point(curve, peer.multiple(k, POINT_CONVERSION_COMPRESSED)) ==
                    point);
            const Nat again = seeded.number(n.bit_length());
            REQUIRE(ec::encode_point(curve, multiple(curve, again, point)) ==
                    peer.multiple(k * again));
        }
    }
}

TEST_CASE("every strategy runs on a curve") {
    const ec::Parameters& curve = ec::find_curve("P-256");
    const ec::Parameters tiny = tiny_curve();
    const PeerCurve peer(curve.name);
    Seeded seeded(3);
    for (const Options& options : every_strategy()) {
        CAPTURE(options.exp);
        const bool short_only = engine::choose_strategy(options.exp).spec().public_exponent_only;
        const Nat k = seeded.number(short_only ? 10 : 256);
        REQUIRE(ec::encode_point(curve, multiple(curve, k, curve.generator, options)) ==
                peer.multiple(k));
        REQUIRE(multiple(curve, k, Point::at_infinity(), options).infinity);

        // Twice round the tiny group meets equal, opposite and infinite operands at every turn.
        Point expected = Point::at_infinity();
        for (Limb small = 0; small <= 2 * tiny.order.low(); ++small) {
            CAPTURE(small);
            REQUIRE(multiple(tiny, small, tiny.generator, options) == expected);
            expected = affine_sum(tiny, expected, tiny.generator);
        }
    }
}

TEST_CASE("every multiplier and reduction runs under a curve") {
    const ec::Parameters& curve = ec::find_curve("P-256");
    const Nat k = Seeded(4).number(40);
    const Bytes expected = PeerCurve(curve.name).multiple(k);
    for (const engine::MultiplierSpec& multiplier : engine::multipliers()) {
        for (const engine::ReductionSpec& reduction : engine::reductions()) {
            if (!engine::available(multiplier)) continue;
            if (multiplier.kernel != nullptr && reduction.name != "montgomery") continue;
            Options options;
            options.mul = multiplier.name;
            options.reduce = reduction.name;
            CAPTURE(options.mul, options.reduce);
            REQUIRE(ec::encode_point(curve, multiple(curve, k, curve.generator, options)) ==
                    expected);
        }
    }
}

TEST_CASE("malformed points, points off the curve and unknown curves are refused") {
    const ec::Parameters tiny = tiny_curve();
    const auto refused = [&](const Bytes& bytes, const std::string& phrase) {
        require_error(ErrorCode::usage, phrase, [&] { ec::decode_point(tiny, bytes); });
    };
    for (const Bytes& bytes :
         std::vector<Bytes>{{}, {4}, {0, 0}, {4, 3}, {2, 3, 10}, {6, 3, 10}, {4, 3, 10, 0}}) {
        refused(bytes, "not a SEC 1 point");
    }
    refused({4, 3, 11}, "does not satisfy");
    refused({4, 0, 0}, "does not satisfy");
    refused({4, 3 + 23, 10}, "not less than the prime");
    refused({4, 3, 10 + 23}, "not less than the prime");
    refused({2, 3 + 23}, "not less than the prime");
    refused({3, 4}, "not on the curve");  // The only y for x = 4 is 0, which is even.
    refused({2, 2}, "no point has this x");
    require_error(ErrorCode::usage, "not on the curve", [&] { multiple(tiny, 2, {3, 11}); });

    REQUIRE(ec::find_curve("prime256v1").name == "P-256");
    REQUIRE(ec::find_curve("BRAINPOOLP384R1").name == "brainpoolP384r1");
    require_error(ErrorCode::usage, "did you mean 'P-384'", [] { ec::find_curve("P384"); });
}

TEST_CASE("curves pass the published vectors") {
    SKIP_WITHOUT_SHARED_DATA();
    using Curve = const ec::Parameters&;
    for_each_vector("ec_scalar_base_mult_tests.txt", 387, "Curve",
                    [](Curve curve, const Record& v) {
                        Point expected = point_at(v, "X", "Y");
                        expected.infinity = expected.x.is_zero() && expected.y.is_zero();
                        REQUIRE(multiple(curve, hex(v.at("N")), curve.generator) == expected);
                    });
    for_each_vector("KAS_ECC_CDH_PrimitiveTest.txt", 94, "[]", [](Curve curve, const Record& v) {
        const Nat d = hex(v.at("dIUT"));
        REQUIRE(multiple(curve, d, curve.generator) == point_at(v, "QIUTx", "QIUTy"));
        REQUIRE(multiple(curve, d, point_at(v, "QCAVSx", "QCAVSy")).x == hex(v.at("ZIUT")));
    });
    for_each_vector("KeyPair.rsp", 38, "[]", [](Curve curve, const Record& v) {
        REQUIRE(multiple(curve, hex(v.at("d")), curve.generator) == point_at(v, "Qx", "Qy"));
    });
    for_each_vector("PKV.rsp", 45, "[]", [](Curve curve, const Record& v) {
        const auto validate = [&] { curve.require_on_curve(point_at(v, "Qx", "Qy")); };
        if (v.at("Result")[0] == 'P') {
            REQUIRE_NOTHROW(validate());
        } else {
            require_error(ErrorCode::usage, "not on the curve", validate);
        }
    });
    for_each_vector("ecc_base_point_mul.vec", 6, "[]", [](Curve curve, const Record& v) {
        REQUIRE(multiple(curve, hex(v.at("k")), curve.generator) == decode(curve, v.at("P")));
    });
    for_each_vector("ecc_var_point_mul.vec", 429, "[]", [](Curve curve, const Record& v) {
        REQUIRE(multiple(curve, hex(v.at("k")), decode(curve, v.at("P"))) ==
                decode(curve, v.at("Z")));
    });
    for_each_vector("rfc7027-brainpool.txt", 3, "curve", [](Curve curve, const Record& v) {
        for (const auto& [mine, other] :
             {std::pair<std::string, std::string>{"A", "B"}, {"B", "A"}}) {
            const Nat d = hex(v.at("d" + mine));
            REQUIRE(multiple(curve, d, curve.generator) == point_at(v, "x_q" + mine, "y_q" + mine));
            REQUIRE(multiple(curve, d, point_at(v, "x_q" + other, "y_q" + other)) ==
                    point_at(v, "x_Z", "y_Z"));
        }
    });
}

}  // namespace rsakit::test
