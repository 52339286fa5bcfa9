#include "rig/overlay.h"

#include <array>
#include <cmath>

#include "rig/rotation.h"

namespace voxrender {
namespace {

struct Guide {
    const char* name;
    Rgba color;
};

constexpr std::array<Guide, 6> guides = {{{"x axis", {235, 60, 60, 255}},
                                          {"y axis", {60, 200, 70, 255}},
                                          {"z axis", {70, 110, 255, 255}},
                                          {"floor grid", {96, 102, 114, 255}},
                                          {"pivot", {255, 225, 40, 255}},
                                          {"target", {255, 50, 220, 255}}}};
constexpr int grid_guide = 3;
constexpr int pivot_guide = 4;
constexpr int target_guide = 5;

struct Overlay {
    std::array<std::shared_ptr<const Part>, guides.size()> cubes;
    std::vector<PlacedPart> parts;

    // From `from` to `to` along one axis, through `point`.
    void add_rod(int guide, const Transform& carrier, glm::dvec3 point, int axis, double from,
                 double to, double width) {
        glm::dvec3 low = point - width / 2;
        low[axis] = from;
        glm::dmat3 size(width);
        size[axis][axis] = to - from;
        parts.push_back({cubes[guide], carrier * translation(low) * Transform(size)});
    }
};

Overlay empty_overlay(UsedFiles& used) {
    const auto [first, is_new] = used.first_material.emplace("\n\noverlay", used.materials->size());
    if (is_new) used.materials->emplace_back();
    Overlay overlay;
    for (std::size_t i = 0; i < guides.size(); ++i) {
        if (is_new) used.materials->push_back({.color = guides[i].color, .emission = 0.5F});
        const Shape cube{{{.high = glm::ivec3(1)}}, {Texel(i + 1)}};
        overlay.cubes[i] = std::make_shared<Part>(Part{.name = guides[i].name,
                                                       .layer = overlay_layer,
                                                       .shape = std::make_shared<Shape>(cube),
                                                       .first_material = first->second});
    }
    return overlay;
}

}  // namespace

std::vector<PlacedPart> overlay_parts(const Skeleton& skeleton, const SolvedPose& solved,
                                      UsedFiles& used) {
    constexpr int lines_a_side = 4;
    Overlay overlay = empty_overlay(used);
    Extent body{glm::dvec3(0.0), glm::dvec3(4.0)};
    for (const Extent& box : skeleton.filled) body.add(box);
    const double size = std::max({body.high.z, body.high.x - body.low.x, body.high.y - body.low.y});
    const double width = size / 100;
    double step = 1;
    for (int i = 0; step * 10 < size; ++i) step *= i % 3 == 1 ? 2.5 : 2;  // 1, 2, 5, 10, 20.
    const double reach = step * lines_a_side;
    const Transform fixed(1.0);
    for (int axis = 0; axis < 2; ++axis) {
        for (int line = -lines_a_side; line <= lines_a_side; ++line) {
            glm::dvec3 point(0, 0, -width / 2);
            point[1 - axis] = line * step;
            overlay.add_rod(grid_guide, fixed, point, axis, -reach, reach, width / 2);
        }
        overlay.add_rod(axis, fixed, glm::dvec3(0.0), axis, 0, reach + step / 2, width);
    }
    overlay.add_rod(2, fixed, glm::dvec3(0.0), 2, 0, body.high.z + step, width);

    for (std::size_t joint = 1; joint < skeleton.joints.size(); ++joint) {
        const Extent& box = skeleton.filled[joint];
        const glm::dvec3 pivot = skeleton.joints[joint].pivot;
        for (int axis = 0; axis < 2 && !box.empty(); ++axis) {
            overlay.add_rod(pivot_guide, solved.joints[joint], pivot, axis,
                            std::min(box.low[axis], pivot[axis]) - 2 * width,
                            std::max(box.high[axis], pivot[axis]) + 2 * width, 2 * width);
        }
    }
    for (const glm::dvec3& target : solved.targets) {
        for (int axis = 0; axis < 3; ++axis) {
            overlay.add_rod(target_guide, Transform(axis_rotation(2, solved.spin_degrees)), target,
                            axis, target[axis] - 9 * width, target[axis] + 9 * width, 1.5 * width);
        }
    }
    return overlay.parts;
}

}  // namespace voxrender
