#include "rig/rotation.h"

#include <glm/gtc/quaternion.hpp>

#include <array>

namespace voxrender {
namespace {

constexpr double tiny = 1e-9;

glm::dmat3 frame(glm::dvec3 axis, glm::dvec3 side) {
    const glm::dvec3 across = square_to(axis, side);
    return {axis, across, glm::cross(axis, across)};
}

glm::dmat3 slerp_turns(const glm::dmat3& from, const glm::dmat3& to, double share) {
    glm::dquat change = glm::quat_cast(glm::transpose(from) * to);
    if (change.w < 0) change = -change;
    const glm::dvec3 axis(change.x, change.y, change.z);
    const double half_angle = share * atan2_degrees(glm::length(axis), change.w);
    const glm::dvec3 part = unit_or(axis, {1, 0, 0}) * sin_degrees(half_angle);
    return from * glm::mat3_cast(glm::dquat(cos_degrees(half_angle), part));
}

}  // namespace

glm::dvec3 unit_or(glm::dvec3 vector, glm::dvec3 otherwise) {
    const double length = glm::length(vector);
    return length < tiny ? otherwise : vector / length;
}

glm::dvec3 square_to(glm::dvec3 axis, glm::dvec3 hint) {
    const glm::dvec3 spare = std::abs(axis.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    return unit_or(hint - axis * glm::dot(axis, hint),
                   glm::normalize(spare - axis * glm::dot(axis, spare)));
}

glm::dmat3 swing(glm::dvec3 from, glm::dvec3 to) {
    const glm::dvec3 hinge = square_to(from, glm::cross(from, to));
    return align(from, hinge, to, hinge);
}

glm::dmat3 align(glm::dvec3 from, glm::dvec3 from_side, glm::dvec3 to, glm::dvec3 to_side) {
    return frame(to, to_side) * glm::transpose(frame(from, from_side));
}

glm::dmat3 slerp(const glm::dmat3& from, const glm::dmat3& to, double share) {
    if (share == 0 || from == to) return from;
    if (share == 1) return to;
    if (std::abs(glm::determinant(from) - 1) + std::abs(glm::determinant(to) - 1) > 1e-4) {
        std::array<glm::dmat3, 2> turns = {from, to};
        glm::dmat3 scale(0.0);
        for (int i = 0; i < 6; ++i) {
            const double length = glm::length(turns[i / 3][i % 3]);
            turns[i / 3][i % 3] /= length;
            scale[i % 3][i % 3] += length * (i < 3 ? 1 - share : share);
        }
        return slerp_turns(turns[0], turns[1], share) * scale;
    }
    return slerp_turns(from, to, share);
}

Transform about_pivot(const glm::dmat3& turn, glm::dvec3 pivot) {
    Transform transform(turn);
    transform[3] = glm::dvec4(pivot - turn * pivot, 1.0);
    return transform;
}

Bounds<glm::dvec3> moved_box(const Transform& transform, const Bounds<glm::dvec3>& box) {
    Bounds<glm::dvec3> moved;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        moved.add(transform_point(transform, box_corner(box.low, box.high, corner)));
    }
    return moved;
}

}  // namespace voxrender
