#include "golden/gallery_cells.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.h"
#include "golden/report/reports.h"
#include "image/png.h"
#include "image/shelves.h"

namespace voxrender {
namespace {

constexpr int gallery_picture_side = 1024;  // A larger cell has a picture to itself.
constexpr int gallery_cell_gap = 2;         // Or a browser's scaling would blend neighbours.

std::string gallery_picture_name(std::size_t job, std::size_t picture) {
    return fmt::format("{}/cells-{}-{}.png", gallery_folder, job, picture);
}

// The gallery shows every pose in one view and one set of colours, so those go together.
std::vector<int> picked_values(const Plan& plan, std::size_t cell) {
    const std::vector<int>& place = plan.cells[cell].place;
    return {place.begin() + std::ptrdiff_t(*find_axis(plan, "view")), place.end() - 1};
}

// The page lists models and poses, offers picks as buttons, and steps through frames.
const char* gallery_role(AxisKind kind) {
    if (kind < AxisKind::pose) return "model";
    if (kind == AxisKind::pose) return "pose";
    return kind == AxisKind::frame ? "frame" : "pick";
}

}  // namespace

void add_gallery_page(const Path& out, std::size_t job, const Plan& plan, const Page& page,
                      std::span<const Sprite> sprites, std::span<GalleryCell> cells) {
    std::map<std::pair<std::vector<int>, std::size_t>, const Sprite*> ordered;
    for (std::size_t i = 0; i < sprites.size(); ++i) {
        const std::size_t cell = page.cells[i % page.cells.size()].cell + i / page.cells.size();
        ordered[{picked_values(plan, cell), cell}] = &sprites[i];
    }
    // The sprites are trimmed again for each picture, so that a page is never in memory twice.
    std::vector<std::vector<std::pair<std::size_t, const Sprite*>>> pictures;
    const Shelves empty{{}, glm::ivec2(gallery_cell_gap), gallery_picture_side};
    Shelves shelves = empty;
    for (const auto& [key, sprite] : ordered) {
        const Rect area = rect_of(trim(*sprite));
        glm::ivec2 corner = shelves.add({area.width, area.height});
        if (pictures.empty() || shelves.end.y > gallery_picture_side) {
            pictures.emplace_back();
            shelves = empty;
            corner = shelves.add({area.width, area.height});
        }
        pictures.back().emplace_back(key.second, sprite);
        cells[key.second] = {pictures.back()[0].first, corner, area};
    }
    for_each_index(pictures.size(), [&](std::size_t index) {
        Canvas canvas{1, 1};
        for (const auto& [cell, sprite] : pictures[index]) {
            const auto& [picture, corner, area] = cells[cell];
            canvas.sprites.push_back({corner.x, corner.y, trim(*sprite).image});
            canvas.width = std::max(canvas.width, corner.x + area.width);
            canvas.height = std::max(canvas.height, corner.y + area.height);
        }
        write_file(out / gallery_picture_name(job, pictures[index][0].first), encode_png(canvas));
    });
}

Json gallery_cells_json(std::size_t job, const Plan& plan, std::span<const GalleryCell> cells) {
    Json axes = Json::array();
    for (const Axis& axis : plan.axes) {
        Names values;
        for (int place = 0; place < std::ssize(axis.values); ++place)
            values.push_back(short_value(axis, place));
        axes += {{"name", axis.name}, {"role", gallery_role(axis.kind)}, {"values", values}};
    }
    std::map<std::string, std::string> swatches;
    std::map<std::size_t, std::size_t> numbers;
    Names pictures;
    std::vector<int> rows;  // One flat list is the quickest for a browser to read.
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const Cell& cell = plan.cells[index];
        for (const Swatch& swatch : *cell.shot.recolor)
            swatches[swatch.ramp + '=' + swatch.name] = hex_color(swatch.colors.at(0));
        const auto& [picture, corner, area] = cells[index];
        const auto [number, added] = numbers.try_emplace(picture, numbers.size());
        if (added) pictures.push_back(gallery_picture_name(job, picture));
        append(rows, cell.place);
        rows.insert(rows.end(), {int(number->second), corner.x, corner.y, area.x, area.y,
                                 area.width, area.height, int(std::lround(cell.seconds * 1000))});
    }
    return {{"axes", axes}, {"swatches", swatches}, {"pictures", pictures}, {"cells", rows}};
}

}  // namespace voxrender
