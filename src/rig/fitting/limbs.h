// Finding a figure's limbs among its sleeves, its skirt and what it holds. It faces +Y.
#pragma once

#include "rig/fitting/trunk.h"

namespace voxrender {

struct FoundLimbs {
    int torso_columns = 0;
    double arm_step = 0;  // How suddenly the body thins there.
    CellBox right_leg;
    CellBox right_skirt;            // Where that is wider than the torso.
    std::array<CellBoxes, 2> arms;  // Right, then left. Empty if it shows none.
    bool arms_alike = true;
    bool arms_slim = true;

    [[nodiscard]] bool has_arms() const {
        return !arms[0].empty() && !arms[1].empty() && arm_step > 0.15;
    }
};

// `body` is the view's block, or some of it. `skin` is that of the hands.
[[nodiscard]] FoundLimbs find_limbs(const FrontView& view, VoxelBlock body, const Trunk& trunk,
                                    const SlotSet& skin);

}  // namespace voxrender
