// Signatures and bare ciphertexts as text, and the table of other programs' formats.
#include <rsakit/text.hpp>

#include "formats/text/signature_file.hpp"
#include "fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rsakit;
    constexpr std::size_t block_size = 128;
    const Bytes block = formats::decode_signature({data, size}, block_size);
    fuzz::expect(block.empty() == (size == 0));
    if (block.size() == block_size)
        fuzz::expect(formats::decode_signature(encode(block, TextCode::hex), block_size) == block);
    // No sentence repeats the file, so each is safe on a terminal.
    for (const char c : describe_foreign({data, size})) fuzz::expect(c >= ' ' && c <= '~');
    return 0;
}
