// MagicaVoxel's .vox format: bytes in, plain data out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "model/voxels.h"

namespace voxrender {

struct VoxGrid {
    glm::ivec3 size{0};
    std::vector<Voxel> voxels;  // Inside `size`, one a cell, none of slot 0.
};

// One path from the root of the scene graph to a grid.
struct VoxInstance {
    std::string name;
    std::string layer;
    std::size_t grid = 0;
    Lattice to_world;  // From the grid's own corner coordinates; the pivot is accounted for.
    bool hidden = false;
};

struct VoxFile {
    int version = 0;
    std::vector<VoxGrid> grids;
    std::vector<Material> materials;  // 256, by slot.
    int frame_count = 1;
};

// `name` is the file's, for messages.
[[nodiscard]] VoxFile parse_vox(std::string_view bytes, const std::string& name,
                                const Reporter& reporter);

// In depth-first order, the hidden ones too.
[[nodiscard]] std::vector<VoxInstance> vox_instances(const VoxFile& file, int frame);

// The file as a plain scene that faces -Y: a part for each visible instance, with no joints.
// `close_gaps` drops every Z layer that holds no voxel.
[[nodiscard]] Model vox_model(const VoxFile& file, int frame, bool close_gaps);

}  // namespace voxrender
