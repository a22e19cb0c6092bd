#pragma once

#include <stdexcept>
#include <string>

namespace rsakit {

enum class ErrorCode {
    rejected,    ///< An encrypted file is damaged, or was not made for this key.
    usage,       ///< A bad option or argument, or a kernel that this CPU lacks.
    key,         ///< An unusable key or a wrong passphrase.
    io,          ///< Reading or writing failed.
    self_check,  ///< A result failed its check, or the random source failed. Nothing was released.
};

/// The one exception that rsakit throws. Its message names the cause and never holds a secret.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace rsakit
