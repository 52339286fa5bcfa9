// Cubes and planes as painted boxes. Whatever is fractional goes into a part's `rest`.
#include <algorithm>
#include <cmath>
#include <span>

#include "formats/ashfox/geometry.h"
#include "model/joints.h"

namespace voxrender::ashfox {
namespace {

constexpr int back_side = 4;
constexpr int front_side = 5;

// Which way a picture's columns and rows run on a side, seen from outside.
struct SideAxes {
    glm::ivec3 right;
    glm::ivec3 down;
};

constexpr std::array<SideAxes, 6> side_axes = {{{{0, 0, 1}, {0, -1, 0}},
                                                {{0, 0, -1}, {0, -1, 0}},
                                                {{1, 0, 0}, {0, 0, -1}},
                                                {{1, 0, 0}, {0, 0, 1}},
                                                {{-1, 0, 0}, {0, -1, 0}},
                                                {{1, 0, 0}, {0, -1, 0}}}};

// A rectangle of the atlas, perhaps turned.
struct Picture {
    const Surface* surface = nullptr;
    Rect rect;
    int quarter_turns = 0;

    [[nodiscard]] glm::ivec2 size() const {
        return quarter_turns % 2 == 0 ? glm::ivec2(rect.width, rect.height)
                                      : glm::ivec2(rect.height, rect.width);
    }

    [[nodiscard]] Texel at(glm::ivec2 cell) const {
        glm::ivec2 extent = size();
        for (int turn = 0; turn < quarter_turns; ++turn) {
            cell = {cell.y, extent.x - 1 - cell.x};
            extent = {extent.y, extent.x};
        }
        return surface
            ->atlas[(rect.y + cell.y) * surface->contract->atlas_size.x + rect.x + cell.x];
    }
};

Shape blank_shape(glm::ivec3 size) {
    const std::size_t texels = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    return {{{.high = size, .fill = Fill::painted}}, std::vector<Texel>(texels)};
}

void paint_side(Shape& shape, int side, const SideAxes& axes, const Picture& picture) {
    const Box& box = shape.boxes.front();
    const glm::ivec3 first = glm::max(-axes.right - axes.down, 0) * (box.high - 1);
    const glm::ivec2 size = picture.size();
    for (int j = 0; j < size.y; ++j) {
        for (int i = 0; i < size.x; ++i) {
            shape.texels[texel_index(box, side, first + i * axes.right + j * axes.down)] =
                picture.at({i, j});
        }
    }
}

// The back shows the same texel at the same point, or nothing.
Shape plane_shape(const Picture& picture, bool double_sided) {
    Shape shape = blank_shape({picture.size(), 0});
    paint_side(shape, front_side, side_axes[front_side], picture);
    if (double_sided) paint_side(shape, back_side, side_axes[front_side], picture);
    shape.boxes.front().cut_out = contains(shape.texels, 0);
    return shape;
}

// Takes a plane of `cells` onto a side of a box, facing out and filling it.
Transform onto_side(glm::ivec3 box, int side, glm::ivec2 cells) {
    const SideAxes axes = side_axes[side];
    const glm::dvec3 right = axes.right * box;
    const glm::dvec3 up = -axes.down * box;
    const glm::dvec3 out = glm::cross(glm::dvec3(axes.right), glm::dvec3(-axes.down));
    const glm::dvec3 corner = glm::max(-right - up + out * glm::dvec3(box), 0.0);
    return translation(corner) *
           Transform(glm::dmat3(right / double(cells.x), up / double(cells.y), out));
}

struct Piece {
    std::shared_ptr<const Shape> shape;
    Transform to_solid{1.0};
};

std::vector<Piece> pieces_of(const Solid& solid) {
    const bool double_sided = solid.surface->contract->material == "double";
    const glm::ivec2 origin = solid.chart->origin;
    if (solid.size.z == 0) {
        const Picture picture{solid.surface, {origin.x, origin.y, solid.size.x, solid.size.y}};
        return {{std::make_shared<Shape>(plane_shape(picture, double_sided))}};
    }
    Shape cube = blank_shape(solid.size);
    std::vector<Piece> pieces(1);
    for (int side = 0; side < 6; ++side) {
        if (!solid.faces[side].enabled) continue;
        const Rect rect = face_rect(solid.size, side);
        const Picture picture{solid.surface,
                              {origin.x + rect.x, origin.y + rect.y, rect.width, rect.height},
                              solid.faces[side].quarter_turns};
        if (picture.size().x == rect.width) {
            paint_side(cube, side, side_axes[side], picture);
        } else {
            // Turned across an oblong face, the texels are stretched off the cube's grid.
            pieces.push_back({std::make_shared<Shape>(plane_shape(picture, double_sided)),
                              onto_side(solid.size, side, picture.size())});
        }
    }
    Box& box = cube.boxes.front();
    box.cut_out = contains(cube.texels, 0);
    box.two_sided = box.cut_out && double_sided;
    pieces.front().shape = std::make_shared<Shape>(std::move(cube));
    return pieces;
}

using PlaneKey = std::array<std::int64_t, 4>;

PlaneKey plane_key(const Part& part, int side) {
    constexpr double steps_a_unit = 2048;
    const int axis = side / 2;
    const glm::dvec3 normal =
        glm::normalize(glm::dvec3(part.rest[axis])) * (side % 2 == 0 ? -1.0 : 1.0);
    const glm::dvec3 corner =
        transform_point(part.rest, part.shape->boxes.front().high * (side % 2));
    const glm::dvec4 plane =
        glm::round(glm::dvec4(normal, glm::dot(normal, corner)) * steps_a_unit);
    return {std::int64_t(plane.x), std::int64_t(plane.y), std::int64_t(plane.z),
            std::int64_t(plane.w)};
}

// A part outranks the earlier ones near it that have a face in one of its planes. Ranks stay as low
// as they can, since a wide spread would outweigh the small `inflate` that keeps faces apart.
void rank_parts(std::vector<Part>& parts) {
    constexpr double reach_of_a_joint = 8;
    constexpr std::size_t most_compared = 512;
    std::map<PlaneKey, std::vector<std::size_t>> in_plane;
    std::vector<Bounds<glm::dvec3>> bounds(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Part& part = parts[i];
        for (int corner = 0; corner < 8; ++corner) {
            bounds[i].add(
                transform_point(part.rest, box_corner({}, part.shape->boxes.front().high, corner)));
        }
        for (int side = 0; side < 6; ++side) {
            std::vector<std::size_t>& earlier = in_plane[plane_key(part, side)];
            for (const std::size_t other :
                 std::span(earlier).last(std::min(earlier.size(), most_compared))) {
                const glm::dvec3 gap = glm::max(bounds[i].low - bounds[other].high,
                                                bounds[other].low - bounds[i].high);
                const double reach = parts[other].joint == part.joint ? 1e-6 : reach_of_a_joint;
                if (std::max({gap.x, gap.y, gap.z}) <= reach)
                    part.rank = std::max(part.rank, parts[other].rank + 1);
            }
            earlier.push_back(i);
        }
        part.rank %= part_ranks;
    }
}

}  // namespace

std::vector<Part> make_parts(const std::vector<Solid>& solids, Evaluation& evaluation) {
    std::map<std::pair<const Chart*, int>, std::vector<Piece>> made;
    std::vector<Part> parts;
    for (const Solid& solid : solids) {
        int face_code = 0;
        for (const FaceSetting face : solid.faces)
            face_code = 5 * face_code + (face.enabled ? face.quarter_turns : 4);
        std::vector<Piece>& pieces = made[{solid.chart, face_code}];
        if (pieces.empty()) {
            pieces = pieces_of(solid);
            spend(evaluation, solid.start, 2 * pieces.front().shape->texels.size());
        }
        for (const Piece& piece : pieces) {
            parts.push_back({.name = solid.name,
                             .layer = solid.bone,
                             .shape = piece.shape,
                             .rest = Transform(from_y_up()) * solid.to_world * piece.to_solid,
                             .joint = solid.joint});
        }
    }
    std::stable_partition(parts.begin(), parts.end(),
                          [](const Part& part) { return part.shape->boxes.front().high.z > 0; });
    rank_parts(parts);
    return parts;
}

}  // namespace voxrender::ashfox
