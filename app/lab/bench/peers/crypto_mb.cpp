// Intel's crypto_mb: eight raw RSA operations at once, declared here from its crypto_mb/rsa.h.
#include <array>

#include <rsakit/error.hpp>

#include "bench/peers/peer.hpp"
#include "num/secret_nat.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t lanes = 8;

using Inputs = const std::uint8_t* const*;
using Outputs = std::uint8_t* const*;
using KeyParts = const Limb* const*;
using FindMethod = const void* (*)(int bits);
using BufferSize = int (*)(const void* method);
using Public = std::uint32_t (*)(Inputs, Outputs, KeyParts n, int bits, const void* method,
                                 std::uint8_t* buffer);
using Private = std::uint32_t (*)(Inputs, Outputs, KeyParts p, KeyParts q, KeyParts dp, KeyParts dq,
                                  KeyParts qinv, int bits, const void* method,
                                  std::uint8_t* buffer);
/// Takes 0 to 3 for RSA-1024 to RSA-4096, and returns 0 if this CPU cannot run that.
using LanesFor = std::uint64_t (*)(int algorithm);

/// One of a key's numbers, in all lanes.
struct Repeated {
    Repeated(ByteView bytes, std::size_t bits)
        : limbs(Nat::from_bytes(bytes), limbs_for_bits(bits)) {
        pointers.fill(limbs.data());
    }
    SecretNat limbs;
    std::array<const Limb*, lanes> pointers{};
};

class Batch {
public:
    Batch(const Library& library, const Problem& problem)
        : signing_(problem.task.op == Op::sign),
          bits_(static_cast<int>(problem.task.bits)),
          public_(library.find<Public>("mbx_rsa_public_mb8")),
          private_(library.find<Private>("mbx_rsa_private_crt_mb8")),
          method_(library.find<FindMethod>(signing_ ? "mbx_RSA_private_crt_Method"
                                                    : "mbx_RSA_pub65537_Method")(bits_)),
          buffer_(static_cast<std::size_t>(
              library.find<BufferSize>("mbx_RSA_Method_BufSize")(method_))),
          results_(lanes, Bytes(problem.key.n.size())) {
        const rsa::KeyMaterial& key = problem.key;
        if (signing_) {
            for (const SecretBytes* number : {&key.p, &key.q, &key.dp, &key.dq, &key.qinv}) {
                key_.emplace_back(*number, problem.task.bits / 2);
            }
        } else {
            key_.emplace_back(key.n, problem.task.bits);
        }
        for (std::size_t i = 0; i < lanes; ++i) {
            from_[i] = (signing_ ? problem.blocks : problem.signatures[0])[i].data();
            to_[i] = results_[i].data();
        }
    }

    void call(std::size_t /*input*/) {
        const auto key = [this](std::size_t i) { return key_[i].pointers.data(); };
        const std::uint32_t status =
            signing_ ? private_(from_.data(), to_.data(), key(0), key(1), key(2), key(3), key(4),
                                bits_, method_, buffer_.data())
                     : public_(from_.data(), to_.data(), key(0), bits_, method_, buffer_.data());
        if (status != 0) throw Error(ErrorCode::self_check, "crypto_mb reported a failure");
    }
    Answers answers() const { return results_; }

private:
    bool signing_;
    int bits_;
    Public public_;
    Private private_;
    const void* method_;
    Bytes buffer_;
    Answers results_;
    std::vector<Repeated> key_;
    std::array<const std::uint8_t*, lanes> from_{};
    std::array<std::uint8_t*, lanes> to_{};
};

class CryptoMb final : public Peer {
public:
    explicit CryptoMb(const Library& library)
        : Peer("crypto_mb", intel_version(library, "mbx_getversion")), library_(library) {
        if (!runs(2048)) obstacle = "it needs a CPU with IFMA";
    }

    std::size_t batch(const Task& task) const override {
        return (task.op == Op::sign || task.op == Op::verify) && task.primes == 2 && runs(task.bits)
                   ? lanes
                   : 0;
    }
    Work work(const Problem& problem) const override {
        Work work = make_work<Batch>(library_, problem);
        work.facts.raw = true;
        return work;
    }

private:
    bool runs(std::size_t bits) const {
        if (bits % 1024 != 0 || bits > 4096) return false;
        const auto info = library_.find<LanesFor>("mbx_get_algo_info");
        return info(static_cast<int>(bits / 1024 - 1)) != 0;
    }

    Library library_;
};

}  // namespace

std::unique_ptr<Peer> make_crypto_mb(const Library& library) {
    return std::make_unique<CryptoMb>(library);
}

}  // namespace rsakit::bench
