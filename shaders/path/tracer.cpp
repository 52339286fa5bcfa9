#include "shaders/path/tracer.h"

#include <algorithm>

#include "shaders/path/clouds.h"
#include "shaders/path/glass.h"
#include "shaders/path/steps.h"
#include "trace/bvh.h"

namespace voxrender {
namespace {

constexpr std::size_t rays_at_once = 1024;
// Only glass cut into very many boxes takes more rounds than a path has steps.
constexpr int most_rounds = 1000;

// A ray from the camera, and what it met; on a miss, the face has no material.
struct Sighting {
    glm::vec3 origin;
    glm::vec3 direction;
    Face face;
    std::uint32_t box;
    float distance;
    int pixel;
    int sample;
    float weight = 1;
};

// A pixel's samples that show one matt colour on one plane, or nothing. Only the first few need
// rays of their own. The next one waits, to stand for all the rest.
struct Crowd {
    std::uint32_t kind = 0;
    int started = 0;
    int waiting = -1;
};

struct Workbench {
    Film film;
    std::array<std::array<Crowd, 4>, tile_pixels> crowds;
    std::vector<Sighting> waiting;
    Tile tile;
    Queues queues;
    std::vector<LightPath> paths;
    std::vector<Probe> probes;
};

// The same in every pixel, so that edges carry no noise, and off the exact fractions. The first
// four are centred.
glm::vec2 place_in_pixel(int sample, int samples) {
    const float shift = 0.5F / float(std::bit_ceil(unsigned(samples))) + (samples > 4 ? 0.125F : 0);
    return glm::fract(lattice_place(reversed_bits(sample)) + shift) * 0.98F +
           glm::vec2(0.0081F, 0.0117F);
}

// Readies rays for `items`, each aimed by aim(ray, item).
template <class Item, class Aim>
void aim_rays(Rays& rays, std::span<Item> items, Aim aim) {
    rays.count = (items.size() + ray_group - 1) & -ray_group;
    rays.near = 0;
    rays.parallel = false;
    for (std::size_t i = 0; i < items.size(); ++i) aim(i, items[i]);
    for (int i = items.size(); i < rays.count; ++i) set_ray(rays, i, {}, {0, 0, 1}, blocked);
}

template <class Item, class Trace>
void in_batches(std::vector<Item>& items, Trace trace) {
    for (std::span<Item> left = items; !left.empty();) {
        const std::size_t count = std::min<std::size_t>(left.size(), batch_size);
        trace(left.first(count));
        left = left.subspan(count);
    }
    items.clear();
}

Landing landing_of(const Tile& tile, int ray) {
    return {tile.faces[tile.face[ray]], std::uint32_t(tile.hits.box_side[ray] / 8),
            tile.rays.far[ray]};
}

void add_probe(const Probe& probe, glm::vec3 through) {
    *probe.sum += probe.light * glm::vec4(through, 1 - (through.x + through.y + through.z) / 3);
}

// Takes a probe through the box of glass that is `distance` away, and queues the rest of its way.
void probe_medium(const World& world, Probe probe, float distance, glm::vec3 through,
                  Queues& queues) {
    constexpr int most_boxes = 64;
    constexpr float least_passed = 1.0F / 256;
    const auto [inside, passed] =
        pass_through(world, probe.glass_box, probe.origin + probe.direction * distance,
                     probe.direction, probe.far - distance);
    through *= passed;
    // Short of the box's end, so that the next one is met; but never short of its start.
    distance += inside > 2 * skin ? inside - skin : inside + skin;
    if (distance + 2 * skin >= probe.far || largest(through) < least_passed ||
        ++probe.boxes == most_boxes) {
        return add_probe(probe, through);
    }
    const float mean = (through.x + through.y + through.z) / 3;
    probe.sum->a += probe.light.a * (1 - mean);
    probe.light *= glm::vec4(through, mean);
    probe.origin += probe.direction * distance;
    probe.far -= distance;
    probe.glass = 0;
    queues.onward_probes.push_back(probe);
}

// Light goes straight through glass, tinted by the nearest.
void trace_probes(const World& world, std::span<Probe> probes, Tile& tile, Queues& queues) {
    const Stage& stage = world.painting.stage;
    Rays& rays = tile.rays;
    aim_rays(rays, probes, [&](int i, const Probe& probe) {
        set_ray(rays, i, probe.origin, probe.direction, probe.far);
    });
    begin_rays(rays, tile.hits);
    if (probes[0].boxes == 0) trace_blockers(stage, Seen::opaque, rays);
    if (stage.has_glass) {
        trace_hits(stage, Seen::glass, rays, tile.hits);
        find_faces(stage, tile);
    }
    for (std::size_t i = 0; i < probes.size(); ++i) {
        Probe& probe = probes[i];
        glm::vec3 through(rays.far[i] == blocked ? 0.0F : 1.0F);
        if (through.x == 0 || (probe.glass == 0 && (!stage.has_glass || tile.face[i] == 0))) {
            add_probe(probe, through);
            continue;
        }
        const Landing landing = landing_of(tile, i);
        const bool within = probe.glass != 0;
        const int glass = within ? probe.glass : landing.face.material;
        const Material& material = (*stage.scene.materials)[glass];
        if (!probe.tinted) {
            through = world.tints[glass] * (within ? through : world.tints[glass]) *
                      material.transparency;
        }
        if (!world.has_media) {
            add_probe(probe, through);
            continue;
        }
        probe.tinted = probe.tinted || !material.scatters;
        if (!within) probe.glass_box = landing.box;
        const float distance = within ? 0 : landing.distance - stage.bodies[landing.face.body].bias;
        probe_medium(world, probe, distance, through, queues);
    }
}

void trace_paths(const World& world, std::span<LightPath> paths, Tile& tile, Queues& queues) {
    const Stage& stage = world.painting.stage;
    std::vector<GlassExit> exits(stage.has_glass ? paths.size() : 0);
    aim_rays(tile.rays, paths, [&](int i, LightPath& path) {
        float far = unlimited;
        if (path.glass != 0) {
            const GlassExit& exit = exits[i] = glass_exit(world, path);
            path.origin = exit.start;
            // Far enough to find whatever touches the glass there.
            far = exit.distance + max_bias + skin;
        }
        set_ray(tile.rays, i, path.origin, path.direction, far);
    });
    begin_rays(tile.rays, tile.hits);
    trace_hits(stage, Seen::all, tile.rays, tile.hits);
    find_faces(stage, tile);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        LightPath& path = paths[i];
        if (path.medium != 0 &&
            !cross_medium(world, path, std::min(tile.rays.far[i], exits[i].distance), queues)) {
            continue;
        }
        if (tile.face[i] != 0) {
            meet_surface(world, path, landing_of(tile, i), queues);
        } else if (path.glass == 0) {
            escape(world, path, queues);
        } else if (const auto& [start, distance, face] = exits[i]; face.material == 0) {
            leave_glass(world, path, {start + path.direction * distance, face.normal}, queues);
        } else {
            meet_surface(world, path,
                         {face, path.glass_box, distance + stage.bodies[face.body].bias}, queues);
        }
    }
}

void finish_paths(const World& world, Workbench& bench) {
    Queues& queues = bench.queues;
    for (int round = 0; round < most_rounds; ++round) {
        const auto trace = [&](auto probes) { trace_probes(world, probes, bench.tile, queues); };
        in_batches(queues.sun_probes, trace);
        in_batches(queues.other_probes, trace);
        while (!queues.onward_probes.empty()) {
            std::swap(bench.probes, queues.onward_probes);
            in_batches(bench.probes, trace);
        }
        if (queues.paths.empty()) return;
        std::swap(bench.paths, queues.paths);
        in_batches(bench.paths, [&](std::span<LightPath> paths) {
            trace_paths(world, paths, bench.tile, queues);
        });
    }
    queues = {};
}

// Turns a camera's ray about its point in focus. Its direction is a unit of depth long.
void pass_lens(const World& world, const View& view, LightPath& path) {
    const glm::vec2 spot = in_disc(draw(path, for_lens)) * world.lighting.blur;
    const glm::vec3 in_focus = path.origin + path.direction * world.focus_depth;
    path.direction += glm::vec3(view.right) * spot.x + glm::vec3(view.down) * spot.y;
    path.origin = in_focus + path.direction * (world.nearest_depth - world.focus_depth);
    path.direction = glm::normalize(path.direction);
}

void start_path(const World& world, const View& view, const Sighting& seen, Workbench& bench) {
    FilmPixel& pixel = bench.film[seen.pixel];
    LightPath path{.origin = seen.origin,
                   .direction = seen.direction,
                   .weight = glm::vec3(seen.weight),
                   .pixel = &pixel,
                   .sample = sample_id(pixel.number, world.sharing.camera_rays, seen.sample)};
    if (world.lighting.blur > 0) {
        pass_lens(world, view, path);
        return bench.queues.paths.push_back(path);
    }
    const float length = view.camera.distance == 0 ? 1 : glm::length(path.direction);
    if (length != 1) path.direction /= length;
    if (seen.face.material == 0) return escape(world, path, bench.queues);
    const float bias = world.painting.stage.bodies[seen.face.body].bias;
    meet_surface(world, path, {seen.face, seen.box, (seen.distance - bias) * length + bias},
                 bench.queues);
}

// Faces of one kind differ in nothing but the light on them. 0 is for those that have no like.
std::uint32_t kind_of(const World& world, const Face& face) {
    if (world.lighting.blur > 0) return 0;
    if (face.material == 0) return 1;
    const Scene& scene = world.painting.stage.scene;
    const Material& material = (*scene.materials)[face.material];
    const bool plain = material.emission == 0 && material.metalness == 0 &&
                       material.transparency == 0 && !scene.parts[face.part].held_out;
    return plain && world.lighting.edges == 0 ? mix_bits(route_by(0, face), face.material) : 0;
}

// Takes the camera rays of the bench's tile, whose first plane is sample `first`.
void start_paths(const World& world, const View& view, int first, Workbench& bench) {
    const Tile& tile = bench.tile;
    std::array<std::uint32_t, batch_size + 1> kinds;
    for (std::size_t i = 0; i < tile.faces.size(); ++i) kinds[i] = kind_of(world, tile.faces[i]);
    const auto take = [&](int ray, int pixel, int sample) {
        const std::uint32_t kind = kinds[tile.face[ray]];
        Crowd* crowd = nullptr;
        for (Crowd& other : bench.crowds[pixel]) {
            if (other.kind != kind && other.kind != 0) continue;
            crowd = &other;
            break;
        }
        if (crowd != nullptr && crowd->waiting >= 0 && kind != 0) {
            bench.waiting[crowd->waiting].weight += 1;
            return;
        }
        bool waits = false;
        if (crowd != nullptr && kind != 0) {
            crowd->kind = kind;
            // Without a patch, one path would carry the noise of them all.
            waits = crowd->started >= samples_wanted(bench.film[pixel]) &&
                    bench.film[pixel].patch_count < most_patches;
            if (!waits) ++crowd->started;
        }
        const Landing landing = landing_of(tile, ray);
        const Sighting seen{tile.rays.origin_of(ray),
                            tile.rays.direction_of(ray),
                            landing.face,
                            landing.box,
                            landing.distance,
                            pixel,
                            sample};
        if (!waits) return start_path(world, view, seen, bench);
        crowd->waiting = int(bench.waiting.size());
        bench.waiting.push_back(seen);
    };
    for (int row = 0, ray = 0; row < tile_side; ++row) {
        for (int plane = 0; plane < tile.planes; ++plane) {
            for (int x = 0; x < tile_side; ++x) take(ray++, row * tile_side + x, first + plane);
        }
    }
}

}  // namespace

std::unique_ptr<Negative> expose_tile(const World& world, const View& view, glm::ivec2 corner,
                                      std::span<const Footprint> boxes) {
    const Painting& painting = world.painting;
    auto& bench = kept<Workbench>(painting.stage, Kept::paths);
    const Sharing& sharing = world.sharing;
    for (int i = 0; i < tile_pixels; ++i) {
        const glm::ivec2 place = corner + glm::ivec2(i % tile_side, i / tile_side);
        FilmPixel& pixel = bench.film[i];
        pixel.sharp = {};
        pixel.glare = pixel.halo = {};
        pixel.floor_strength = painting.floor ? border_strength(painting.border, place) : 0;
        pixel.number = pixel_number(place);
        pixel.efforts = {sharing.least, sharing.least};
        pixel.patch_count = 0;
    }
    bench.crowds = {};
    bench.waiting.clear();

    int done = 0;
    const bool blurred = world.lighting.blur > 0;
    const auto sample_until = [&](int end) {
        while (done < end) {
            std::array<glm::vec2, max_planes> places{};
            const int planes = std::min(max_planes, end - done);
            for (int i = 0; i < planes; ++i) {
                places[i] = place_in_pixel(done + i, sharing.camera_rays);
            }
            aim_tile(painting.stage, view, corner, std::span(places).first(planes), bench.tile);
            trace_tile(painting.stage, blurred ? boxes.first(0) : boxes, Seen::all, bench.tile);
            find_faces(painting.stage, bench.tile);
            start_paths(world, view, done, bench);
            done += planes;
            if (bench.queues.paths.size() + bench.queues.sun_probes.size() > rays_at_once) {
                finish_paths(world, bench);
            }
        }
    };
    sample_until(std::max(sharing.least.paths, sharing.least.sun_rays));
    finish_paths(world, bench);
    const int wanted = review_film(bench.film, done, sharing);
    sample_until(boxes.empty() && !blurred ? wanted : sharing.camera_rays);  // Edges need them all.
    for (const Sighting& seen : bench.waiting) start_path(world, view, seen, bench);
    finish_paths(world, bench);
    return make_negative(bench.film, done, sharing);
}

}  // namespace voxrender
