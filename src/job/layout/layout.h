// Where cells, labels and headings go on a strip or a sheet.
#pragma once

#include "job/layout/captions.h"

namespace voxrender {

struct PageCell {
    std::size_t cell = 0;
    glm::ivec2 anchor{0};  // On the page.
    Rect kept;             // From the anchor: the whole cell, unless it is trimmed.
};

struct PageText {
    std::string text;
    int size = 0;
    Rgba color;
    glm::ivec2 corner{0};
};

struct Page {
    int width = 0;
    int height = 0;
    Rgba background;
    std::vector<Panel> panels;
    std::vector<PageText> texts;
    std::vector<PageCell> cells;
    std::size_t frames = 1;  // In an animation, the frames that follow a cell take its place.
};

// A page with as many of the cells from `first` up to `end` as fit, and at least one.
using FillPage = std::function<Page(std::size_t first, std::size_t end)>;

// Full pages, except that a clip which fits a page is never cut.
[[nodiscard]] std::vector<Page> break_pages(const Plan& plan, std::span<const std::size_t> cells,
                                            const FillPage& fill);

// As many pages as it takes to stay within the options' max_size. Only a labelled sheet has
// captions.
[[nodiscard]] std::vector<Page> lay_out(const Plan& plan, std::span<const std::size_t> cells,
                                        const LayoutOptions& options, const Captions& captions);

// Frame by frame.
[[nodiscard]] std::vector<Shot> page_shots(const Plan& plan, const Page& page);

// `sprites` are those of the page's cells, placed from their anchors.
[[nodiscard]] Canvas page_canvas(const Page& page, std::vector<Sprite> sprites);

}  // namespace voxrender
