#include "formats/text/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include <rsakit/error.hpp>

#include "ossl/gate.hpp"

namespace rsakit::formats {
namespace {

constexpr std::size_t piece_size = 256;

/// Fills `output`, which must have room, and cuts it to size.
void convert(iconv_t converter, ByteView text, std::size_t unit_size,
             SecretBytes& output) noexcept {
    char* from = const_cast<char*>(text.text().data());
    char* to = reinterpret_cast<char*>(output.data());
    std::size_t left = text.size();
    std::size_t room = output.size();
    while (left >= unit_size) {
        // glibc works a whole buffer ahead, and does so again after each bad unit.
        const std::size_t piece = std::min(left, piece_size);
        std::size_t unread = piece;
        const bool bad = iconv(converter, &from, &unread, &to, &room) == SIZE_MAX;
        left -= piece - unread;
        if (bad && errno == EILSEQ) {
            from += unit_size;
            left -= unit_size;
            *to++ = '?';
            --room;
        } else if (unread == piece) {
            break;
        }
    }
    output.resize(output.size() - room);
}

}  // namespace

SecretBytes transcode(ByteView text, Charset from, Charset to) {
    // No encoding here takes more than twice the bytes in UTF-8.
    SecretBytes result(2 * text.size());
    const Bytes zeros(piece_size);
    SecretBytes spare(zeros.size());
    const ossl::Inside no_fork;  // iconv_open takes a lock that a child must not inherit.
    const iconv_t converter = iconv_open(to.name, from.name);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        if (errno == ENOMEM) throw std::bad_alloc();
        throw Error(ErrorCode::io, std::string("this system's iconv cannot convert ") + from.name +
                                       " to " + to.name + "; save the text as UTF-8");
    }
    convert(converter, text, from.unit_size, result);
    // iconv passes text through a buffer of its own, which it frees unwiped.
    convert(converter, zeros, from.unit_size, spare);
    iconv_close(converter);
    return result;
}

}  // namespace rsakit::formats
