// Peels the wrappings off a file, and hands each layer to the readers of the formats.
#pragma once

#include "keyio/findings.hpp"

namespace rsakit::keyio {

/// Every key in the contents of a file. Takes time in proportion to their size.
Findings scan(ByteView contents);

}  // namespace rsakit::keyio
