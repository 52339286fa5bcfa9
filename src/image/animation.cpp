#include "image/animation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"
#include "image/encoders.h"

namespace voxrender {
namespace {

// Browsers stretch a frame of 10 ms or less to 100 ms, and a GIF counts in steps of 10 ms.
constexpr int max_gif_rate = 50;
constexpr int max_picture_rate = 90;

constexpr Rect one_pixel{0, 0, 1, 1};

bool is_video(const std::string& extension) {
    return extension == ".mp4" || extension == ".webm";
}

}  // namespace

void check_sides(const Canvas& canvas, int most, std::string_view format, const Place& name) {
    if (canvas.width <= most && canvas.height <= most) return;
    throw Error(name, fmt::format("the picture is {}x{}; {} takes at most {} pixels a side",
                                  canvas.width, canvas.height, format, most));
}

Rect covered_part(const Canvas& canvas) {
    Rect covered;
    for (const Panel& panel : canvas.panels) covered = enclosing(covered, panel.area);
    for (const Sprite& sprite : canvas.sprites) covered = enclosing(covered, rect_of(sprite));
    covered = intersection(covered, {0, 0, canvas.width, canvas.height});
    return covered.width > 0 ? covered : one_pixel;
}

Rect changed_part(const Animation& animation, std::size_t frame) {
    const Canvas& canvas = animation.frames[frame];
    if (frame == 0) return {0, 0, canvas.width, canvas.height};
    const Rect window = enclosing(covered_part(canvas), covered_part(animation.frames[frame - 1]));
    const Image before = flatten(animation.frames[frame - 1], window);
    const Image after = flatten(canvas, window);
    Rect changed;
    for (int y = 0; y < window.height; ++y) {
        int left = 0;
        int right = window.width;
        while (left < right && before.at(left, y) == after.at(left, y)) ++left;
        while (left < right && before.at(right - 1, y) == after.at(right - 1, y)) --right;
        changed = enclosing(changed, {window.x + left, window.y + y, right - left, 1});
    }
    return changed.width > 0 ? changed : one_pixel;
}

std::vector<int> whole_ticks(const std::vector<double>& seconds, int ticks_a_second) {
    std::vector<int> ticks;
    double clock = 1e-9;  // Settles ties the same way, whatever the sum's rounding.
    long counted = 0;
    for (const double duration : seconds) {
        clock += duration;
        ticks.push_back(std::lround(clock * ticks_a_second) - counted);
        counted += ticks.back();
    }
    return ticks;
}

void check_animation_format(const Path& path, double shortest_seconds) {
    const std::vector<std::string> formats = {".webp", ".gif", ".png", ".apng", ".mp4", ".webm"};
    const std::string extension = extension_of(path);
    if (!contains(formats, extension)) {
        throw Error(path, unknown_name("animation format", extension, formats));
    }
    if (is_video(extension)) return void(find_ffmpeg(path));
    const int most = extension == ".gif" ? max_gif_rate : max_picture_rate;
    if (shortest_seconds * most < 1 - 1e-9) {
        throw Error(path, fmt::format("{:.4g} frames a second is more than a {} file can play: "
                                      "use --fps {} or less, or write .mp4 or .webm",
                                      1 / shortest_seconds, extension, most));
    }
}

void write_animation(const Path& path, const Animation& animation, std::optional<int> quality) {
    check_animation_format(path, std::ranges::min(animation.seconds));
    const std::string extension = extension_of(path);
    write_file(path, within_memory(path, [&] {
                   if (is_video(extension)) return encode_video(animation, quality, path);
                   if (extension == ".gif") return encode_gif(animation, path);
                   if (extension == ".webp") return encode_webp(animation, quality, path);
                   return encode_apng(animation);
               }));
}

}  // namespace voxrender
