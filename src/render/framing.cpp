#include "render/framing.h"

#include <algorithm>
#include <cmath>

#include "shaders/path/halo.h"
#include "trace/sky.h"

namespace voxrender {
namespace {

bool in_focus(const Part& part, const std::vector<std::string>& focus) {
    return focus.empty() || std::ranges::any_of(focus, [&](const std::string& glob) {
               return part_matches(glob, part);
           });
}

// What a light adds: the blur of its lens, and its lamps' halos and pools of light.
void add_lighting(Bounds<glm::dvec3>& covered, const Scene& scene, const View& view,
                  const Lighting& lighting, bool floor_shows) {
    const Transform scene_to_view = to_view(view, Transform(1.0));
    const auto add_grown = [&](Bounds<glm::dvec3> bounds, double pixels) {
        const glm::dvec3 more(pixels, pixels, 0);
        if (!bounds.empty()) covered.add({bounds.low - more, bounds.high + more});
    };
    add_grown(covered, lighting.blur * (covered.high.z - covered.low.z) * view.camera.scale);
    const Bounds<glm::dvec3> lamps = lamp_bounds(scene);
    if (lamps.empty()) return;
    add_grown(project_box(view, scene_to_view, lamps.low, lamps.high),
              halo_pixels(lighting, view.camera.scale));
    if (!floor_shows) return;
    const ShadowReach pool = lamp_reach(lamps);
    covered.add(project_box(view, scene_to_view, glm::dvec3(pool.footprint.low - pool.gone, 0),
                            glm::dvec3(pool.footprint.high + pool.gone, 0)));
}

// What puts the grid's corner on a pixel's, in the nearest direction where all corners can be.
glm::dvec2 corner_shift(const Scene& scene, Camera camera) {
    const double first = camera.stretch.x == 1 ? 0 : 45;
    camera.angle_degrees = first + 90 * std::floor((camera.angle_degrees - first) / 90 + 0.5);
    camera.shift = {};
    const View view = make_view(camera);
    const glm::dvec3 corner = scene.grid_corner;
    const glm::dvec2 pixel(project_box(view, to_view(view, Transform(1.0)), corner, corner).low);
    return glm::max(glm::ceil(pixel - 1e-6) - pixel, 0.0);
}

}  // namespace

Bounds<glm::dvec2> picture_bounds(const Scene& scene, const Camera& camera,
                                  const RenderSettings& settings,
                                  const std::vector<std::string>& focus) {
    const View view = make_view(camera);
    const Transform scene_to_view = to_view(view, Transform(1.0));
    const bool floor_shows = settings.ground != Ground::none && focus.empty() &&
                             (camera.elevation_degrees > 0 || camera.distance > 0);
    const glm::dvec3 sunlight =
        floor_shows ? sun_view(settings.sun, camera).forward : glm::dvec3(0);
    const ShadowReach reach = floor_shows ? shadow_reach(scene) : ShadowReach();
    Bounds<glm::dvec3> covered;
    for (const PlacedPart& placed : scene.parts) {
        if (!in_focus(*placed.part, focus)) continue;
        const Transform to_scene = shape_to_scene(placed);
        const Transform shape_to_view = scene_to_view * to_scene;
        for (const Box& box : placed.part->shape->boxes) {
            covered.add(project_box(view, shape_to_view, box.low, box.high));
            if (!floor_shows) continue;
            const Bounds<glm::dvec3> shadow = shadow_bounds(
                transform_box<double>(to_scene, box.low, box.high), settings.sun, sunlight, reach);
            if (!shadow.empty())
                covered.add(project_box(view, scene_to_view, shadow.low, shadow.high));
        }
    }
    if (settings.lighting && focus.empty() && !covered.empty()) {
        add_lighting(covered, scene, view, *settings.lighting, floor_shows);
    }
    return {covered.low, covered.high};
}

Bounds<glm::dvec3> scene_bounds(const Scene& scene, const std::vector<std::string>& focus) {
    Bounds<glm::dvec3> bounds;
    for (const PlacedPart& placed : scene.parts) {
        if (!in_focus(*placed.part, focus)) continue;
        const Transform to_scene = shape_to_scene(placed);
        for (const Box& box : placed.part->shape->boxes) {
            bounds.add(transform_box<double>(to_scene, box.low, box.high));
        }
    }
    return bounds;
}

glm::dvec2 grid_shift(const Scene& scene, const Camera& camera) {
    glm::dvec2 shift(0.0);
    const bool stretched = camera.stretch != glm::dvec2(1.0);
    if (camera.distance == 0 && (stretched || camera.origin != glm::dvec3(0.0)))
        return corner_shift(scene, camera);
    if (camera.distance != 0 || std::fmod(camera.scale, 2) != 1) return shift;
    const View view = make_view(camera);
    for (const int axis : {0, 1}) {
        const glm::dvec2 along(view.right[axis], view.down[axis]);
        if (glm::fract(scene.grid_corner[axis]) == 0.5) shift += along * along / 2.0;
    }
    return shift;
}

Rect covering_pixels(const Bounds<glm::dvec2>& bounds) {
    if (bounds.empty()) return {};
    constexpr double rounding = 1e-6;  // An edge that is on a pixel's edge takes no pixel more.
    constexpr double limit = 5e8;
    const glm::ivec2 low = glm::clamp(glm::floor(bounds.low + rounding), -limit, limit);
    const glm::ivec2 high = glm::clamp(glm::ceil(bounds.high - rounding), -limit, limit);
    return {low.x, low.y, high.x - low.x, high.y - low.y};
}

}  // namespace voxrender
