// What every reader produces: named parts made of boxes, on a skeleton.
// Model space is right-handed with +Z up, one unit a voxel.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/color.h"
#include "core/maths.h"
#include "image/image.h"
#include "model/clip.h"

namespace voxrender {

struct Material {
    Rgba color;
    int slot = 0;       // In its file's palette.
    std::string ramp;   // The name that recolors it ("hair", an Ashfox role); empty for none.
    int ramp_step = 0;  // 0 is the lightest.
    int ramp_steps = 0;
    float roughness = 1;
    float metalness = 0;
    float transparency = 0;  // Above 0 it is glass.
    float refractive_index = 1.3F;
    float emission = 0;                 // Radiance, as a multiple of its colour.
    std::string_view type = "diffuse";  // As its editor calls it. Only the numbers are drawn.
    float density = 0;                  // Of what fills it: how often a voxel it stops light.
    bool scatters = false;              // That light goes on elsewhere; otherwise it is tinted.
};

// A material, counted from the part's first. 0 is "nothing here".
using Texel = std::uint16_t;

enum class Fill : std::uint8_t {
    solid,    // A texel for each cell, x fastest and z slowest; none is 0.
    porous,   // The same, with empty cells that rays walk through. Bounds the cost of noise.
    painted,  // A texel for each cell of each side, and none inside: see texel_index.
};

inline constexpr int max_box_side = 1024;

// The cells from `low` up to but not including `high`. A painted box may be flat along one axis.
struct Box {
    glm::ivec3 low{0};
    glm::ivec3 high{0};
    std::uint32_t first_texel = 0;
    Fill fill = Fill::solid;
    bool glass = false;            // All of its materials are glass; otherwise none is.
    bool cut_out = false;          // Painted, with texels of 0 that rays pass through.
    bool two_sided = false;        // Cut out, and its sides are seen from within too.
    std::uint32_t voxel_list = 0;  // Which of its shape's, counted from 1; 0 for none.
};

// No two voxel boxes fill the same cell. They overlap only where a porous one has empty cells.
struct Shape {
    std::vector<Box> boxes;
    std::vector<Texel> texels;
    // The filled cells of the porous boxes that have few, from the box's corner: 4 bits an axis, x
    // lowest. A list is a multiple of 16 long, and its last cell repeats to fill it.
    std::vector<std::vector<std::uint16_t>> voxel_lists;
};

inline constexpr int max_voxel_list = 1280;

[[nodiscard]] inline std::size_t shape_bytes(const Shape& shape) {
    std::size_t bytes = shape.boxes.capacity() * sizeof(Box) + shape.texels.size() * sizeof(Texel);
    for (const auto& list : shape.voxel_lists) bytes += list.size() * sizeof(list[0]);
    return bytes;
}

// Sides are numbered -X, +X, -Y, +Y, -Z, +Z. `cell` counts from the box's low corner. A painted
// box stores its sides in that order; on a side across axis A, axis (A + 1) % 3 runs fastest.
[[nodiscard]] inline std::size_t texel_index(const Box& box, int side, glm::ivec3 cell) {
    const glm::ivec3 size = box.high - box.low;
    std::size_t index = box.first_texel;
    if (box.fill != Fill::painted) return index + cell.x + size.x * (cell.y + size.y * cell.z);
    for (int earlier = 0; earlier < side; ++earlier) {
        index += size[(earlier / 2 + 1) % 3] * size[(earlier / 2 + 2) % 3];
    }
    const int u = (side / 2 + 1) % 3;
    return index + cell[u] + size[u] * cell[(side / 2 + 2) % 3];
}

// Moves whole cells onto whole cells: point p goes to axes * p + offset, and `axes` is a signed
// permutation. Instances placed this way share their planes exactly.
struct Lattice {
    glm::mat<3, 3, int> axes{1};
    glm::ivec3 offset{0};
};

// `inner` first, then `outer`.
[[nodiscard]] Lattice compose(const Lattice& outer, const Lattice& inner);
[[nodiscard]] glm::ivec3 lattice_point(const Lattice& lattice, glm::ivec3 point);
[[nodiscard]] Transform lattice_transform(const Lattice& lattice);

// Cells are named by their low corner, which a mirror turns into the high one.
[[nodiscard]] glm::ivec3 lattice_cell(const Lattice& lattice, glm::ivec3 cell);

inline constexpr int part_ranks = 64;

// Objects that a file keeps together under a name.
struct Group {
    std::string name;
    std::shared_ptr<const Group> parent;
};

struct Grid;       // See voxels.h.
struct FrameNode;  // See frames.h.

// A point of its shape or its grid lands at  joint's pose * rest * lattice * point.
struct Part {
    std::string name;
    std::string layer;
    std::shared_ptr<const Shape> shape;  // One that has a grid gets it from drawn_model.
    Lattice lattice;
    Transform rest{1.0};
    std::optional<std::size_t> joint;  // Empty: it never moves.
    int first_material = 0;            // Texel t is material first_material + t.
    // Where faces coincide the higher rank wins; it is below part_ranks. Between parts of one rank
    // and one transform, the later wins.
    int rank = 0;
    std::shared_ptr<const Group> group;  // The innermost that holds it, if any.
    std::shared_ptr<const Grid> grid;  // Its voxels; null for a painted box, and once it is drawn.
    bool hidden = false;
    bool empty = false;  // No frame gives it a voxel.
};

// What it answers to: its name, even if that is empty, then its layer and its groups.
[[nodiscard]] std::vector<std::string> part_names(const Part& part);
[[nodiscard]] bool part_matches(const std::string& glob, const Part& part);

struct Joint {
    std::string name;
    std::optional<std::size_t> parent;  // Empty for a root; otherwise an earlier joint.
    glm::dvec3 pivot{0.0};              // In model space, at rest.
};

// A picture that a model's boxes were painted from.
struct Texture {
    std::string name;  // A second of one name gets a number, as in "fur-2".
    Image image;
};

inline constexpr int max_model_frame = 1'000'000;

struct Model {
    std::string name;  // Its file's, for messages.
    // As read: every object of frame 0, hidden or not, in the file's order and its coordinates.
    std::vector<Part> parts;
    bool earlier_wins = false;  // Of two parts that fill one cell.
    std::vector<Joint> joints;
    std::vector<Material> materials;  // Number 0 is never drawn.
    std::vector<Clip> clips;
    glm::dvec3 floor_origin{0.0};
    double front_degrees = 0;  // The turn about +Z that makes it face +Y.
    bool has_front = false;    // Otherwise its front is a guess, and a rig knows better.

    std::shared_ptr<const std::vector<FrameNode>> nodes;  // Null unless its frames differ.
    int frame_count = 1;  // Up to the last key of anything that shows.
    int first_frame = 0;  // The range that plays.
    int last_frame = 0;

    // What else its file says.
    std::string format;
    std::optional<int> version;
    std::size_t stored_parts = 0;       // Each once, however often it is shown.
    std::optional<double> voxel_scale;  // World units a voxel.
    std::vector<std::string> imports;   // The other files that were read for it.
    std::vector<Texture> textures;
};

}  // namespace voxrender
