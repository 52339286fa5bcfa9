#include "trace/nearby.h"

#include <numeric>

#include "trace/bvh.h"

namespace voxrender {
namespace {

void list_boxes_around(const Stage& stage, const Body& body, const Nearby& cube,
                       std::vector<std::uint32_t>& boxes) {
    constexpr std::size_t few_boxes = 8192;  // Too few to pay for a hierarchy.
    boxes.resize(stage.boxes.size() <= few_boxes ? stage.boxes.size() : 0);
    if (!boxes.empty()) return std::iota(boxes.begin(), boxes.end(), 0);
    const auto around = transform_box<double>(body.to_scene, cube.low, cube.low + Nearby::side);
    add_boxes_near(stage, (around.low + around.high) / 2.0,
                   glm::distance(around.low, around.high) / 2, boxes);
}

// The box's cells from `low` up to `high`, which count from the cube's corner.
void fill_cells(const Stage& stage, const StageBox& box, glm::ivec3 low, glm::ivec3 high,
                Nearby& cube) {
    const bool porous = box.box->fill == Fill::porous;
    const CellGrid grid = porous ? cell_grid(stage, box) : CellGrid();
    const glm::ivec3 to_box = cube.low - glm::ivec3(box.low);
    for (int z = low.z; z < high.z; ++z) {
        for (int y = low.y; y < high.y; ++y) {
            std::uint32_t row = (1U << high.x) - (1U << low.x);
            for (int x = low.x; porous && x < high.x; ++x) {
                if (grid.texels[grid.index(to_box + glm::ivec3(x, y, z))] == 0) row ^= 1U << x;
            }
            cube.rows[z][y] |= row;
        }
    }
}

}  // namespace

const Nearby& cells_near(const Stage& stage, const Face& face, NearbyCache& cache) {
    constexpr std::size_t most_cubes = 4096;
    if (cache.cubes.size() == most_cubes) cache.cubes.clear();
    const PlacedPart& own = stage.scene.parts[face.part];
    const glm::ivec3 core = face.cell & -Nearby::core;
    const int joint = own.part->joint ? int(*own.part->joint) : -1;
    const auto [found, added] =
        cache.cubes.try_emplace({core.x, core.y, core.z, int(face.body), joint});
    Nearby& cube = found->second;
    if (!added) return cube;
    cube.low = core - nearby_reach;
    list_boxes_around(stage, stage.bodies[face.body], cube, cache.boxes);
    for (const std::uint32_t number : cache.boxes) {
        const StageBox& box = stage.boxes[number];
        const glm::ivec3 low = glm::max(glm::ivec3(box.low) - cube.low, 0);
        const glm::ivec3 high = glm::min(glm::ivec3(box.high) - cube.low, Nearby::side);
        if (low.x >= high.x || low.y >= high.y || low.z >= high.z) continue;
        // At rest all joints have one transform, and that must not make a frame differ.
        const PlacedPart& other = stage.scene.parts[box.part];
        if (!box.glass && !box.box->cut_out && other.part->joint == own.part->joint &&
            other.to_scene == own.to_scene)
            fill_cells(stage, box, low, high, cube);
    }
    return cube;
}

}  // namespace voxrender
