#include "model/summary.h"

#include <glm/ext/vector_int3_sized.hpp>

#include <algorithm>

#include "model/frames.h"
#include "model/voxels.h"

namespace voxrender {
namespace {

// What one grid or shape holds. It is counted once, however often it is placed.
struct Tally {
    std::int64_t voxels = 0;
    glm::dvec3 centre_sum{0.0};
    Bounds<glm::ivec3> bounds;
    std::vector<std::int64_t> by_material;
    std::int64_t uses = 0;
    bool painted = false;  // Then `by_material` counts texels.
};

Tally tally_grid(const Grid& grid) {
    Tally tally{.voxels = std::int64_t(grid.voxels.size())};
    if (grid.voxels.empty()) return tally;
    tally.by_material.resize(256);
    glm::i64vec3 cell_sum(0);
    for (const Voxel voxel : grid.voxels) {
        const glm::ivec3 cell(voxel.x, voxel.y, voxel.z);
        cell_sum += cell;
        tally.bounds.add(cell);
        ++tally.by_material[voxel.slot];
    }
    tally.bounds.high += 1;
    tally.centre_sum = glm::dvec3(cell_sum) + 0.5 * double(tally.voxels);
    return tally;
}

Tally tally_painted(const Shape& shape, std::size_t materials) {
    Tally tally{.by_material = std::vector<std::int64_t>(materials), .painted = true};
    for (const Texel texel : shape.texels) ++tally.by_material[texel];
    for (const Box& box : shape.boxes) {
        const glm::ivec3 size = box.high - box.low;
        const int cells = size.x * size.y * size.z;
        tally.bounds.add({box.low, box.high});
        tally.voxels += cells;
        tally.centre_sum += 0.5 * cells * glm::dvec3(box.low + box.high);
    }
    return tally;
}

void add_instance(const Part& part, Tally& tally, Summary& summary) {
    summary.instance_names.push_back(part.name);
    Bounds<glm::dvec3>& box = summary.instance_boxes.emplace_back();
    if (tally.bounds.empty()) return;
    const Transform to_world = part.rest * lattice_transform(part.lattice);
    ++tally.uses;
    summary.voxels += tally.voxels;
    summary.centre_sum += glm::dvec3(to_world * glm::dvec4(tally.centre_sum, tally.voxels));
    for (int corner = 0; corner < 8; ++corner) {
        box.add(transform_point(to_world, box_corner(tally.bounds.low, tally.bounds.high, corner)));
    }
    summary.bounds.add(box);
}

}  // namespace

Summary summarize(const Model& model, int frame) {
    Summary summary;
    std::map<const void*, Tally> tallies;
    for (const Part& part : parts_at(model, frame)) {
        if (part.hidden) continue;
        const void* stored = part.grid.get();
        const auto [tally, fresh] = tallies.try_emplace(part.grid ? stored : part.shape.get());
        if (fresh) {
            tally->second = part.grid ? tally_grid(*part.grid)
                                      : tally_painted(*part.shape, model.materials.size());
        }
        add_instance(part, tally->second, summary);
        for (const Group* group = part.group.get(); group != nullptr; group = group->parent.get()) {
            summary.groups.insert(group->name);
        }
    }
    std::vector<std::int64_t> by_material(model.materials.size());
    for (const auto& [stored, tally] : tallies) {
        for (std::size_t i = 1; i < tally.by_material.size(); ++i) {
            const std::int64_t count = tally.uses * tally.by_material[i];
            if (count == 0) continue;
            by_material[i] += count;
            if (!tally.painted) summary.voxels_by_material[model.materials[i].type] += count;
        }
        if (tally.painted && tally.voxels > 0)
            summary.voxels_by_material["diffuse"] += tally.uses * tally.voxels;
    }
    std::map<std::string, std::int64_t> by_color;
    for (std::size_t i = 1; i < by_material.size(); ++i) {
        if (by_material[i] > 0) by_color[hex_color(model.materials[i].color)] += by_material[i];
    }
    for (const auto& [color, count] : by_color) summary.colors.push_back({color, count});
    std::ranges::stable_sort(summary.colors, std::greater(), &ColorCount::count);
    return summary;
}

}  // namespace voxrender
