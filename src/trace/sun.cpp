#include "trace/sun.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "trace/bvh.h"
#include "trace/grain.h"
#include "trace/penumbra.h"
#include "trace/shadows.h"

namespace voxrender {
namespace {

// Up to this many boxes, looking at each is quicker than sorting them into bins.
constexpr std::size_t most_grouped_boxes = 512;
// With more boxes than this in a tile's way, Embree's hierarchy is the quicker.
constexpr std::size_t most_listed_boxes = 96;
// With more than this in the way of its cone, each beam is better off with a list of its own.
constexpr std::size_t most_boxes_in_cone = 1000;
constexpr std::uint64_t every_beam = (std::uint64_t{1} << soft_beams) - 1;
// Over all beams, at about 100 bytes each. Past it, Embree finds every box.
constexpr std::size_t most_binned_boxes = 4'000'000;

Bins bin_boxes(std::vector<Footprint> boxes, float least_cell) {
    sort_nearest_first(boxes);
    Bounds<glm::vec2> all;
    all.add(glm::vec2(0));
    for (const Footprint& box : boxes) all.add(Bounds<glm::vec2>{box.low, box.high});
    const glm::vec2 size = all.high - all.low + 1.0F;
    const float cell_size = std::max({least_cell, std::sqrt(size.x * size.y / (boxes.size() + 1)),
                                      std::max(size.x, size.y) / 1024});
    return make_bins(boxes, all.low, cell_size, glm::ivec2(size / cell_size) + 1);
}

BoxesInBeam sort_boxes(const Stage& stage, const View& view, float least_cell) {
    BoxesInBeam sorted;
    std::vector<Footprint> boxes = footprints(stage, view, Seen::opaque);
    for (const Footprint& box : boxes) sorted.nearest = std::min(sorted.nearest, box.low.z);
    if (boxes.size() <= most_grouped_boxes) {
        sorted.groups = group_boxes(stage, boxes);
    } else {
        sorted.bins = bin_boxes(std::move(boxes), least_cell);
    }
    sorted.bodies.reserve(stage.bodies.size());
    for (const Body& body : stage.bodies) {
        const glm::mat4 placed(to_view(view, body.to_scene));
        BodyInBeam& added = sorted.bodies.emplace_back(BodyInBeam{to_quads(placed)});
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 span =
                glm::abs(placed[(axis + 1) % 3]) + glm::abs(placed[(axis + 2) % 3]);
            added.face_reach[axis] = to_quad(span / 2.0F + 2 * step_back);
        }
    }
    return sorted;
}

const BoxesInBeam& boxes_in(const Stage& stage, const Beam& beam) {
    std::call_once(beam.boxes_sorted,
                   [&] { beam.boxes = sort_boxes(stage, beam.view, beam.least_cell); });
    return beam.boxes;
}

const Shafts& shafts_of(const Stage& stage, const Grain& grain, const Beam& beam) {
    std::call_once(beam.shafts_made, [&] {
        beam.shafts = std::make_shared<Shafts>(make_shafts(stage, grain, -beam.view.forward));
    });
    return *beam.shafts;
}

using SunwardFaces = std::array<SunwardFace, batch_size + 1>;

// Each is widened by what the beam spreads on its way from the nearest box.
std::span<SunwardFace> sunward_faces(const Beam& beam, const Tile& tile, SunwardFaces& room) {
    static constexpr std::array<glm::vec3, 6> face_centres = {
        {{0, 0.5, 0.5}, {1, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 1, 0.5}, {0.5, 0.5, 0}, {0.5, 0.5, 1}}};
    const glm::vec3 forward(beam.view.forward);
    const Quad spread = {beam.spread, beam.spread, 0, 0};
    std::size_t count = 0;
    for (const Face& face : std::span(tile.faces).subspan(1)) {
        const BodyInBeam& body = beam.boxes.bodies[face.body];
        const Quad centre =
            transform_point(body.to_view, glm::vec3(face.cell) + face_centres[face.side]);
        const int axis = face.side >> 1;
        const int upper = face.side & 1;
        const float way = centre[2] + body.face_reach[axis][2] - beam.boxes.nearest;
        const Quad reach = body.face_reach[axis] + spread * std::max(way, 0.0F);
        room[count] = {.low = centre - reach,
                       .high = centre + reach,
                       .body = face.from_within ? -1 : std::int32_t(face.body),
                       .side = face.side,
                       .height = float((2 * upper - 1) * ((&face.cell.x)[axis] + upper)),
                       .begin = face.begin & -ray_group,
                       .end = (face.end + ray_group - 1) & -ray_group};
        count += glm::dot(face.normal, forward) < 0 ? 1 : 0;
    }
    return std::span(room).first(count);
}

// The cones of faces that are near each other hold much the same boxes, so one serves them all.
std::span<SunwardFace> merged(std::span<SunwardFace> faces) {
    constexpr float most_depth = 16;
    if (faces.empty()) return faces;
    SunwardFace all = faces[0];
    for (const SunwardFace& face : faces) {
        all.low = face.low < all.low ? face.low : all.low;
        all.high = face.high > all.high ? face.high : all.high;
        all.begin = std::min(all.begin, face.begin);
        all.end = std::max(all.end, face.end);
    }
    if (all.high[2] - all.low[2] > most_depth) return faces;
    all.body = -1;
    faces[0] = all;
    return faces.first(1);
}

// Whether the box may stand between the sun and some point of a face.
bool may_shade(const StageBox& box, const SunwardFace& face) {
    return std::int32_t(box.body) != face.body || height_of(box, face.side) > face.height;
}

struct Blockers {
    std::vector<Candidate> candidates;
    std::vector<std::uint16_t> place_of;  // By box; it holds only if that candidate is the box.
};

void add_blocker(std::uint32_t box, const SunwardFace& face, Blockers& blockers) {
    std::vector<Candidate>& candidates = blockers.candidates;
    std::uint16_t& place = blockers.place_of[box];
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
    if (beam.least_cell == 0) return false;
    const BoxesInBeam& boxes = boxes_in(stage, beam);
    blockers.candidates.clear();
    SunwardFaces room;
    std::span<SunwardFace> faces = sunward_faces(beam, tile, room);
    if (boxes.bins.entries.empty()) {
        scan_blockers(stage.isa, boxes.groups, faces, blockers.candidates);
        return true;
    }
    if (beam.spread > 0) faces = merged(faces);
    const std::size_t most = beam.spread == 0 ? most_listed_boxes : most_boxes_in_cone;
    blockers.place_of.resize(stage.boxes.size());
    for (const SunwardFace& face : faces) {
        const Quad low = face.low;
        const Quad high = face.high;
        // The face of a stretched part, such as an overlay's rod, can lie under most of the scene.
        const Quad cells = (high - low) / boxes.bins.cell_size;
        if (cells[0] + cells[1] > 32 && (beam.spread == 0 || faces.size() > 1)) return false;
        each_cell(boxes.bins, {low[0], low[1]}, {high[0], high[1]}, [&](int x, int y) {
            if (blockers.candidates.size() > most) return;
            for (const Footprint& over : boxes.bins.list(x, y)) {
                if (over.low.z > high[2]) break;
                const float gap = std::max({over.low.x - high[0], low[0] - over.high.x,
                                            over.low.y - high[1], low[1] - over.high.y});
                const float narrower = beam.spread * (over.low.z - boxes.nearest);
                if (gap + narrower <= 0 && may_shade(stage.boxes[over.box], face))
                    add_blocker(over.box, face, blockers);
            }
        });
        if (blockers.candidates.size() > most) return false;
    }
    // Each body's boxes together, so that the rays move into its space once.
    if (stage.bodies.size() > 2) std::ranges::sort(blockers.candidates, {}, &Candidate::box);
    return true;
}

void cast_beam(const Stage& stage, const Beam& beam, const Grain* grain, const Tile& tile,
               float share, Lanes<float>& sunlight) {
    auto& blockers = kept<Blockers>(stage, Kept::sun);
    // What a grazing beam lights depends on its list, so that is bounded alike in every scene.
    const bool listed = grain == nullptr && list_blockers(stage, beam, tile, blockers) &&
                        (share == 1 || blockers.candidates.size() <= most_listed_boxes);
    if (listed && blockers.candidates.empty()) return;
    Rays rays;
    aim_shadows(stage.isa, tile.rays, beam.view, rays);
    if (grain != nullptr) {
        find_grain_blockers(stage, *grain, shafts_of(stage, *grain, beam), tile, rays);
    } else if (listed) {
        find_blockers(stage, blockers.candidates, rays);
    } else {
        trace_blockers(stage, Seen::opaque, rays);
    }
    cast_shadows(stage.isa, rays, share, sunlight);
}

// The points of a soft sun that are behind a face which it lights, a bit each. Such a face lists no
// boxes for them, so its light depends on what the others list: they must be traced one by one.
std::uint64_t grazing_beams(std::span<const Beam> beams, const Tile& tile) {
    constexpr float margin = 1.0F / 512;
    std::uint64_t grazing = 0;
    glm::vec3 last(0);
    for (const Face& face : std::span(tile.faces).subspan(1)) {
        const float height = -glm::dot(face.normal, glm::vec3(beams[0].view.forward));
        if (height <= 0 && face.body == 0) return every_beam;
        if (height <= 0 || height > beams[0].spread + 2 * margin || face.normal == last) continue;
        last = face.normal;
        for (int k = 0; k < soft_beams; ++k) {
            const bool low = -glm::dot(face.normal, glm::vec3(beams[k + 1].view.forward)) < margin;
            grazing |= std::uint64_t{low} << k;
        }
    }
    return grazing;
}

// The `wanted` points of a soft sun, all at once. Returns false if the boxes do not allow it.
bool cast_cone(const Stage& stage, std::span<const Beam> beams, std::uint64_t wanted,
               const Tile& tile, Lanes<float>& sunlight) {
    auto& blockers = kept<Blockers>(stage, Kept::sun);
    const auto has_holes = [&](const Candidate& over) { return stage.boxes[over.box].has_holes; };
    if (!list_blockers(stage, beams[0], tile, blockers) ||
        std::ranges::any_of(blockers.candidates, has_holes)) {
        return false;
    }
    if (blockers.candidates.empty()) return true;
    Rays rays;
    aim_shadows(stage.isa, tile.rays, beams[0].view, rays);
    cast_penumbra(stage, beams.subspan(1), wanted, blockers.candidates, rays, sunlight);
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
    const double radius = sin_degrees(sun.softness_degrees) / cos_degrees(sun.softness_degrees);
    std::vector<Beam> beams(sun.softness_degrees == 0 ? 1 : 1 + soft_beams);
    beams[0].view = centre;
    beams[0].spread = radius;
    // Bins that are seldom used are coarse: a soft sun's points', and any in a grain.
    const bool grainy = stage_grain(stage) != nullptr;
    if (stage.boxes.size() <= most_binned_boxes) beams[0].least_cell = grainy ? 4 : 2;
    constexpr double golden_angle = 137.50776405003785;
    for (int k = 0; k + 1 < int(beams.size()); ++k) {
        const glm::dvec3 outwards = centre.right * cos_degrees(k * golden_angle) +
                                    centre.down * sin_degrees(k * golden_angle);
        View& view = beams[k + 1].view = centre;
        view.forward = glm::normalize(centre.forward +
                                      outwards * (radius * std::sqrt((k + 0.5) / soft_beams)));
        view.right = glm::normalize(glm::cross(centre.down, view.forward));
        view.down = glm::cross(view.forward, view.right);
        beams[k + 1].least_cell = stage.boxes.size() * soft_beams <= most_binned_boxes ? 4 : 0;
    }
    // Here, where the caller has other work for its other threads.
    if (!grainy && beams[0].least_cell > 0) boxes_in(stage, beams[0]);
    return beams;
}

void trace_sunlight(const Stage& stage, std::span<const Beam> beams, const Tile& tile,
                    Lanes<float>& sunlight) {
    std::fill_n(sunlight.begin(), tile.rays.count, 1.0F);
    const Grain* grain = tile_grain(stage, tile);
    if (grain != nullptr && std::ranges::any_of(tile.faces, &Face::from_within)) grain = nullptr;
    if (beams.size() == 1) return cast_beam(stage, beams[0], grain, tile, 1, sunlight);

    const std::uint64_t grazing = grazing_beams(beams, tile);
    std::uint64_t left = every_beam;
    // Under a wide or low sun, most samples lie on the edges of many boxes, and a cone saves
    // nothing.
    const bool narrow = beams[0].spread < std::abs(beams[0].view.forward.z) / 4;
    if (narrow && grain == nullptr && grazing != every_beam &&
        cast_cone(stage, beams, every_beam & ~grazing, tile, sunlight)) {
        left = grazing;
    }
    for (; left != 0; left &= left - 1) {
        const int k = std::countr_zero(left);
        cast_beam(stage, beams[k + 1], (grazing >> k & 1) == 0 ? grain : nullptr, tile,
                  1.0F / soft_beams, sunlight);
    }
}

}  // namespace voxrender
