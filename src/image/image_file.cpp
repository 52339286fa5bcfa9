#include "image/image_file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"
#include "image/encoders.h"
#include "image/oiio.h"
#include "image/png.h"
#include "platform/files.h"

namespace voxrender {
namespace {

constexpr int default_jpeg_quality = 95;
constexpr std::size_t png_bit_depth_at = 24;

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
    {".tga", true, true},
    {.name = ".jp2", .alpha = true},
    {.name = ".sgi", .alpha = true},
    {".ico", true, true},
    {.name = ".dpx"},
    {.name = ".avif"},
    {".jpg", true},
    {".jpeg", true},
    {".bmp", true},
    {.name = ".ppm"},
}};

const Format& format_of(const Path& path) {
    const std::string extension = extension_of(path);
    if (const Format* format = find_named(formats, extension)) return *format;
    if (contains(Names{".mp4", ".webm", ".apng"}, extension))
        throw Error(path, "this format is for animations, which the turntable command writes");
    if (extension.empty()) throw Error(path, "it needs an extension, such as .png, for its format");
    throw Error(path, unknown_name("picture format", extension, names_of(formats)));
}

// Where libheif lacks an encoder, OpenImageIO fails without a word, or lets libheif's type through.
std::string oiio_failure(const Path& path, std::string_view said) {
    std::vector<std::string> lines = split_list(said, '\n');
    if (extension_of(path) == ".avif" && (lines.empty() || said.find("Unsupported") != said.npos)) {
        return "libheif has no codec for AVIF here\n  install its plugins (libheif-plugin-aomenc, "
               "-aomdec and -x265), or use .webp or .png";
    }
    return lines.empty() ? "OpenImageIO gives no reason" : join(lines, "\n  ");
}

template <class Call>
auto through_oiio(const Path& path, const std::string& verb, Call call) {
    const OiioModule& module = load_oiio(path);
    std::optional<DraftFile> draft;
    const MakeDraft make_draft = [&] {
        return draft.emplace(std::filesystem::temp_directory_path(), extension_of(path)).path();
    };
    try {
        return call(module, make_draft);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        throw Error(path, "cannot " + verb + " it: " + oiio_failure(path, failure.what()));
    } catch (...) {
        throw Error(path, "cannot " + verb + " it: " + oiio_failure(path, ""));
    }
}

// A list of one icon, which is a PNG. A side of 256 is written as 0.
std::string encode_ico(const Canvas& canvas, const Place& name) {
    check_sides(canvas, 256, "an icon", name);
    const std::string png = encode_png(canvas);
    std::string file;
    const auto add = [&](std::size_t value, int bytes) {
        for (int i = 0; i < bytes; ++i) file += char(value >> 8 * i);
    };
    for (const int word : {0, 1, 1}) add(word, 2);
    for (const int byte : {canvas.width, canvas.height, 0, 0}) add(byte, 1);
    for (const int planes_then_bits : {1, 32}) add(planes_then_bits, 2);
    add(png.size(), 4);
    add(file.size() + 4, 4);
    return file + png;
}

std::string encode_image(const Path& path, const Canvas& canvas, std::optional<int> quality) {
    const Format& format = format_of(path);
    if (format.name == ".png") return encode_png(canvas);
    if (format.name == ".webp") return encode_webp({{canvas}, {0}}, quality, path);
    if (format.name == ".gif") return encode_gif({{canvas}, {0}}, path);
    if (format.name == ".ico") return encode_ico(canvas, path);
    Image image = flatten(canvas);
    if (!format.alpha) {
        for (Rgba& pixel : image.pixels) pixel = over(pixel, default_backdrop);
    }
    const int lossy_quality = quality.value_or(default_jpeg_quality);
    if (format.name == ".jpg" || format.name == ".jpeg") return encode_jpeg(image, lossy_quality);
    if (format.name == ".tga") return encode_tga(image);
    if (format.name == ".bmp") return encode_bmp(image);
    return through_oiio(path, "write", [&](const OiioModule& module, const MakeDraft& draft) {
        if (!format.linear) return module.encode(path, draft, image, format.alpha, lossy_quality);
        Canvas flat = make_canvas(std::move(image));
        flat.data = canvas.data;
        return module.encode_linear(path, draft, linear_image(flat), format.alpha);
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

[[noreturn]] void refuse_several(const Path& path) {
    throw Error(path,
                "it holds several frames or pages, not one picture\n  write numbered "
                "frames and compare those, or put the turntable in a suite");
}

OiioPicture read_through_oiio(const Path& path) {
    OiioPicture picture =
        through_oiio(path, "read", [&](const OiioModule& module, const MakeDraft&) {
            return module.read(path, 4 * max_image_pixels);
        });
    if (picture.several) refuse_several(path);
    clear_hidden_samples(picture);
    return picture;
}

// An AVIF or HEIF file lists its kinds in its first box. libheif would read one frame of a
// sequence.
bool is_heif_sequence(std::string_view bytes) {
    if (bytes.size() < 12 || bytes.substr(4, 4) != "ftyp") return false;
    const std::string_view kinds = bytes.substr(0, std::uint8_t(bytes[3]));
    return kinds.find("avis") != kinds.npos || kinds.find("msf1") != kinds.npos;
}

// WebM and MP4, which the program writes itself.
bool is_video_file(std::string_view bytes) {
    return bytes.starts_with("\x1a\x45\xdf\xa3") ||
           (bytes.size() > 12 && bytes.substr(4, 8) == "ftypisom");
}

Picture decode_picture(const Path& path, std::string_view bytes) {
    if (bytes.empty()) throw Error(path, "the file is empty, not a picture");
    if (is_video_file(bytes)) throw Error(path, "it is a video, not a picture");
    if (is_animated_png(bytes) || is_animated_webp(bytes) || is_heif_sequence(bytes))
        refuse_several(path);
    Picture picture;
    if (is_webp(bytes) || is_png(bytes)) {
        picture.sprite.image = (is_png(bytes) ? decode_png : decode_webp)(bytes, path);
        picture.shown = rect_of(picture.sprite);
        if (is_png(bytes) && bytes[png_bit_depth_at] > 8)
            picture.deep = read_through_oiio(path).image;
        return picture;
    }
    OiioPicture stored = read_through_oiio(path);
    picture = {{stored.covered.x, stored.covered.y, eight_bit_image(stored)}, stored.shown};
    picture.format = stored.format;
    if (stored.deep) picture.deep = std::move(stored.image);
    return picture;
}

}  // namespace

void check_image_format(const Path& path) {
    if (!format_of(path).built_in) (void)load_oiio(path);
}

void write_image(const Path& path, const Canvas& canvas, std::optional<int> quality) {
    within_memory(path, [&] { write_file(path, encode_image(path, canvas, quality)); });
}

void write_exr(const Path& path, const FloatImage& image) {
    const auto encode = [&](const OiioModule& module, const MakeDraft& draft) {
        return module.encode_linear(path, draft, image, true);
    };
    within_memory(path, [&] { write_file(path, through_oiio(path, "write", encode)); });
}

Picture read_picture(const Path& path) {
    return within_memory(path, [&] { return decode_picture(path, read_file(path)); });
}

}  // namespace voxrender
