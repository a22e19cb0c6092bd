// Intel's ippcp: one raw RSA operation at a time, declared here from its ippcp.h.
#include <rsakit/error.hpp>

#include "bench/peers/peer.hpp"

namespace rsakit::bench {
namespace {

/// Every object of ippcp is a block of the caller's memory, of a size that it is asked for.
using Object = Bytes;
using Handle = std::uint8_t*;

int bit_length(ByteView number) {
    return static_cast<int>(Nat::from_bytes(number).bit_length());
}

void require_success(int status) {
    if (status < 0) throw Error(ErrorCode::self_check, "ippcp reported a failure");
}

class Operation {
public:
    Operation(const Library& library, const Problem& problem)
        : library_(library), size_(problem.key.n.size()) {
        const bool signing = problem.task.op == Op::sign;
        signing ? set_private_key(problem.key) : set_public_key(problem.key);
        int scratch_size = 0;
        invoke(signing ? "ippsRSA_GetBufferSizePrivateKey" : "ippsRSA_GetBufferSizePublicKey",
               &scratch_size, key_.data());
        scratch_.resize(static_cast<std::size_t>(scratch_size));
        power_ = library.find<Power>(signing ? "ippsRSA_Decrypt" : "ippsRSA_Encrypt");
        in_ = number((signing ? problem.blocks : problem.signatures[0])[0]);
        out_ = number(problem.key.n);
    }

    void call(std::size_t /*input*/) {
        require_success(power_(in_.data(), out_.data(), key_.data(), scratch_.data()));
    }
    Answers answers() {
        Bytes result(size_);
        invoke("ippsGetOctString_BN", result.data(), static_cast<int>(size_), out_.data());
        return {result};
    }

private:
    using Power = int (*)(Handle in, Handle out, Handle key, Handle scratch);

    /// The arguments' types are the function's: int, or a pointer.
    template <class... Arguments>
    void invoke(const char* name, Arguments... arguments) const {
        require_success(library_.find<int (*)(Arguments...)>(name)(arguments...));
    }

    template <class... Arguments>
    Object allocate(const char* size_function, Arguments... arguments) const {
        int size = 0;
        invoke(size_function, arguments..., &size);
        return Object(static_cast<std::size_t>(size));
    }

    Object number(ByteView bytes) const {
        const auto words = static_cast<int>(divide_up(bytes.size(), 4));
        Object object = allocate("ippsBigNumGetSize", words);
        invoke("ippsBigNumInit", words, object.data());
        invoke("ippsSetOctString_BN", bytes.data(), static_cast<int>(bytes.size()), object.data());
        return object;
    }

    void set_public_key(const rsa::KeyMaterial& key) {
        const int n_bits = bit_length(key.n);
        const int e_bits = bit_length(key.e);
        key_ = allocate("ippsRSA_GetSizePublicKey", n_bits, e_bits);
        invoke("ippsRSA_InitPublicKey", n_bits, e_bits, key_.data(), static_cast<int>(key_.size()));
        invoke("ippsRSA_SetPublicKey", number(key.n).data(), number(key.e).data(), key_.data());
    }

    void set_private_key(const rsa::KeyMaterial& key) {
        const int p_bits = bit_length(key.p);
        const int q_bits = bit_length(key.q);
        key_ = allocate("ippsRSA_GetSizePrivateKeyType2", p_bits, q_bits);
        invoke("ippsRSA_InitPrivateKeyType2", p_bits, q_bits, key_.data(),
               static_cast<int>(key_.size()));
        invoke("ippsRSA_SetPrivateKeyType2", number(key.p).data(), number(key.q).data(),
               number(key.dp).data(), number(key.dq).data(), number(key.qinv).data(), key_.data());
    }

    const Library& library_;
    std::size_t size_;
    Power power_ = nullptr;
    Object key_, scratch_, in_, out_;
};

class Ippcp final : public Peer {
public:
    explicit Ippcp(const Library& library)
        : Peer("ippcp", "ippcp " + intel_version(library, "cryptoGetLibVersion")),
          library_(library) {}

    std::size_t batch(const Task& task) const override {
        return (task.op == Op::sign || task.op == Op::verify) && task.primes == 2 ? 1 : 0;
    }
    Work work(const Problem& problem) const override {
        Work work = make_work<Operation>(library_, problem);
        work.facts.raw = true;
        return work;
    }

private:
    Library library_;
};

}  // namespace

std::unique_ptr<Peer> make_ippcp(const Library& library) {
    return std::make_unique<Ippcp>(library);
}

}  // namespace rsakit::bench
