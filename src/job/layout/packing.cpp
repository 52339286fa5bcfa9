#include "job/layout/packing.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "image/shelves.h"
#include "render/framing.h"
#include "render/render.h"

namespace voxrender {
namespace {

constexpr std::size_t most_kept_pixels = std::size_t{1} << 28;

// As many of the cells as fit, and at least one.
Page shelve(std::span<const std::size_t> cells, std::span<const Rect> kept, int width,
            const LayoutOptions& options) {
    const int padding = options.padding;
    Page page{.background = options.background.value_or(Rgba{})};
    Shelves shelves{glm::ivec2(padding), glm::ivec2(padding), width - padding};
    for (const std::size_t cell : cells) {
        const Rect area = kept[cell];
        const glm::ivec2 corner = shelves.add({area.width, area.height});
        if (corner.y + area.height + padding > options.max_size && !page.cells.empty()) break;
        page.cells.push_back({cell, corner - glm::ivec2(area.x, area.y), area});
        page.width = shelves.end.x + padding;
        page.height = shelves.end.y + padding;
    }
    return page;
}

}  // namespace

Trimmed trim_cells(const Plan& plan, const Reporter& reporter) {
    // A look that paints samples a pixel in more places than the passes do, and so finds faint tips
    // that they miss. It is trimmed as they are, or they would be packed differently, unless
    // that would cut off a halo or a blur.
    RenderSettings settings = plan.settings;
    const auto spreads = [&](const Cell& cell) {
        const Scene& scene = *cell.shot.scene;
        return covering_pixels(picture_bounds(scene, cell.shot.camera, settings)) !=
               covering_pixels(picture_bounds(scene, cell.shot.camera, {}));
    };
    const bool as_pass = settings.look->paint != nullptr && settings.ground == Ground::none &&
                         std::ranges::none_of(plan.cells, spreads);
    if (as_pass) settings.look = &parts_look;
    const std::vector<Shot> shots = mapped(plan.cells, &Cell::shot);

    Trimmed trimmed{std::vector<Rect>(shots.size()), std::vector<Sprite>(shots.size())};
    std::atomic<std::size_t> pixels = 0;
    std::atomic<std::size_t> done = 0;
    render_shots(shots, settings, [&](std::size_t cell, const Sprite& whole) {
        Sprite sprite = trim(whole);
        if (sprite.image.pixels.empty())
            sprite = {settings.window.x, settings.window.y, make_image(1, 1)};
        trimmed.kept[cell] = rect_of(sprite);
        if ((pixels += sprite.image.pixels.size()) <= most_kept_pixels)
            trimmed.sprites[cell] = std::move(sprite);
        reporter.progress(++done, shots.size() + 1);
    });
    if (as_pass || pixels > most_kept_pixels) trimmed.sprites.clear();
    return trimmed;
}

std::vector<Page> pack_cells(const Plan& plan, std::span<const std::size_t> cells,
                             std::span<const Rect> kept, const LayoutOptions& options) {
    const int padding = options.padding;
    double area = 0;
    int widest = 0;
    for (const std::size_t cell : cells) {
        area += double(kept[cell].width + padding) * (kept[cell].height + padding);
        widest = std::max(widest, kept[cell].width);
    }
    const int square = std::min<double>(std::sqrt(1.2 * area), options.max_size);
    Page page = shelve(cells, kept, std::max(square, widest + 2 * padding), options);
    if (page.cells.size() == cells.size()) return {std::move(page)};
    return break_pages(plan, cells, [&](std::size_t first, std::size_t end) {
        return shelve(cells.subspan(first, end - first), kept, options.max_size, options);
    });
}

}  // namespace voxrender
