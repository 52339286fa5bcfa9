#include "core/maths.h"

#include <cmath>
#include <numbers>

namespace voxrender {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

// Taylor's series of sin(x) / x when `last` is odd and of cos(x) when it is even; |x| <= pi / 4.
double sine_series(double x, int last) {
    double sum = 1;
    if (x == 0) return sum;  // Most turns are none, and the divisions are slow.
    for (int n = last; n > 1; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
    return sum;
}

double sin_after_quarters(double degrees, int quarter_turns) {
    const double turn = std::fmod(degrees, 360.0);
    const double quarters = std::round(turn / 90);
    const double x = (turn - 90 * quarters) * radians_per_degree;
    const int quadrant = (static_cast<int>(quarters) + quarter_turns) & 3;
    const double value = quadrant % 2 == 0 ? x * sine_series(x, 17) : sine_series(x, 18);
    return quadrant < 2 ? value : 0 - value;
}

// For a slope from 0 to 1. Two halvings of the angle make the series converge quickly.
double atan_degrees(double slope) {
    for (int i = 0; i < 2; ++i) slope /= 1 + std::sqrt(1 + slope * slope);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - slope * slope * sum;
    return 4 * slope * sum / radians_per_degree;
}

}  // namespace

double sin_degrees(double degrees) {
    return sin_after_quarters(degrees, 0);
}

double cos_degrees(double degrees) {
    return sin_after_quarters(degrees, 1);
}

double atan2_degrees(double y, double x) {
    if (x == 0 && y == 0) return 0;
    const double across = std::abs(x);
    const double up = std::abs(y);
    const double acute = up <= across ? atan_degrees(up / across) : 90 - atan_degrees(across / up);
    const double angle = x < 0 ? 180 - acute : acute;
    return y < 0 ? -angle : angle;
}

glm::dmat3 axis_rotation(int axis, double degrees) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::dmat3 rotation(1.0);
    rotation[u][u] = rotation[v][v] = cos_degrees(degrees);
    rotation[u][v] = sin_degrees(degrees);
    rotation[v][u] = 0 - rotation[u][v];
    return rotation;
}

glm::dmat3 euler_rotation(glm::dvec3 degrees) {
    return axis_rotation(2, degrees.z) * axis_rotation(1, degrees.y) * axis_rotation(0, degrees.x);
}

Transform translation(glm::dvec3 offset) {
    Transform transform(1.0);
    transform[3] = glm::dvec4(offset, 1.0);
    return transform;
}

}  // namespace voxrender
