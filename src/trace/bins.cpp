#include "trace/bins.h"

#include <algorithm>
#include <numeric>

namespace voxrender {

std::vector<Footprint> footprints(const Stage& stage, const View& view, Seen seen) {
    std::vector<Footprint> found;
    found.reserve(stage.boxes.size());
    Transform body_to_view(1.0);
    std::uint32_t body = 0;
    const glm::dvec3 voxel(view.camera.scale, view.camera.scale, 1);
    for (std::uint32_t number = 0; number < stage.boxes.size(); ++number) {
        const StageBox& box = stage.boxes[number];
        if (!is_seen(box, seen)) continue;
        if (box.body != body) body_to_view = to_view(view, stage.bodies[box.body].to_scene);
        body = box.body;
        const Bounds<glm::dvec3> covered = project_box(view, body_to_view, box.low, box.high);
        if (covered.empty()) continue;
        const glm::dvec3 reach = glm::max(-covered.low, covered.high) / voxel;
        const glm::dvec3 padding = voxel * (1.0 / 128 + 1e-5 * (reach.x + reach.y + reach.z));
        found.push_back({covered.low - padding, covered.high + padding, number});
    }
    return found;
}

void sort_nearest_first(std::vector<Footprint>& footprints) {
    std::ranges::sort(footprints, {}, [](const Footprint& footprint) { return footprint.low.z; });
}

Bins make_bins(std::span<const Footprint> footprints, glm::vec2 corner, float cell_size,
               glm::ivec2 cells) {
    Bins bins{corner, cell_size, cells};
    // A counting sort. Counts go two places up, so that filling leaves each start in its place.
    bins.starts.resize(std::size_t(cells.x) * cells.y + 2);
    for (const Footprint& footprint : footprints) {
        each_cell(bins, footprint.low, footprint.high,
                  [&](int x, int y) { ++bins.starts[y * cells.x + x + 2]; });
    }
    std::partial_sum(bins.starts.begin(), bins.starts.end(), bins.starts.begin());
    bins.entries.resize(bins.starts.back());
    for (const Footprint& footprint : footprints) {
        each_cell(bins, footprint.low, footprint.high, [&](int x, int y) {
            bins.entries[bins.starts[y * cells.x + x + 1]++] = footprint;
        });
    }
    return bins;
}

}  // namespace voxrender
