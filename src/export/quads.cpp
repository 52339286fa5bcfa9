#include "export/quads.h"

#include <fmt/core.h>

#include <array>

#include "core/error.h"
#include "model/faces.h"

namespace voxrender {
namespace {

constexpr double max_export_cells = 1 << 28;
constexpr std::size_t most_faces_a_quad = 32;  // On average, at the limit: it bounds the memory.

// Adds the rectangles of one layer of faces. `low` is the layer's corner.
void add_layer(std::vector<Texel>& faces, int width, glm::ivec3 low, int side,
               std::vector<SurfaceQuad>& quads) {
    const int u = (side / 2 + 1) % 3;
    const int v = (side / 2 + 2) % 3;
    merge_faces(faces, width, [&](Texel texel, glm::ivec2 corner, glm::ivec2 size) {
        SurfaceQuad quad{low, low, side, texel};
        quad.high[u] = (quad.low[u] += corner.x) + size.x;
        quad.high[v] = (quad.low[v] += corner.y) + size.y;
        quads.push_back(quad);
    });
}

void add_painted_box(const Shape& shape, const Box& box, std::vector<SurfaceQuad>& quads) {
    const glm::ivec3 size = box.high - box.low;
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const int width = size[(axis + 1) % 3];
        const auto first = shape.texels.begin() + texel_index(box, side, glm::ivec3(0));
        std::vector<Texel> faces(first, first + width * size[(axis + 2) % 3]);
        glm::ivec3 low = box.low;
        low[axis] += side % 2 * size[axis];
        const std::size_t start = quads.size();
        add_layer(faces, width, low, side, quads);
        if (!box.two_sided || size[axis] == 0) continue;
        for (std::size_t i = start, end = quads.size(); i < end; ++i) {
            quads.push_back(quads[i]);
            quads.back().side ^= 1;
        }
    }
}

// The voxel boxes of a shape as one, so that the faces between them are dropped.
struct JoinedBoxes {
    Box box;
    std::vector<Texel> texels;
};

JoinedBoxes join_voxel_boxes(const Shape& shape, const Place& name) {
    Bounds<glm::ivec3> bounds;
    for (const Box& box : shape.boxes) {
        if (box.fill != Fill::painted) bounds.add({box.low, box.high});
    }
    if (bounds.empty()) return {};
    const glm::dvec3 size = bounds.high - bounds.low;
    const double cells = size.x * size.y * size.z;
    if (cells > max_export_cells) {
        throw Error(name, fmt::format("an object spans {} cells; the limit for export is {}", cells,
                                      max_export_cells));
    }
    JoinedBoxes block{{bounds.low, bounds.high}, std::vector<Texel>(static_cast<size_t>(cells))};
    for (const Box& box : shape.boxes) {
        if (box.fill == Fill::painted) continue;
        const Texel* texel = &shape.texels[box.first_texel];
        for (int z = box.low.z; z < box.high.z; ++z) {
            for (int y = box.low.y; y < box.high.y; ++y) {
                const glm::ivec3 row = glm::ivec3(box.low.x, y, z) - bounds.low;
                Texel* cell = &block.texels[texel_index(block.box, 0, row)];
                for (int x = box.low.x; x < box.high.x; ++x, ++cell, ++texel) {
                    if (*texel != 0) *cell = *texel;
                }
            }
        }
    }
    return block;
}

}  // namespace

void check_quad_count(std::size_t count, const Place& name) {
    if (count <= max_export_quads) return;
    throw Error(name, fmt::format("it has more than {} faces once they are merged, which is the "
                                  "limit for export; choose some parts with --only",
                                  max_export_quads));
}

std::vector<SurfaceQuad> surface_quads(const Shape& shape, std::span<const Material> materials,
                                       const Place& name) {
    std::vector<SurfaceQuad> quads;
    for (const Box& box : shape.boxes) {
        if (box.fill == Fill::painted) add_painted_box(shape, box, quads);
    }
    const auto shows = [&](Texel texel, Texel next) {
        return next == 0 ||
               (materials[next].transparency > 0 && materials[texel].transparency == 0);
    };
    const JoinedBoxes block = join_voxel_boxes(shape, name);
    const glm::ivec3 size = block.box.high - block.box.low;
    const glm::ivec3 stride(1, size.x, size.x * size.y);
    // By side and layer. They are found in one pass, in the order of memory.
    std::array<std::vector<std::vector<std::pair<int, Texel>>>, 6> showing;
    for (int side = 0; side < 6; ++side) showing[side].resize(size[side / 2]);
    const Texel* at = block.texels.data();
    std::size_t count = 0;
    for (glm::ivec3 cell(0); cell.z < size.z; ++cell.z) {
        for (cell.y = 0; cell.y < size.y; ++cell.y) {
            for (cell.x = 0; cell.x < size.x; ++cell.x, ++at) {
                for (int side = 0; *at != 0 && side < 6; ++side) {
                    const int axis = side / 2;
                    const int step = side % 2 * 2 - 1;
                    const bool outermost = cell[axis] + step < 0 || cell[axis] + step == size[axis];
                    if (!outermost && !shows(*at, at[step * stride[axis]])) continue;
                    const int u = (axis + 1) % 3;
                    showing[side][cell[axis]].emplace_back(cell[u] + size[u] * cell[(axis + 2) % 3],
                                                           *at);
                    ++count;
                }
            }
        }
        check_quad_count(count / most_faces_a_quad, name);
    }
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const std::size_t width = size[(axis + 1) % 3];
        std::vector<Texel> faces(width * size[(axis + 2) % 3]);
        for (int layer = 0; layer < size[axis]; ++layer) {
            if (showing[side][layer].empty()) continue;
            for (const auto& [place, texel] : showing[side][layer]) faces[place] = texel;
            glm::ivec3 low = block.box.low;
            low[axis] += layer + side % 2;
            add_layer(faces, size[(axis + 1) % 3], low, side, quads);
            check_quad_count(quads.size(), name);
        }
    }
    return quads;
}

}  // namespace voxrender
