// The program or shared library that an address belongs to.
#pragma once

#include <link.h>

#include <algorithm>
#include <cstdint>

namespace rsakit::provider {

class Image {
public:
    /// Holds nothing if the address is in none, as on the heap.
    explicit Image(const void* inside) noexcept : inside_(inside) {
        const auto consider = [](dl_phdr_info* info, std::size_t /*size*/, void* self) {
            Image& image = *static_cast<Image*>(self);
            image.name_ = info->dlpi_name;
            image.base_ = info->dlpi_addr;
            image.first_ = info->dlpi_phdr;
            image.last_ = info->dlpi_phdr + info->dlpi_phnum;
            return image.holds(image.inside_) ? 1 : 0;
        };
        if (dl_iterate_phdr(consider, this) == 0) last_ = first_;
    }

    /// Empty for the program.
    const char* name() const noexcept { return name_; }

    bool holds(const void* address) const noexcept {
        return std::any_of(first_, last_, [&](const Segment& segment) {
            const auto offset = reinterpret_cast<std::uintptr_t>(address) - base_ - segment.p_vaddr;
            return segment.p_type == PT_LOAD && offset < segment.p_memsz;
        });
    }

    /// Calls `search(start, size)` on each part that can only be read, until one returns a pointer.
    template <class Search>
    const char* find_constant(Search search) const {
        for (const Segment* segment = first_; segment != last_; ++segment) {
            if (segment->p_type != PT_LOAD || (segment->p_flags & (PF_R | PF_W)) != PF_R) continue;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers.
            const auto* start = reinterpret_cast<const char*>(base_ + segment->p_vaddr);
            if (const char* found = search(start, segment->p_filesz)) return found;
        }
        return nullptr;
    }

private:
    using Segment = ElfW(Phdr);

    const void* inside_;
    const char* name_ = "";
    std::uintptr_t base_ = 0;
    const Segment* first_ = nullptr;
    const Segment* last_ = nullptr;
};

}  // namespace rsakit::provider
