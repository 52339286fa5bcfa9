#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <memory>

#include "core/error.h"
#include "core/parallel.h"
#include "image/encoders.h"
#include "image/png.h"

namespace voxrender {
namespace {

WebPConfig settings_for(std::optional<int> quality, bool animated) {
    WebPConfig settings;
    WebPConfigInit(&settings);
    settings.lossless = quality ? 0 : 1;
    settings.exact = settings.lossless;       // Clear pixels are zero, or bled on purpose.
    settings.quality = quality.value_or(25);  // When lossless, this is effort.
    // The lowest is four times as quick as the next, for a file that is a quarter larger.
    settings.method = quality ? 2 : animated ? 0 : 1;
    return settings;
}

std::string encode_picture(const Image& image, const WebPConfig& settings, const Place& name) {
    std::string file;
    WebPPicture picture;
    WebPPictureInit(&picture);
    picture.use_argb = settings.lossless;
    picture.width = image.width;
    picture.height = image.height;
    picture.custom_ptr = &file;
    picture.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* source) {
        static_cast<std::string*>(source->custom_ptr)->append(data, data + size);
        return 1;
    };
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(image.pixels.data());
    const bool done = WebPPictureImportRGBA(&picture, bytes, image.width * sizeof(Rgba)) != 0 &&
                      WebPEncode(&settings, &picture) != 0;
    WebPPictureFree(&picture);
    if (done) return file;
    throw Error(name, "libwebp failed with code " + std::to_string(picture.error_code) +
                          "; try a smaller picture, or .png");
}

// A frame's corner can only be stored on even coordinates.
Rect with_even_corner(Rect part) {
    return enclosing(part, {part.x & ~1, part.y & ~1, 1, 1});
}

WebPData as_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

}  // namespace

std::string encode_webp(const Animation& animation, std::optional<int> quality, const Place& name) {
    const Canvas& first = animation.frames.front();
    check_sides(first, WEBP_MAX_DIMENSION, "WebP", name);
    const std::size_t count = animation.frames.size();
    std::vector<Rect> parts(count);
    std::vector<std::string> pictures(count);
    for_each_index(count, [&](std::size_t i) {
        parts[i] = with_even_corner(changed_part(animation, i));
        pictures[i] = encode_picture(flatten(animation.frames[i], parts[i]),
                                     settings_for(quality, count > 1), name);
    });
    if (count == 1) return pictures[0];

    const auto check = [&](WebPMuxError status) {
        if (status == WEBP_MUX_OK) return;
        throw Error(name, "libwebp could not join the frames: code " + std::to_string(status));
    };
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxNew(), WebPMuxDelete);
    const std::vector<int> milliseconds = whole_ticks(animation.seconds, 1000);
    for (std::size_t i = 0; i < count; ++i) {
        const WebPMuxFrameInfo frame{.bitstream = as_data(pictures[i]),
                                     .x_offset = parts[i].x,
                                     .y_offset = parts[i].y,
                                     .duration = milliseconds[i],
                                     .id = WEBP_CHUNK_ANMF,
                                     .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                     .blend_method = WEBP_MUX_NO_BLEND};
        check(WebPMuxPushFrame(mux.get(), &frame, 0));
    }
    const WebPMuxAnimParams playing{.bgcolor = 0, .loop_count = animation.loops ? 0 : 1};
    check(WebPMuxSetAnimationParams(mux.get(), &playing));
    WebPData joined{};
    check(WebPMuxAssemble(mux.get(), &joined));
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&joined, WebPDataClear);
    return {joined.bytes, joined.bytes + joined.size};
}

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

bool is_animated_webp(std::string_view bytes) {
    WebPBitstreamFeatures features{};
    return is_webp(bytes) &&
           WebPGetFeatures(as_data(bytes).bytes, bytes.size(), &features) == VP8_STATUS_OK &&
           features.has_animation != 0;
}

Image decode_webp(std::string_view bytes, const Place& name) {
    const WebPData file = as_data(bytes);
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(file.bytes, file.size, &features) != VP8_STATUS_OK) {
        throw Error(name, "damaged WebP: its header cannot be read");
    }
    check_image_size(features.width, features.height, name);
    Image image = make_image(features.width, features.height);
    if (WebPDecodeRGBAInto(
            file.bytes, file.size, reinterpret_cast<std::uint8_t*>(image.pixels.data()),
            image.pixels.size() * sizeof(Rgba), image.width * sizeof(Rgba)) == nullptr) {
        throw Error(name, "damaged WebP: its pixels cannot be read");
    }
    clear_hidden_colors(image.pixels);
    return image;
}

}  // namespace voxrender
