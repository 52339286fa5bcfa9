// The SIMD kernels behind sun.h: which boxes are over a tile's faces, and the rays towards them.
#pragma once

#include <span>
#include <vector>

#include "trace/sun.h"

namespace voxrender {

// Shadow rays start this far back towards the eye, clear of any surface that a bias passed over.
inline constexpr float step_back = max_bias + 1.0F / 256;

// A face that is turned to the sun, as the sun sees it.
struct SunwardFace {
    Quad low, high;
    // The boxes of this body shade it only if they reach further out than `height` on its side.
    std::int32_t body;
    int side;
    float height;
    // Whole groups, so that the same rays are tested whatever the width of a vector.
    int begin, end;
};

[[nodiscard]] inline float height_of(const StageBox& box, int side) {
    return side % 2 == 0 ? -box.low[side / 2] : box.high[side / 2];
}

[[nodiscard]] std::vector<BoxGroup> group_boxes(const Stage& stage,
                                                std::span<const Footprint> boxes);

// Adds the boxes that may stand between the sun and some point of a face, in their order.
void scan_blockers(Isa isa, std::span<const BoxGroup> groups, std::span<const SunwardFace> faces,
                   std::vector<Candidate>& candidates);

// A ray to the sun from each of the eye's hits.
void aim_shadows(Isa isa, const Rays& eye, const View& light, Rays& rays);

// Takes `share` from the sunlight of the rays that are blocked.
void cast_shadows(Isa isa, const Rays& rays, float share, Lanes<float>& sunlight);

}  // namespace voxrender
