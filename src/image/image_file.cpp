#include "image/image_file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "image/encoders.h"
#include "image/oiio.h"
#include "image/png.h"

namespace voxrender {
namespace {

constexpr int default_jpeg_quality = 95;

struct Format {
    std::string_view name;
    bool built_in = false;  // Needs no OpenImageIO.
    bool alpha = false;
    bool linear = false;
};

constexpr std::array<Format, 17> formats = {{
    {".png", true, true},
    {".webp", true, true},
    {".gif", true, true},
    {.name = ".exr", .alpha = true, .linear = true},
    {.name = ".hdr", .linear = true},
    {.name = ".tif", .alpha = true},
    {.name = ".tiff", .alpha = true},
    {.name = ".tga", .alpha = true},
    {.name = ".jp2", .alpha = true},
    {.name = ".sgi", .alpha = true},
    {.name = ".ico", .alpha = true},
    {.name = ".dpx"},
    {.name = ".avif"},
    {.name = ".jpg"},
    {.name = ".jpeg"},
    {.name = ".bmp"},
    {.name = ".ppm"},
}};

const Format& format_of(const Path& path) {
    const std::string extension = extension_of(path);
    for (const Format& format : formats) {
        if (format.name == extension) return format;
    }
    throw Error(path, unknown_name("picture format", extension, names_of(formats)));
}

template <class Call>
auto through_oiio(const Path& path, const std::string& verb, Call call) {
    const OiioModule& module = load_oiio(path);
    try {
        return call(module);
    } catch (const std::runtime_error& failure) {
        throw Error(path,
                    "cannot " + verb + " it: " + join(split_list(failure.what(), '\n'), "\n  "));
    }
}

std::string encode_image(const Path& path, const Canvas& canvas, std::optional<int> quality) {
    const Format& format = format_of(path);
    if (format.name == ".png") return encode_png(canvas);
    if (format.name == ".webp") return encode_webp({{canvas}, {0}}, quality, path);
    if (format.name == ".gif") return encode_gif({{canvas}, {0}}, path);
    Image image = flatten(canvas);
    if (!format.alpha) {
        for (Rgba& pixel : image.pixels) pixel = over(pixel, default_backdrop);
    }
    return through_oiio(path, "write", [&](const OiioModule& module) {
        if (format.linear) return module.encode_linear(path, linear_image(image), format.alpha);
        return module.encode(path, image, format.alpha, quality.value_or(default_jpeg_quality));
    });
}

std::uint8_t nearest_level(float value) {
    return value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0;  // NaN too becomes 0.
}

Image eight_bit_image(const OiioPicture& picture) {
    const std::size_t stride = picture.image.channels.size();
    const int step = stride >= 3 ? 1 : 0;  // Grey has one channel for all three.
    Image image = make_image(picture.image.width, picture.image.height);
    const float* sample = picture.image.samples.data();
    for (Rgba& pixel : image.pixels) {
        const float alpha = picture.alpha_channel < 0 ? 1 : sample[picture.alpha_channel];
        const auto level = [&](int channel) {
            const float straight = sample[channel * step] / (picture.premultiplied ? alpha : 1);
            return picture.linear ? linear_to_srgb(straight) : nearest_level(straight);
        };
        if (nearest_level(alpha) > 0) pixel = {level(0), level(1), level(2), nearest_level(alpha)};
        sample += stride;
    }
    return image;
}

void clear_hidden_samples(OiioPicture& picture) {
    if (picture.premultiplied || picture.alpha_channel < 0) return;
    std::vector<float>& samples = picture.image.samples;
    for (std::size_t i = 0; i < samples.size(); i += picture.image.channels.size()) {
        if (samples[i + picture.alpha_channel] == 0)
            std::fill_n(&samples[i], picture.alpha_channel, 0);
    }
}

OiioPicture read_through_oiio(const Path& path) {
    OiioPicture picture = through_oiio(path, "read", [&](const OiioModule& module) {
        return module.read(path, 4 * max_image_pixels);
    });
    clear_hidden_samples(picture);
    return picture;
}

}  // namespace

void check_image_format(const Path& path) {
    if (!format_of(path).built_in) (void)load_oiio(path);
}

void write_image(const Path& path, const Canvas& canvas, std::optional<int> quality) {
    write_file(path, encode_image(path, canvas, quality));
}

void write_exr(const Path& path, const FloatImage& image) {
    write_file(path, through_oiio(path, "write", [&](const OiioModule& module) {
                   return module.encode_linear(path, image, true);
               }));
}

Image read_image(const Path& path) {
    return read_picture(path).image;
}

Picture read_picture(const Path& path) {
    const std::string bytes = read_file(path);
    if (is_webp(bytes)) return {decode_webp(bytes, path)};
    if (is_png(bytes)) {
        Picture picture{decode_png(bytes, path)};
        if (png_bit_depth(bytes) > 8) picture.deep = read_through_oiio(path).image;
        return picture;
    }
    if (bytes.empty()) throw Error(path, "the file is empty, not a picture");
    OiioPicture stored = read_through_oiio(path);
    Picture picture{eight_bit_image(stored)};
    if (stored.deep) picture.deep = std::move(stored.image);
    return picture;
}

}  // namespace voxrender
