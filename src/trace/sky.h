// How open to the sky a surface is. It is measured with a fixed fan of rays at the corners of voxel
// faces, which neighbouring faces share, and blended between them: smooth, and free of noise.
// It does not depend on the camera, so all views of a stage reuse it. Glass hides no sky.
#pragma once

#include "trace/tile.h"

namespace voxrender {

// In voxels. What is in the way counts for less with distance, and for nothing beyond this.
inline constexpr float sky_reach = 10;

// For each of the tile's hits, from 0 (enclosed) to 1 (open).
void trace_sky(const Stage& stage, const Tile& tile, Lanes<float>& openness);

}  // namespace voxrender
