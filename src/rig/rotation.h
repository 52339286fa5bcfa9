// Rotations from directions, and between rotations. Like core/maths.h, the same on every machine.
#pragma once

#include "core/maths.h"

namespace voxrender {

// `vector` at length 1, or `otherwise` if it has no length.
[[nodiscard]] glm::dvec3 unit_or(glm::dvec3 vector, glm::dvec3 otherwise);

// The unit vector square to the unit vector `axis` that is nearest to `hint`; any, if none is.
[[nodiscard]] glm::dvec3 square_to(glm::dvec3 axis, glm::dvec3 hint);

// The smallest rotation that takes one unit vector to another.
[[nodiscard]] glm::dmat3 swing(glm::dvec3 from, glm::dvec3 to);

// Takes the unit vector `from` to `to`, and `from_side` as near to `to_side` as that allows.
[[nodiscard]] glm::dmat3 align(glm::dvec3 from, glm::dvec3 from_side, glm::dvec3 to,
                               glm::dvec3 to_side);

// At a steady rate along the shorter arc (Shoemake, 1985).
[[nodiscard]] glm::dmat3 slerp(const glm::dmat3& from, const glm::dmat3& to, double share);

[[nodiscard]] Transform about_pivot(const glm::dmat3& turn, glm::dvec3 pivot);

// The box around a box's corners, once they are moved.
[[nodiscard]] Bounds<glm::dvec3> moved_box(const Transform& transform,
                                           const Bounds<glm::dvec3>& box);

}  // namespace voxrender
