#include "formats/text/transcode.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include <rsakit/error.hpp>

#include "ossl/gate.hpp"

namespace rsakit::formats {
namespace {

class Converter {
public:
    Converter(Charset from, Charset to)
        : unit_size_(from.unit_size), descriptor_(iconv_open(to.name, from.name)) {
        if (reinterpret_cast<std::intptr_t>(descriptor_) != -1) return;
        if (errno == ENOMEM) throw std::bad_alloc();
        throw Error(ErrorCode::io, std::string("this system's iconv cannot convert ") + from.name +
                                       " to " + to.name + "; save the text as UTF-8");
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { iconv_close(descriptor_); }

    /// Returns how much of `output` it filled, which must have room.
    std::size_t run(ByteView text, SecretBytes& output) noexcept {
        char* from = const_cast<char*>(text.text().data());
        char* to = reinterpret_cast<char*>(output.data());
        std::size_t left = text.size();
        std::size_t room = output.size();
        while (left >= unit_size_) {
            // glibc works a whole buffer ahead, and does so again after each bad unit.
            const std::size_t piece = std::min(left, piece_size);
            std::size_t unread = piece;
            const bool bad = iconv(descriptor_, &from, &unread, &to, &room) == SIZE_MAX;
            left -= piece - unread;
            if (bad && errno == EILSEQ) {
                from += unit_size_;
                left -= unit_size_;
                *to++ = '?';
                --room;
            } else if (unread == piece) {
                break;
            }
        }
        return output.size() - room;
    }

    static constexpr std::size_t piece_size = 256;

private:
    ossl::Inside no_fork_;  ///< iconv_open takes a lock that a child must not inherit.
    std::size_t unit_size_;
    iconv_t descriptor_;
};

}  // namespace

SecretBytes transcode(ByteView text, Charset from, Charset to) {
    // No encoding here takes more than twice the bytes in UTF-8.
    SecretBytes result(2 * text.size());
    const Bytes zeros(Converter::piece_size);
    SecretBytes spare(zeros.size());
    Converter converter(from, to);
    result.resize(converter.run(text, result));
    // iconv passes text through a buffer of its own, which it frees unwiped.
    converter.run(zeros, spare);
    return result;
}

}  // namespace rsakit::formats
