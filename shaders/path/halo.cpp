#include "shaders/path/halo.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "model/materials.h"
#include "shaders/path/daylight.h"

namespace voxrender {
namespace {

bool holds_lamp(const Part& part, const Box& box, std::span<const Material> materials) {
    return std::ranges::any_of(box_texels(*part.shape, box), [&](Texel texel) {
        return texel != 0 && materials[part.first_material + texel].emission > 0;
    });
}

glm::ivec2 halo_cell(const Halo& halo, glm::ivec2 pixel) {
    return (pixel & -halo.cell_pixels) / halo.cell_pixels - halo.first;
}

// A bell, from -radius to radius, that adds up to 1.
std::vector<float> bell_weights(float radius) {
    std::vector<float> weights;
    float sum = 0;
    for (int step = -int(radius); step <= int(radius); ++step) {
        const float nearness = 1 - float(step * step) / (radius * radius);
        sum += weights.emplace_back(nearness * nearness * nearness);
    }
    for (float& weight : weights) weight /= sum;
    return weights;
}

// Blurs each row, and writes it as a column.
std::vector<glm::vec3> blurred_across(std::span<const glm::vec3> light, glm::ivec2 size,
                                      float radius) {
    const std::vector<float> weights = bell_weights(radius);
    const int reach = int(radius);
    std::vector blurred(light.size(), glm::vec3(0));
    for_each_index(size.y, [&](std::size_t y) {
        std::vector row(size.x + 2 * reach, glm::vec3(0));
        for (int x = 0; x < size.x; ++x) {
            const glm::vec3 source = light[y * size.x + x];
            if (source == glm::vec3(0)) continue;
            for (std::size_t i = 0; i < weights.size(); ++i) row[x + i] += source * weights[i];
        }
        for (std::size_t x = 0; x < std::size_t(size.x); ++x) {
            blurred[x * size.y + y] = row[x + reach];
        }
    });
    return blurred;
}

}  // namespace

Bounds<glm::dvec3> lamp_bounds(const Scene& scene) {
    Bounds<glm::dvec3> bounds;
    const std::vector<Material>& materials = *scene.materials;
    if (std::ranges::none_of(materials, [](const Material& one) { return one.emission > 0; })) {
        return bounds;
    }
    for (const PlacedPart& placed : scene.parts) {
        const Transform to_scene = shape_to_scene(placed);
        for (const Box& box : placed.part->shape->boxes) {
            if (holds_lamp(*placed.part, box, materials))
                bounds.add(transform_box<double>(to_scene, box.low, box.high));
        }
    }
    return bounds;
}

ShadowReach lamp_reach(const Bounds<glm::dvec3>& lamps) {
    if (lamps.empty()) return {};
    return {{lamps.low, lamps.high}, 2, 16};
}

double halo_pixels(const Lighting& lighting, double scale) {
    constexpr double widest = 256;
    return lighting.bloom == 0 || lighting.lamps == 0
               ? 0
               : std::min(lighting.bloom_voxels * scale, widest);
}

Halo make_halo(Rect area, double radius_pixels) {
    constexpr double enough_cells = 24;
    constexpr double most_cells = 1 << 24;
    Halo halo;
    const auto can_be_coarser = [&](double side) {
        return radius_pixels > enough_cells * side ||
               double(area.width) * area.height > most_cells * side * side;
    };
    while (halo.cell_pixels < tile_side && can_be_coarser(halo.cell_pixels)) halo.cell_pixels *= 2;
    halo.radius_cells = float(radius_pixels / halo.cell_pixels);
    halo.first = halo_cell(halo, {area.x, area.y}) - 1;
    halo.size = halo_cell(halo, {area.x + area.width, area.y + area.height}) + 2;
    halo.light.assign(std::size_t(halo.size.x) * halo.size.y, glm::vec3(0));
    return halo;
}

void add_to_halo(Halo& halo, glm::ivec2 pixel, glm::vec3 light) {
    const glm::ivec2 cell = halo_cell(halo, pixel);
    halo.light[std::size_t(cell.y) * halo.size.x + cell.x] +=
        light / float(halo.cell_pixels * halo.cell_pixels);
}

// A tight glow within a wide one.
void blur_halo(Halo& halo) {
    const auto blurred = [&](float cells) {
        const float radius = std::max(cells, 1.0F);
        return blurred_across(blurred_across(halo.light, halo.size, radius),
                              {halo.size.y, halo.size.x}, radius);
    };
    const std::vector<glm::vec3> tight = blurred(halo.radius_cells * 0.3F);
    halo.light = blurred(halo.radius_cells);
    for (std::size_t i = 0; i < tight.size(); ++i) {
        halo.light[i] = glm::mix(halo.light[i], tight[i], 0.35F);
    }
}

glm::vec3 halo_at(const Halo& halo, glm::ivec2 pixel) {
    const glm::vec2 place = (glm::vec2(pixel) + 0.5F) / float(halo.cell_pixels) - 0.5F;
    const glm::ivec2 cell = glm::ivec2(glm::floor(place)) - halo.first;
    const glm::vec2 along = glm::fract(place);
    const glm::vec3* upper = &halo.light[std::size_t(cell.y) * halo.size.x + cell.x];
    const glm::vec3* lower = upper + halo.size.x;
    return glm::mix(glm::mix(upper[0], upper[1], along.x), glm::mix(lower[0], lower[1], along.x),
                    along.y);
}

glm::vec4 with_halo(glm::vec4 shown, glm::vec3 halo) {
    halo /= 1 + largest(halo);
    return shown + glm::vec4(halo * (1 - largest(shown)), largest(halo) * (1 - shown.a));
}

}  // namespace voxrender
