#include "job/packing.h"

#include <algorithm>
#include <cmath>

#include "render/render.h"

namespace voxrender {

namespace {

// A look that paints samples a pixel in more places than the passes do, and so finds faint tips
// that they miss. It is trimmed as they are, or they would be packed differently.
void trim_sprites(const Plan& plan, std::span<const std::size_t> cells, std::span<Sprite> sprites) {
    if (plan.settings.look->paint == nullptr || plan.settings.ground != Ground::none) {
        for (Sprite& sprite : sprites) sprite = trim(sprite);
        return;
    }
    RenderSettings pass = plan.settings;
    pass.look = &parts_look;
    std::vector<Shot> shots;
    for (const std::size_t cell : cells) shots.push_back(plan.cells[cell].shot);
    render_shots(shots, pass, [&](std::size_t i, const Sprite& coverage) {
        sprites[i] = crop(sprites[i], rect_of(trim(coverage)));
    });
}

}  // namespace

std::vector<Page> trim_and_pack(const Plan& plan, std::span<const std::size_t> cells,
                                std::span<Sprite> sprites) {
    const Rect window = plan.settings.window;
    const int padding = plan.options.padding;
    double area = 0;
    int widest = 0;
    trim_sprites(plan, cells, sprites);
    for (Sprite& sprite : sprites) {
        if (sprite.image.pixels.empty()) sprite = {window.x, window.y, make_image(1, 1)};
        area += double(sprite.image.width + padding) * (sprite.image.height + padding);
        widest = std::max(widest, sprite.image.width);
    }
    const int square = std::min<double>(std::sqrt(1.2 * area), max_image_side);
    const int width = std::max(square, widest + 2 * padding);

    const Page blank{.background = plan.options.background.value_or(Rgba{})};
    std::vector<Page> pages = {blank};
    glm::ivec2 next(padding);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const Rect kept = rect_of(sprites[i]);
        if (next.x + kept.width + padding > width) next = {padding, pages.back().height};
        if (next.y + kept.height + padding > max_image_side && !pages.back().cells.empty()) {
            pages.push_back(blank);
            next = glm::ivec2(padding);
        }
        Page& page = pages.back();
        page.cells.push_back(
            {cells[i], next - glm::ivec2(kept.x - window.x, kept.y - window.y), kept});
        next.x += kept.width + padding;
        page.width = std::max(page.width, next.x);
        page.height = std::max(page.height, next.y + kept.height + padding);
    }
    return pages;
}

}  // namespace voxrender
