// The signer and the verifier that a command line asks for.
#pragma once

#include "frame/arguments.hpp"
#include "jwt/signer.hpp"
#include "jwt/verifier.hpp"

namespace rsakit::app::jwt {

Signer signer_for(const Arguments& arguments);
Verifier verifier_for(const Arguments& arguments);

}  // namespace rsakit::app::jwt
