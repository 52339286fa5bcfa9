// Small maths that gives the same bits on every machine. The C library's sin, pow and the like
// pick their code by CPU, so nothing that reaches a pixel may call them: use these, the four
// operations and sqrt.
#pragma once

#include <glm/glm.hpp>

#include <limits>

namespace voxrender {

using Transform = glm::dmat4;  // Affine.

// Exact at multiples of 90.
[[nodiscard]] double sin_degrees(double degrees);
[[nodiscard]] double cos_degrees(double degrees);
[[nodiscard]] double atan2_degrees(double y, double x);

// Right-handed, about axis 0, 1 or 2.
[[nodiscard]] glm::dmat3 axis_rotation(int axis, double degrees);

// About X, then Y, then Z: Rz Ry Rx.
[[nodiscard]] glm::dmat3 euler_rotation(glm::dvec3 degrees);

[[nodiscard]] Transform translation(glm::dvec3 offset);

[[nodiscard]] inline glm::dvec3 transform_point(const Transform& transform, glm::dvec3 point) {
    return transform * glm::dvec4(point, 1.0);
}

template <class Point>
struct Bounds {
    Point low{std::numeric_limits<typename Point::value_type>::max()};
    Point high{std::numeric_limits<typename Point::value_type>::lowest()};

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    void add(Point point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

// The bounds of a box once it is transformed.
template <class T>
[[nodiscard]] Bounds<glm::vec<3, T>> transform_box(const glm::mat<4, 4, T>& transform,
                                                   glm::vec<3, T> low, glm::vec<3, T> high) {
    glm::vec<4, T> least = transform[3];
    glm::vec<4, T> most = transform[3];
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec<4, T> from_low = transform[axis] * low[axis];
        const glm::vec<4, T> from_high = transform[axis] * high[axis];
        least += glm::min(from_low, from_high);
        most += glm::max(from_low, from_high);
    }
    return {least, most};
}

// Corner 0 to 7 of a box: bit 0 picks high x, bit 1 high y, bit 2 high z.
template <class Point>
[[nodiscard]] Point box_corner(Point low, Point high, int corner) {
    return {(corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
            (corner & 4) != 0 ? high.z : low.z};
}

}  // namespace voxrender
