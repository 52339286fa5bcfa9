// Room for large buffers.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace voxrender {

// Touching many megabytes a small page at a time takes longer than filling them.
template <class Container>
void reserve_in_large_pages(Container& items, std::size_t count) {
    constexpr std::size_t large_page = 2 << 20;
    items.reserve(count);
    void* start = items.data();
    std::size_t size = count * sizeof(typename Container::value_type);
    if (std::align(large_page, large_page, start, size) != nullptr) {
        madvise(start, size, MADV_HUGEPAGE);
    }
}

}  // namespace voxrender
