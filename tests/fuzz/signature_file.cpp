// Signatures and bare ciphertexts as text, and the table of other programs' formats.
#include <rsakit/text.hpp>

#include "fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rsakit;
    constexpr std::size_t block_size = 128;
    const Bytes block = decode_block({data, size}, 8 * block_size);
    fuzz::expect(block.empty() == (size == 0));
    if (block.size() == block_size)
        fuzz::expect(decode_block(encode(block, TextCode::hex), 8 * block_size) == block);
    // No sentence repeats the file, so each is safe on a terminal.
    for (const char c : describe_foreign({data, size})) fuzz::expect(c >= ' ' && c <= '~');
    return 0;
}
