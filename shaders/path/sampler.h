// Low-discrepancy numbers, and the shapes that they are spread over.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/maths.h"

namespace voxrender {

inline constexpr float pi = 3.14159265F;

// A sample's number among those of the whole picture, with its bits reversed. Pixels are numbered
// along a Z curve, so the samples of neighbours fill each other's gaps: Ahmed and Wonka,
// "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error", 2020.
using SampleId = std::uint32_t;

// A pixel's number along that curve.
[[nodiscard]] std::uint32_t pixel_number(glm::ivec2 pixel);

[[nodiscard]] inline std::uint32_t reversed_bits(std::uint32_t bits) {
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0FU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
}

// Of a pixel's `samples`, where every pixel takes them all.
[[nodiscard]] inline SampleId sample_id(std::uint32_t pixel, int samples, unsigned number) {
    return reversed_bits(pixel << std::bit_width(samples - 1U) | number);
}

// The same, where a square of 4 x 4 pixels may stop after 1, 2, 4... runs of `run` each.
[[nodiscard]] inline SampleId sample_id(std::uint32_t pixel, int samples, int run,
                                        unsigned number) {
    const unsigned bits = std::bit_width(run - 1U);
    const unsigned square = pixel >> 4 << std::bit_width(samples - 1U) | (number >> bits << bits);
    return reversed_bits(square << 4 | (pixel & 15) << bits | (number & ((1U << bits) - 1)));
}

[[nodiscard]] inline std::uint32_t mix_bits(std::uint32_t seed, std::uint32_t more) {
    const std::uint32_t product = (seed ^ more) * 0x9E3779B1U;
    return (product ^ product >> 15) * 0x85EBCA6BU + 1;
}

// A point of a lattice in the unit square. With this multiplier, in every aligned run of 2^k
// samples no two points are closer than sqrt(1 / 2^(k + 1)), up to k = 24.
[[nodiscard]] inline glm::vec2 lattice_place(std::uint32_t reversed) {
    return glm::vec2(int(reversed >> 8), int(reversed * 3640293U >> 8)) * 0x1p-24F;
}

// Each `purpose` takes the lattice in another order, which keeps aligned runs together: Burley,
// "Practical Hash-based Owen Scrambling", 2020.
[[nodiscard]] inline std::uint32_t shuffled(SampleId id, std::uint32_t purpose) {
    const std::uint32_t seed = mix_bits(0x51ED270BU, purpose);
    id ^= id * 0x3D20ADEAU;
    id = (id + seed) * (seed >> 16 | 1);
    id ^= id * 0x05526C56U;
    return id ^ id * 0x53A22864U;
}

inline constexpr int circle_steps = 1024;

[[nodiscard]] std::array<glm::vec2, circle_steps> make_circle();

// Round the unit circle as `turn` goes from 0 up to 1.
[[nodiscard]] inline glm::vec2 on_circle(float turn) {
    static const std::array<glm::vec2, circle_steps> circle = make_circle();
    return circle[int(turn * circle_steps)];
}

[[nodiscard]] inline glm::vec2 in_disc(glm::vec2 square) {
    return on_circle(square.y) * std::sqrt(square.x);
}

// Axes whose third is `normal`: Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
[[nodiscard]] inline glm::mat3 axes_around(glm::vec3 normal) {
    const float sign = std::copysign(1.0F, normal.z);
    const float a = -1 / (sign + normal.z);
    const float b = normal.x * normal.y * a;
    return {{1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x},
            {b, sign + normal.y * normal.y * a, -normal.y},
            normal};
}

// Directions in proportion to the light that a matt surface takes from each.
[[nodiscard]] inline glm::vec3 cosine_direction(glm::vec3 normal, glm::vec2 square) {
    return axes_around(normal) * glm::vec3(in_disc(square), std::sqrt(1 - square.x));
}

}  // namespace voxrender
