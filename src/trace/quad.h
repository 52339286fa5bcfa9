// Four floats in one register, for the work on single points that glm would do a float at a time.
#pragma once

#include "core/maths.h"

namespace voxrender {

using Quad = float __attribute__((vector_size(16)));

[[nodiscard]] inline Quad to_quad(glm::vec3 v) {
    return Quad{v.x, v.y, v.z, 0};
}

// The columns of an affine transform.
struct QuadTransform {
    Quad x, y, z, offset;
};

[[nodiscard]] inline QuadTransform to_quads(const glm::mat4& m) {
    return {to_quad(m[0]), to_quad(m[1]), to_quad(m[2]), to_quad(m[3])};
}

[[nodiscard]] inline Quad transform_point(const QuadTransform& m, glm::vec3 point) {
    return m.x * point.x + m.y * point.y + m.z * point.z + m.offset;
}

}  // namespace voxrender
