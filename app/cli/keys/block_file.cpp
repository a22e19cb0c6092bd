#include "keys/block_file.hpp"

#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "io/text.hpp"

namespace rsakit::app {
namespace {

std::string sizes_wanted(const KeySet& keys) {
    constexpr std::size_t most_listed = 8;
    std::vector<std::string> sizes;
    for (const std::size_t size : block_sizes(keys)) sizes.push_back(std::to_string(size));
    if (keys.keys.size() == 1)
        return "this " + std::to_string(keys.keys[0].public_key.bits()) + "-bit key makes " +
               sizes[0];
    return sizes.size() > most_listed ? "none of these keys makes that many"
                                      : "these keys make " + list_alternatives(sizes);
}

std::string likely_cause(const std::string& noun, ByteView block, const KeySet& keys) {
    const std::size_t size = block.size();
    if (fits_a_key(size + 1, keys))
        return "it is one byte short: it was cut, or lost a leading zero";
    const std::string_view text = block.text();
    if (text.back() == '\n' &&
        fits_a_key(size - (size > 1 && text[size - 2] == '\r' ? 2 : 1), keys))
        return "a line end was added to its raw bytes; remove it";
    std::vector<std::string> causes;
    if (size % 128 == 0 && size <= 1024)
        causes.push_back("it was probably made " + std::string(noun == "signature" ? "by" : "for") +
                         " another key, of " + std::to_string(8 * size) + " bits");
    for (const std::size_t wanted : block_sizes(keys)) {
        if (size % wanted != 0 || size >= max_block_file_size) continue;
        causes.push_back("it may be " + std::to_string(size / wanted) +
                         " blocks in a row, which 'split -b " + std::to_string(wanted) + "' parts");
        break;
    }
    return causes.empty() ? "it is damaged, belongs to another key, or is not a bare RSA " + noun
                          : list_alternatives(causes);
}

}  // namespace

Bytes read_block(ByteView contents, const KeySet& keys) {
    Bytes block(contents.begin(), contents.end());
    if (contents.size() >= max_block_file_size) return block;
    // One key's block in hex can be as long as another's in raw bytes. Raw bytes are never text.
    for (const std::size_t size : block_sizes(keys)) {
        if (size == contents.size()) continue;
        Bytes decoded = decode_block(contents, 8 * size);
        if (decoded.size() == size) return decoded;
        if (!fits_a_key(contents.size(), keys)) block = std::move(decoded);
    }
    return block;
}

std::set<std::size_t> block_sizes(const KeySet& keys) {
    std::set<std::size_t> sizes;
    for (const StoredKey& key : keys.keys) sizes.insert((key.public_key.bits() + 7) / 8);
    return sizes;
}

bool fits_a_key(std::size_t size, const KeySet& keys) {
    return block_sizes(keys).count(size) != 0;
}

std::string explain_misfit(const std::string& noun, ByteView contents, const KeySet& keys) {
    const Bytes block = read_block(contents, keys);
    if (block.empty()) return "the " + noun + " is empty";
    if (std::string foreign = describe_foreign(contents); !foreign.empty()) return foreign;
    if (ByteView(block).text() == contents.text() && block.size() < max_block_file_size &&
        io::is_plain_text(ByteView(to_utf8(contents)).text()))
        return "the " + noun + " is text, but not one value in plain base64, base64url or hex; " +
               "it may be damaged, hold several, or use another alphabet";
    const std::string found = block.size() >= max_block_file_size
                                  ? "over " + std::to_string(block.size() - 1) + " bytes"
                                  : io::count_of(block.size(), "byte");
    return "the " + noun + " has " + found + ", but " + sizes_wanted(keys) + "; " +
           likely_cause(noun, block, keys);
}

void write_block(io::Output& output, ByteView block, bool armored) {
    if (armored) return output.write(encode(block, TextCode::base64) + '\n');
    output.write(block);
}

}  // namespace rsakit::app
