#include "shaders/path/sampler.h"

namespace voxrender {

std::uint32_t reversed_bits(std::uint32_t bits) {
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0FU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
}

std::array<glm::vec2, circle_steps> make_circle() {
    std::array<glm::vec2, circle_steps> circle{};
    for (int step = 0; step < circle_steps; ++step) {
        const double degrees = (step + 0.5) * 360 / circle_steps;
        circle[step] = {cos_degrees(degrees), sin_degrees(degrees)};
    }
    return circle;
}

SampleId first_sample(glm::ivec2 pixel, int samples) {
    std::uint32_t along_curve = 0;
    for (int bit = 0; bit < 16; ++bit) {
        along_curve |= (pixel.x >> bit & 1U) << 2 * bit | (pixel.y >> bit & 1U) << (2 * bit + 1);
    }
    return reversed_bits(along_curve * std::bit_ceil(unsigned(samples)));
}

}  // namespace voxrender
