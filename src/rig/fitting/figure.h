// Finding a standing person in a heap of voxels, by the outline that it shows from the front.
#pragma once

#include "rig/fitting/face.h"

namespace voxrender {

// In the axes of the block, whose +X is taken for the figure's right.
struct FoundFigure {
    std::map<int, CellBoxes> parts;  // By role: the torso, the head, and each whole limb it shows.
    double mirrored = 0;             // As in FrontView.
    double likeness = 0;             // 1 or more for a person.
    std::string lacks;               // What speaks most against its being a person.
    Names doubts;
};

// As in Trunk.
[[nodiscard]] double facing_of(const VoxelBlock& block, const Tones& tones);

// It is taken to face +Y.
[[nodiscard]] FoundFigure find_figure(const VoxelBlock& block, const Tones& tones);

}  // namespace voxrender
