// Guides for whoever writes poses and rigs, made of boxes like the rest of a scene.
#pragma once

#include "rig/dressing/worn.h"

namespace voxrender {

inline constexpr const char* overlay_layer = "overlay";

// The floor's grid, the axes, a pin through each pivot and a cross at each of the pose's targets.
[[nodiscard]] std::vector<PlacedPart> overlay_parts(const Skeleton& skeleton,
                                                    const SolvedPose& solved, UsedFiles& used);

}  // namespace voxrender
