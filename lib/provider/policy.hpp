// Which operations are worth taking from the default provider.
#pragma once

#include <cstddef>
#include <string>

#include <rsakit/options.hpp>

namespace rsakit::provider {

class Policy {
public:
    /// A bad setting is not thrown, so that the program still starts.
    explicit Policy(const Options& options);

    /// Why nothing is taken; empty if something is.
    const std::string& problem() const noexcept { return problem_; }
    const Options& options() const noexcept { return options_; }
    const std::string& kernel() const noexcept { return kernel_; }

    bool takes(std::size_t bits) const noexcept;

private:
    Options options_;
    bool named_;  ///< An algorithm that the user names runs wherever it can, faster or not.
    std::string kernel_;
    std::string problem_;
};

}  // namespace rsakit::provider
