#include "golden/store/pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.h"
#include "image/png.h"
#include "image/shelves.h"

namespace voxrender {
namespace {

// A page is small enough to read in a code review, and to rewrite for the sake of one cell.
constexpr std::size_t max_page_cells = 48;
constexpr std::size_t max_page_pixels = std::size_t{1} << 22;

// Frames have room to spare, so that a cell can grow a little without moving the others.
Rect roomy_frame(Rect bounds) {
    constexpr int margin = 8;
    const auto round_down = [](int value) { return value & ~(margin - 1); };
    const int left = round_down(bounds.x - margin);
    const int top = round_down(bounds.y - margin);
    return {left, top, round_down(bounds.x + bounds.width + 2 * margin - 1) - left,
            round_down(bounds.y + bounds.height + 2 * margin - 1) - top};
}

bool contains(Rect outer, Rect inner) {
    return outer.width > 0 && outer.height > 0 && enclosing(outer, inner) == outer;
}

void lay_out(std::span<CellOnPage> cells) {
    Rect bounds;
    for (const CellOnPage& cell : cells) bounds = enclosing(bounds, rect_of(cell.sprite));
    const Rect frame = roomy_frame(bounds);
    // About half as wide again as high, with an even number of columns so that pairs stay together.
    const double ideal = std::sqrt(1.5 * double(cells.size()) * frame.height / frame.width);
    const int columns = std::max(2, 2 * int(std::lround(ideal / 2)));
    Shelves shelves{.right = columns * frame.width};
    for (CellOnPage& cell : cells) {
        GoldenCell& golden = *cell.golden;
        const glm::ivec2 corner = shelves.add({frame.width, frame.height});
        golden.frame = {corner.x, corner.y, frame.width, frame.height};
        golden.anchor_x = -frame.x;
        golden.anchor_y = -frame.y;
    }
}

Path page_path(const GoldenFolder& goldens, const std::string& page) {
    const std::optional<Path> path = find_golden(goldens, page);
    if (!path) throw Damaged(goldens.root / goldens.folder / page, "the golden image is missing");
    return *path;
}

}  // namespace

Image read_page(const GoldenFolder& goldens, const Manifest& manifest,
                const std::vector<std::string>& cells) {
    const Path path = page_path(goldens, manifest.cells.at(cells.front()).page);
    const std::string bytes = read_file(path);
    Image page;
    try {
        page = decode_png(bytes, path);
    } catch (const Error& error) {
        throw Damaged(error.place, error.text);
    }
    for (const std::string& name : cells) {
        if (contains({0, 0, page.width, page.height}, manifest.cells.at(name).frame)) continue;
        throw Damaged(path, fmt::format("the image is {}x{}, too small to hold cell {}", page.width,
                                        page.height, quote(name)));
    }
    return page;
}

Sprite cut_cell(const Image& page, const GoldenCell& cell) {
    Sprite framed{-cell.anchor_x, -cell.anchor_y, make_image(cell.frame.width, cell.frame.height)};
    for (int y = 0; y < cell.frame.height; ++y) {
        std::copy_n(&page.at(cell.frame.x, cell.frame.y + y), cell.frame.width,
                    &framed.image.at(0, y));
    }
    return trim(framed);
}

std::size_t cells_that_fit(std::span<const Rect> bounds) {
    Rect all = bounds.front();
    std::size_t count = 1;
    for (; count < std::min(bounds.size(), max_page_cells); ++count) {
        all = enclosing(all, bounds[count]);
        if (std::size_t(all.width) * all.height * (count + 1) > max_page_pixels) break;
    }
    return count;
}

bool outgrow_a_page(std::span<const Rect> bounds) {
    const Rect all = std::accumulate(bounds.begin(), bounds.end(), Rect{}, enclosing);
    return bounds.size() > 1 &&
           std::size_t(all.width) * all.height * bounds.size() > 4 * max_page_pixels;
}

Rect frame_from_anchor(const GoldenCell& cell) {
    return {-cell.anchor_x, -cell.anchor_y, cell.frame.width, cell.frame.height};
}

Image draw_page(std::vector<CellOnPage> cells) {
    const auto fits = [](const CellOnPage& cell) {
        return contains(frame_from_anchor(*cell.golden), rect_of(cell.sprite));
    };
    if (!std::ranges::all_of(cells, fits)) lay_out(cells);
    Canvas canvas;
    for (CellOnPage& cell : cells) {
        GoldenCell& golden = *cell.golden;
        golden.pixels = digest(cell.sprite);
        canvas.width = std::max(canvas.width, golden.frame.x + golden.frame.width);
        canvas.height = std::max(canvas.height, golden.frame.y + golden.frame.height);
        cell.sprite.x += golden.frame.x + golden.anchor_x;
        cell.sprite.y += golden.frame.y + golden.anchor_y;
        canvas.sprites.push_back(std::move(cell.sprite));
    }
    check_image_size(canvas.width, canvas.height, cells.front().golden->page);
    return flatten(canvas);
}

GoldenReader::GoldenReader(GoldenFolder goldens, const StoredManifest& stored,
                           const std::vector<std::string>& cells_to_visit)
    : folder(std::move(goldens)) {
    for (const auto& [group, index] : stored.groups) {
        for (auto& [name, cells] : cells_by_page(index)) {
            pages[name].index = &index;
            pages[name].cells = std::move(cells);
        }
    }
    const Manifest& manifest = stored.manifest;
    for (const std::string& name : cells_to_visit) {
        const auto found = manifest.cells.find(name);
        if (found == manifest.cells.end() || found->second.page.empty()) continue;
        ++pages.at(found->second.page).visits_left;
    }
}

std::optional<Sprite> GoldenReader::visit(const GoldenCell& cell, std::optional<Digest> expected) {
    Page& page = pages.at(cell.page);
    const Manifest& index = *page.index;
    std::unique_lock lock(page.mutex);
    if (page.failure) throw Damaged(*page.failure);
    bool known = false;
    try {
        if (!page.sealed) {
            const std::string png = read_file(page_path(folder, cell.page));
            const auto seal = index.seals.find(cell.page);
            page.sealed =
                seal != index.seals.end() && seal->second == seal_page(png, index, page.cells);
        }
        known = *page.sealed && expected == cell.pixels;
        if (!known && !page.image) {
            page.image = std::make_shared<const Image>(read_page(folder, index, page.cells));
        }
    } catch (const Damaged& error) {
        page.failure = error;
        throw;
    }
    const std::shared_ptr<const Image> image = page.image;
    if (--page.visits_left == 0) page.image.reset();
    lock.unlock();
    return known ? std::nullopt : std::optional(cut_cell(*image, cell));
}

}  // namespace voxrender
