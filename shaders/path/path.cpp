// The `path` look: a path tracer. See docs/path.md.
#include "shaders/path/path.h"

#include <algorithm>

#include "core/parallel.h"
#include "shaders/path/halo.h"
#include "shaders/path/tracer.h"

namespace voxrender {
namespace {

// Film is kept for about this many tiles at a time, whatever the size of the picture.
constexpr int band_tiles = 2048;
constexpr double broad_sun_degrees = 8;

// A deep colour is paled until a pane passes some of each channel, so that things show behind it.
glm::vec3 glass_tint(glm::vec3 color) {
    constexpr float least_passed = 0.2F;
    const float darkest = std::min({color.r, color.g, color.b, least_passed});
    return glm::sqrt(glm::mix(color, glm::vec3(1), (least_passed - darkest) / (1 - darkest)));
}

Daylight daylight_of(const Painting& painting) {
    const Lighting& lighting = *painting.lighting;
    const auto lit = [&](Glow glow) { return glow.color * glow.strength * painting.daylight; };
    const auto disc = [&](Glow glow, const Sun& sun) {
        const View view = sun_view(sun, painting.camera);
        const double radius = sin_degrees(sun.softness_degrees) / cos_degrees(sun.softness_degrees);
        return Disc{lit(glow), -view.forward, {view.right * radius, view.down * radius}};
    };
    return {.above = lit(lighting.sky),
            .below = lit({lighting.below, lighting.sky.strength}),
            .sun = disc(lighting.sunlight, painting.sun),
            .fill = disc(lighting.fill, {lighting.fill_azimuth_degrees, 73, 28})};
}

std::vector<glm::vec3> points_on(const Disc& disc) {
    std::vector<glm::vec3> points(1U << sun_bits);
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        const glm::vec2 place = in_disc(lattice_place(point << (32 - sun_bits)));
        points[point] = glm::normalize(disc.towards + disc.radii * place);
    }
    return points;
}

glm::vec3 light_on_open_floor(const World& world) {
    const Daylight& daylight = world.daylight;
    glm::vec3 sum(0);
    for (std::uint32_t point = 0; point < 1U << sun_bits; ++point) {
        sum += sky_light(daylight,
                         cosine_direction({0, 0, 1}, lattice_place(point << (32 - sun_bits)))) +
               daylight.sun.light * std::max(world.sun_points[point].z, 0.0F) +
               daylight.fill.light * world.fill_points[point].z;
    }
    return sum / float(1 << sun_bits);
}

void add_materials(World& world) {
    constexpr float whitest = 0.9F;  // Any more, and light would hardly fade as it bounces.
    const std::vector<Material>& materials = *world.painting.stage.scene.materials;
    int glasses = 0;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const Material& material = materials[i];
        const Rgba shown = world.painting.colors[i];
        const glm::vec3 color(srgb_to_linear(shown.r), srgb_to_linear(shown.g),
                              srgb_to_linear(shown.b));
        const float most_gain = whitest / std::clamp(largest(color), 0.01F, whitest);
        world.colors.push_back(color);
        world.bounce_colors.push_back(color * std::min(world.lighting.bounce, most_gain));
        // Dyed glass tints at its surface too, or its thin edges would glow white.
        const bool has_surface =
            material.density == 0 || (!material.scatters && material.refractive_index > 1);
        world.tints.push_back(has_surface ? glass_tint(color) : glm::vec3(1));
        world.glass_bits.push_back(material.transparency > 0 ? std::uint64_t{1} << glasses++ % 64
                                                             : 0);
        world.glows.push_back(color * (i == 0 ? 0 : material.emission * world.lighting.lamps));
        world.has_media = world.has_media || material.density > 0;
    }
}

void focus_lens(World& world, const View& view) {
    Bounds<glm::dvec3> seen;
    for (const Body& body : std::span(world.painting.stage.bodies).subspan(1)) {
        seen.add(
            transform_box<double>(to_view(view, body.to_scene), body.bounds.low, body.bounds.high));
    }
    if (seen.empty()) return;
    const double nearest = std::max(seen.low.z - 1, view.near_depth);
    world.nearest_depth = float(nearest);
    world.focus_depth = float(nearest + (seen.high.z + 1 - nearest) * world.lighting.focus);
}

World make_world(const Painting& painting, const Daylight& daylight, const View& view) {
    World world{painting, daylight, *painting.lighting};
    add_materials(world);
    world.broad_sun = painting.sun.softness_degrees >= broad_sun_degrees;
    world.brightest_stray = std::sqrt(float(painting.samples)) / 8;
    const float brightest = largest(std::ranges::max(world.glows, {}, largest));
    world.brightest_direct = 3 * world.brightest_stray * std::max(brightest, 1.0F);
    world.sun_points = points_on(daylight.sun);
    world.fill_points = points_on(daylight.fill);
    if (painting.model) world.emitters = find_emitters(painting.stage, world.glows);
    world.sharing = plan_sharing(painting, !painting.stage.has_glass && world.lighting.blur == 0 &&
                                               world.lighting.edges == 0);
    if (world.lighting.floor) {
        world.horizon = *world.lighting.floor * light_on_open_floor(world);
    } else if (painting.floor) {
        world.reach = shadow_reach(painting.stage.scene);
        world.lamp_reach = lamp_reach(lamp_bounds(painting.stage.scene));
    }
    if (!painting.model) world.lighting.blur = 0;
    if (world.lighting.blur > 0) focus_lens(world, view);
    return world;
}

// The pixels where a floor may show a shadow or a lamp's light.
std::vector<Footprint> floor_footprints(const World& world, const View& view) {
    const Painting& painting = world.painting;
    const Transform scene_to_view = to_view(view, Transform(1.0));
    std::vector<Footprint> found;
    const auto add = [&](const Bounds<glm::dvec3>& on_floor) {
        if (on_floor.empty()) return;
        const auto covered = project_box(view, scene_to_view, on_floor.low, on_floor.high);
        if (!covered.empty()) found.push_back({covered.low - 1.0, covered.high + 1.0});
    };
    for (const StageBox& box : painting.stage.boxes) {
        add(shadow_bounds(
            transform_box<double>(painting.stage.bodies[box.body].to_scene, box.low, box.high),
            painting.sun, -world.daylight.sun.towards, world.reach));
    }
    const ShadowReach& pool = world.lamp_reach;
    if (pool.gone > 0) {
        add({glm::dvec3(pool.footprint.low - pool.gone, 0),
             glm::dvec3(pool.footprint.high + pool.gone, 0)});
    }
    return found;
}

// For each cell of `bins`, whether a footprint touches it.
std::vector<bool> touched_cells(const Bins& bins, std::span<const Footprint> footprints) {
    std::vector<bool> touched(std::size_t(bins.cells.x) * bins.cells.y);
    for (const Footprint& footprint : footprints) {
        const glm::ivec2 first = glm::max(bins.cell_of(footprint.low), 0);
        const glm::ivec2 last = glm::min(bins.cell_of(footprint.high), bins.cells - 1);
        for (int y = first.y; y <= last.y && first.x <= last.x; ++y) {
            std::fill_n(touched.begin() + y * bins.cells.x + first.x, last.x - first.x + 1, true);
        }
    }
    return touched;
}

using FilmRow = std::vector<std::unique_ptr<Negative>>;

Negatives window_on(std::span<const FilmRow> rows, int x, int y) {
    Negatives window{};
    for (int i = 0; i < 9; ++i) window[i] = rows[y + i / 3 - 1][x + i % 3 - 1].get();
    return window;
}

}  // namespace

void trace_picture(const Painting& painting, const Daylight& daylight, const TakeTile& take) {
    const Rect area = painting.area;
    if (area.width == 0 || area.height == 0) return;
    const View view = make_view(painting.camera);
    const World world = make_world(painting, daylight, view);
    const bool everywhere = world.lighting.floor || world.lighting.blur > 0;
    std::vector<Footprint> shadows;
    if (painting.floor && !everywhere) shadows = floor_footprints(world, view);
    std::vector<Footprint> boxes;
    if (painting.model) boxes = footprints(painting.stage, view, Seen::all);
    sort_nearest_first(boxes);
    // On whole pixels, they fall in the same tiles wherever the cell begins.
    for (std::vector<Footprint>* list : {&boxes, &shadows}) {
        for (Footprint& footprint : *list) {
            footprint.low = {glm::floor(glm::vec2(footprint.low)), footprint.low.z};
            footprint.high = {glm::floor(glm::vec2(footprint.high)) + 0.5F, footprint.high.z};
        }
    }

    // Tiles lie on a grid that starts at the anchor. Pixels share light with those around them,
    // so one more tile is traced on every side.
    const glm::ivec2 low(area.x, area.y);
    const glm::ivec2 high = low + glm::ivec2(area.width, area.height);
    const glm::ivec2 corner = (low & -tile_side) - tile_side;
    const glm::ivec2 tiles = (high - corner + tile_side - 1) / tile_side + 1;
    const int band_rows = std::max(band_tiles / tiles.x, 4);
    std::vector<FilmRow> rows(tiles.y);
    for (int top = 0; top < tiles.y; top += band_rows) {
        const int end = std::min(top + band_rows, tiles.y);
        const Bins bins = make_bins(boxes, corner + glm::ivec2(0, top * tile_side), tile_side,
                                    {tiles.x, end - top});
        const std::vector<bool> shaded = touched_cells(bins, shadows);
        for (int y = top; y < end; ++y) rows[y].resize(tiles.x);
        for_each_index(std::size_t(tiles.x) * (end - top), [&](std::size_t index) {
            const glm::ivec2 tile(index % tiles.x, top + index / tiles.x);
            const auto seen = bins.list(tile.x, tile.y - top);
            if (seen.empty() && !everywhere && !shaded[index]) return;
            rows[tile.y][tile.x] = expose_tile(world, view, corner + tile * tile_side, seen);
        });

        const int ready = std::max(top - 1, 1);
        for_each_index(std::size_t(tiles.x - 2) * (end - 1 - ready), [&](std::size_t index) {
            const glm::ivec2 tile(1 + index % (tiles.x - 2), ready + index / (tiles.x - 2));
            if (!rows[tile.y][tile.x]) return;
            take(corner + tile * tile_side,
                 develop(window_on(rows, tile.x, tile.y), world.sharing));
        });
        for (int y = ready - 1; y < end - 2; ++y) rows[y].clear();
    }
}

const Look path_look{
    .name = "path",
    .summary = "path traced: bounced light, emitters, metal, glass and clouds",
    .version = 2,
    .paint = [](const Painting& painting,
                const TakeTile& take) { trace_picture(painting, daylight_of(painting), take); },
    .tone = [](Rgba color) { return studio_look.tone(color); },
    .lit = true};

}  // namespace voxrender
