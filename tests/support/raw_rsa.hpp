// The bare RSA operations on lists. Blocks are big-endian and as long as the modulus; one of
// another length, or not less than the modulus, is a usage error. Lanes are filled where that pays.
#pragma once

#include <vector>

#include <rsakit/rsa.hpp>

namespace rsakit::test {

std::vector<Bytes> raw_public(const PublicKey& key, const std::vector<ByteView>& blocks);

/// Blinded and checked, like every private operation.
std::vector<SecretBytes> raw_private(const PrivateKey& key, const std::vector<ByteView>& blocks);

}  // namespace rsakit::test
