// OpenSSL, started on a configuration as another program would start it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"
#include "tally.hpp"

struct ossl_lib_ctx_st;
struct ossl_provider_st;

namespace rsakit::app {

/// While one exists, the loader and the provider report to it, in this process and its children.
class Observer {
public:
    Observer();
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    ~Observer();

    const provider::Tally& tally() const noexcept { return *shared_.operator->(); }
    /// The first reason given for taking nothing, or empty.
    std::string problem() const;

private:
    io::Descriptor file_;
    provider::SharedTally shared_;
};

class Trial {
public:
    explicit Trial(const std::string& path);

    /// OpenSSL's words if it does not start; otherwise empty.
    const std::string& refusal() const noexcept { return refusal_; }
    /// The active providers but rsakit's, by name, and whether FIPS is demanded.
    std::vector<std::string> policy() const;

    /// What the provider says of itself. All are empty if it is not loaded.
    struct Report {
        std::string module, version, kernel, problem;
        std::uint64_t taken = 0;
    };
    Report report() const;
    /// Why rsakit does not sign. Empty if it does, or if nothing tried to load it.
    std::string problem() const;

private:
    std::vector<ossl_provider_st*> providers() const;

    Observer observer_;
    std::shared_ptr<ossl_lib_ctx_st> library_;
    std::string refusal_;
};

}  // namespace rsakit::app
