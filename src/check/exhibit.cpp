// The views of one finding: the model in grey, and the fault in colour, seen through the model.
#include "check/exhibit.h"

#include <algorithm>
#include <cmath>

#include "check/marking.h"
#include "render/framing.h"
#include "render/render.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr int margin = 14;
constexpr int side_room = 50;  // Beside a view, for its label and its ring.
constexpr double largest_scale = 14;
constexpr double surroundings = 11;  // Voxels that a close-up shows besides the marks.
constexpr Rgba outline_color{20, 110, 220, 140};
constexpr Rgba floor_color{60, 66, 78, 255};

struct ExhibitScenes {
    std::shared_ptr<Scene> whole;
    std::shared_ptr<Scene> marks;
};

ExhibitScenes make_layers(const Exhibit& exhibit, Rgba color) {
    const auto materials = pale_materials(*exhibit.scene->materials);
    const Part mark{.first_material = int(materials->size()) - 1, .rank = part_ranks - 1};
    materials->push_back({.color = color});
    const auto marks = cell_parts(
        exhibit.marked, [](Coord) { return 1; }, exhibit.to_scene, mark);
    Scene whole{exhibit.scene->parts, materials};
    append(whole.parts, marks);
    return {std::make_shared<Scene>(whole), std::make_shared<Scene>(Scene{marks, materials})};
}

Bounds<glm::dvec2> view_bounds(const Exhibit& exhibit, const Scene& scene, const Camera& camera) {
    Bounds<glm::dvec2> bounds = picture_bounds(scene, camera, {});
    const View view = make_view(camera);
    for (const CellBox& box : exhibit.outlines) {
        const auto seen = project_box(view, to_view(view, exhibit.to_scene), box.low, box.high + 1);
        bounds.add(Bounds<glm::dvec2>{seen.low, seen.high});
    }
    if (exhibit.shows_floor) bounds.add(glm::dvec2(0.0));
    return bounds;
}

// `bounds` is what goes in the middle.
Image draw_view(const Exhibit& exhibit, const ExhibitScenes& layers, const Camera& camera,
                const Bounds<glm::dvec2>& bounds, glm::ivec2 size, Rgba color) {
    Painter painter{make_image(size.x, size.y), make_view(camera),
                    glm::ivec2(glm::floor((bounds.low + bounds.high) / 2.0)) - size / 2};
    const RenderSettings settings{.window = {painter.corner.x, painter.corner.y, size.x, size.y}};
    const auto paste = [&](const std::shared_ptr<Scene>& scene, double opacity) {
        if (scene->parts.empty()) return;
        render_shots(std::array{Shot{scene, camera}}, settings,
                     [&](std::size_t, const Sprite& sprite) { painter.paste(sprite, opacity); });
    };
    paste(layers.whole, 1);
    for (const CellBox& box : exhibit.outlines) {
        painter.outline(exhibit.to_scene, box.low, box.high + 1, outline_color);
    }
    paste(layers.marks, 0.6);
    if (exhibit.shows_floor && camera.elevation_degrees == 0) {
        painter.line({0, -painter.corner.y}, {size.x, -painter.corner.y}, floor_color);
    }
    if (!layers.marks->parts.empty())
        painter.ring_if_small(picture_bounds(*layers.marks, camera, {}), color);
    return std::move(painter.image);
}

}  // namespace

std::vector<ExhibitView> draw_exhibit(const Exhibit& exhibit, glm::ivec2 size, Rgba color) {
    const ExhibitScenes layers = make_layers(exhibit, color);
    const Bounds<glm::dvec3> whole = scene_bounds(*layers.whole);
    if (whole.empty() && exhibit.outlines.empty()) return {};
    // Each view is from the side that the marks are on.
    const Bounds<glm::dvec3> marks =
        layers.marks->parts.empty() ? whole : scene_bounds(*layers.marks);
    const glm::dvec3 offset = (marks.low + marks.high) - (whole.low + whole.high);
    const bool behind = offset.y < -6;
    const bool left = offset.x < 0;
    const double corner_degrees = behind ? 145 : 35;
    std::array cameras = {Camera{behind ? 180.0 : 0.0}, Camera{left ? 270.0 : 90.0},
                          Camera{left ? -corner_degrees : corner_degrees, 25}};
    const std::array<std::string, 3> labels = {behind ? "back" : "front",
                                               left ? "its left" : "its right", "close up"};
    // The first two share a scale, and the room that the close-up leaves.
    const int close_width = size.x / 3;
    std::array<glm::dvec2, 2> spans;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const Bounds<glm::dvec2> bounds = view_bounds(exhibit, *layers.whole, cameras[i]);
        spans[i] = bounds.high - bounds.low;
    }
    const double fit =
        std::min({largest_scale, (size.y - margin) / spans[0].y,
                  (size.x - close_width - 2 * side_room) / (spans[0].x + spans[1].x)});
    const double scale = fit > 5 ? std::floor(fit) : fit;
    const double spare = (size.x - close_width - scale * (spans[0].x + spans[1].x)) / 2;
    std::vector<ExhibitView> views;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        cameras[i].scale = scale;
        views.push_back({labels[i], draw_view(exhibit, layers, cameras[i],
                                              view_bounds(exhibit, *layers.whole, cameras[i]),
                                              {scale * spans[i].x + spare, size.y}, color)});
    }

    const auto focus = [&] {
        if (layers.marks->parts.empty()) return view_bounds(exhibit, *layers.whole, cameras[2]);
        return picture_bounds(*layers.marks, cameras[2], {});
    };
    const glm::dvec2 fits =
        glm::dvec2(close_width, size.y) / (focus().high - focus().low + surroundings);
    cameras[2].scale = std::min(fits.x, fits.y);
    views.push_back(
        {layers.marks->parts.empty() ? "" : labels[2],
         draw_view(exhibit, layers, cameras[2], focus(), {close_width, size.y}, color)});
    return views;
}

}  // namespace voxrender
