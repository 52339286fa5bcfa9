// Catalogues: a model for each object of a file, and a scale for each model.
#pragma once

#include "job/plan/cameras.h"
#include "job/plan/subjects.h"

namespace voxrender {

// One for each object or group of each subject, standing on a floor origin of its own. The plan
// gains their axis. Those of which the layer has no part are left out.
[[nodiscard]] std::vector<Subject> split_subjects(Plan& plan, const std::vector<Subject>& subjects,
                                                  const SubjectOptions& options);

// Whether each model is fitted and seen once, from a direction that the user left open.
[[nodiscard]] bool has_catalogue_view(const JobOptions& job);

// Whether each is fitted and seen once, with its front on the right. The sun then goes there too.
[[nodiscard]] bool has_front_on_right(const JobOptions& job);

// Low for what stands, so that faces and fronts show, and high for what lies flat.
void choose_elevations(std::span<Figure> figures);

// As frame_cells, but each figure is fitted alone. Requires a size.
void frame_each(Plan& plan, std::span<Figure> figures, const CameraOptions& options,
                const Reporter& reporter);

}  // namespace voxrender
