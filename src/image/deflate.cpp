#include "image/deflate.h"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace voxrender {

std::string deflate_tightly(std::string_view bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes.size());
    const auto stream = std::make_unique_for_overwrite<char[]>(room);
    return {stream.get(), libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                                   stream.get(), room)};
}

}  // namespace voxrender
