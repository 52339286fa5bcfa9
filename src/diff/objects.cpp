#include "diff/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "model/frames.h"
#include "model/voxels.h"

namespace voxrender {
namespace {

constexpr std::int64_t max_box_cells = 1 << 24;        // As many as the largest grid has.
constexpr std::size_t max_object_frames = 20'000'000;  // Objects, times frames with a key.

// The finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

std::uint32_t paint_of(const Material& material) {
    const Rgba color = material.color;
    std::uint64_t bits = 1 << 24 | color.r << 16 | color.g << 8 | color.b;
    for (const char letter : material.ramp) bits = scrambled(bits) + std::uint8_t(letter);
    return std::uint32_t(bits);
}

std::uint32_t paint_of_sides(const Model& model, const Part& part, const Box& box, Coord cell) {
    const Coord size = box.high - box.low;
    std::uint64_t bits = no_paint;
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const bool has_area = size[(axis + 1) % 3] > 0 && size[(axis + 2) % 3] > 0;
        if (!has_area || cell[axis] != side % 2 * std::max(size[axis] - 1, 0)) continue;
        const Texel texel = part.shape->texels[texel_index(box, side, cell)];
        bits = scrambled(bits) + 1 +
               (texel == 0 ? 0 : paint_of(model.materials[part.first_material + texel]));
    }
    return std::uint32_t(bits);
}

// By Z, then Y, then X. Counting each axis in turn takes a tenth of the time of comparing.
std::vector<Voxel> in_cell_order(std::vector<Voxel> voxels) {
    std::vector<Voxel> sorted(voxels.size());
    for (const auto axis : {&Voxel::x, &Voxel::y, &Voxel::z}) {
        std::array<std::size_t, 256> starts{};
        for (const Voxel voxel : voxels) ++starts[voxel.*axis];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
        for (const Voxel voxel : voxels) sorted[starts[voxel.*axis]++] = voxel;
        voxels.swap(sorted);
    }
    return voxels;
}

PaintedCell painted_voxel(const Model& model, const Part& part, Voxel voxel) {
    const int material = part.first_material + voxel.slot;
    return {{voxel.x, voxel.y, voxel.z}, paint_of(model.materials[material]), material};
}

template <class Visit>
void each_painted_cell(const Model& model, const Part& part, Visit visit) {
    if (part.grid) {
        for (const Voxel voxel : part.grid->voxels) visit(painted_voxel(model, part, voxel));
        return;
    }
    for (const Box& box : part.shape->boxes) {
        const Coord size = glm::max(box.high - box.low, 1);
        if (std::int64_t(size.x) * size.y * size.z > max_box_cells) {
            throw Error(model.name,
                        fmt::format("{} is too large to compare: the limit is {} voxels",
                                    quote(part.name), max_box_cells));
        }
        each_cell({Coord(0), size - 1}, [&](Coord cell) {
            visit(PaintedCell{box.low + cell, paint_of_sides(model, part, box, cell)});
        });
    }
}

}  // namespace

std::vector<PaintedCell> painted_cells(const Model& model, const Part& part) {
    std::vector<PaintedCell> cells;
    if (part.grid) {
        cells.resize(part.grid->voxels.size());
        std::ranges::transform(in_cell_order(part.grid->voxels), cells.begin(),
                               [&](Voxel voxel) { return painted_voxel(model, part, voxel); });
        return cells;
    }
    each_painted_cell(model, part, [&](const PaintedCell& cell) { cells.push_back(cell); });
    std::ranges::sort(cells, cell_order, &PaintedCell::at);
    return cells;
}

Coord object_size(const Part& part) {
    return part.grid ? part.grid->size : part.shape->boxes.front().high;
}

Transform object_place(const Part& part) {
    return part.rest * lattice_transform(part.lattice);
}

glm::dvec3 object_centre(const Part& part) {
    return transform_point(object_place(part), object_size(part) / 2);
}

const void* stored_voxels(const Part& part) {
    return part.grid ? static_cast<const void*>(part.grid.get()) : part.shape.get();
}

std::uint64_t content_hash(const Model& model, const Part& part) {
    std::uint64_t sum = 0;
    each_painted_cell(model, part, [&](const PaintedCell& cell) {
        const std::uint64_t at = cell.at.x | cell.at.y << 10 | cell.at.z << 20;
        sum += scrambled(at << 32 | (cell.material == 0 ? cell.paint : cell.material));
    });
    return sum;
}

std::vector<std::string> object_labels(const Model& model) {
    std::map<std::string_view, int> uses;
    for (const Part& part : model.parts) ++uses[part.name];
    std::vector<std::string> labels;
    for (const Part& part : model.parts) {
        labels.push_back(part.name.empty() ? "unnamed object" : part.name);
        if (uses[part.name] > 1) labels.back() += " at " + point_text(object_centre(part));
    }
    return labels;
}

std::set<int> key_frames(const Model& before, const Model& after) {
    std::set<int> frames = {0};
    for (const Model* model : {&before, &after}) {
        if (!model->nodes) continue;
        for (const FrameNode& node : *model->nodes) {
            for (const FrameKey& key : node.keys) frames.insert(key.frame);
            if (node.loops && !node.keys.empty()) frames.insert(node.keys.back().frame + 1);
        }
    }
    frames.erase(frames.lower_bound(std::min(before.frame_count, after.frame_count)), frames.end());
    if (frames.size() * (before.parts.size() + after.parts.size()) > max_object_frames) {
        throw Error(after.name, fmt::format("too many objects and keys to compare: the limit is {} "
                                            "objects over all frames",
                                            max_object_frames));
    }
    return frames;
}

std::string point_text(glm::dvec3 point) {
    point = glm::round(point * 1e4) / 1e4 + 0.0;  // The sum turns -0 into 0.
    return fmt::format("({:.9g}, {:.9g}, {:.9g})", point.x, point.y, point.z);
}

}  // namespace voxrender
