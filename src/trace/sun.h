// Sunlight and its shadows. Glass casts none.
#pragma once

#include <vector>

#include "trace/quad.h"
#include "trace/tile.h"

namespace voxrender {

// It keeps its place beside the viewer while the model turns, unless it is fixed.
struct Sun {
    double azimuth_degrees = -48;  // 0 is behind the viewer, and 90 on the viewer's right.
    double elevation_degrees = 46;
    double softness_degrees = 0;  // The radius of its disc.
    bool fixed = false;           // To the model: its azimuth is as seen from the front.
};

// Looks along the light, for a model that is turned as `camera` says.
[[nodiscard]] View sun_view(const Sun& sun, const Camera& camera);

struct BodyInBeam {
    QuadTransform to_view;
    std::array<Quad, 3> face_reach;  // From the centre of a face across each axis, in the view.
};

// The footprints of some boxes, laid out to be tested together. Unused places shade nothing.
struct alignas(64) BoxGroup {
    std::array<std::array<float, ray_group>, 3> low;
    std::array<std::array<float, ray_group>, 2> high;
    std::array<std::array<float, ray_group>, 6> height;  // How far out each side is, in its body.
    std::array<std::int32_t, ray_group> body;
    std::array<std::uint32_t, ray_group> box;
};

struct BoxesInBeam {
    std::vector<BodyInBeam> bodies;
    Bins bins;                     // Each list starts nearest the sun.
    std::vector<BoxGroup> groups;  // In place of bins, in a small scene.
    float nearest = unlimited;     // The least depth of any.
};

struct Shafts;

// The light from one point of the sun's disc. What stands in its way is sorted on first use.
struct Beam {
    View view;
    float spread = 0;      // The slope from it to the rim, if it stands for the whole disc.
    float least_cell = 0;  // Of its bins, in voxels; 0 if the scene is too large for them.
    mutable std::once_flag boxes_sorted, shafts_made;
    mutable BoxesInBeam boxes;
    mutable std::shared_ptr<const Shafts> shafts;  // In a grain.
};

inline constexpr int soft_beams = 48;

[[nodiscard]] inline int count_beams(const Sun& sun) {
    return sun.softness_degrees == 0 ? 1 : soft_beams;
}

// The sun's centre; then, if it is soft, its `soft_beams` points.
[[nodiscard]] std::vector<Beam> make_beams(const Stage& stage, const Sun& sun,
                                           const Camera& camera);

// How much of the sun reaches each of the tile's hits, from 0 to 1.
void trace_sunlight(const Stage& stage, std::span<const Beam> beams, const Tile& tile,
                    Lanes<float>& sunlight);

}  // namespace voxrender
