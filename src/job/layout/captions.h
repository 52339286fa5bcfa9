// What a sheet says about its cells: which files they show and how, and what the colours mean.
#pragma once

#include "job/plan/plan.h"

namespace voxrender {

struct Captions {
    std::string title;
    std::vector<Names> paragraphs;  // Of phrases, which lines may break between.
    std::vector<LegendEntry> legend;
};

// The plan's own, or that of the looks normal, depth, parts and slots.
[[nodiscard]] std::vector<LegendEntry> legend_of(const Plan& plan);

[[nodiscard]] Captions sheet_captions(const Plan& plan, std::span<const std::size_t> cells,
                                      const SubjectOptions& subject, const CameraOptions& camera);

}  // namespace voxrender
