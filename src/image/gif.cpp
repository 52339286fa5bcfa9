// One palette serves every frame and no colour is dithered, so none flickers.
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <memory>

#include "core/error.h"
#include "core/parallel.h"
#include "image/encoders.h"
#include "image/quantize.h"

namespace voxrender {
namespace {

constexpr std::uint32_t clear_key = 1 << 24;

// A GIF's pixel is opaque or clear. Similar colours get keys that are close.
std::uint32_t key_of(Rgba color) {
    return color.a < 128 ? clear_key : color.r << 16 | color.g << 8 | color.b;
}

// A shadow or a pane of glass becomes a fixed pattern of dots, as dense as it is opaque. The rim of
// a solid shape is only rounded.
Image stippled(const Canvas& frame, Rect part) {
    constexpr std::array<int, 16> bayer = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    Image image = flatten(frame, part);
    std::vector<std::pair<Rgba*, bool>> dots;
    for (int y = 1; y + 1 < image.height; ++y) {
        for (int x = 1; x + 1 < image.width; ++x) {
            const auto translucent = [&](int right, int down) {
                const int alpha = image.at(x + right, y + down).a;
                return alpha > 0 && alpha < 255;
            };
            if (translucent(0, 0) && translucent(-1, 0) && translucent(1, 0) &&
                translucent(0, -1) && translucent(0, 1)) {
                const int threshold = 16 * bayer[(part.y + y) % 4 * 4 + (part.x + x) % 4] + 8;
                dots.emplace_back(&image.at(x, y), image.at(x, y).a > threshold);
            }
        }
    }
    for (const auto& [pixel, shows] : dots) pixel->a = shows ? 255 : 0;
    return image;
}

// A number for each key. Only the pages in use take memory.
using KeyTable = std::unique_ptr<std::uint32_t[], void (*)(void*)>;

struct Palette {
    std::vector<GifColorType> colors;  // A power of two of them.
    KeyTable indices{static_cast<std::uint32_t*>(std::calloc(clear_key + 1, 4)), std::free};
    int clear_index = NO_TRANSPARENT_COLOR;
};

// Adds the frame's pixels to `counts`, and returns the keys that it was the first to count.
std::vector<std::uint32_t> count_colors(const Canvas& frame, std::uint32_t* counts) {
    std::vector<std::uint32_t> fresh;
    const auto count = [&](Rgba color, std::uint32_t pixels) {
        const std::uint32_t key = key_of(color);
        if (pixels > 0 &&
            std::atomic_ref(counts[key]).fetch_add(pixels, std::memory_order_relaxed) == 0) {
            fresh.push_back(key);
        }
    };
    const std::vector<Rgba> pixels = stippled(frame, covered_part(frame)).pixels;
    count(frame.background, std::size_t(frame.width) * frame.height - pixels.size());
    for (std::size_t start = 0, end = 0; start < pixels.size(); start = end) {
        while (end < pixels.size() && pixels[end] == pixels[start]) ++end;
        count(pixels[start], end - start);
    }
    return fresh;
}

Palette choose_palette(const Animation& animation) {
    Palette palette;
    std::uint32_t* table = palette.indices.get();  // Holds counts until the palette is chosen.
    if (table == nullptr) throw std::bad_alloc();
    std::vector<std::vector<std::uint32_t>> fresh(animation.frames.size());
    for_each_index(fresh.size(),
                   [&](std::size_t i) { fresh[i] = count_colors(animation.frames[i], table); });
    std::vector<std::uint32_t> keys;
    for (const auto& some : fresh) append(keys, some);
    std::ranges::sort(keys);
    const bool see_through = keys.back() == clear_key;
    if (see_through) keys.pop_back();

    std::vector<WeightedColor> colors = mapped(keys, [&](const std::uint32_t key) {
        return WeightedColor{{std::uint8_t(key >> 16), std::uint8_t(key >> 8), std::uint8_t(key)},
                             table[key]};
    });
    const Quantized chosen = quantize(colors, see_through ? 255 : 256);
    for (std::size_t i = 0; i < keys.size(); ++i) table[keys[i]] = chosen.indices[i];
    for (const Rgba color : chosen.palette) palette.colors.push_back({color.r, color.g, color.b});
    if (see_through) {
        table[clear_key] = palette.clear_index = palette.colors.size();
        palette.colors.emplace_back();
    }
    palette.colors.resize(std::bit_ceil(std::max<std::size_t>(palette.colors.size(), 2)));
    return palette;
}

// giflib writes whole files, one frame after another. To use every core, each frame is written as
// a file of its own, and cut out of it.
class GifWriter {
public:
    GifWriter(const Canvas& screen, const Palette& palette, Place file_name)
        : name(std::move(file_name)), gif(EGifOpen(&bytes, append, nullptr), close) {
        if (!gif) throw std::bad_alloc();
        const std::unique_ptr<ColorMapObject, void (*)(ColorMapObject*)> colors(
            GifMakeMapObject(palette.colors.size(), palette.colors.data()), GifFreeMapObject);
        if (!colors) throw std::bad_alloc();
        EGifSetGifVersion(gif.get(), true);
        check(EGifPutScreenDesc(gif.get(), screen.width, screen.height, 8,
                                std::max(palette.clear_index, 0), colors.get()));
    }

    std::string header(bool loops) {
        if (!loops) return bytes;
        check(EGifPutExtensionLeader(gif.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(gif.get(), 11, "NETSCAPE2.0"));
        check(EGifPutExtensionBlock(gif.get(), 3, "\1\0\0"));
        check(EGifPutExtensionTrailer(gif.get()));
        return bytes;
    }

    std::string frame(Rect part, std::vector<GifPixelType> indices,
                      const GraphicsControlBlock& control) {
        bytes.clear();
        std::array<GifByteType, 4> packed{};
        EGifGCBToExtension(&control, packed.data());
        check(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
        check(EGifPutImageDesc(gif.get(), part.x, part.y, part.width, part.height, false, nullptr));
        check(EGifPutLine(gif.get(), indices.data(), indices.size()));
        return bytes;
    }

private:
    static int append(GifFileType* file, const GifByteType* data, int size) {
        static_cast<std::string*>(file->UserData)->append(data, data + size);
        return size;
    }
    static void close(GifFileType* file) { EGifCloseFile(file, nullptr); }

    void check(int status) const {
        if (status != GIF_OK)
            throw Error(name, "giflib failed with code " + std::to_string(gif->Error));
    }

    Place name;
    std::string bytes;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif;
};

}  // namespace

std::string encode_gif(const Animation& animation, const Place& name) {
    const Canvas& first = animation.frames.front();
    check_sides(first, 16384, "GIF", name);
    const Palette palette = choose_palette(animation);
    const std::vector<int> delays = whole_ticks(animation.seconds, 100);
    std::vector<std::string> frames(animation.frames.size());
    for_each_index(frames.size(), [&](std::size_t i) {
        // A frame cannot make a pixel clear again, except by wiping itself away when it ends.
        const bool clear = first.background.a < 255;
        const Canvas& canvas = animation.frames[i];
        const Rect part = clear && i > 0 ? covered_part(canvas) : changed_part(animation, i);
        const Image image = stippled(canvas, part);
        std::vector<GifPixelType> indices(image.pixels.size());
        std::ranges::transform(image.pixels, indices.begin(),
                               [&](Rgba pixel) { return palette.indices[key_of(pixel)]; });
        const GraphicsControlBlock control{
            .DisposalMode = clear ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
            .DelayTime = std::min(delays[i], 0xffff),
            .TransparentColor = palette.clear_index};
        frames[i] = GifWriter(first, palette, name).frame(part, std::move(indices), control);
    });
    std::string file = GifWriter(first, palette, name).header(animation.loops && frames.size() > 1);
    for (const std::string& frame : frames) file += frame;
    return file += ';';
}

}  // namespace voxrender
