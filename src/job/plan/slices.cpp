#include "job/plan/slices.h"

#include <fmt/core.h>

#include <map>

#include "job/plan/plan.h"
#include "trace/stage.h"

namespace voxrender {
namespace {

constexpr double max_sliced_cells = 1 << 27;
constexpr double rounding = 1e-6;

// A painted box has nothing inside, so it is filled from its nearest side, the top first.
Texel texel_at(const Shape& shape, const Box& box, glm::dvec3 point) {
    // A flat box is as thick as a cell, or no cell's centre would be in it.
    const glm::dvec3 flat = glm::dvec3(glm::equal(box.low, box.high)) / 2.0;
    const glm::dvec3 from_low = point + flat - glm::dvec3(box.low);
    const glm::ivec3 size = glm::max(box.high - box.low, 1);
    const glm::ivec3 cell = glm::floor(from_low + rounding);
    if (cell != glm::clamp(cell, glm::ivec3(0), size - 1)) return 0;
    int nearest = 5;
    int least = max_box_side;
    for (int side = 5; box.fill == Fill::painted && side >= 0; --side) {
        const int axis = side / 2;
        const bool has_area = flat[(axis + 1) % 3] == 0 && flat[(axis + 2) % 3] == 0;
        const int depth = side % 2 == 0 ? cell[axis] : size[axis] - 1 - cell[axis];
        if (!has_area || depth >= least) continue;
        nearest = side;
        least = depth;
    }
    if (box.fill == Fill::painted && least == max_box_side) return 0;
    return shape.texels[texel_index(box, nearest, cell)];
}

// A shape with voxels is at most this wide, since a light file may make them into boxes again.
constexpr int piece_side = 256;

// The pieces of a part's layers, by their low corners.
using Pieces = std::map<std::array<int, 3>, Shape>;

// Extends the last box if the cell follows it.
void add_cell(Pieces& pieces, glm::ivec3 cell, Texel texel, bool glass) {
    Shape& shape = pieces[{cell.x & -piece_side, cell.y & -piece_side, cell.z}];
    const glm::ivec3 low(cell.x & (piece_side - 1), cell.y & (piece_side - 1), 0);
    Box* last = shape.boxes.empty() ? nullptr : &shape.boxes.back();
    if (last != nullptr && last->low.y == low.y && last->high.x == low.x && last->glass == glass) {
        ++last->high.x;
    } else {
        shape.boxes.push_back(
            {low, low + 1, std::uint32_t(shape.texels.size()), Fill::solid, glass});
    }
    shape.texels.push_back(texel);
}

// What the part has at the centres of the cells of a grid, by layer.
Pieces part_layers(const PlacedPart& placed, glm::dvec3 grid_corner, double& sampled,
                   const Path& file) {
    const Shape& shape = *placed.part->shape;
    const Transform to_grid = translation(-grid_corner) * shape_to_scene(placed);
    const Transform from_grid = glm::inverse(to_grid);
    Pieces layers;
    if (glm::determinant(to_grid) == 0) return layers;
    for (const Box& box : shape.boxes) {
        const Bounds<glm::dvec3> around = transform_box<double>(to_grid, box.low, box.high);
        const double more = glm::any(glm::equal(box.low, box.high)) ? 0.5 : -rounding;
        const glm::dvec3 low = glm::floor(around.low - more);
        const glm::dvec3 size = glm::ceil(around.high + more) - low;
        if ((sampled += size.x * size.y * size.z) > max_sliced_cells) {
            throw Error(file, fmt::format("its slices come to more than {:.0f} voxels, the limit",
                                          max_sliced_cells));
        }
        const glm::ivec3 first = low;
        const glm::ivec3 end = low + size;
        for (int z = first.z; z < end.z; ++z) {
            for (int y = first.y; y < end.y; ++y) {
                for (int x = first.x; x < end.x; ++x) {
                    const Texel texel =
                        texel_at(shape, box, transform_point(from_grid, glm::dvec3(x, y, z) + 0.5));
                    if (texel != 0) add_cell(layers, {x, y, z}, texel, box.glass);
                }
            }
        }
    }
    return layers;
}

}  // namespace

void slice_scenes(PosedCharacter& posed, const Path& file) {
    std::vector<std::map<int, std::vector<PlacedPart>>> stacks;
    double sampled = 0;
    int bottom = 0;
    int top = 0;
    for (const PosedScene& one : posed.scenes) {
        const glm::dvec3 corner(glm::fract(glm::dvec2(one.scene.grid_corner)), 0);
        auto& stack = stacks.emplace_back();
        for (const PlacedPart& placed : one.scene.parts) {
            for (auto& [low, shape] : part_layers(placed, corner, sampled, file)) {
                const int z = low[2];
                auto part = std::make_shared<Part>(*placed.part);
                part->shape = std::make_shared<Shape>(std::move(shape));
                part->lattice = {.offset = {low[0], low[1], 0}};
                stack[z].push_back({std::move(part), translation(corner)});
                bottom = std::min(bottom, z);
                top = std::max(top, z);
            }
        }
    }
    check_cell_count(double(stacks.size()) * (double(top) - bottom + 1));
    std::vector<PosedScene> slices;
    for (std::size_t i = 0; i < stacks.size(); ++i) {
        PosedScene slice = std::move(posed.scenes[i]);
        if (slice.frame) slice.name += fmt::format("/{:03}", *slice.frame);
        for (int z = bottom; z <= top; ++z) {
            slice.frame = z - bottom;
            slice.scene.parts = std::move(stacks[i][z]);
            slices.push_back(slice);
        }
    }
    posed.scenes = std::move(slices);
}

}  // namespace voxrender
