#include "keys/recipients.hpp"

#include <rsakit/age.hpp>
#include <rsakit/error.hpp>

#include "io/messages.hpp"

namespace rsakit::app {

std::vector<PublicKey> age_recipients(const Arguments& arguments, const KeySet& members) {
    std::vector<PublicKey> recipients;
    std::string unfit;
    for (const StoredKey& key : members.keys) {
        if (key.public_key.bits() >= age::min_recipient_bits) {
            recipients.push_back(key.public_key);
            continue;
        }
        unfit += (unfit.empty() ? "" : "; ") + members.locate(key) + ": a " +
                 std::to_string(key.public_key.bits()) + "-bit key is too small for an age file";
    }
    if (unfit.empty()) return recipients;
    if (recipients.empty()) throw Error(ErrorCode::key, unfit + "; use 2048 bits or more");
    if (!arguments.has("skip-unusable"))
        throw Error(ErrorCode::key, unfit + "; --skip-unusable encrypts to the others");
    io::warn("not a recipient: " + unfit);
    return recipients;
}

void refuse_recipient_as_file(const Arguments& arguments, const io::Input& file) {
    // Room for a thousand keys, and it bounds what the look costs every other file.
    constexpr std::size_t longest = std::size_t{1} << 20;
    const std::string path = arguments.positional(0, "-");
    if (path == "-" || !file.size() || *file.size() > longest) return;
    if (!is_public_key_file(io::Input(path).read_up_to(longest))) return;
    // Scripts give --force to replace their output, so it must not make the loss silent.
    if (arguments.force())
        return io::warn(file.name() + " is only a public key; it is encrypted, not encrypted to");
    throw Error(
        ErrorCode::usage,
        file.name() +
            " is only a public key, so it is probably a recipient: give each file a -k of "
            "its own, or join them, as in -k <(awk 1 team/*.pub). To encrypt the key itself, "
            "add --force or use < FILE");
}

}  // namespace rsakit::app
