// What sprites need of a plan: their origin, and pixels that hold still.
#pragma once

#include "job/plan/cameras.h"

namespace voxrender {

// The job with what --look pixel, --snap, --slices, --fit each and the grid views bring with them.
[[nodiscard]] JobOptions with_implied(JobOptions job);

// From each figure's first pose.
void place_origins(std::span<Figure> figures, const SpriteOrigin& origin, bool sliced);

// In a clip, a part that has turned by less than half a pixel is drawn as it was, moved by whole
// pixels, so that its pixels do not crawl. Requires framed cells of whole characters; those that
// change get scenes of their own, with `layer` applied.
void snap_clips(std::span<Cell> cells, const LayerOptions& layer);

}  // namespace voxrender
