// The words for why a signature fails.
#pragma once

#include <string>

#include <rsakit/inspect.hpp>

namespace rsakit::app {

/// For a message that is in memory.
Verdict judge_message(const InspectedSignature& signature, ByteView message);

/// The cause and the way out, for any verdict but `valid`. `saved` is the signature as it was
/// given, and `message` is what to call the thing signed: "file", "record". `own_advice` is for a
/// format that fixes the scheme, and replaces what is said of the options of `verify`.
std::string diagnose(const Verdict& verdict, ByteView saved, const KeySet& keys,
                     const std::string& message, const std::string& own_advice = {});

/// The "status" of a JSON record.
const char* status_name(Outcome outcome) noexcept;

}  // namespace rsakit::app
