#include "shaders/path/tone.h"

#include <cmath>

#include "shaders/path/daylight.h"

namespace voxrender {

float exposure_at(const Lighting& lighting, Rect cell, glm::ivec2 pixel) {
    if (lighting.vignette == 0 || cell.width == 0) return lighting.exposure;
    const glm::vec2 place =
        (glm::vec2(pixel.x - cell.x, pixel.y - cell.y) + 0.5F) / glm::vec2(cell.width, cell.height);
    const float outward = 2 * glm::dot(place - 0.5F, place - 0.5F);  // 1 in the corners.
    const float kept = 1 - lighting.vignette * std::min(outward, 1.0F);
    return lighting.exposure * kept * kept;
}

glm::vec3 paled(glm::vec3 light, float share) {
    const float brightest = largest(light);
    if (brightest <= 0) return light;
    // Square roots are near enough to the levels by which hue is judged.
    const glm::vec3 levels = glm::mix(glm::sqrt(light / brightest), glm::vec3(1), share);
    return levels * levels * brightest;
}

glm::vec3 toned(const Lighting& lighting, glm::vec3 light) {
    constexpr float toe = 0.25F;      // Contrast darkens most below this, and leaves 0.6 as it is.
    constexpr float shoulder = 0.7F;  // Above it, light approaches 1 ever more slowly.
    constexpr float most_paled = 0.8F;  // Pale colours in strong light, which cannot get brighter.
    light = glm::max(light, 0.0F);
    const float brightest = largest(light);
    if (brightest == 0) return light;
    const glm::vec3 shares = light / brightest;
    glm::vec3 levels = glm::sqrt(shares);
    const float whiteness = -largest(-levels);
    const float deepened = brightest / (brightest + toe) * (1 + toe / 0.6F);
    float level = brightest * glm::mix(1.0F, deepened, lighting.contrast);
    // Vivid colours need room to show form, and green, of which the eye takes in most, would glare.
    const float green = shares.g * shares.g * shares.g * shares.g * (1 - levels.b);
    const float vivid = (1 - whiteness) * (1 - whiteness) * level / (level + 0.7F);
    level /= 1 + lighting.contrast * (1.2F * vivid + 4.5F * green * level / (level + 0.25F));
    const float over = std::max(level - shoulder, 0.0F) / (1 - shoulder);
    level = std::min(level, shoulder) + (1 - shoulder) * over / std::sqrt(1 + over * over);

    const float glare = over * over / (over * over + 1);
    // Orange and sand lean to yellow, or they would flatten, or look pink as they pale.
    if (levels.r > levels.g && levels.g > levels.b) {
        levels.g += glare * glm::mix(0.35F, 1.0F, whiteness) * (levels.r - levels.g) *
                    (levels.g - levels.b) / (levels.r - levels.b);
    }
    // Saturation adds less to what is already vivid, so no channel is cut off, and most to shade.
    const float more = lighting.saturation - 1;
    const float deepening =
        more > 0 ? whiteness * std::min(more * (2 - 1.2F * std::sqrt(level)), 1.0F) : more;
    const float paling =
        glare * glm::mix(0.06F * glare, most_paled, whiteness * std::sqrt(whiteness));
    levels = glm::mix(levels, glm::vec3(1), paling - deepening * (1 - paling));
    return levels * levels * level;
}

}  // namespace voxrender
