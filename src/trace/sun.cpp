#include "trace/sun.h"

#include <algorithm>
#include <cmath>

#include "trace/bvh.h"
#include "trace/shadows.h"

namespace voxrender {
namespace {

// Up to this many boxes, looking at each is quicker than sorting them into bins.
constexpr std::size_t most_grouped_boxes = 512;
// With more boxes than this in a tile's way, Embree's hierarchy is the quicker.
constexpr std::size_t most_listed_boxes = 96;
// Over all beams, at about 100 bytes each. Past it, Embree finds every box.
constexpr std::size_t most_binned_boxes = 4'000'000;

Bins bin_boxes(std::vector<Footprint> boxes) {
    sort_nearest_first(boxes);
    Bounds<glm::vec2> all;
    all.add(glm::vec2(0));
    for (const Footprint& box : boxes) all.add(Bounds<glm::vec2>{box.low, box.high});
    const glm::vec2 size = all.high - all.low + 1.0F;
    const float cell_size = std::max(
        {2.0F, std::sqrt(size.x * size.y / (boxes.size() + 1)), std::max(size.x, size.y) / 1024});
    return make_bins(boxes, all.low, cell_size, glm::ivec2(size / cell_size) + 1);
}

Beam make_beam(const Stage& stage, const Sun& sun, const View& view) {
    Beam beam{view};
    if (stage.boxes.size() * count_beams(sun) > most_binned_boxes) return beam;
    std::vector<Footprint> boxes = footprints(stage, view, Seen::opaque);
    if (boxes.size() <= most_grouped_boxes) {
        beam.groups = group_boxes(stage, boxes);
    } else {
        beam.bins = bin_boxes(std::move(boxes));
    }
    beam.bodies.reserve(stage.bodies.size());
    for (const Body& body : stage.bodies) {
        const glm::mat4 placed(to_view(view, body.to_scene));
        BodyInBeam& added = beam.bodies.emplace_back(BodyInBeam{to_quads(placed)});
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 span =
                glm::abs(placed[(axis + 1) % 3]) + glm::abs(placed[(axis + 2) % 3]);
            added.face_reach[axis] = to_quad(span / 2.0F + 2 * step_back);
        }
    }
    return beam;
}

using SunwardFaces = std::array<SunwardFace, batch_size + 1>;

std::span<const SunwardFace> sunward_faces(const Beam& beam, const Tile& tile, SunwardFaces& room) {
    static constexpr std::array<glm::vec3, 6> face_centres = {
        {{0, 0.5, 0.5}, {1, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 1, 0.5}, {0.5, 0.5, 0}, {0.5, 0.5, 1}}};
    const glm::vec3 forward(beam.view.forward);
    std::size_t count = 0;
    for (const Face& face : std::span(tile.faces).subspan(1)) {
        const BodyInBeam& body = beam.bodies[face.body];
        const Quad centre =
            transform_point(body.to_view, glm::vec3(face.cell) + face_centres[face.side]);
        const int axis = face.side >> 1;
        const int upper = face.side & 1;
        room[count] = {.low = centre - body.face_reach[axis],
                       .high = centre + body.face_reach[axis],
                       .body = face.from_within ? -1 : std::int32_t(face.body),
                       .side = face.side,
                       .height = float((2 * upper - 1) * ((&face.cell.x)[axis] + upper)),
                       .begin = face.begin & -ray_group,
                       .end = (face.end + ray_group - 1) & -ray_group};
        count += glm::dot(face.normal, forward) < 0 ? 1 : 0;
    }
    return std::span(room).first(count);
}

// Whether the box may stand between the sun and some point of a face.
bool may_shade(const StageBox& box, const SunwardFace& face) {
    return std::int32_t(box.body) != face.body || height_of(box, face.side) > face.height;
}

struct Blockers {
    std::vector<Candidate> candidates;
    std::vector<std::uint8_t> place_of;  // By box; it holds only if that candidate is the box.
};

void add_blocker(std::uint32_t box, const SunwardFace& face, Blockers& blockers) {
    std::vector<Candidate>& candidates = blockers.candidates;
    std::uint8_t& place = blockers.place_of[box];
    if (place >= candidates.size() || candidates[place].box != box) {
        place = candidates.size();
        candidates.push_back({.box = box, .begin = batch_size});
    }
    Candidate& candidate = candidates[place];
    candidate.begin = std::min(candidate.begin, face.begin);
    candidate.end = std::max(candidate.end, face.end);
}

// Lists the boxes over the tile's sunward faces. Returns false if there are too many.
bool list_blockers(const Stage& stage, const Beam& beam, const Tile& tile, Blockers& blockers) {
    if (beam.bodies.empty()) return false;
    blockers.candidates.clear();
    SunwardFaces room;
    const std::span<const SunwardFace> faces = sunward_faces(beam, tile, room);
    if (beam.bins.entries.empty()) {
        scan_blockers(stage.isa, beam.groups, faces, blockers.candidates);
        return true;
    }
    blockers.place_of.resize(stage.boxes.size());
    for (const SunwardFace& face : faces) {
        const Quad low = face.low;
        const Quad high = face.high;
        // The face of a stretched part, such as an overlay's rod, can lie under most of the scene.
        const Quad cells = (high - low) / beam.bins.cell_size;
        if (cells[0] + cells[1] > 32) return false;
        each_cell(beam.bins, {low[0], low[1]}, {high[0], high[1]}, [&](int x, int y) {
            for (const Footprint& over : beam.bins.list(x, y)) {
                if (over.low.z > high[2]) break;
                const float gap = std::max({over.low.x - high[0], low[0] - over.high.x,
                                            over.low.y - high[1], low[1] - over.high.y});
                if (gap <= 0 && may_shade(stage.boxes[over.box], face))
                    add_blocker(over.box, face, blockers);
            }
        });
        if (blockers.candidates.size() > most_listed_boxes) return false;
    }
    // Each body's boxes together, so that the rays move into its space once.
    if (stage.bodies.size() > 2) std::ranges::sort(blockers.candidates, {}, &Candidate::box);
    return true;
}

}  // namespace

View sun_view(const Sun& sun, const Camera& camera) {
    const double viewer = sun.fixed ? 0 : camera.angle_degrees;
    return make_view({.angle_degrees = viewer - sun.azimuth_degrees,
                      .elevation_degrees = sun.elevation_degrees});
}

std::vector<Beam> make_beams(const Stage& stage, const Sun& sun, const Camera& camera) {
    const View centre = sun_view(sun, camera);
    const int points = count_beams(sun);
    std::vector<Beam> beams;
    if (points == 1) {
        beams.push_back(make_beam(stage, sun, centre));
        return beams;
    }
    constexpr double golden_angle = 137.50776405003785;
    const double radius = sin_degrees(sun.softness_degrees) / cos_degrees(sun.softness_degrees);
    for (int k = 0; k < points; ++k) {
        const glm::dvec3 outwards = centre.right * cos_degrees(k * golden_angle) +
                                    centre.down * sin_degrees(k * golden_angle);
        View view = centre;
        view.forward =
            glm::normalize(centre.forward + outwards * (radius * std::sqrt((k + 0.5) / points)));
        view.right = glm::normalize(glm::cross(centre.down, view.forward));
        view.down = glm::cross(view.forward, view.right);
        beams.push_back(make_beam(stage, sun, view));
    }
    return beams;
}

void trace_sunlight(const Stage& stage, std::span<const Beam> beams, const Tile& tile,
                    Lanes<float>& sunlight) {
    auto& blockers = kept<Blockers>(stage, Kept::sun);
    Rays rays;
    const float share = 1.0F / beams.size();
    std::fill_n(sunlight.begin(), tile.rays.count, 1.0F);
    for (const Beam& beam : beams) {
        const bool listed = list_blockers(stage, beam, tile, blockers);
        if (listed && blockers.candidates.empty()) continue;
        aim_shadows(stage.isa, tile.rays, beam.view, rays);
        if (listed) {
            find_blockers(stage, blockers.candidates, rays);
        } else {
            trace_blockers(stage, Seen::opaque, rays);
        }
        cast_shadows(stage.isa, rays, share, sunlight);
    }
}

}  // namespace voxrender
