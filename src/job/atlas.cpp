#include "job/atlas.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace voxrender {

using Json = nlohmann::ordered_json;

std::string atlas_json(const Plan& plan, const Page& page, const Path& image) {
    const Rect window = plan.settings.window;
    const auto cell_at = [&](glm::ivec2 corner) {
        return Json{{"x", corner.x}, {"y", corner.y}, {"w", window.width}, {"h", window.height}};
    };
    Json frames = Json::array();
    for (const auto& [index, corner] : page.cells) {
        const Cell& cell = plan.cells[index];
        Json frame = {
            {"filename", cell_name(plan, cell)},
            {"frame", cell_at(corner)},
            {"rotated", false},
            {"trimmed", false},
            {"spriteSourceSize", cell_at({0, 0})},
            {"sourceSize", {{"w", window.width}, {"h", window.height}}},
            {"pivot",
             {{"x", -window.x / double(window.width)}, {"y", -window.y / double(window.height)}}},
            {"duration", std::lround(1000 * cell.seconds)}};
        for (const char* axis : {"pose", "view", "tier", "hair", "skin"}) {
            const std::string value = cell_value(plan, cell, axis);
            frame[axis] = value.empty() ? Json() : Json(value);
        }
        frames.push_back(std::move(frame));
    }
    const Json meta = {
        {"app", "voxrender"},   {"image", image.string()},
        {"format", "RGBA8888"}, {"size", {{"w", page.width}, {"h", page.height}}},
        {"scale", "1"},         {"pixels_per_voxel", plan.cells[0].shot.camera.scale}};
    const Json atlas = {{"frames", frames}, {"meta", meta}};
    return atlas.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace voxrender
