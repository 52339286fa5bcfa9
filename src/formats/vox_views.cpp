// rOBJ and rCAM.
#include "formats/vox_views.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "formats/vox_chunk.h"

namespace voxrender {
namespace {

// Those that are missing or unreadable stay as `usual` has them.
glm::dvec3 dict_numbers(const VoxDict& dict, std::string_view key, glm::dvec3 usual, double most) {
    std::string text(dict_text(dict, key));
    std::ranges::replace(text, ',', '.');
    const std::vector<std::string> words = split_list(text, ' ');
    for (int i = 0; i < std::min<int>(words.size(), 3); ++i) {
        usual[i] = std::clamp(parse_number(words[i]).value_or(usual[i]), -most, most);
    }
    return usual;
}

double dict_amount(const VoxDict& dict, std::string_view key, double usual, double most) {
    return std::max(dict_numbers(dict, key, glm::dvec3(usual), most).x, 0.0);
}

Rgba dict_color(const VoxDict& dict, std::string_view key, double usual) {
    const glm::dvec3 levels = glm::max(dict_numbers(dict, key, glm::dvec3(usual), 255), 0.0);
    return {std::uint8_t(levels.r), std::uint8_t(levels.g), std::uint8_t(levels.b), 255};
}

// At a yaw of 0 it stands in front, at -Y.
Bearing bearing_at(double yaw_degrees, double elevation_degrees) {
    return {{sin_degrees(yaw_degrees), -cos_degrees(yaw_degrees)}, elevation_degrees};
}

std::vector<VoxChunk> chunks_tagged(std::string_view tag, std::string_view bytes,
                                    const std::string& name) {
    if (!bytes.starts_with("VOX ")) {
        throw Error(name, "only a MagicaVoxel .vox file has a saved light or camera");
    }
    std::vector<VoxChunk> chunks = read_vox_chunks(bytes, name);
    std::erase_if(chunks, [&](const VoxChunk& chunk) { return chunk.tag != tag; });
    return chunks;
}

}  // namespace

SavedLight read_saved_light(const Path& file) {
    const std::string name = file.string();
    const std::string bytes = read_file(file);
    std::map<std::string_view, VoxDict> by_type;
    for (VoxChunk& chunk : chunks_tagged("rOBJ", bytes, name)) {
        const VoxDict dict = chunk.take_dict();
        by_type[dict_text(dict, "_type")] = dict;
    }
    if (!by_type.contains("_inf")) {
        throw Error(name, "it has no saved light; MagicaVoxel saves one from version 0.99 on");
    }
    // Early files keep each switch with what it switches.
    const auto is_on = [&](std::string_view type) {
        return dict_text(by_type["_setting"], type) == "1" ||
               dict_text(by_type[type], "_enable") == "1";
    };
    const VoxDict& sun = by_type["_inf"];
    const glm::dvec3 angles = dict_numbers(sun, "_angle", {50, 50, 0}, 360);
    constexpr double degrees_an_area = 43.5;  // Across the sun's disc.
    SavedLight light{.sun = bearing_at(angles.y, std::clamp(angles.x, 1.0, 90.0)),
                     .sun_radius_degrees = dict_amount(sun, "_area", 0.07, 1) * degrees_an_area / 2,
                     .sun_color = dict_color(sun, "_k", 255),
                     .sun_strength = dict_amount(sun, "_i", 0.7, 100),
                     .sky_color = dict_color(by_type["_uni"], "_k", 255),
                     .sky_strength = dict_amount(by_type["_uni"], "_i", 0.7, 100),
                     .plain_sky = dict_amount(by_type["_env"], "_mode", 0, 9) == 0,
                     .exposure = dict_amount(by_type["_film"], "_expo", 1, 100),
                     .vignette = dict_amount(by_type["_film"], "_vig", 0, 1) / 2};
    if (is_on("_ground")) light.floor = dict_color(by_type["_ground"], "_color", 80);
    if (is_on("_grid")) light.grid_voxels = 2 * dict_amount(by_type["_grid"], "_width", 0.02, 0.5);
    return light;
}

SavedCamera read_saved_camera(const Path& file, int number) {
    const std::string name = file.string();
    const std::string bytes = read_file(file);
    std::vector<std::string> others;
    for (VoxChunk& chunk : chunks_tagged("rCAM", bytes, name)) {
        const int slot = chunk.take_int();
        const VoxDict dict = chunk.take_dict();
        const double radius = dict_amount(dict, "_radius", 0, 1e6);
        if (radius <= 1) continue;  // The editor writes all ten slots, used or not.
        others.push_back(std::to_string(slot));
        if (slot != number) continue;
        const std::string_view mode = dict_text(dict, "_mode");
        if (mode == "pano" || mode == "sg") {
            throw Error(name,
                        fmt::format("camera {} is a panorama, which cannot be drawn", number));
        }
        const glm::dvec3 angles = dict_numbers(dict, "_angle", glm::dvec3(0), 360);
        const double half = std::clamp(dict_amount(dict, "_fov", 45, 180), 1.0, 120.0) / 2;
        const glm::dvec3 target = dict_numbers(dict, "_focus", glm::dvec3(0), 1e6);
        // The format leaves the pitch's sign open, so take the one that stays above the ground.
        const bool buried = angles.x > 0 && target.z < radius * sin_degrees(angles.x);
        return {.target = target,
                .bearing = bearing_at(angles.y, buried ? angles.x : -angles.x),
                .roll_degrees = angles.z,
                .distance = mode == "orth" || mode == "iso" ? 0 : radius,
                .height_voxels = 2 * radius * sin_degrees(half) / cos_degrees(half)};
    }
    throw Error(name, fmt::format("it has no saved camera {}; it has {}", number,
                                  others.empty() ? "none" : join(others)));
}

}  // namespace voxrender
