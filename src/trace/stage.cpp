#include "trace/stage.h"

#include <tbb/enumerable_thread_specific.h>
// On Windows it brings in windows.h, where these are macros.
#undef near
#undef far

#include <algorithm>
#include <map>
#include <span>

namespace voxrender {

struct Scratch : tbb::enumerable_thread_specific<std::array<std::any, 4>> {};

namespace {

Body make_body(const Transform& to_scene, float bias) {
    const Transform from_scene = glm::inverse(to_scene);
    Body body{.to_scene = to_scene, .from_scene = from_scene, .bias = bias};
    for (int side = 0; side < 6; ++side) {
        const glm::dvec3 across = glm::transpose(from_scene)[side / 2];
        body.normals[side] = glm::normalize(side % 2 == 0 ? -across : across);
    }
    return body;
}

bool is_plain_glass(const Shape& shape, const Box& box) {
    if (!box.glass || box.fill != Fill::solid) return false;
    const glm::ivec3 size = box.high - box.low;
    const auto texels = std::span(shape.texels).subspan(box.first_texel, size.x * size.y * size.z);
    return std::equal(texels.begin() + 1, texels.end(), texels.begin());
}

}  // namespace

std::size_t count_boxes(const Scene& scene) {
    std::size_t count = 0;
    for (const PlacedPart& placed : scene.parts) count += placed.part->shape->boxes.size();
    return count;
}

std::unique_ptr<const Stage> make_stage(const Scene& scene, Isa isa) {
    auto stage = std::make_unique<Stage>();
    stage->scene = scene;
    stage->isa = std::min(isa, machine_isa());
    stage->scratch = std::make_shared<Scratch>();
    stage->bodies.push_back(make_body(Transform(1.0), 0));
    stage->boxes.reserve(count_boxes(scene));
    std::map<const Shape*, std::size_t> first_instances;  // Where their boxes start.
    // Parts that all lie on one lattice, in the order of their ranks, tie exactly with no bias.
    const auto needs_bias = [](const PlacedPart& first, const PlacedPart& next) {
        return first.to_scene != next.to_scene || first.part->rank > next.part->rank;
    };
    const bool biased = std::ranges::adjacent_find(scene.parts, needs_bias) != scene.parts.end();

    for (std::uint32_t index = 0; index < scene.parts.size(); ++index) {
        const auto& [part, to_scene, held_out] = scene.parts[index];
        const int ranks_above = part_ranks - 1 - std::clamp(part->rank, 0, part_ranks - 1);
        const float bias = biased ? max_bias * ranks_above / part_ranks : 0;
        const Body& last = stage->bodies.back();
        if (index == 0 || last.to_scene != to_scene || last.bias != bias) {
            stage->bodies.push_back(make_body(to_scene, bias));
        }
        const glm::mat3 axes(part->lattice.axes);
        const glm::vec3 offset(part->lattice.offset);
        std::size_t twin =
            first_instances.try_emplace(part->shape.get(), stage->boxes.size()).first->second;
        for (const Box& box : part->shape->boxes) {
            const bool one_material = twin < stage->boxes.size()
                                          ? stage->boxes[twin].one_material
                                          : is_plain_glass(*part->shape, box);
            ++twin;
            const glm::vec3 first = axes * glm::vec3(box.low) + offset;
            const glm::vec3 second = axes * glm::vec3(box.high) + offset;
            stage->boxes.push_back({.low = glm::min(first, second),
                                    .high = glm::max(first, second),
                                    .box = &box,
                                    .body = static_cast<std::uint32_t>(stage->bodies.size() - 1),
                                    .part = index,
                                    .glass = box.glass,
                                    .has_holes = box.fill == Fill::porous || box.cut_out,
                                    .one_material = one_material});
            stage->has_glass |= box.glass;
            stage->bodies.back().bounds.add(first);
            stage->bodies.back().bounds.add(second);
        }
    }
    return stage;
}

std::any& thread_slot(const Stage& stage, Kept kind) {
    return stage.scratch->local()[static_cast<std::size_t>(kind)];
}

Transform shape_to_scene(const PlacedPart& placed) {
    return placed.to_scene * lattice_transform(placed.part->lattice);
}

}  // namespace voxrender
