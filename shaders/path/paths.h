// Paths of light, followed backwards from the camera. All of a tile's paths take each step
// together, so that their rays are traced in batches.
#pragma once

#include <algorithm>
#include <vector>

#include "shaders/floor.h"
#include "shaders/path/daylight.h"
#include "shaders/path/emitters.h"
#include "shaders/path/film.h"
#include "shaders/path/lighting.h"
#include "shaders/path/sampler.h"

namespace voxrender {

inline constexpr int sun_bits = 8;  // Few enough points to stay in the nearest cache.

// What all paths of a picture share.
struct World {
    const Painting& painting;
    Daylight daylight;
    Lighting lighting;
    std::vector<glm::vec3> colors;         // Linear, by material.
    std::vector<glm::vec3> bounce_colors;  // The same, for light that goes on to another surface.
    std::vector<glm::vec3> glows;
    std::vector<glm::vec3> tints;  // What one surface of glass lets through; a pane has two.
    std::vector<std::uint64_t> glass_bits;  // One for each glass; past 64, they share.
    Emitters emitters;
    Sharing sharing;
    float brightest_stray = 0;   // The most that one sample may bring from a lamp by a detour.
    float brightest_direct = 0;  // The same, straight from it.
    std::vector<glm::vec3> sun_points;  // Directions: 2^sun_bits lattice places on its disc.
    std::vector<glm::vec3> fill_points;
    ShadowReach reach;
    ShadowReach lamp_reach;
    glm::vec3 horizon{0.0F};  // What a lit floor shows far from the model.
    bool broad_sun = false;   // Its shadows are so soft that pixels may share its light.
    bool has_media = false;
    float nearest_depth = 0;  // Of the model, in the view; these two are for a lens.
    float focus_depth = 0;
};

enum class Sight : std::uint8_t {
    clear,     // From the camera, through nothing but glass: the backdrop shows.
    mirrored,  // By way of a reflection.
    bounced,   // By way of a matt surface, which has sampled the lights itself.
};

struct LightPath {
    glm::vec3 origin{0.0F};
    glm::vec3 direction{0.0F};
    glm::vec3 weight{1.0F};
    Spot last_bounce;
    FilmPixel* pixel = nullptr;
    Patch* patch = nullptr;   // Takes its light, once it has one.
    std::uint32_t route = 0;  // A hash of the planes that it met before that.
    SampleId sample = 0;
    std::uint32_t glass_box = 0;  // What it is in, while `glass` is not 0.
    std::uint16_t glass = 0;      // A material.
    std::uint16_t medium = 0;     // The material around it, if that has a density.
    float depth_left = 0;         // The optical depth to where a cloud scatters it.
    std::uint64_t met = 0;        // The `glass_bits` of what it came to in that glass.
    std::uint16_t steps = 0;
    std::uint8_t turns = 0;    // The steps that changed its direction.
    std::uint8_t bounces = 0;  // The steps that were off matt surfaces.
    Sight sight = Sight::clear;
};

// Each material of a body of glass counts once, however often a path comes back to it.
[[nodiscard]] inline bool has_met(const World& world, const LightPath& path, int material) {
    return (path.met & world.glass_bits[material]) != 0;
}

// A ray that asks how much light gets through. `sum` gains the colour of `light` if it does, and
// its alpha if it does not.
struct Probe {
    Probe(glm::vec3 from, glm::vec3 along, float reach, glm::vec4 carried, glm::vec4* total,
          std::uint16_t within = 0, std::uint32_t box = 0)
        : origin(from),
          direction(along),
          far(reach),
          light(carried),
          sum(total),
          glass_box(box),
          glass(within) {}

    glm::vec3 origin;
    glm::vec3 direction;
    float far;
    glm::vec4 light;
    glm::vec4* sum;
    std::uint32_t glass_box;
    std::uint16_t glass;     // What it starts in.
    std::uint8_t boxes = 0;  // How many boxes of glass it has crossed.
    bool tinted = false;
};

// The rays that are still to be traced.
struct Queues {
    std::vector<LightPath> paths;
    std::vector<Probe> sun_probes;  // Nearly parallel.
    std::vector<Probe> other_probes;
    std::vector<Probe> onward_probes;  // Beyond a box of glass, with nothing opaque in the way.
};

// Where a path's ray ended.
struct Landing {
    const Face& face;
    std::uint32_t box;
    float distance;
};

// Each of these adds the light that a path has found, and queues the rays that follow from it.
void meet_surface(const World& world, LightPath& path, const Landing& landing, Queues& queues);
void leave_glass(const World& world, const LightPath& path, const Spot& exit, Queues& queues);
void escape(const World& world, const LightPath& path, Queues& queues);

// Paths keep this far from the surfaces that they leave.
inline constexpr float skin = 1.0F / 256;

}  // namespace voxrender
