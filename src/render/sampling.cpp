#include "render/sampling.h"

#include <algorithm>

#include "core/parallel.h"
#include "render/framing.h"
#include "trace/layers.h"

namespace voxrender {
namespace {

constexpr int block_tiles = 8;  // Each way.
constexpr int block_side = block_tiles * tile_side;

struct Sampler {
    Surroundings around;
    const RenderSettings& settings;
    std::vector<glm::vec2> places;
};

// Each thread's buffers.
struct Workbench {
    Tile tile;
    Shaded shaded;
    Samples samples;
    std::vector<Footprint> boxes;
    Layers layers;
};

void append(const Shaded& shaded, int count, Samples& samples) {
    samples.material.insert(samples.material.end(), shaded.material.begin(),
                            shaded.material.begin() + count);
    const auto* light = reinterpret_cast<const std::int32_t*>(shaded.light.data());
    samples.light.insert(samples.light.end(), light, light + count);
}

void clear_held_out(const Scene& scene, const Tile& tile, Shaded& shaded) {
    for (std::size_t number = 1; number < tile.faces.size(); ++number) {
        const Face& face = tile.faces[number];
        if (!scene.parts[face.part].held_out) continue;
        for (int i = face.begin; i < face.end; ++i) {
            if (tile.face[i] == number) shaded.light[i] = {};
        }
    }
}

// Shades what the tile's rays have hit. Returns whether anything shows.
bool shade_hits(const Sampler& sampler, Tile& tile, Shaded& shaded) {
    const bool shows =
        sampler.settings.ground != Ground::shadow_alone && find_faces(sampler.around.stage, tile);
    if (shows) {
        sampler.settings.look->shade(sampler.around, tile, shaded);
        clear_held_out(sampler.around.stage.scene, tile, shaded);
    } else {
        std::fill_n(shaded.material.begin(), tile.rays.count, bare_light);
        std::fill_n(shaded.light.begin(), tile.rays.count, Rgba{});
    }
    return shows;
}

// The glass in front of what the rays have hit. Returns how many layers it added.
int sample_glass(const Sampler& sampler, std::span<const Footprint> boxes, Workbench& bench) {
    constexpr float least_seen = 1.0F / 512;
    const Stage& stage = sampler.around.stage;
    Tile& tile = bench.tile;
    const Lanes<float> depths = tile.rays.far;
    trace_tile(stage, boxes, Seen::glass, tile);
    if (!shade_hits(sampler, tile, bench.shaded)) return 0;
    find_layers(stage, boxes, depths, tile, bench.layers);
    Lanes<float> seen;  // How much of what is behind each ray's layers so far still shows.
    seen.fill(1);
    for (int added = 1;; ++added) {
        append(bench.shaded, tile.rays.count, bench.samples);
        for (int i = 0; i < tile.rays.count; ++i) {
            seen[i] *= 1 - bench.shaded.light[i].a / 255.0F;
            if (seen[i] < least_seen) bench.layers[i].clear();
        }
        if (!hit_layer(bench.layers, added - 1, tile)) return added;
        shade_hits(sampler, tile, bench.shaded);
    }
}

// The opaque boxes and the floor. Returns whether anything shows.
bool sample_batch(const Sampler& sampler, std::span<const Footprint> boxes, bool has_glass,
                  Workbench& bench) {
    const Stage& stage = sampler.around.stage;
    const Ground ground = sampler.settings.ground;
    Tile& tile = bench.tile;
    trace_tile(stage, boxes, has_glass ? Seen::opaque : Seen::all, tile);
    bool shows = shade_hits(sampler, tile, bench.shaded);
    if (ground != Ground::none) {
        const Lanes<float> depths = tile.rays.far;
        trace_floor(stage, tile);
        if (find_faces(stage, tile)) shade_floor(sampler.around, tile, bench.shaded);
        tile.rays.far = depths;
        shows = true;
    }
    append(bench.shaded, tile.rays.count, bench.samples);
    return shows;
}

void sample_tile(const Sampler& sampler, glm::ivec2 corner, std::span<const Footprint> boxes,
                 Workbench& bench) {
    const Stage& stage = sampler.around.stage;
    Samples& samples = bench.samples;
    const auto is_glass = [&](const Footprint& box) { return stage.boxes[box.box].glass; };
    if (sampler.settings.ground == Ground::shadow_alone) boxes = {};
    const bool has_glass =
        stage.has_glass && sampler.settings.look->lit && std::ranges::any_of(boxes, is_glass);
    TileSamples added{corner, samples.light.size()};
    auto layers = added.glass_layers.begin();
    bool shows = false;
    for (std::span places = sampler.places; !places.empty(); ++layers) {
        const std::size_t planes = std::min<std::size_t>(places.size(), max_planes);
        aim_tile(stage, sampler.around.view, corner, places.first(planes), bench.tile);
        shows |= sample_batch(sampler, boxes, has_glass, bench);
        if (has_glass) *layers = sample_glass(sampler, boxes, bench);
        shows |= *layers > 0;
        places = places.subspan(planes);
    }
    if (shows) return samples.tiles.push_back(added);
    samples.material.resize(added.first);
    samples.light.resize(added.first);
}

void sample_block(const Sampler& sampler, Rect block, std::span<const Footprint> boxes,
                  const std::function<void(const Samples&)>& take) {
    auto& bench = kept<Workbench>(sampler.around.stage, Kept::samples);
    bench.boxes.assign(boxes.begin(), boxes.end());
    sort_nearest_first(bench.boxes);

    // Tiles lie on a grid that starts at the anchor, whatever the window.
    const glm::ivec2 corner = glm::ivec2(block.x, block.y) & -tile_side;
    const glm::ivec2 end(block.x + block.width, block.y + block.height);
    const Bins tiles =
        make_bins(bench.boxes, corner, tile_side, (end - corner + tile_side - 1) / tile_side);
    // A row of tiles at a time, which stays in the CPU's nearest cache.
    for (int y = 0; y < tiles.cells.y; ++y) {
        bench.samples.tiles.clear();
        bench.samples.material.clear();
        bench.samples.light.clear();
        for (int x = 0; x < tiles.cells.x; ++x) {
            if (tiles.list(x, y).empty() && sampler.settings.ground == Ground::none) continue;
            sample_tile(sampler, corner + glm::ivec2(x, y) * tile_side, tiles.list(x, y), bench);
        }
        if (!bench.samples.tiles.empty()) take(bench.samples);
    }
}

}  // namespace

Rect drawn_area(const Shot& shot, const RenderSettings& settings) {
    return intersection(covering_pixels(picture_bounds(*shot.scene, shot.camera, settings)),
                        settings.window);
}

void sample_view(const Stage& stage, const Camera& camera, const RenderSettings& settings,
                 Rect area, const std::function<void(const Samples&)>& take) {
    if (area.width == 0 || area.height == 0) return;
    const View view = make_view(camera);
    const glm::ivec2 corner = glm::ivec2(area.x, area.y) & -tile_side;
    const glm::ivec2 end(area.x + area.width, area.y + area.height);
    std::vector<Beam> beams;
    Bins blocks;
    for_each_index(2, [&](std::size_t task) {
        if (task == 0) {
            blocks = make_bins(footprints(stage, view, Seen::all), corner, block_side,
                               (end - corner + block_side - 1) / block_side);
        } else if (settings.look->lit || settings.ground != Ground::none) {
            beams = make_beams(stage, settings.sun, camera);
        }
    });
    const Sampler sampler{
        {stage, view, beams, -sun_view(settings.sun, camera).forward,
         -sun_view({15, 0}, camera).forward,
         settings.ground == Ground::none ? ShadowReach() : shadow_reach(stage.scene),
         settings.border, settings.green_down},
        settings,
        sample_places(settings.aa)};
    for_each_index(std::size_t(blocks.cells.x) * blocks.cells.y, [&](std::size_t index) {
        const int x = index % blocks.cells.x;
        const int y = index / blocks.cells.x;
        const Rect block{corner.x + x * block_side, corner.y + y * block_side, block_side,
                         block_side};
        sample_block(sampler, intersection(block, area), blocks.list(x, y), take);
    });
}

}  // namespace voxrender
