#include <fmt/core.h>
#include <spng.h>

#include <memory>

#include "core/error.h"
#include "image/png.h"
#include "image/png_chunks.h"

namespace voxrender {

void check_image_size(std::size_t width, std::size_t height, const std::string& name) {
    if (width * height <= max_image_pixels) return;
    throw Error(name, fmt::format("the picture is {}x{}; the limit is {} pixels, as in 16384x16384",
                                  width, height, max_image_pixels));
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with(png_signature);
}

Image decode_png(std::string_view bytes, const std::string& name) {
    if (!is_png(bytes)) throw Error(name, "not a PNG file");
    const auto check = [&](int status) {
        if (status != 0) throw Error(name, fmt::format("damaged PNG: {}", spng_strerror(status)));
    };
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
    check(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    check(spng_set_chunk_limits(context.get(), 1 << 26, 1 << 26));
    spng_ihdr header{};
    check(spng_get_ihdr(context.get(), &header));
    check_image_size(header.width, header.height, name);
    Image image = make_image(header.width, header.height);
    check(spng_decode_image(context.get(), image.pixels.data(), image.pixels.size() * sizeof(Rgba),
                            SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    for (Rgba& pixel : image.pixels) {
        if (pixel.a == 0) pixel = {};
    }
    return image;
}

}  // namespace voxrender
