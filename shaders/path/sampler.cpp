#include "shaders/path/sampler.h"

namespace voxrender {

std::array<glm::vec2, circle_steps> make_circle() {
    std::array<glm::vec2, circle_steps> circle{};
    for (int step = 0; step < circle_steps; ++step) {
        const double degrees = (step + 0.5) * 360 / circle_steps;
        circle[step] = {cos_degrees(degrees), sin_degrees(degrees)};
    }
    return circle;
}

std::uint32_t pixel_number(glm::ivec2 pixel) {
    const auto spread = [](std::uint32_t bits) {
        bits = (bits & 0xFFU) | (bits & 0xFF00U) << 8;
        bits = (bits | bits << 4) & 0x0F0F0F0FU;
        bits = (bits | bits << 2) & 0x33333333U;
        return (bits | bits << 1) & 0x55555555U;
    };
    return spread(pixel.x) | spread(pixel.y) << 1;
}

}  // namespace voxrender
