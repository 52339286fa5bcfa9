// Finding a figure's hips and neck, and which way it faces.
#pragma once

#include "rig/fitting/face.h"

namespace voxrender {

// In the rows and columns of a FrontView.
struct Trunk {
    int hip = 0;  // The first row of the torso, and of the head.
    int neck = 0;
    int leg_y = 0;
    int leg_columns = 0;
    int split_rows = 0;  // In which the legs are apart.
    double pinch = 1;    // How much thicker than the neck the head and the chest are, multiplied.
    bool has_face = false;
    double facing = 0;  // Above 0 if its toes and face seem to be towards +Y; 1 is fairly sure.
};

[[nodiscard]] Trunk find_trunk(const FrontView& view, const Tones& tones);

// How far out the upper half of the head goes.
[[nodiscard]] int head_columns(const FrontView& view, int neck);

}  // namespace voxrender
