#include "render/validate.h"

#include <fmt/core.h>

#include <map>

#include "core/error.h"
#include "core/text.h"

namespace voxrender {
namespace {

constexpr double farthest = 1e9;

// A NaN is not.
template <class Vector>
bool is_within(Vector vector, double reach) {
    return glm::all(glm::lessThanEqual(glm::abs(glm::dvec3(vector)), glm::dvec3(reach)));
}

std::string place_of(const Part& part) {
    return "part " + quote(part.name);
}

// Returns the highest of the shape's texels.
int validate_shape(const Part& part) {
    const Shape& shape = *part.shape;
    for (const Box& box : shape.boxes) {
        const glm::dvec3 size = glm::dvec3(box.high) - glm::dvec3(box.low);
        const bool painted = box.fill == Fill::painted;
        const double texels = painted ? 2 * (size.x * size.y + size.y * size.z + size.z * size.x)
                                      : size.x * size.y * size.z;
        if (!is_within(box.low, 1 << 22) || !is_within(size, max_box_side) ||
            std::min({size.x, size.y, size.z}) < (painted ? 0 : 1) ||
            (box.fill == Fill::porous && (texels < 2 || texels > 1 << 24))) {
            throw Error(place_of(part), "a box of it is empty, too large or too far out");
        }
        if (box.first_texel + texels > shape.texels.size() || (box.cut_out && !painted)) {
            throw Error(place_of(part),
                        "a box of it lacks the texels that its size and its fill call for");
        }
        if (box.voxel_list == 0) continue;
        const auto& lists = shape.voxel_lists;
        if (box.voxel_list > lists.size() || lists[box.voxel_list - 1].size() % 16 != 0 ||
            lists[box.voxel_list - 1].size() > max_voxel_list) {
            throw Error(place_of(part), "a box of it lacks its list of voxels");
        }
    }
    Texel highest = 0;
    const Texel* texels = shape.texels.data();
#pragma omp simd reduction(max : highest)
    for (std::size_t i = 0; i < shape.texels.size(); ++i) highest = std::max(highest, texels[i]);
    return highest;
}

}  // namespace

void validate_scene(const Scene& scene) {
    if (!scene.materials || scene.materials->size() > 1 << 16) {
        throw Error("scene", "it needs a list of up to 65,536 materials");
    }
    std::map<const Shape*, int> highest_texels;
    for (const auto& [part, to_scene, held_out] : scene.parts) {
        if (!part || !part->shape) throw Error("scene", "a part of it has no shape");
        const auto [highest, is_new] = highest_texels.try_emplace(part->shape.get());
        if (is_new) highest->second = validate_shape(*part);
        const std::int64_t last = std::int64_t{part->first_material} + highest->second;
        if (part->first_material < 0 || last >= std::ssize(*scene.materials)) {
            throw Error(place_of(*part), fmt::format("it uses material {}, and the scene has {}",
                                                     last, scene.materials->size()));
        }
        const glm::dmat3 axes(part->lattice.axes);
        bool placed = axes * glm::transpose(axes) == glm::dmat3(1) &&
                      is_within(part->lattice.offset, farthest);
        for (int column = 0; column < 4; ++column) placed &= is_within(to_scene[column], 1e30);
        if (!placed)
            throw Error(place_of(*part), "its transform is not finite, or its lattice is skewed");
    }
    if (count_boxes(scene) > max_stage_boxes) {
        throw Error("scene", fmt::format("it has more than {} boxes", max_stage_boxes));
    }
}

void validate_view(const Camera& camera, const RenderSettings& settings) {
    const Sun& sun = settings.sun;
    const glm::dvec3 turn(camera.angle_degrees, camera.elevation_degrees, camera.roll_degrees);
    if (!is_within(turn, farthest) || !is_within(camera.target, 1e30) ||
        !is_within(glm::dvec3(camera.shift, camera.scale), farthest) || camera.scale <= 0 ||
        !is_within(camera.origin, farthest) || !(camera.distance >= 0)) {
        throw Error("camera", "it needs finite numbers, a scale above 0 and no negative distance");
    }
    if (settings.look == nullptr || settings.aa < 1 || settings.aa > max_aa ||
        settings.samples < 1 || !is_within(glm::dvec3(sun.softness_degrees), 45) ||
        !is_within(glm::dvec3(sun.azimuth_degrees, sun.elevation_degrees, 0), farthest)) {
        throw Error("settings",
                    "they need a look, 1 to 8 samples each way, a path a pixel and a finite sun");
    }
    if (settings.look == &path_look && !settings.lighting)
        throw Error("settings", "the look path needs a lighting");
    if (settings.look == &pixel_look && settings.aa != 1)
        throw Error("settings", "the look pixel takes one sample a pixel");
}

}  // namespace voxrender
